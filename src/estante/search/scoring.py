"""Adding up a query's postings, a term at a time, and picking the best documents.

Importing NumPy takes longer than most queries do. So the sums are made in plain Python until NumPy is loaded
anyway, or would have paid for itself.
"""

import sys
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from heapq import nlargest
from itertools import chain
from typing import Any, Protocol

from estante.search.bm25 import impact

#: Adding up this many postings in plain Python takes as long as importing NumPy.
MANY_POSTINGS = 500_000


@dataclass(frozen=True, slots=True)
class Postings:
    """The documents that have a token, with its packed counts in each and its weight in the query."""

    weight: float
    keys: Sequence[int]
    codes: Sequence[int]


@dataclass(frozen=True, eq=False)
class Term:
    """A word of a query, in all the forms that it finds."""

    forms: Mapping[str, Postings]
    #: Those of the forms that are the word as it was typed.
    typed: Sequence[str]
    #: Its weight in a passage, and its share of the query's meaning (empty if it has none).
    weight: float
    vector: Sequence[float]
    #: What the vectorised scorer has made of the postings, for the next query that has the word.
    arrays: dict[str, Any] = field(default_factory=dict)

    @cached_property
    def size(self) -> int:
        return sum(len(postings.keys) for postings in self.forms.values())

    @cached_property
    def typed_size(self) -> int:
        return sum(len(self.forms[token].keys) for token in self.typed)


@dataclass(frozen=True, slots=True)
class WeightedQuery:
    """All that goes into a query's scores."""

    terms: Sequence[Term]
    #: For each phrase: what it adds, and the documents that have it.
    phrases: Sequence[tuple[float, Set[int]]] = ()
    #: For each language, the words typed. A document that has them all, as typed, comes first.
    typed: Sequence[Sequence[Term]] = ()
    #: The documents that match, whatever their scores; None if those with a score do.
    only: Set[int] | None = None
    #: The documents that may match, if not all, and those that may not.
    allowed: Set[int] | None = None
    without: Set[int] = frozenset()

    def __or__(self, other: "WeightedQuery") -> "WeightedQuery":
        """The query in two languages, each of which finds its own documents."""
        only = None if self.only is None or other.only is None else self.only | other.only
        terms, phrases = [*self.terms, *other.terms], [*self.phrases, *other.phrases]
        typed = [*self.typed, *other.typed]
        return WeightedQuery(terms, phrases, typed, only, self.allowed, self.without | other.without)


class Scores(Protocol):
    """The BM25 scores of the documents that match a query."""

    def total(self) -> int:
        """How many there are."""

    def best(self, count: int) -> dict[int, float]:
        """The best of them in order; among equals, the first added."""

    def best_typed(self, words: Sequence[Term], count: int) -> dict[int, float]:
        """The same, of those that have all the `words` as typed."""


class _Workload:
    """The postings that this process has added up in plain Python."""

    postings = 0


def vectorised() -> bool:
    """Whether to compute with NumPy."""
    return "numpy" in sys.modules or _Workload.postings >= MANY_POSTINGS


def score(query: WeightedQuery, mean_length: float, size: int) -> Scores:
    """Score the documents whose keys are below `size`. A filter may know of later ones."""
    if not vectorised():
        _Workload.postings += sum(term.size for term in query.terms)
    if not vectorised():
        return PlainScores(query, mean_length, size)
    from estante.search.array_scoring import ArrayScores

    return ArrayScores(query, mean_length, size)


class PlainScores:
    """`Scores` in a dictionary."""

    def __init__(self, query: WeightedQuery, mean_length: float, size: int) -> None:
        values: dict[int, float] = {}
        worth, held = cache(partial(impact, mean_length)), values.get
        for postings in (postings for term in query.terms for postings in term.forms.values()):
            weight = postings.weight
            for key, share in zip(postings.keys, map(worth, postings.codes), strict=True):
                values[key] = held(key, 0.0) + weight * share
        for gain, keys in query.phrases:
            for key in filter(size.__gt__, keys):
                values[key] = held(key, 0.0) + gain
        if query.only is not None:
            values = {key: held(key, 0.0) for key in query.only if key < size}
        if query.allowed is not None:
            values = {key: values[key] for key in values.keys() & query.allowed}
        for key in query.without:
            values.pop(key, None)
        self._values = values

    def total(self) -> int:
        return len(self._values)

    def best(self, count: int) -> dict[int, float]:
        return _best(self._values, count)

    def best_typed(self, words: Sequence[Term], count: int) -> dict[int, float]:
        keys: Set[int] = self._values.keys()
        # The rarest words mostly leave no document for which the others need be read.
        for word in sorted(words, key=lambda word: word.typed_size):
            held = chain.from_iterable(word.forms[token].keys for token in word.typed)
            if not (keys := set(filter(keys.__contains__, held))):
                break
        return _best({key: self._values[key] for key in keys}, count)


def _best(values: Mapping[int, float], count: int) -> dict[int, float]:
    least = min(nlargest(count, values.values()), default=0.0)
    keys = sorted(key for key, value in values.items() if value >= least)
    return {key: values[key] for key in sorted(keys, key=values.__getitem__, reverse=True)[:count]}
