"""BM25 (Robertson and Zaragoza 2009), a term at a time: score(d) = Σ_t weight(t) · saturation(t, d)."""

from array import array
from collections.abc import Sequence, Set
from dataclasses import dataclass
from functools import partial
from math import frexp, log
from typing import Any

from estante.search.accumulator import Accumulator

K1, B = 1.2, 0.75


def idf(df: float, documents: int) -> float:
    """ln(1 + (N - df + 0.5) / (df + 0.5)): inverse document frequency in the form that is always positive."""
    return log(1 + (max(documents - df, 0) + 0.5) / (df + 0.5))


def saturation(tf: Any, length: Any, mean_length: float) -> Any:
    """tf / (tf + k1 · (1 - b + b · length / mean_length)), from 0 to 1; of numbers, or of arrays alike."""
    return tf / (tf + K1 * (1 - B) + K1 * B / mean_length * length)


def impact(mean_length: float, code: Any) -> Any:
    """What a posting's packed counts are worth: the token's share of its stem's saturation."""
    length, of_stem, of_token = code >> 16, code >> 8 & 0xFF, code & 0xFF
    return saturation(of_stem, length, mean_length) * of_token / of_stem


@dataclass(frozen=True, slots=True)
class QueryPostings:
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


@dataclass(frozen=True, slots=True)
class Matches:
    """How many documents a query finds, and the best of them in order; among equals, the first added."""

    total: int
    best: dict[int, float]


def best_matches(query: QueryPostings, count: int, mean_length: float, size: int) -> Matches:
    """The `count` best of the keys below `size`. One with every word as typed gains the highest score."""
    # The accumulator holds scores below 2. Dividing by a power of two rounds nothing.
    most = sum(weight for weight, _, _ in query.tokens) + sum(gain for gain, _ in query.phrases)
    unit = 2.0 ** frexp(most)[1]
    scores = Accumulator(size, partial(impact, mean_length), sum(len(keys) for _, keys, _ in query.tokens))
    for weight, keys, codes in query.tokens:
        scores.add(keys, codes, weight / unit)
    for gain, holding in query.phrases:
        for key in filter(size.__gt__, holding):
            scores.values[key] += gain / unit
    # A filter may know of a document that was added a moment ago.
    found = scores.found()
    for key in filter(size.__gt__, query.without):
        found[key] = 0
    if query.only is not None:
        found = scores.restricted(found, [array("I", filter(size.__gt__, query.only))])
    best = scores.top(found, count)
    if query.typed and best:
        exact, highest = found, max(best.values())
        # The rarest words mostly leave no document for which the others need be read.
        for lists in sorted(query.typed, key=lambda lists: sum(map(len, lists))):
            exact = scores.restricted(exact, lists) if 1 in exact else exact
        best |= {key: score + highest for key, score in scores.top(exact, count).items()}
    ranked = sorted(sorted(best), key=best.__getitem__, reverse=True)[:count]
    return Matches(int.from_bytes(found).bit_count(), {key: best[key] * unit for key in ranked})
