"""BM25 (Robertson and Zaragoza 2009), summed over postings.

The sum is written twice, with one result. NumPy does it ten times as fast as plain Python, but importing
NumPy takes longer than most queries do.
"""

import heapq
import sys
from collections.abc import Sequence, Set
from dataclasses import dataclass
from itertools import chain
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


@dataclass(frozen=True, slots=True)
class Matches:
    """How many documents a query finds, and the best of them in order."""

    total: int
    best: Scores


def best_matches(terms: Sum, count: int) -> Matches:
    """The `count` best documents. One that has every word as typed gets the highest score added."""
    many = sum(len(keys) for _, keys, _ in terms.tokens) >= MANY_POSTINGS
    return (with_numpy if many or "numpy" in sys.modules else in_python)(terms, count)


def best(scores: Scores, count: int) -> Scores:
    """The `count` highest scores in order; among equals, the document added first."""
    least = min(heapq.nlargest(count, scores.values()), default=0.0)
    top = sorted([(-score, key) for key, score in scores.items() if score >= least])
    return {key: -score for score, key in top[:count]}


def in_python(terms: Sum, count: int) -> Matches:
    scores: Scores = {}
    get, impacts = scores.get, _Impacts(terms.mean_length)
    for weight, keys, codes in terms.tokens:
        for key, code in zip(keys, codes, strict=True):
            scores[key] = get(key, 0.0) + weight * impacts[code]
    for gain, holding in terms.phrases:
        for key in holding:
            scores[key] = get(key, 0.0) + gain
    if terms.only is not None:
        scores = {key: scores[key] for key in scores.keys() & terms.only}
    for key in terms.without:
        scores.pop(key, None)
    # The rarest words go first, as they mostly leave no document for the others to be read for.
    rarest, *others = sorted(terms.typed, key=lambda lists: sum(map(len, lists))) or [[]]
    exact = scores.keys() & chain(*rarest)
    for lists in others:
        exact.intersection_update(chain(*lists) if exact else ())
    lift = max(scores.values()) if exact else 0.0
    for key in exact:
        scores[key] += lift
    return Matches(len(scores), best(scores, count))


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
    for lists in sorted(terms.typed, key=lambda lists: sum(map(len, lists))):
        exact = exact[among(*lists)[exact]] if len(exact) else exact
    scores[exact] += scores.max()
    total, found = len(keys), scores[keys]
    if total > count:
        keys = keys[found >= np.partition(found, -count)[-count]]
    keys = keys[np.argsort(-scores[keys], kind="stable")[:count]]
    return Matches(total, dict(zip(keys.tolist(), scores[keys].tolist(), strict=True)))


class _Impacts(dict[int, float]):
    """Works out each different code once."""

    def __init__(self, mean_length: float) -> None:
        self._mean_length = mean_length

    def __missing__(self, code: int) -> float:
        self[code] = worth = float(impact(code, self._mean_length))
        return worth
