"""Adding up a query's postings, a term at a time, and picking the best documents.

Importing NumPy takes longer than most queries do. So the sums are made in plain Python until NumPy is loaded
anyway, or would have paid for itself.
"""

import sys
from collections.abc import Iterable, Sequence
from heapq import nlargest
from itertools import chain
from typing import Protocol

from estante.search.bm25 import impact
from estante.search.weighted import WeightedQuery, WeightedTerm

#: Adding up this many postings in plain Python takes as long as importing NumPy.
MANY_POSTINGS = 600_000
#: One score in so many tells how high the best must be.
_SAMPLED = 16


class Scores(Protocol):
    """The BM25 scores of the documents that match a query."""

    def total(self) -> int:
        """How many there are."""

    def best(self, count: int) -> dict[int, float]:
        """The best of them in order; among equals, the first added."""

    def best_typed(self, words: Sequence[WeightedTerm], count: int) -> dict[int, float]:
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


class _Impacts(dict[int, float]):
    """What each packed count is worth, worked out when it is first met."""

    def __init__(self, mean_length: float) -> None:
        self._mean_length = mean_length

    def __missing__(self, code: int) -> float:
        return self.setdefault(code, impact(self._mean_length, code))


class PlainScores:
    """`Scores` in a list by key."""

    def __init__(self, query: WeightedQuery, mean_length: float, size: int) -> None:
        values, worth = [0.0] * size, _Impacts(mean_length).__getitem__
        forms = [postings for term in query.terms for postings in term.forms.values()]
        for weight, keys, codes in forms:
            for key, share in zip(keys, map(worth, codes), strict=True):
                values[key] += weight * share
        for gain, holding in query.phrases:
            for key in filter(size.__gt__, holding):
                values[key] += gain
        #: The documents that match, unless they are many and simply those that have a score.
        self._listed: set[int] | None = None
        self._values, lists = values, [*(x.keys for x in forms), *(keys for _, keys in query.phrases)]
        if query.only is not None:
            self._listed = set(filter(size.__gt__, query.only))
        elif query.allowed is not None:
            self._listed = set(filter(values.__getitem__, filter(size.__gt__, query.allowed)))
        elif sum(map(len, lists)) * _SAMPLED < size:
            self._listed = set(filter(size.__gt__, chain.from_iterable(lists)))
        if self._listed is None:
            for key in filter(size.__gt__, query.without):
                values[key] = 0.0
        else:
            self._listed.intersection_update(self._listed if query.allowed is None else query.allowed)
            self._listed.difference_update(query.without)

    def total(self) -> int:
        return len(self._values) - self._values.count(0.0) if self._listed is None else len(self._listed)

    def best(self, count: int) -> dict[int, float]:
        if self._listed is not None:
            return self._best(self._listed, count)
        # So many of a sample have this score, so the best have it too.
        sample = nlargest(count, self._values[::_SAMPLED])
        least = max(sample[-1] if len(sample) == count else 0.0, sys.float_info.min)
        return self._best([key for key, value in enumerate(self._values) if value >= least], count)

    def best_typed(self, words: Sequence[WeightedTerm], count: int) -> dict[int, float]:
        matches = self._values.__getitem__ if self._listed is None else self._listed.__contains__
        keys: set[int] = set()
        # The rarest words mostly leave no document for which the others need be read.
        for word in sorted(words, key=lambda word: word.typed_size):
            held = chain.from_iterable(word.forms[token].keys for token in word.typed)
            if not (keys := keys.intersection(held) if keys else set(filter(matches, held))):
                break
        return self._best(keys, count)

    def _best(self, keys: Iterable[int], count: int) -> dict[int, float]:
        return {key: self._values[key] for key in nlargest(count, sorted(keys), self._values.__getitem__)}
