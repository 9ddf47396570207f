"""The second stage: BM25's best documents are scored again, by their best passages and by their meaning."""

from collections import defaultdict
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING

from estante.search.bm25 import saturation
from estante.search.matches import Matches, ordered, typed_first
from estante.search.meaning import STEP_WORDS, LongDocument, Vectors, meanings_of
from estante.search.reader import Index
from estante.search.scoring import Scores, vectorised
from estante.search.weighted import WeightedQuery

if TYPE_CHECKING:
    from estante.search.array_scoring import ArrayVectors


@dataclass(frozen=True, slots=True)
class RescoringParameters:
    """The weights are beside 1 for the best score by words."""

    #: The documents that are scored again. Those after them keep their order.
    depth: int = 50
    #: The share of a long document's score by words that comes from its best passage.
    passage_weight: float = 0.5
    #: The weight of a document's cosine with the query, and with the centroid of the best results.
    meaning_weight: float = 0.5
    feedback_weight: float = 0.5
    #: Each of the best results counts as its share of the best score to this power.
    feedback_documents: int = 5
    feedback_power: int = 8


_P = RescoringParameters()
#: A passage's length for BM25: about half of its two steps' words are stop words.
_PASSAGE_LENGTH = STEP_WORDS


def best_matches(index: Index, query: WeightedQuery, scores: Scores, count: int) -> Matches:
    """The `count` best documents. One with every word as typed gains the highest score."""
    best, typed, highest = rescore(index, query, scores, count)
    return Matches(scores.total(), typed_first(best, typed, highest, count))


def rescore(
    index: Index, query: WeightedQuery, scores: Scores, count: int
) -> tuple[dict[int, float], Set[int], float]:
    """The scores of at least the `count` best; those with every word as typed; and a bound on all scores.

    No score depends on `count`, so pages join up.
    """
    wanted = max(count, _P.depth)
    best, typed = scores.best(wanted), dict[int, float]()
    for words in query.typed if best else ():
        typed |= scores.best_typed(words, wanted)
    highest = next(iter(best.values()), 0.0)
    if typed:
        best = dict(islice((ordered(typed) | best).items(), wanted))
    candidates = dict(islice(best.items(), _P.depth))
    rescored = _rescored(index, query, candidates) if highest else candidates
    highest = max([highest, *rescored.values()])
    if len(best) > _P.depth:
        # A poor best passage lowers a score. The rest shrink as much, so that they stay behind.
        last = next(reversed(candidates))
        lowest = min(score for key, score in rescored.items() if (key in typed) == (last in typed))
        shrink = min(1.0, lowest / candidates[last]) if candidates[last] else 1.0
        rescored = rescored | {key: shrink * score for key, score in islice(best.items(), _P.depth, None)}
    return rescored, typed.keys(), highest


def _rescored(index: Index, query: WeightedQuery, candidates: Mapping[int, float]) -> dict[int, float]:
    """``words(d) + max(words) · (meaning_weight · cos(d, query) + feedback_weight · cos(d, the best))``."""
    keys, scores, packed = list(candidates), list(candidates.values()), []
    numbers: list[list[int]] = []
    for at, document in enumerate(meanings_of(index).of_documents(keys)):
        if isinstance(document, LongDocument):
            numbers = numbers or [index.numbers(term.forms) for term in query.terms]
            passage, score = _best_passage(document, query, numbers, index.mean_length)
            score += sum(gain for gain, holding in query.phrases if keys[at] in holding)
            scores[at] += _P.passage_weight * (score - scores[at])
            document = document.vector(passage)
        packed.append(document)
    if not (highest := max(scores)):
        return dict(candidates)
    query_vector = list(map(sum, zip(*(term.vector for term in query.terms if term.vector), strict=True)))
    vectors = _vectors(packed)
    scores = vectors.raised(scores, query_vector, _P.meaning_weight * highest)
    first = sorted(range(len(keys)), key=scores.__getitem__, reverse=True)[: _P.feedback_documents]
    weights = [(scores[at] / scores[first[0]]) ** _P.feedback_power for at in first]
    shared = vectors.centroid(first, weights)
    return dict(zip(keys, vectors.raised(scores, shared, _P.feedback_weight * highest), strict=True))


def _best_passage(
    document: LongDocument, query: WeightedQuery, numbers: Sequence[Sequence[int]], mean_length: float
) -> tuple[int, float]:
    """The passage with the highest BM25, as if it were a document, and that score."""
    scores: defaultdict[int, float] = defaultdict(float)
    for term, tokens in zip(query.terms, numbers, strict=True):
        counts = document.counts(tokens)
        gains = {
            tf: term.weight * saturation(tf, _PASSAGE_LENGTH, mean_length) for tf in set(counts.values())
        }
        for passage, tf in counts.items():
            scores[passage] += gains[tf]
    best = max(sorted(scores), key=scores.__getitem__, default=0)
    return best, scores[best]


def _vectors(packed: Sequence[bytes]) -> "Vectors | ArrayVectors":
    if not vectorised():
        return Vectors(packed)
    from estante.search.array_scoring import ArrayVectors

    return ArrayVectors(packed)
