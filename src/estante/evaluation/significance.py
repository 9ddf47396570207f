"""Approximate randomisation by blocks (Noreen 1989; Cardoso 2006): could chance explain a difference?

Each system has a row of counts for each independent block, and its figures are a function of the
column sums. An iteration swaps every block's rows between the systems with probability one half.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from estante.errors import EstanteError

MAX_ITERATIONS = 1_000_000
#: A pseudo-difference this close below the real one is a tie, and ties count against significance.
_TOLERANCE = 1e-12
#: How many numbers a batch of iterations may hold at once.
_BATCH = 1 << 19

Floats = NDArray[np.float64]
#: From column sums, shaped (iterations, columns), to figures, shaped (iterations, figures).
Statistic = Callable[[Floats], Floats]


@dataclass(frozen=True, slots=True)
class Spread:
    """The mean and standard deviation of a figure over the iterations."""

    mean: float
    deviation: float


@dataclass(frozen=True, slots=True)
class Comparison:
    """One figure of two systems, and the two-sided p-value of their difference."""

    a: float
    b: float
    #: ``a - b``.
    difference: float
    p: float
    blocks: int
    iterations: int
    pseudo_a: Spread
    pseudo_b: Spread
    #: Of the absolute difference between the pseudo-outputs.
    pseudo_difference: Spread


def compare_means(a: ArrayLike, b: ArrayLike, iterations: int = 9999, seed: int = 0) -> Comparison:
    """Compare two systems' mean scores on the same items (queries, terms), given in the same order."""
    first, second = (np.asarray(scores, dtype=float).reshape(-1, 1) for scores in (a, b))
    return compare_blocks(first, second, lambda sums: sums / len(first), iterations, seed)[0]


def compare_blocks(
    a: ArrayLike,
    b: ArrayLike,
    statistic: Statistic,
    iterations: int = 9999,
    seed: int = 0,
    sample: int | None = None,
) -> list[Comparison]:
    """Test each figure of `statistic`, all on the same swaps: p = (exceedances + 1) / (iterations + 1).

    `a` and `b` have a row for each block. With `sample`, each iteration draws that many blocks without
    replacement, and is still held against the difference on all of them.
    """
    first, second = np.asarray(a, dtype=float), np.asarray(b, dtype=float)
    if first.shape != second.shape or not len(first):
        raise EstanteError("Two systems can be compared only on the same items, and on at least one.")
    if not 1 <= iterations <= MAX_ITERATIONS:
        raise EstanteError(f"Choose between 1 and {MAX_ITERATIONS:,} iterations, not {iterations}.")
    if sample is not None and not 1 <= sample <= len(first):
        raise EstanteError(
            f"There are {len(first)} blocks, so {sample} cannot be drawn. Choose 1 to {len(first)}."
        )
    random = np.random.default_rng(seed)
    whole = sample is None or sample == len(first)
    sums = (
        _swapped(first, second, iterations, random)
        if whole
        else _drawn(first, second, iterations, random, sample or 0)
    )
    batches = [(statistic(ours), statistic(theirs)) for ours, theirs in sums]
    pseudo_a, pseudo_b = (np.concatenate(side) for side in zip(*batches, strict=True))
    real_a, real_b = statistic(np.stack([first.sum(0), second.sum(0)]))
    gaps = np.abs(pseudo_a - pseudo_b)
    p = ((gaps >= np.abs(real_a - real_b) - _TOLERANCE).sum(0) + 1) / (iterations + 1)
    return [
        Comparison(
            *map(float, (real_a[at], real_b[at], real_a[at] - real_b[at], p[at])),
            sample or len(first),
            iterations,
            *(
                Spread(float(each[:, at].mean()), float(each[:, at].std()))
                for each in (pseudo_a, pseudo_b, gaps)
            ),
        )
        for at in range(len(p))
    ]


def holm(p_values: Sequence[float]) -> list[float]:
    """Correct p-values for having made them all (Holm 1979), whatever their dependence."""
    order = np.argsort(p_values)
    corrected = np.empty(len(order))
    corrected[order] = np.maximum.accumulate(np.take(p_values, order) * np.arange(len(order), 0, -1.0))
    return np.minimum(corrected, 1).tolist()


def _swapped(
    a: Floats, b: Floats, iterations: int, random: np.random.Generator
) -> Iterator[tuple[Floats, Floats]]:
    """Column sums of the pseudo-outputs.

    A swap moves a block's difference from one sum to the other. So blocks that do not differ are left out,
    and of n blocks with the same difference it matters only how many are swapped: the ones in n random bits.
    """
    moves, counts = np.unique((b - a)[(a != b).any(1)], axis=0, return_counts=True)
    words = -(-counts // 64)
    masks = np.full(words.sum(), np.iinfo(np.uint64).max)
    masks[words.cumsum() - 1] >>= (-counts % 64).astype(np.uint64)
    moves = moves.repeat(words, axis=0)
    total_a, total_b = a.sum(0), b.sum(0)
    for size in _batches(iterations, max(moves.shape)):
        bits: NDArray[Any] = random.bit_generator.random_raw((size, len(masks)))
        moved = np.bitwise_count(bits & masks).astype(float) @ moves
        yield total_a + moved, total_b - moved


def _drawn(
    a: Floats, b: Floats, iterations: int, random: np.random.Generator, sample: int
) -> Iterator[tuple[Floats, Floats]]:
    """Column sums of pseudo-outputs made of `sample` blocks. Equal blocks are drawn as one kind."""
    kinds, counts = np.unique(np.hstack([a, b]), axis=0, return_counts=True)
    ours, theirs = np.hsplit(kinds, 2)
    for size in _batches(iterations, len(kinds)):
        drawn = random.multivariate_hypergeometric(counts, sample, size, method="count")
        moved = random.binomial(drawn, 0.5) @ (theirs - ours)
        yield drawn @ ours + moved, drawn @ theirs - moved


def _batches(iterations: int, width: int) -> Iterator[int]:
    size = max(1, _BATCH // width)
    return (min(size, iterations - done) for done in range(0, iterations, size))
