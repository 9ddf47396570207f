"""Batches of queries as TREC runs: making them, scoring them and comparing two."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from os import PathLike

from estante.errors import EstanteError
from estante.evaluation.ranking import RunScore, compare_scores, score_rankings
from estante.evaluation.significance import Comparison
from estante.messages import Message
from estante.progress import warn
from estante.search.trec import as_written, read_qrels, read_queries, read_run, trec_id, write_run

__all__ = ["RunEvaluation", "evaluate_run", "read_queries", "write_run"]

#: A TREC file, or what `run_queries` returns.
Run = str | PathLike[str] | Mapping[str, Sequence[tuple[str, float]]]


@dataclass(frozen=True, slots=True)
class RunEvaluation:
    """A run's measures, and the test of each against another run's."""

    #: The queries scored: those that have a relevant document.
    queries: int
    #: How many of them the run does not answer. Each scores 0.
    unanswered: int
    #: The means of nDCG@10, MAP, MRR, P@10 and recall@100, and the same for each query.
    measures: dict[str, float]
    by_query: dict[str, dict[str, float]]
    against: dict[str, Comparison] | None = None


def evaluate_run(
    run: Run, qrels: str | PathLike[str], *, against: Run | None = None, iterations: int = 9999, seed: int = 0
) -> RunEvaluation:
    """Score a run against relevance judgements; with `against`, test whether two runs really differ.

    A run is a TREC file or what `run_queries` returns. Equal scores are ordered as trec_eval orders them,
    by falling id. The test is approximate randomisation over queries.
    """
    grades = read_qrels(qrels)
    ours = _scored(run, grades)
    tests = None if against is None else compare_scores(ours, _scored(against, grades), iterations, seed)
    return RunEvaluation(ours.queries, ours.unanswered, ours.measures, ours.by_query, tests)


def _scored(run: Run, grades: Mapping[str, Mapping[str, float]]) -> RunScore:
    name: str
    if isinstance(run, Mapping):
        found, name = {trec_id(query): as_written(x) for query, x in run.items()}, Message("search.the-run")
    else:
        found, name = read_run(run), str(run)
    rankings = {query: [document for document, _ in ranked] for query, ranked in found.items()}
    if rankings.keys().isdisjoint(grades):
        raise EstanteError("search.other-queries", run=name, example=next(iter(grades)))
    judged = {document for documents in grades.values() for document in documents}
    if all(map(judged.isdisjoint, rankings.values())):
        warn("search.other-documents", run=name, example=min(judged))
    score = score_rankings(rankings, grades)
    if score.unanswered:
        warn("search.unanswered", run=name, unanswered=score.unanswered, queries=score.queries)
    return score
