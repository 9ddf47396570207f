"""`Scores` in a NumPy array."""

from collections.abc import Sequence, Set

import numpy as np
from numpy.typing import NDArray

from estante.search.scores import Keys, Worth


class ArrayScores:
    def __init__(self, size: int, worth: Worth) -> None:
        self._scores, self._worth = np.zeros(size), worth

    def add_postings(self, keys: Sequence[int], codes: Sequence[int], weight: float) -> None:
        np.add.at(self._scores, _array(keys), weight * self._worth(_array(codes)))

    def add(self, keys: Keys, gain: float) -> None:
        self._scores[_array(keys)] += gain

    def keep(self, keys: Keys) -> None:
        self._scores *= self._mask([keys])

    def drop(self, keys: Keys) -> None:
        self._scores[_array(keys)] = 0.0

    def found_in(self, lists: Sequence[Sequence[int]], among: Keys | None) -> Keys:
        if among is None:
            return np.flatnonzero(self._mask(lists) & (self._scores > 0))
        return _array(among)[self._mask(lists)[_array(among)]]

    def highest(self) -> float:
        return float(self._scores.max())

    def best(self, count: int) -> tuple[int, dict[int, float]]:
        keys = np.flatnonzero(self._scores > 0)
        total, found = len(keys), self._scores[keys]
        if total > count:
            keys = keys[found >= np.partition(found, -count)[-count]]
        keys = keys[np.argsort(-self._scores[keys], kind="stable")[:count]]
        return total, dict(zip(keys.tolist(), self._scores[keys].tolist(), strict=True))

    def _mask(self, lists: Sequence[Keys]) -> NDArray[np.bool_]:
        mask = np.zeros(len(self._scores), bool)
        for keys in lists:
            mask[_array(keys)] = True
        return mask


def _array(keys: Keys) -> NDArray[np.intp]:
    return np.fromiter(keys, np.intp, len(keys)) if isinstance(keys, Set) else np.asarray(keys, np.intp)
