"""The scorer of `scoring`, and the vectors of `meaning`, on NumPy's arrays."""

from collections.abc import Sequence, Set
from math import hypot

import numpy as np

from estante.search.bm25 import impact
from estante.search.meaning import DIMENSIONS, GRID, LEVELS
from estante.search.weighted import WeightedQuery, WeightedTerm

#: The scores are read as a table of this many columns, whose maxima bound the best ones from below.
_COLUMNS = 512
#: A term in more than one document of this many is added faster as a whole row of scores.
_DENSE = 8
#: The score of a match that has none, since 0 stands for no match.
_LEAST = 1e-300


class ArrayScores:
    """`Scores` in an array by key, which is 0 for the documents that do not match."""

    def __init__(self, query: WeightedQuery, mean_length: float, size: int) -> None:
        self._size = size
        values = _summed(query.terms, mean_length, size + -size % _COLUMNS)
        for gain, holding in query.phrases:
            values[self._keys(holding)] += gain
        for kept, least in ((query.only, _LEAST), (query.allowed, 0.0)):
            if kept is not None:
                keys, earlier, values = self._keys(kept), values, np.zeros_like(values)
                values[keys] = np.maximum(earlier[keys], least)
        if query.without:
            values[self._keys(query.without)] = 0
        self._values = values

    def total(self) -> int:
        return int(np.count_nonzero(self._values.view(np.int64)))  # integers are counted faster

    def best(self, count: int) -> dict[int, float]:
        least = _LEAST
        if count < _COLUMNS:
            maxima = self._values.reshape(-1, _COLUMNS).max(axis=0)
            maxima.partition(-count)
            least = max(least, maxima[-count])
        return self._best((self._values >= least).nonzero()[0], count)

    def best_typed(self, words: Sequence[WeightedTerm], count: int) -> dict[int, float]:
        rarest, *others = sorted(words, key=lambda word: word.typed_size)
        keys = _typed(rarest)
        for word in others:
            if not len(keys):
                return {}
            held = _typed(word)
            keys = keys[held.take(held.searchsorted(keys), mode="clip") == keys]
        return self._best(keys[self._values[keys] > 0], count)

    def _best(self, keys: np.ndarray, count: int) -> dict[int, float]:
        """The best of these ascending keys."""
        values = self._values[keys]
        if len(keys) > 4 * count:
            kept = (values >= np.partition(values, -count)[-count]).nonzero()[0]
            keys, values = keys[kept], values[kept]
        order = (-values).argsort(kind="stable")[:count]
        return dict(zip(keys[order].tolist(), (values[order] - _LEAST).tolist(), strict=True))

    def _keys(self, keys: Set[int]) -> np.ndarray:
        listed = np.fromiter(keys, np.intp, len(keys))
        return listed[listed < self._size]


class ArrayVectors:
    """`Vectors` as the rows of a matrix."""

    def __init__(self, packed: Sequence[bytes]) -> None:
        self._rows = np.frombuffer(b"".join(packed), np.int8).reshape(-1, DIMENSIONS).astype(np.float64)

    def raised(self, scores: Sequence[float], direction: Sequence[float], weight: float) -> list[float]:
        if not (length := hypot(*direction)):
            return list(scores)
        products = self._rows.dot(np.rint(np.array(direction) * (GRID / length)))
        return list((np.maximum(products, 0) * (weight / (GRID * LEVELS)) + scores).tolist())

    def centroid(self, some: Sequence[int], weights: Sequence[float]) -> list[float]:
        return list(np.dot(weights, self._rows.take(some, axis=0)).tolist())


def _summed(terms: Sequence[WeightedTerm], mean_length: float, size: int) -> np.ndarray:
    """(size,): each key's score by these terms. The first two whole rows take one pass, and no zeroing."""
    for term in terms:
        if "scores" not in term.arrays:
            term.arrays["scores"] = _scores(term, mean_length, size)
    parts = [term.arrays["scores"] for term in terms]
    rows = [scores for keys, scores in parts if keys is None]
    values: np.ndarray = rows[0] + rows[1] if rows[1:] else rows[0].copy() if rows else np.zeros(size)
    for row in rows[2:]:
        values += row
    for keys, scores in parts:
        if keys is not None:
            np.add.at(values, keys, scores)
    return values


def _scores(term: WeightedTerm, mean_length: float, size: int) -> tuple[np.ndarray | None, np.ndarray]:
    """The keys of a term's postings and what each adds; or None, and what every key below `size` gains."""
    keys, scores, start = np.empty(term.size, np.intp), np.empty(term.size), 0
    for weight, own, codes in term.forms.values():
        part, start = slice(start, start + len(own)), start + len(own)
        keys[part] = own
        np.multiply(impact(mean_length, np.array(codes)), weight, out=scores[part])
    return (None, np.bincount(keys, scores, size)) if len(keys) * _DENSE > size else (keys, scores)


def _typed(word: WeightedTerm) -> np.ndarray:
    """The ascending keys of the documents that have a word as typed."""
    if "typed" not in word.arrays:
        keys = np.concatenate([np.zeros(0, np.uint32), *(word.forms[token].keys for token in word.typed)])
        keys.sort(kind="stable")  # they mostly are in order
        word.arrays["typed"] = np.unique(keys) if len(word.typed) > 1 else keys
    return np.asarray(word.arrays["typed"])
