"""Selective scenarios: the part of the inventory that a system chose to be judged on."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field, replace

from estante.errors import EstanteError
from estante.evaluation.harem.editions import Path, Tree, inventory
from estante.formats.entities.model import label_name

_SUBTYPES = r"\{(?:\*|\w+(?:;\w+)*)\}"
_TYPE = rf"\w+(?:{_SUBTYPES})?"
_CATEGORY = rf"\w+(?:\((?:\*|{_TYPE}(?:;{_TYPE})*)\))?"


@dataclass(frozen=True, slots=True)
class Scenario:
    """Which labels count, and how many there are to choose from at each level."""

    edition: int
    name: str = "total"
    #: For a label, the names that may follow it, where the scenario lists them. () lists the categories.
    lists: dict[Path, tuple[str, ...]] = field(default_factory=dict)
    #: The labels written bare, beneath which the measure of 2008 does not look.
    bare: frozenset[Path] = frozenset()

    def keeps(self, label: Path) -> bool:
        """Whether a label passes the filter."""
        return all(name in self.lists.get(label[:depth], (name,)) for depth, name in enumerate(label))

    def choices(self, above: Path) -> Collection[str]:
        """The names that may follow `above` in the measure of 2008."""
        if above in self.bare:
            return ()
        if above in self.lists:
            return self.lists[above]
        tree: Tree = inventory(2008)
        for name in above:
            tree = tree.get(name, {})
        return tree

    def cut(self, label: Path) -> Path:
        """A label up to its first level that the scenario lacks."""
        lacking = (depth for depth, name in enumerate(label) if name not in self.choices(label[:depth]))
        return label[: next(lacking, len(label))]

    def type_count(self, category: str) -> int:
        """The *n* of the combined measure: 1 for a category that 2005 and 2006 did not have."""
        types = self.lists.get((category,)) or inventory(min(self.edition, 2006)).get(category, ())
        return len(types) or 1

    def only(self, category: str) -> "Scenario":
        """This scenario narrowed to one of its categories."""
        return replace(self, lists=self.lists | {(): (category,)})


def parse_scenario(written: str, edition: int, known: Collection[Path]) -> Scenario:
    """Read ``total``, or `known` labels as in ``PESSOA(*):LOCAL(FISICO{*};HUMANO):VALOR``."""
    text = re.sub(r"\s*([:;(){}*])\s*", r"\1", label_name(written))
    if text == "TOTAL":
        return Scenario(edition)
    if not re.fullmatch(rf"{_CATEGORY}(?::{_CATEGORY})*", text):
        raise EstanteError("evaluation.bad-scenario", scenario=written)
    lists: dict[Path, tuple[str, ...]] = {}
    bare = set()
    above: Path = ()
    for name, marks in re.findall(r"(\w+)(\W*)", text):
        label = (*above, name)
        if label not in known:
            code = ("unknown.category", "unknown.type", "unknown.subtype")[len(above)]
            choices = sorted(path[-1] for path in known if path[:-1] == above)
            raise EstanteError(code, name=name, parent="/".join(above), known=choices)
        lists[above] = tuple(dict.fromkeys((*lists.get(above, ()), name)))
        if marks.startswith(("(", "{")):
            above = label
        else:
            bare.add(label)
        above = above[: len(above) - marks.count(")") - marks.count("}")]
    return Scenario(edition, text, lists, frozenset(bare))
