"""Scoring a search run against relevance judgements, and comparing two runs query by query."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from estante.evaluation.ranking import average_precision, ndcg, precision_at, recall_at, reciprocal_rank
from estante.evaluation.significance import Comparison, compare_blocks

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
