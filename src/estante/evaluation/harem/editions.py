"""The labels of each edition of HAREM, and the part of them that a selective scenario judges.

See Cardoso (2006), "Categorias e Tipos" and "Cenários selectivos".
"""

import re
import tomllib
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from importlib.resources import files

from estante.errors import EstanteError, UnknownNameError
from estante.formats.entities import AnnotatedFile
from estante.formats.entities.model import label_name

#: A label from its category down, as far as it goes.
Path = tuple[str, ...]
#: Names, each with the names beneath it.
Tree = Mapping[str, "Tree"]

EDITIONS = (2005, 2006, 2008)
_SUBTYPES = r"\{(?:\*|\w+(?:;\w+)*)\}"
_TYPE = rf"\w+(?:{_SUBTYPES})?"
_CATEGORY = rf"\w+(?:\((?:\*|{_TYPE}(?:;{_TYPE})*)\))?"


@cache
def inventory(edition: int) -> Tree:
    """An edition's categories, types and subtypes."""
    if edition not in EDITIONS:
        raise UnknownNameError("unknown.edition", str(edition), map(str, EDITIONS))
    tables = tomllib.loads((files(__package__) / "inventories.toml").read_text("utf-8"))
    table = (tables["2005"] if edition == 2006 else {}) | tables[str(edition)]
    return {
        category: {
            kind: {subtype: {} for subtype in re.findall(r"\w+", subtypes)}
            for kind, subtypes in re.findall(r"(\w+)\s*(\{.*?\})?", types)
        }
        for category, types in table.items()
    }


def paths(tree: Tree) -> Iterator[Path]:
    """Every label that a tree holds, at every depth."""
    for name, beneath in tree.items():
        yield (name,)
        yield from ((name, *path) for path in paths(beneath))


def labels_used(annotated: AnnotatedFile) -> set[Path]:
    """Every label of a file, with the broader labels above it."""
    labels = {label for text in annotated.documents for each in text.every_entity() for label in each.labels}
    return {label.path[:depth] for label in labels for depth in (1, 2, 3)}


def recognise_edition(gold: AnnotatedFile) -> int:
    """XML is 2008. SGML is 2006 unless its types fit 2005 better. Other formats go by their types."""
    used = labels_used(gold)
    first, mini, second = (used.intersection(paths(inventory(edition))) for edition in EDITIONS)
    older = first | mini
    if gold.format == "harem" or (gold.format != "sgml" and (second - older or not older - second)):
        return 2008
    return 2005 if len(first) > len(mini) else 2006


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
