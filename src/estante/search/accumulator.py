"""A score for each document in one buffer, from which the best are picked without a pass in Python.

Importing NumPy takes longer than most queries do. So it only runs the two loops over postings, and only when
it is loaded already or they are very long.
"""

import sys
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from importlib import import_module
from itertools import islice
from typing import Any

#: From this many postings in a query, importing NumPy saves time.
MANY_POSTINGS = 500_000

_EXPONENT, _BUCKET = (7, 6) if sys.byteorder == "little" else (0, 1)
_NONZERO = bytes(map(bool, range(256)))
#: Doubles from this up to 2 have the same leading byte, so their next byte sorts them into buckets.
_LEAST = 2.0**-15


class Accumulator:
    """Scores from 0 to below 2, by key. A mask of documents is a byte for each key, 0 or 1."""

    def __init__(self, size: int, impact: Callable[[Any], Any], postings: int) -> None:
        self._bytes = bytearray(8 * size)
        self.values = memoryview(self._bytes).cast("d")
        self._np = import_module("numpy") if postings >= MANY_POSTINGS or "numpy" in sys.modules else None
        self._impact = impact if self._np else cache(impact)

    def add(self, keys: Sequence[int], codes: Sequence[int], weight: float) -> None:
        """values[keys] += weight · impact(codes)."""
        values = self.values
        if np := self._np:
            np.add.at(np.asarray(values), np.asarray(keys, np.intp), weight * self._impact(np.array(codes)))
        else:
            for key, impact in zip(keys, map(self._impact, codes), strict=True):
                values[key] += weight * impact

    def found(self) -> bytearray:
        """The mask of the documents that have a score."""
        return self._bytes[_EXPONENT::8].translate(_NONZERO)

    def restricted(self, mask: bytearray, lists: Sequence[Sequence[int]]) -> bytearray:
        """The mask of those of its documents that are in any of the lists."""
        kept = bytearray(len(mask))
        for keys in lists:
            if np := self._np:
                places = np.asarray(keys, np.intp)
                np.asarray(kept)[places] = np.asarray(mask)[places]
            else:
                for key in filter(mask.__getitem__, keys):
                    kept[key] = 1
        return kept

    def top(self, mask: bytearray, count: int) -> dict[int, float]:
        """The scores of the mask's `count` best documents and of some more, unordered: a radix selection."""
        values, best = self.values, dict[int, float]()
        if any(islice(_places(mask, 1), count, None)):  # it has more than `count`
            buckets = self._bytes[_BUCKET::8]
            for bucket in range(255, 0, -1):
                key = -1
                while (key := buckets.find(bucket, key + 1)) >= 0:
                    if mask[key] and (score := values[key]) >= _LEAST:
                        best[key] = score
                if len(best) >= count:
                    return best
        return {key: values[key] for key in _places(mask, 1)}


def _places(data: bytearray, byte: int) -> Iterator[int]:
    place = -1
    while (place := data.find(byte, place + 1)) >= 0:
        yield place
