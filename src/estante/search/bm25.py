"""BM25 (Robertson and Zaragoza 2009), summed over postings."""

import sys
from collections.abc import Sequence, Set
from dataclasses import dataclass
from math import log
from typing import Any

from estante.search.scores import Keys, ListScores, Scores

K1, B = 1.2, 0.75
#: From this many postings, importing NumPy saves time.
MANY_POSTINGS = 500_000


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
    best: dict[int, float]


def best_matches(terms: Sum, count: int, kind: type[Scores] | None = None) -> Matches:
    """The `count` best documents. One that has every word as typed gets the highest score added."""
    scores = (kind or _quickest(terms))(terms.size, lambda code: impact(code, terms.mean_length))
    for weight, keys, codes in terms.tokens:
        scores.add_postings(keys, codes, weight)
    for gain, holding in terms.phrases:
        scores.add(holding, gain)
    if terms.only is not None:
        scores.keep(_indexed(terms.only, terms.size))
    scores.drop(_indexed(terms.without, terms.size))
    exact: Keys | None = None
    # The rarest words mostly leave no document for which the others need be read.
    for lists in sorted(terms.typed, key=lambda lists: sum(map(len, lists))):
        if exact is None or len(exact):
            exact = scores.found_in(lists, exact)
    if exact is not None and len(exact):
        scores.add(exact, scores.highest())
    return Matches(*scores.best(count))


def _quickest(terms: Sum) -> type[Scores]:
    if "numpy" not in sys.modules and sum(len(keys) for _, keys, _ in terms.tokens) < MANY_POSTINGS:
        return ListScores
    from estante.search.array_scores import ArrayScores

    return ArrayScores


def _indexed(keys: Set[int], size: int) -> Set[int]:
    """A filter may know of a document that was added a moment ago."""
    return keys if max(keys, default=0) < size else set(filter(size.__gt__, keys))
