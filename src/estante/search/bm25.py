"""BM25 (Robertson and Zaragoza 2009), summed over postings.

The sum is written twice, with one result. NumPy does it several times as fast as plain Python, but importing
NumPy takes longer than most queries do.
"""

import heapq
import sys
from collections.abc import Sequence, Set
from dataclasses import dataclass
from itertools import chain, compress
from math import log
from typing import Any

K1, B = 1.2, 0.75
#: From this many postings, importing NumPy saves time.
MANY_POSTINGS = 500_000

#: A score for each document's key.
Scores = dict[int, float]


def idf(holding: float, documents: int) -> float:
    """Inverse document frequency, in the form that is always positive."""
    return log(1 + (max(documents - holding, 0) + 0.5) / (holding + 0.5))


def saturation(count: Any, length: Any, mean_length: float) -> Any:
    """What `count` occurrences are worth in a document of this length, from 0 to 1. It takes arrays too."""
    return count / (count + K1 * (1 - B) + K1 * B / mean_length * length)


def impact(code: Any, mean_length: float) -> Any:
    """What a posting's packed counts are worth: the token's share of its stem's saturation."""
    length, of_stem, of_token = code >> 16, code >> 8 & 0xFF, code & 0xFF
    return saturation(of_stem, length, mean_length) * of_token / of_stem


@dataclass(frozen=True, slots=True)
class Sum:
    """All that goes into a query's scores."""

    #: For each token: its weight, and its postings' keys and packed counts.
    tokens: Sequence[tuple[float, Sequence[int], Sequence[int]]]
    #: For each phrase: what it adds, and the documents that have it.
    phrases: Sequence[tuple[float, Set[int]]]
    #: For each word of the query: the keys in the postings of its exact forms.
    typed: Sequence[Sequence[Sequence[int]]]
    #: The only documents that may match, if not all, and those that may not.
    only: Set[int] | None
    without: Set[int]
    mean_length: float
    #: Above every key in the index.
    size: int


@dataclass(frozen=True, slots=True)
class Matches:
    """How many documents a query finds, and the best of them in order; among equals, the first added."""

    total: int
    best: Scores


def best_matches(terms: Sum, count: int) -> Matches:
    """The `count` best documents. One that has every word as typed gets the highest score added."""
    many = sum(len(keys) for _, keys, _ in terms.tokens) >= MANY_POSTINGS
    return (with_numpy if many or "numpy" in sys.modules else in_python)(terms, count)


def in_python(terms: Sum, count: int) -> Matches:
    scores, impacts = [0.0] * terms.size, _Impacts(terms.mean_length)
    for weight, keys, codes in terms.tokens:
        for key, code in zip(keys, codes, strict=True):
            scores[key] += weight * impacts[code]
    for gain, holding in terms.phrases:
        for key in holding:
            scores[key] += gain
    if terms.only is not None:
        everywhere, scores = scores, [0.0] * terms.size
        for key in filter(terms.size.__gt__, terms.only):
            scores[key] = everywhere[key]
    for key in filter(terms.size.__gt__, terms.without):
        scores[key] = 0.0
    rarest, *others = _rarest_first(terms) or [[]]
    exact = set(filter(scores.__getitem__, chain(*rarest)))
    for lists in others:
        exact.intersection_update(chain(*lists) if exact else ())
    lift = max(scores) if exact else 0.0
    for key in exact:
        scores[key] += lift
    found = list(compress(range(terms.size), scores))
    return Matches(len(found), {key: scores[key] for key in heapq.nlargest(count, found, scores.__getitem__)})


def with_numpy(terms: Sum, count: int) -> Matches:
    import numpy as np

    def array(keys: Set[int]) -> Any:
        return np.fromiter(keys, np.intp, len(keys))

    parts = [
        (keys, weight * impact(np.array(codes), terms.mean_length)) for weight, keys, codes in terms.tokens
    ]
    parts += [(array(holding), np.full(len(holding), gain)) for gain, holding in terms.phrases]
    if not any(len(keys) for keys, _ in parts):
        return Matches(0, {})
    scores = np.bincount(*map(np.concatenate, zip(*parts, strict=True)))

    def among(*lists: Any) -> Any:
        mask = np.zeros(len(scores) + 1, bool)
        for keys in lists:
            mask[np.minimum(keys, len(scores), dtype=np.intp)] = True
        return mask[:-1]

    if terms.only is not None:
        scores *= among(array(terms.only))
    if terms.without:
        scores *= ~among(array(terms.without))
    keys = np.flatnonzero(scores > 0)
    exact = keys if terms.typed else keys[:0]
    for lists in _rarest_first(terms):
        exact = exact[among(*lists)[exact]] if len(exact) else exact
    scores[exact] += scores.max()
    total, found = len(keys), scores[keys]
    if total > count:
        keys = keys[found >= np.partition(found, -count)[-count]]
    keys = keys[np.argsort(-scores[keys], kind="stable")[:count]]
    return Matches(total, dict(zip(keys.tolist(), scores[keys].tolist(), strict=True)))


def _rarest_first(terms: Sum) -> list[Sequence[Sequence[int]]]:
    """The rarest words mostly leave no document for which the others need be read."""
    return sorted(terms.typed, key=lambda lists: sum(map(len, lists)))


class _Impacts(dict[int, float]):
    """Works out each different code once."""

    def __init__(self, mean_length: float) -> None:
        self._mean_length = mean_length

    def __missing__(self, code: int) -> float:
        self[code] = worth = float(impact(code, self._mean_length))
        return worth
