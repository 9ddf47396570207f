"""BM25 (Robertson and Zaragoza 2009) over the index's postings, with a weight for each term."""

import heapq
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from itertools import chain
from math import log

from estante.search.index import SPAN, Index
from estante.search.query import Query, scoring_words
from estante.search.tokens import Phrase, stem_of

K1, B = 1.2, 0.75
#: What the form that was typed adds, as a share of its own BM25, to that of all its inflections.
EXACT_WEIGHT = 0.1
#: How many postings a batch keeps for its later queries.
_REMEMBERED = 1_000_000

#: A score for each row.
Scores = dict[int, float]


def idf(holding: float, documents: int) -> float:
    """Inverse document frequency, in the form that is never negative."""
    return log(1 + (max(documents - holding, 0) + 0.5) / (holding + 0.5))


def saturated(counts: Mapping[int, int], mean_length: float, weight: float = 1.0) -> Scores:
    """``tf / (tf + k1 (1 - b + b length / mean length))`` for each row, times `weight`."""
    base, slope = K1 * (1 - B), K1 * B / mean_length
    return {row: weight * count / (count + base + slope * (row % SPAN)) for row, count in counts.items()}


def best(scores: Scores, count: int) -> list[tuple[int, float]]:
    """The `count` best rows; among equals, the one indexed first."""
    least = min(heapq.nlargest(count, scores.values()), default=0.0)
    rows = sorted((-score, row) for row, score in scores.items() if score >= least)
    return [(row, -score) for score, row in rows[:count]]


@dataclass(frozen=True, slots=True)
class Matches:
    """The documents that a query finds."""

    scores: Scores
    #: The rows that have every word as it was typed.
    exact: Set[int] = frozenset()

    def ranked(self, count: int) -> list[tuple[int, float]]:
        """The `count` best rows. The exact ones come first, their scores raised to say so."""
        first = best({row: self.scores[row] for row in self.exact if row in self.scores}, count)
        if not first:
            return best(self.scores, count)
        others = {row: score for row, score in self.scores.items() if row not in self.exact}
        rest = best(others, 1 if len(first) == count else count - len(first))
        lift = rest[0][1] if rest else 0.0
        return [*((row, score + lift) for row, score in first), *rest][:count]


class Ranker:
    """Scores queries on an index, among the documents whose keys are `allowed`."""

    def __init__(self, index: Index, allowed: Set[int] | None = None) -> None:
        self.index, self._allowed = index, allowed
        self._known: dict[Phrase, Scores] = {}
        self._size = 0

    def match(self, query: Query, added: Iterable[tuple[Phrase, float]] = ()) -> Matches:
        """Score a query's words, each counted once, and the weighted terms `added` to it."""
        words = list(dict.fromkeys(scoring_words(query, self.index.tokeniser)))
        scores: Scores = {}
        for word in {stem_of(word): word for word in words}.values():
            _add(scores, self.term((word,)), 1.0)
        exact = [self._of_tokens(self.index.exact(word)) for word in words]
        for impacts in exact:
            _add(scores, impacts, EXACT_WEIGHT)
        for phrase, weight in added:
            _add(scores, self.term(phrase), weight)
        rarest, *others = sorted(exact, key=len) or [{}]
        return Matches(self._admitted(scores, query), set(rarest).intersection(*others))

    def term(self, phrase: Phrase) -> Scores:
        """The BM25 of a word in any inflection, or of a phrase, which counts once in a document."""
        if len(phrase) == 1:
            return self._of_tokens(list(self.index.inflections(phrase[0])))
        return self._bm25(dict.fromkeys(self.index.holding(self.index.slots(phrase)), 1))

    def _of_tokens(self, tokens: Sequence[str]) -> Scores:
        key = tuple(tokens)
        if key not in self._known:
            if self._size > _REMEMBERED:
                self._known, self._size = {}, 0
            self._known[key] = self._bm25(Counter(chain.from_iterable(map(self.index.postings, tokens))))
            self._size += len(self._known[key]) + 1
        return self._known[key]

    def _bm25(self, counts: Mapping[int, int]) -> Scores:
        return saturated(counts, self.index.mean_length, idf(len(counts), self.index.documents))

    def _admitted(self, scores: Scores, query: Query) -> Scores:
        index = self.index
        if query.required:
            rows = set.intersection(*(index.holding(index.slots(phrase)) for phrase in query.required))
            scores = {row: scores.get(row, 0.0) for row in rows}
        for phrase in query.excluded:
            for row in index.holding(index.slots(phrase)):
                scores.pop(row, None)
        if self._allowed is None:
            return scores
        return {row: score for row, score in scores.items() if row // SPAN in self._allowed}


def _add(scores: Scores, impacts: Scores, weight: float) -> None:
    get = scores.get
    for row, impact in impacts.items():
        scores[row] = get(row, 0.0) + weight * impact
