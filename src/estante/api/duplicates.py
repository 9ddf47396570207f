"""Groups of exact and near copies, and how two texts differ."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from estante.collection import Collection
from estante.errors import EstanteError
from estante.formats.table_writers import write_table
from estante.formats.text import StrPath
from estante.messages import Message
from estante.text.duplicate_groups import StoredDuplicates
from estante.text.excerpts import excerpt

_COLUMNS = ("id", "group", "kind", "similarity", "excerpt")
_BATCH = 100
#: Fewer shared words than this between two changes are chance, and reading is easier without them.
_MIN_SHARED_WORDS = 2


@dataclass(frozen=True, slots=True)
class Copy:
    """A document of a group. It is ``exact`` if it has the text of the group's first, but for spacing."""

    id: str
    group: int
    kind: Literal["exact", "near"]
    #: The Jaccard similarity of its word pairs to those of the group's first, from 0.45 to 1.
    similarity: float
    excerpt: str


@dataclass(frozen=True, slots=True)
class DuplicateGroup:
    """`size` documents, of which `near` differ from the `first`."""

    number: int
    size: int
    near: int
    first: Copy


@dataclass(frozen=True, slots=True)
class Passage:
    """A stretch that is in ``both`` of two texts, or only in the ``first`` or the ``second``."""

    text: str
    where: Literal["both", "first", "second"]


class Duplicates:
    """A collection's groups of copies, numbered from 1, largest first. Its length is their number.

    Iterating gives every `Copy`, group by group. Use it while the collection is open.
    """

    def __init__(self, collection: Collection) -> None:
        self._documents, self._members = collection.documents, StoredDuplicates(collection).read()
        self._offsets = np.cumsum(np.bincount(self._members.groups, minlength=1)).tolist()

    def __len__(self) -> int:
        return len(self._offsets) - 1

    def __iter__(self) -> Iterator[Copy]:
        return self._copies(range(self._offsets[-1]))

    def groups(self, limit: int | None = None, skip: int = 0) -> list[DuplicateGroup]:
        """The groups, or a stretch of them."""
        return [self.group(number) for number in range(1, len(self) + 1)[skip:][:limit]]

    def group(self, number: int) -> DuplicateGroup:
        """One group, by its number."""
        rows = self._rows(number)
        near = len(rows) - int(self._members.exact[rows.start : rows.stop].sum())
        return DuplicateGroup(number, len(rows), near, next(self._copies(rows[:1])))

    def copies(self, group: int, limit: int | None = None, skip: int = 0) -> list[Copy]:
        """A group's documents: its first, then the others from the most like it."""
        return list(self._copies(self._rows(group)[skip:][:limit]))

    def summary(self) -> Message:
        """The counts, in a sentence."""
        if not len(self):
            return Message("duplicates.none")
        copies, documents = self._offsets[-1], len(self._documents)
        distinct = documents - copies + len(self)
        return Message("duplicates.found", n=len(self), copies=copies, documents=documents, distinct=distinct)

    def write(self, path: StrPath | None = None) -> None:
        """Write a row for each `Copy` as CSV, TSV, XLSX or JSONL; without a path, print CSV."""
        write_table(path, _COLUMNS, ([getattr(copy, name) for name in _COLUMNS] for copy in self))

    def _rows(self, group: int) -> range:
        if not 1 <= group <= len(self):
            raise EstanteError("duplicates.no-group", group=group)
        return range(self._offsets[group - 1], self._offsets[group])

    def _copies(self, rows: range) -> Iterator[Copy]:
        for start in rows[::_BATCH]:
            batch = slice(start, min(start + _BATCH, rows.stop))
            keys, *columns = (column[batch].tolist() for column in self._members)
            values = dict(zip(keys, zip(*columns, strict=True), strict=True))
            for each in self._documents.by_keys(keys):
                group, exact, similarity = values[each.key]
                kind: Literal["exact", "near"] = "exact" if exact else "near"
                yield Copy(each.id, group, kind, round(similarity, 3), excerpt(each.text))


def find_duplicates(collection: Collection) -> Duplicates:
    """Group the exact and near copies. The groups are kept until the documents change."""
    return Duplicates(collection)


def compare_documents(collection: Collection, first: str, second: str) -> list[Passage]:
    """Two documents' texts, by their ids, merged word by word. Spacing is no difference."""
    from rapidfuzz.distance import Levenshtein

    old, new = (re.findall(r"\S+\s*", collection.documents[id_].text) for id_ in (first, second))
    numbers: dict[str, int] = {}
    coded = ([numbers.setdefault(word.rstrip(), len(numbers)) for word in words] for words in (old, new))
    *blocks, end = Levenshtein.editops(*coded, score_hint=64).as_matching_blocks()
    blocks = [x for x in blocks if x.size >= _MIN_SHARED_WORDS or x.a + x.b == 0 or x.a + x.size == end.a]
    passages, at_old, at_new = [], 0, 0
    for a, b, size in [*blocks, end]:
        passages += [Passage("".join(old[at_old:a]), "first"), Passage("".join(new[at_new:b]), "second")]
        passages.append(Passage("".join(new[b : b + size]), "both"))
        at_old, at_new = a + size, b + size
    return [passage for passage in passages if passage.text]
