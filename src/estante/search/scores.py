"""A score for each document, in a list or in an array.

NumPy adds several times as fast as plain Python, but importing it takes longer than most queries do.
"""

import heapq
from collections.abc import Callable, Collection, Sequence
from functools import cache
from itertools import chain, compress
from typing import Any, Protocol

Keys = Collection[int]
#: From a posting's packed counts, or an array of them, to what they are worth.
Worth = Callable[[Any], Any]


class Scores(Protocol):
    """All start at 0, and a document is found when its score is more."""

    def __init__(self, size: int, worth: Worth) -> None: ...

    def add_postings(self, keys: Sequence[int], codes: Sequence[int], weight: float) -> None: ...

    def add(self, keys: Keys, gain: float) -> None: ...

    def keep(self, keys: Keys) -> None: ...

    def drop(self, keys: Keys) -> None: ...

    def found_in(self, lists: Sequence[Sequence[int]], among: Keys | None) -> Keys:
        """The documents found, or those `among` them, that are in any of the lists."""

    def highest(self) -> float: ...

    def best(self, count: int) -> tuple[int, dict[int, float]]:
        """How many were found, and the best in order; among equals, the lowest key first."""


class ListScores:
    def __init__(self, size: int, worth: Worth) -> None:
        self._scores, self._worth = [0.0] * size, cache(worth)

    def add_postings(self, keys: Sequence[int], codes: Sequence[int], weight: float) -> None:
        scores = self._scores
        for key, worth in zip(keys, map(self._worth, codes), strict=True):
            scores[key] += weight * worth

    def add(self, keys: Keys, gain: float) -> None:
        for key in keys:
            self._scores[key] += gain

    def keep(self, keys: Keys) -> None:
        everywhere, self._scores = self._scores, [0.0] * len(self._scores)
        for key in keys:
            self._scores[key] = everywhere[key]

    def drop(self, keys: Keys) -> None:
        for key in keys:
            self._scores[key] = 0.0

    def found_in(self, lists: Sequence[Sequence[int]], among: Keys | None) -> Keys:
        keys = chain(*lists)
        return set(filter(self._scores.__getitem__, keys)) if among is None else set(among).intersection(keys)

    def highest(self) -> float:
        return max(self._scores)

    def best(self, count: int) -> tuple[int, dict[int, float]]:
        scores = self._scores
        found = list(compress(range(len(scores)), scores))
        return len(found), {key: scores[key] for key in heapq.nlargest(count, found, scores.__getitem__)}
