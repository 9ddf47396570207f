"""A scheme: the user's categories as a tree, listed with each parent before its children."""

from collections.abc import Sequence
from dataclasses import dataclass, field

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
