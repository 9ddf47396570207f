"""Ranking runs, and testing every pair of them by approximate randomisation."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from estante.errors import EstanteError, UnknownNameError
from estante.evaluation.harem.blocks import blocks, ledgers
from estante.evaluation.harem.measures import MEASURES
from estante.evaluation.harem.scoring import Gold, Run, score
from estante.evaluation.ratios import precision_recall_f
from estante.evaluation.significance import Comparison, Floats, compare_blocks, holm
from estante.messages import Message
from estante.progress import log, track

#: Of Cardoso's (2006) slides "Variação do nº de blocos vs valor de P" and "Influencia do nº de iterações".
_STUDIED_BLOCKS = (2000, 1000, 500, 250, 200, 100, 75, 50, 25)
_STUDIED_ITERATIONS = (9999, 999, 99)
_BLOCKS_BY_ITERATIONS = (2000, 200, 25)


@dataclass(frozen=True, slots=True)
class Randomisation:
    """The settings of `compare_harem`: the `measure` whose F ranks the runs, and those of the test."""

    measure: str = "identification"
    iterations: int = 9999
    #: Draw this many blocks in each iteration; None takes them all.
    blocks: int | None = None
    seed: int = 0
    #: Runs differ when their corrected p-value is at most this.
    alpha: float = 0.05
    #: Also study how the p-value of the two best runs depends on the numbers of blocks and iterations.
    studies: bool = False


@dataclass(frozen=True, slots=True)
class RankedRun:
    """A run's name, with its precision, recall and F on the measure that `compare_harem` compared."""

    run: str
    precision: float
    recall: float
    f: float


@dataclass(frozen=True, slots=True)
class TestedPair:
    """Two runs, the better one first, tested on the same swaps for each figure."""

    a: str
    b: str
    precision: Comparison
    recall: Comparison
    f: Comparison


@dataclass(frozen=True, slots=True)
class HaremComparison:
    """What `compare_harem` gives. The matrices hold the p-values of F, in the order of the ranking."""

    gold: str
    edition: int
    scenario: str
    settings: Randomisation
    ranking: tuple[RankedRun, ...]
    pairs: tuple[TestedPair, ...]
    p_values: list[list[float]]
    #: By Holm's method, over all the pairs.
    corrected_p_values: list[list[float]]
    #: The longest stretches of the ranking in which no two runs differ.
    groups: tuple[tuple[str, ...], ...]
    blocks_study: tuple[TestedPair, ...]
    iterations_study: tuple[TestedPair, ...]
    warnings: tuple[str, ...]


def compare_runs(gold: Gold, runs: Mapping[str, Run], settings: Randomisation) -> HaremComparison:
    """Rank the named runs by F and test every pair."""
    ranking = _ranking(gold, runs, settings.measure)
    names = [each.run for each in ranking]
    measure = MEASURES[settings.measure]
    books = {name: ledgers(at, runs[name].aligned, gold.scenario, measure) for at, name in enumerate(names)}
    couples, pairs = list(combinations(names, 2)), []
    with track("evaluation.testing-pairs", len(couples)) as advance:
        for a, b in couples:
            pairs.append(_tested(a, b, blocks(books[a], books[b]), settings))
            advance(1)
    raw = [pair.f.p for pair in pairs]
    p, corrected = _matrix(len(names), raw), _matrix(len(names), holm(raw))
    groups, (a, b) = alike_groups(names, corrected, settings.alpha), names[:2]
    studies = _studies(a, b, blocks(books[a], books[b]), settings) if settings.studies else ((), ())
    warnings = [warning for run in runs.values() for warning in run.warnings]
    if len(pairs) / (settings.iterations + 1) > settings.alpha:
        warnings.append(Message("evaluation.few-iterations", alpha=settings.alpha))
        log.warning(warnings[-1])
    return HaremComparison(
        *gold.heading(), settings, ranking, tuple(pairs), p, corrected, groups, *studies, tuple(warnings)
    )


def alike_groups(
    names: Sequence[str], p: Sequence[Sequence[float]], alpha: float
) -> tuple[tuple[str, ...], ...]:
    """The longest stretches of `names` in which every p-value is above `alpha`. They may overlap."""
    groups, reached = [], 0
    for first in range(len(names)):
        end = first + 1
        while end < len(names) and all(p[member][end] > alpha for member in range(first, end)):
            end += 1
        if end > reached:
            groups.append(tuple(names[first:end]))
            reached = end
    return tuple(groups)


def block_figures(sums: Floats) -> Floats:
    """Precision, recall and F from the summed rows of `blocks`."""
    return precision_recall_f(*sums.T)


def _ranking(gold: Gold, runs: Mapping[str, Run], measure: str) -> tuple[RankedRun, ...]:
    allowed = [name for name in MEASURES if all(name in run.measures for run in runs.values())]
    if measure not in allowed:
        raise UnknownNameError("unknown.measure", measure, allowed)
    scores = {name: score(run.aligned, gold.scenario, [measure])[measure] for name, run in runs.items()}
    ranked = (RankedRun(name, each.precision, each.recall, each.f) for name, each in scores.items())
    return tuple(sorted(ranked, key=lambda each: (-each.f, each.run)))


def _tested(a: str, b: str, rows: tuple[Floats, Floats], settings: Randomisation) -> TestedPair:
    if not len(rows[0]):
        raise EstanteError("evaluation.no-entities", a=a, b=b)
    tests = compare_blocks(*rows, block_figures, settings.iterations, settings.seed, sample=settings.blocks)
    return TestedPair(a, b, *tests)


def _studies(
    a: str, b: str, rows: tuple[Floats, Floats], settings: Randomisation
) -> tuple[tuple[TestedPair, ...], tuple[TestedPair, ...]]:
    """Cardoso's (2006) studies of p against the number of blocks, and against that of iterations."""
    every = len(rows[0])
    sizes = [every, *(size for size in _STUDIED_BLOCKS if size < every)]
    fewer = dict.fromkeys(min(size, every) for size in _BLOCKS_BY_ITERATIONS)
    by_blocks = [replace(settings, blocks=size) for size in sizes]
    by_iterations = [replace(settings, blocks=k, iterations=n) for k in fewer for n in _STUDIED_ITERATIONS]
    tested = {each: _tested(a, b, rows, each) for each in {*by_blocks, *by_iterations}}
    return tuple(map(tested.__getitem__, by_blocks)), tuple(map(tested.__getitem__, by_iterations))


def _matrix(size: int, values: Sequence[float]) -> list[list[float]]:
    matrix = [[1.0] * size for _ in range(size)]
    for (row, column), value in zip(combinations(range(size), 2), values, strict=True):
        matrix[row][column] = matrix[column][row] = value
    return matrix
