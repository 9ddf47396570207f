"""What every reader makes, entries that know their parents, and the checked scheme that they come to."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from estante.categorize.categories.descriptions import Description, joined
from estante.collection.scheme import Category, leaves
from estante.errors import InputError
from estante.formats import limits
from estante.formats.text import shorten, typed_key

#: Between spaces or between letters. Elsewhere, as in ">60", ">= 5" and "<b>", it is part of a name.
_LEVEL = re.compile(r"(?<=\s)(?:>>?|›)(?=\s|$)|(?<=[^\W\d])\s?[>›]\s?(?=[^\W\d])")


@dataclass(eq=False, slots=True)
class Entry:
    """A category as a file gives it. Its name may be a path, which then starts below its parent."""

    name: str
    line: int | None = None
    code: str | None = None
    descriptions: list[Description] = field(default_factory=list)
    parent: "Entry | None" = None
    #: Only named as the parent of others, so that it may be named again.
    implied: bool = False
    id: int | None = None


@dataclass(eq=False, slots=True)
class _Node:
    entry: Entry
    levels: tuple[str, ...] = ()
    children: dict[str, "_Node"] = field(default_factory=dict)


def split_path(path: str) -> list[str]:
    """The names in ``Parent > Child``."""
    return [re.sub(r"[\t\r\n]+", " ", name.strip()) for name in _LEVEL.split(path)]


def build_scheme(entries: Iterable[Entry], source: str) -> list[Category]:
    """The entries in tree order, siblings as first named, with the parents that their paths imply."""
    tree = _Tree(source)
    for entry in entries:
        tree.place(entry)
    scheme = list(_walk(tree.root))
    if not scheme:
        raise InputError(source, "categorize.no-category")
    if tree.leaves == 1:
        raise InputError(source, "categorize.one-category", name=shorten(leaves(scheme)[0].path, 80))
    return scheme


def too_many(source: str, line: int | None = None) -> InputError:
    """The refusal of a scheme past the limit."""
    return InputError(source, "categorize.too-many", line, limit=limits.CATEGORIES)


def too_deep(source: str, line: int | None = None) -> InputError:
    """The refusal of a scheme with too many levels."""
    return InputError(source, "schemes.too-deep", line, limit=limits.CATEGORY_LEVELS)


class _Tree:
    def __init__(self, source: str) -> None:
        self.source, self.root, self.leaves = source, _Node(Entry("")), 0
        self._placed: dict[Entry | None, _Node] = {None: self.root}

    def place(self, entry: Entry | None) -> None:
        """Add an entry after those of its ancestors that are still to come."""
        waiting: dict[Entry, None] = {}
        while entry is not None and entry not in self._placed:
            if entry in waiting:
                raise InputError(self.source, "schemes.cycle", entry.line, name=entry.name)
            waiting[entry] = None
            entry = entry.parent
        for each in reversed(waiting):
            node, (*above, name) = self._placed[each.parent], split_path(each.name)
            if [typed_key(part) for part in above[: len(node.levels)]] == list(map(typed_key, node.levels)):
                above = above[len(node.levels) :]  # a full path, written under its parent
            for part in above:
                node = self._child(node, part, Entry(part, each.line, implied=True))
            self._placed[each] = self._child(node, name, each)

    def _child(self, parent: _Node, name: str, entry: Entry) -> _Node:
        if not (key := typed_key(name)):
            raise InputError(self.source, "categorize.nameless", entry.line)
        if node := parent.children.get(key):
            if not (entry.implied or node.entry.implied):
                first = node.entry.line
                code = "categorize.repeated" if first is None else "categorize.repeated-line"
                raise InputError(
                    self.source, code, entry.line, name=name, first=node.levels[-1], first_line=first
                )
            if not entry.implied:
                entry.code, node.entry = entry.code or node.entry.code, entry
            return node
        if len(parent.levels) == limits.CATEGORY_LEVELS:
            raise too_deep(self.source, entry.line)
        self.leaves += bool(parent.children) or parent is self.root
        if self.leaves > limits.CATEGORIES:
            raise too_many(self.source, entry.line)
        return parent.children.setdefault(key, _Node(entry, (*parent.levels, name)))


def _walk(parent: _Node) -> Iterator[Category]:
    for node in parent.children.values():
        words, definition, exclusions = joined(node.entry.descriptions)
        code = node.entry.code or None
        yield Category(node.levels[-1], words, parent.levels, code, definition, exclusions, node.entry.id)
        yield from _walk(node)
