"""Similarities between terms, a block of rows at a time, and the nearest terms under one."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from estante.language.vectors import unit
from estante.progress import track
from estante.thesaurus.runs import place_in_run, spread

#: How many neighbours a term keeps.
NEIGHBOURS = 50
#: How many similarities are held at once.
BLOCK = 2**21
#: A context that one term in this many has is quicker to multiply as a dense column.
_COMMON = 24

#: From some terms' numbers to their similarities with every term.
Similarity = Callable[[np.ndarray], np.ndarray]


@dataclass(frozen=True, slots=True)
class Nearest:
    """Each term's neighbours from the best down, and their scores. Empty places hold -1 and 0."""

    terms: np.ndarray
    scores: np.ndarray

    def reordered(self, scores: np.ndarray, count: int = NEIGHBOURS) -> "Nearest":
        """The best `count` under other scores; only positive ones count, and ties go by key."""
        scores = np.where((self.terms >= 0) & (scores > 0), scores, 0).astype(np.float32)
        order = np.lexsort((self.terms, -scores))[:, :count]
        scores = np.take_along_axis(scores, order, 1)
        return Nearest(np.where(scores > 0, np.take_along_axis(self.terms, order, 1), -1), scores)


def cosine(vectors: np.ndarray) -> Similarity:
    """Equation 9 of Granada 2011."""
    units = unit(vectors).astype(np.float32)
    return lambda rows: units[rows] @ units.T


def weighted_jaccard(local: sparse.csr_array, weights: np.ndarray) -> Similarity:
    """Equation 8 of Granada 2011, for weights that are a local value times the context's own weight.

    The smaller of two values is the sum of the steps that both reach. With a column for each step of each
    context, the sums of minima of all pairs are one matrix product.
    """
    totals = (local @ weights).astype(np.float32)
    reached, heights = _steps(local, weights)
    sizes = np.diff(reached.indptr)
    is_common = sizes * _COMMON > max(local.shape[0], 2000)
    common, rare = np.flatnonzero(is_common), np.flatnonzero(~is_common & (sizes > 1))
    dense = reached[:, common].toarray() * np.sqrt(heights[common])
    left, right = (reached[:, rare] * heights[rare]).tocsr(), reached[:, rare].T

    def similarity(rows: np.ndarray) -> np.ndarray:
        minima = dense[rows] @ dense.T
        minima += (left[rows] @ right).toarray()
        maxima = totals + (totals[rows, None] + np.float32(1e-12))
        maxima -= minima
        return np.asarray(np.divide(minima, maxima, out=minima))

    return similarity


def nearest(similarity: Similarity, size: int, count: int = NEIGHBOURS) -> Nearest:
    """The `count` others most similar to each of `size` terms."""
    count = min(count, size)
    terms, scores = np.empty((size, count), np.int32), np.empty((size, count), np.float32)
    with track("Comparing terms", size) as advance:
        for rows in blocks(size, size):
            block = similarity(rows)
            block[np.arange(len(rows)), rows] = 0
            terms[rows] = _greatest(block, count)
            scores[rows] = np.take_along_axis(block, terms[rows], 1)
            advance(len(rows))
    return Nearest(terms, scores).reordered(scores, count)


def strongest(matrix: sparse.csr_array, count: int = NEIGHBOURS) -> Nearest:
    """The columns of each row's `count` greatest positive values."""
    rows = np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))
    # Positive floats are ordered as their bits are.
    order = np.argsort(rows << 32 | ~matrix.data.view(np.uint32), kind="stable")
    place = place_in_run(rows)
    order, rows, place = (column[place < count] for column in (order, rows, place))
    shape = matrix.shape[0], count
    terms, scores = np.full(shape, -1, np.int32), np.zeros(shape, np.float32)
    terms[rows, place], scores[rows, place] = matrix.indices[order], matrix.data[order]
    return Nearest(terms, scores)


def blocks(size: int, width: int) -> list[np.ndarray]:
    """The numbers below `size`, in runs that make a block with `width` columns."""
    step = max(BLOCK // max(width, 1), 128)
    return [np.arange(start, min(start + step, size)) for start in range(0, size, step)]


def _greatest(block: np.ndarray, count: int) -> np.ndarray:
    """Each row's best columns. Equal scores, which slow a partition, are first told apart by column."""
    keys = np.maximum(block, 0).view(np.int32).astype(np.int64)
    keys <<= 32
    keys -= np.arange(block.shape[1])
    keys.partition(-count, axis=1)
    return np.asarray(-keys[:, -count:] & 0xFFFFFFFF)


def _steps(local: sparse.csr_array, weights: np.ndarray) -> tuple[sparse.csc_array, np.ndarray]:
    """Which terms reach each step, a step being one of a context's distinct values, and its weighted rise."""
    entries = local.tocoo()
    order = np.lexsort((entries.data, entries.col))
    term, context, value = entries.row[order], entries.col[order], entries.data[order]
    opens = np.diff(context, prepend=-1) > 0
    rise = np.where(opens, value, np.diff(value, prepend=np.float32(0)))
    steps = np.flatnonzero(rise > 0)
    sizes = np.searchsorted(context, context[steps], side="right") - steps
    _, reaching = spread(steps, sizes)
    matrix = (np.ones(len(reaching), np.float32), term[reaching], np.append(0, sizes.cumsum()))
    heights = (rise[steps] * weights[context[steps]]).astype(np.float32)
    return sparse.csc_array(matrix, shape=(local.shape[0], len(steps))), heights
