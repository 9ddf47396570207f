"""Reading what the index keeps for rescoring: each stem's vector, and each document's passages."""

import json
import sqlite3
from array import array
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import hypot
from operator import mul

from estante.search.caching import BoundedCache
from estante.search.reader import Index, checked

#: A vector has this many signed bytes. A passage's has the length `LEVELS`.
DIMENSIONS, LEVELS = 80, 127
#: A longer document is cut into steps of `STEP_WORDS`, and every two steps in a row are a passage.
LONG_WORDS, STEP_WORDS = 500, 50

SCHEMA = """
-- `scale` turns a stem's vector into its share of a text's; `rarity` is that of its word in the language.
CREATE TABLE stems (stem TEXT PRIMARY KEY, rarity REAL, scale REAL, vector BLOB, crc INTEGER) WITHOUT ROWID;
-- The vector of each of a document's passages and then, if it has several, `passages.places`.
CREATE TABLE passages (key INTEGER PRIMARY KEY, shard INTEGER, count INTEGER, packed BLOB, crc INTEGER);
-- The shards that are in `passages`, with their words: all, and those of long documents.
CREATE TABLE placed (
    shard INTEGER PRIMARY KEY, revision INTEGER, passages INTEGER, words INTEGER, long INTEGER
);
-- The index's totals when `stems` was learnt.
CREATE TABLE learnt (documents INTEGER, length REAL, last_key INTEGER);
"""
#: A direction is rounded to whole numbers at this length. Its dot products are then exact, so copies tie.
GRID = 4096
#: The most bytes of documents that stay in memory, and what each costs beyond its own.
_CACHE_BYTES, _OVERHEAD = 64 << 20, 150


@dataclass(frozen=True, slots=True)
class LongDocument:
    """The passages of a document that has several."""

    vectors: bytes
    #: The numbers of its content words, ascending, and the step in which each stands.
    words: Sequence[int]
    steps: Sequence[int]

    @classmethod
    def unpacked(cls, count: int, packed: bytes) -> "LongDocument":
        numbers = memoryview(packed)[count * DIMENSIONS :].cast("I")
        return cls(packed[: count * DIMENSIONS], numbers[: len(numbers) // 2], numbers[len(numbers) // 2 :])

    def __len__(self) -> int:
        return len(self.vectors) // DIMENSIONS

    def vector(self, passage: int) -> bytes:
        return self.vectors[passage * DIMENSIONS : (passage + 1) * DIMENSIONS]

    def counts(self, numbers: Iterable[int]) -> Counter[int]:
        """How often each passage has any of these words. Passage n holds the steps n and n + 1."""
        steps: list[int] = []
        for number in numbers:
            steps += self.steps[bisect_left(self.words, number) : bisect_right(self.words, number)]
        last = len(self)
        return Counter([step - 1 for step in steps if step] + [step for step in steps if step < last])


class Meanings:
    """An index's vectors. Get it from `meanings_of`."""

    def __init__(self, index: Index) -> None:
        sql = "SELECT total(passages), total(long) / max(total(words), 1) FROM placed"
        passages, long_share = index.connection.execute(sql).fetchall()[0]
        #: The collection's passages, and the share of its words that are in long documents.
        self.passages, self.long_share = int(passages), float(long_share)
        self._connection = index.connection
        self._kept = BoundedCache[int, bytes | LongDocument](_CACHE_BYTES)

    def of_stem(self, stem: str) -> tuple[float, list[float]]:
        """How rare a stem's word is in the language, up to 1, and its vector; empty if it has none."""
        sql = "SELECT rarity, scale, vector, crc FROM stems WHERE stem = ?"
        for rarity, scale, *vector in self._connection.execute(sql, [stem]).fetchall():
            return rarity, [scale * level for level in array("b", checked(*vector))]
        return 1.0, []

    def of_documents(self, keys: Sequence[int]) -> list[bytes | LongDocument]:
        """Each document's vector or, if it is long, its passages."""
        kept, read = self._kept.items, dict[int, bytes | LongDocument]()
        if missing := [key for key in keys if key not in kept]:
            sql = "SELECT value, count, packed, crc FROM json_each(?) CROSS JOIN passages p ON p.key = value"
            rows = self._connection.execute(sql, [json.dumps(missing)]).fetchall()
            if len(rows) < len(missing):
                raise sqlite3.DatabaseError("the index has lost some passages")
            for key, count, packed, crc in rows:
                whole = checked(packed, crc)
                read[key] = LongDocument.unpacked(count, whole) if count > 1 else whole
            self._kept.add(read, sum(_OVERHEAD + len(row[2]) for row in rows))
        return [kept.get(key) or read[key] for key in keys]


def meanings_of(index: Index) -> Meanings:
    """The one that all the queries of an index share."""
    if "meanings" not in index.memo:
        index.memo["meanings"] = Meanings(index)
    meanings: Meanings = index.memo["meanings"]
    return meanings


class Vectors:
    """Some passages' vectors, in plain Python."""

    def __init__(self, packed: Sequence[bytes]) -> None:
        self._rows = [array("b", row) for row in packed]

    def raised(self, scores: Sequence[float], direction: Sequence[float], weight: float) -> list[float]:
        """Each one's ``score + weight · max(0, cosine)`` with a direction."""
        if not (length := hypot(*direction)):
            return list(scores)
        rounded, unit = [round(each * (GRID / length)) for each in direction], weight / (GRID * LEVELS)
        return [
            x + max(sum(map(mul, row, rounded)), 0) * unit for x, row in zip(scores, self._rows, strict=True)
        ]

    def centroid(self, some: Sequence[int], weights: Sequence[float]) -> list[float]:
        """The weighted sum of those at these places."""
        return [
            sum(map(mul, weights, column)) for column in zip(*(self._rows[at] for at in some), strict=True)
        ]
