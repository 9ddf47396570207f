"""Could chance explain a difference? Approximate randomisation (Noreen 1989) by blocks.

It follows Cardoso's (2006) slides "Teste de Permutação" and "Permutação por blocos".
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
_Counts = NDArray[np.int64]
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
    *,
    sample: int | None = None,
    repeats: ArrayLike = 1,
) -> list[Comparison]:
    """Test each figure of `statistic`, all on the same swaps, as Cardoso (2006) does.

    With d = |f(A) − f(B)| and d* the same between pseudo-outputs, p = (m + 1) / (n + 1) for m of the n
    iterations with d* ≥ d. His slide counts only d* > d, by which identical systems would differ.
    `a` and `b` are (blocks, columns); a row stands for as many equal blocks as `repeats` says. With `sample`,
    each iteration draws that many blocks without replacement, and is held against the difference on them all.
    """
    first, second = np.asarray(a, dtype=float), np.asarray(b, dtype=float)
    if first.shape != second.shape or not len(first):
        raise EstanteError("evaluation.other-items")
    if not 1 <= iterations <= MAX_ITERATIONS:
        raise EstanteError("evaluation.bad-iterations", most=MAX_ITERATIONS, given=iterations)
    counts = np.broadcast_to(np.asarray(repeats, dtype=np.int64), len(first))
    blocks = int(counts.sum())
    sample = blocks if sample is None else sample
    if not 1 <= sample <= blocks:
        raise EstanteError("evaluation.bad-blocks", blocks=blocks, given=sample)
    random, totals = np.random.default_rng(seed), np.stack([counts @ first, counts @ second])
    if sample == blocks:
        rows = _distinct_rows(second - first, counts * (first != second).any(1))
        shifts = _swapped_sums(*rows, iterations, random)
        sums: Iterator[tuple[Floats, Floats]] = ((totals[0] + shift, totals[1] - shift) for shift in shifts)
    else:
        sums = _sampled_sums(*_distinct_rows(np.hstack([first, second]), counts), sample, iterations, random)
    batches = [(statistic(ours), statistic(theirs)) for ours, theirs in sums]
    pseudo_a, pseudo_b = (np.concatenate(side) for side in zip(*batches, strict=True))
    real_a, real_b = statistic(totals)
    pseudo_differences = np.abs(pseudo_a - pseudo_b)
    p = ((pseudo_differences >= np.abs(real_a - real_b) - _TOLERANCE).sum(0) + 1) / (iterations + 1)
    pseudo = (pseudo_a, pseudo_b, pseudo_differences)
    spreads = [map(Spread, x.mean(0).tolist(), x.std(0).tolist()) for x in pseudo]
    figures = zip(real_a.tolist(), real_b.tolist(), p.tolist(), *spreads, strict=True)
    return [Comparison(x, y, x - y, p_value, sample, iterations, *rest) for x, y, p_value, *rest in figures]


def holm(p_values: Sequence[float] | Floats) -> list[float]:
    """Correct p-values for having made them all (Holm 1979), whatever their dependence.

    The i-th smallest of m becomes min(1, max over j ≤ i of (m − j + 1) · p_j).
    """
    order = np.argsort(p_values)
    corrected = np.empty(len(order))
    corrected[order] = np.maximum.accumulate(np.take(p_values, order) * np.arange(len(order), 0, -1.0))
    return np.minimum(corrected, 1).tolist()


def _distinct_rows(rows: Floats, counts: _Counts) -> tuple[Floats, _Counts]:
    """The different rows that count at all, in an order of their own, and how many blocks have each."""
    kinds, kind = np.unique(rows[counts > 0], axis=0, return_inverse=True)
    return kinds, np.bincount(kind.ravel(), counts[counts > 0], len(kinds)).astype(np.int64)


def _swapped_sums(
    differences: Floats, counts: _Counts, iterations: int, random: np.random.Generator
) -> Iterator[Floats]:
    """What each iteration's swaps move from one system's sums to the other's.

    Of n blocks with the same difference it matters only how many are swapped: the ones among n random bits.
    """
    words = -(-counts // 64)
    masks = np.full(words.sum(), np.iinfo(np.uint64).max)
    masks[words.cumsum() - 1] >>= (-counts % 64).astype(np.uint64)
    differences = differences.repeat(words, axis=0)
    for size in _batches(iterations, max(differences.shape)):
        bits: NDArray[Any] = random.bit_generator.random_raw((size, len(masks)))
        yield np.bitwise_count(bits & masks).astype(float) @ differences


def _sampled_sums(
    kinds: Floats, counts: _Counts, sample: int, iterations: int, random: np.random.Generator
) -> Iterator[tuple[Floats, Floats]]:
    """The column sums of pseudo-outputs made of `sample` blocks."""
    ours, theirs = np.hsplit(kinds, 2)
    for size in _batches(iterations, len(kinds)):
        drawn = random.multivariate_hypergeometric(counts, sample, size, method="count")
        shift = random.binomial(drawn, 0.5) @ (theirs - ours)
        yield drawn @ ours + shift, drawn @ theirs - shift


def _batches(iterations: int, width: int) -> Iterator[int]:
    size = max(1, _BATCH // width)
    return (min(size, iterations - done) for done in range(0, iterations, size))
