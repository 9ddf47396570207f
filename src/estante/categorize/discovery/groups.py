"""A group as people see it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class TypicalDocument:
    """A document near the centre of its group."""

    id: str
    excerpt: str


@dataclass(frozen=True, slots=True)
class Group:
    """Documents on one subject. A parent holds those of its `children`."""

    name: str
    #: ``Parent > Child``: what labels and edits call it.
    path: str
    #: The words that tell it from the others, the most telling first.
    words: tuple[str, ...]
    size: int
    typical: tuple[TypicalDocument, ...]
    children: tuple["Group", ...] = ()


def walk(groups: Iterable[Group], depth: int = 0) -> Iterator[tuple[Group, int]]:
    """Each group before its children, with its depth below the top."""
    for group in groups:
        yield group, depth
        yield from walk(group.children, depth + 1)
