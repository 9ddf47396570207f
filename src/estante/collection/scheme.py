"""A scheme: the user's categories as a tree, listed with each parent before its children."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from estante.formats.text import typed_key

#: Stands between the levels of a path.
LEVEL = " > "


@dataclass(frozen=True, slots=True)
class Category:
    """One category, with what the user said of it. Documents go to those that have no children."""

    #: Exactly as typed.
    name: str
    #: Words or phrases that describe it.
    words: tuple[str, ...] = ()
    #: Its ancestors' names, from the top.
    parents: tuple[str, ...] = ()
    #: The institution's own, such as ``1.2``.
    code: str | None = None
    #: Sentences that say what belongs, and those that say what does not ("Não inclui…").
    definition: str = ""
    exclusions: str = ""
    #: Its identity in a collection, which outlasts renaming and moving; None until it is stored.
    id: int | None = field(default=None, compare=False)

    @property
    def levels(self) -> tuple[str, ...]:
        return (*self.parents, self.name)

    @property
    def path(self) -> str:
        """``Parent > Child``: what labels call it."""
        return LEVEL.join(self.levels)


def leaves(scheme: Sequence[Category]) -> list[Category]:
    """The categories that documents go to, in order."""
    parents = {category.parents for category in scheme}
    return [category for category in scheme if category.levels not in parents]


def in_tree_order(categories: Iterable[Category]) -> list[Category]:
    """Each parent before its children, and siblings as first met. A parent that is only named is added."""
    nodes: dict[tuple[str, ...], Category] = {}
    for category in categories:
        for depth, name in enumerate(category.parents):
            nodes.setdefault(category.parents[: depth + 1], Category(name, parents=category.parents[:depth]))
        nodes[category.levels] = category
    met = {levels: place for place, levels in enumerate(nodes)}
    return sorted(nodes.values(), key=lambda x: [met[x.levels[: at + 1]] for at in range(len(x.levels))])


def branch(scheme: Iterable[Category], top: Category) -> list[Category]:
    """A category and all that lie under it."""
    return [category for category in scheme if category.levels[: len(top.levels)] == top.levels]


def path_key(path: str) -> str:
    """A path without case, accents or spacing, to compare what people type."""
    return re.sub(r" ?(?:>+|›) ?", ">", typed_key(path))
