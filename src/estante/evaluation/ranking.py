"""Ranked lists against relevance judgements, by trec_eval's measures. A repeated item earns nothing more."""

from collections.abc import Callable, Collection, Container, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from math import log2
from statistics import fmean
from typing import TypeVar

from estante.evaluation.significance import Comparison, compare_blocks

Item = TypeVar("Item", bound=Hashable)


def reciprocal_rank(ranked: Iterable[Item], relevant: Container[Item], k: int | None = None) -> float:
    """One over the rank of the first relevant item; 0 if the first `k` hold none."""
    return next((1 / rank for rank, item in _ranks(ranked, k) if item in relevant), 0.0)


def precision_at(ranked: Iterable[Item], relevant: Container[Item], k: int) -> float:
    """The share of the first `k` places that hold a relevant item; an empty place counts against."""
    return sum(item in relevant for _, item in _ranks(ranked, k)) / k


def recall_at(ranked: Iterable[Item], relevant: Collection[Item], k: int) -> float:
    """The share of the relevant items that are among the first `k`; 0 if there are none."""
    return sum(item in relevant for _, item in _ranks(ranked, k)) / max(len(relevant), 1)


def average_precision(ranked: Iterable[Item], relevant: Collection[Item]) -> float:
    """The mean, over all the relevant items, of the precision at each one's rank; 0 for one not found."""
    ranks = [rank for rank, item in _ranks(ranked, None) if item in relevant]
    return sum(found / rank for found, rank in enumerate(ranks, 1)) / max(len(relevant), 1)


def ndcg(ranked: Iterable[Item], grades: Mapping[Item, float], k: int = 10) -> float:
    """Normalised discounted cumulative gain (Järvelin and Kekäläinen 2002), with the grade as the gain.

    It is 0 when nothing has a positive grade.
    """
    best = sorted((grade for grade in grades.values() if grade > 0), reverse=True)[:k]
    ideal = _discounted(enumerate(best, 1))
    gained = _discounted((rank, max(grades.get(item, 0), 0)) for rank, item in _ranks(ranked, k))
    return gained / ideal if ideal else 0.0


def _discounted(gains: Iterable[tuple[int, float]]) -> float:
    return sum(gain / log2(rank + 1) for rank, gain in gains)


def _ranks(ranked: Iterable[Item], k: int | None) -> Iterator[tuple[int, Item]]:
    seen: set[Item] = set()
    for rank, item in enumerate(islice(ranked, k), 1):
        if item not in seen:
            seen.add(item)
            yield rank, item


Grades = Mapping[str, float]


MEASURES: dict[str, Callable[[Sequence[str], Grades], float]] = {
    "ndcg@10": ndcg,
    "map": lambda ranked, grades: average_precision(ranked, _relevant(grades)),
    "mrr": lambda ranked, grades: reciprocal_rank(ranked, _relevant(grades)),
    "p@10": lambda ranked, grades: precision_at(ranked, _relevant(grades), 10),
    "recall@100": lambda ranked, grades: recall_at(ranked, _relevant(grades), 100),
}


@dataclass(frozen=True, slots=True)
class RunScore:
    """A run's measures over the queries that have a relevant document."""

    queries: int
    #: How many of them the run does not answer. Each scores 0.
    unanswered: int
    measures: dict[str, float]
    by_query: dict[str, dict[str, float]]


def score_rankings(rankings: Mapping[str, Sequence[str]], qrels: Mapping[str, Grades]) -> RunScore:
    """Score each query's documents, best first. A grade above 0 is relevant; an unjudged document is not."""
    by_query = {}
    for query, grades in qrels.items():
        if _relevant(grades):
            ranked = list(dict.fromkeys(rankings.get(query, ())))
            by_query[query] = {name: measure(ranked, grades) for name, measure in MEASURES.items()}
    means = {name: fmean(scores[name] for scores in by_query.values()) for name in MEASURES}
    return RunScore(len(by_query), sum(not rankings.get(query) for query in by_query), means, by_query)


def compare_scores(a: RunScore, b: RunScore, iterations: int = 9999, seed: int = 0) -> dict[str, Comparison]:
    """Test each measure of two runs scored on the same judgements; a query is a block."""
    first, second = ([list(run.by_query[query].values()) for query in a.by_query] for run in (a, b))
    comparisons = compare_blocks(first, second, lambda sums: sums / a.queries, iterations, seed)
    return dict(zip(MEASURES, comparisons, strict=True))


def _relevant(grades: Grades) -> set[str]:
    return {document for document, grade in grades.items() if grade > 0}
