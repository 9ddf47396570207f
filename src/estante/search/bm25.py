"""BM25 (Robertson and Zaragoza 2009), a term at a time: score(d) = Σ_t weight(t) · saturation(t, d).

Importing NumPy takes longer than most queries do. So it only runs the two loops over postings, and only when
it is loaded already or they are very long. The formulas are the same for numbers and for arrays.
"""

import sys
from array import array
from collections.abc import Callable, Iterator, Sequence, Set
from dataclasses import dataclass
from functools import cache, partial
from importlib import import_module
from itertools import islice
from math import frexp, log
from typing import Any

K1, B = 1.2, 0.75
#: From this many postings in a query, importing NumPy saves time.
MANY_POSTINGS = 500_000

_EXPONENT, _BUCKET = (7, 6) if sys.byteorder == "little" else (0, 1)
_NONZERO = bytes(map(bool, range(256)))
#: Doubles from this up to 2 have the same leading byte, so their next byte sorts them into buckets.
_LEAST = 2.0**-15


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
    #: For each language and each of its words of the query: the keys in the postings of the exact forms.
    typed: Sequence[Sequence[Sequence[Sequence[int]]]]
    #: The only documents that may match, if not all, and those that may not.
    only: Set[int] | None
    without: Set[int]

    def __or__(self, other: "QueryPostings") -> "QueryPostings":
        """The query in two languages, each of which finds its own documents."""
        only = None if self.only is None or other.only is None else self.only | other.only
        tokens, phrases = [*self.tokens, *other.tokens], [*self.phrases, *other.phrases]
        return QueryPostings(tokens, phrases, [*self.typed, *other.typed], only, self.without | other.without)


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
    highest = max(best.values(), default=0.0)
    for words in filter(None, query.typed) if best else ():
        exact = found
        # The rarest words mostly leave no document for which the others need be read.
        for lists in sorted(words, key=lambda lists: sum(map(len, lists))):
            exact = scores.restricted(exact, lists) if 1 in exact else exact
        best |= {key: score + highest for key, score in scores.top(exact, count).items()}
    ranked = sorted(sorted(best), key=best.__getitem__, reverse=True)[:count]
    return Matches(int.from_bytes(found).bit_count(), {key: best[key] * unit for key in ranked})


class Accumulator:
    """Scores from 0 to below 2, by key, in one buffer. A mask of documents is a byte for each key, 0 or 1."""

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
