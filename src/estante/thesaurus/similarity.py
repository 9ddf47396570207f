"""Similarities between terms, a block of rows at a time, and the nearest terms under one."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from estante.progress import track
from estante.text.algebra import unit
from estante.thesaurus.runs import place_in_run, spread

#: How many neighbours a term keeps.
NEIGHBOURS = 50
#: How many similarities are held at once.
BLOCK = 2**21
#: A context that one term in this many has is quicker to multiply as a dense column; so many may be.
_COMMON, _MOST_COMMON = 24, 1000

#: From some terms' numbers, (rows,), to their similarities with every term, (rows, terms).
Similarity = Callable[[np.ndarray], np.ndarray]


@dataclass(frozen=True, slots=True)
class Neighbours:
    """(terms, count) each: the neighbours from the best down, and their scores; -1 and 0 where empty."""

    terms: np.ndarray
    scores: np.ndarray

    def reordered(self, scores: np.ndarray, count: int = NEIGHBOURS) -> "Neighbours":
        """The best `count` under other scores; only positive ones count, and ties go by key."""
        scores = np.where((self.terms >= 0) & (scores > 0), scores, 0).astype(np.float32)
        order = np.lexsort((self.terms, -scores))[:, :count]
        scores = np.take_along_axis(scores, order, 1)
        return Neighbours(np.where(scores > 0, np.take_along_axis(self.terms, order, 1), -1), scores)


def cosine(vectors: np.ndarray) -> Similarity:
    """x · y / (|x| |y|) between the rows of (terms, dimensions) (Granada 2011, equation 9)."""
    units = unit(vectors).astype(np.float32)
    return lambda rows: units[rows] @ units.T


def sparse_cosine(weights: sparse.csr_array) -> Similarity:
    """The cosine over the contexts that more than one term has."""
    shared = weights[:, np.flatnonzero(np.bincount(weights.indices) > 1)]
    lengths = np.maximum(np.sqrt(shared.power(2).sum(axis=1)), 1e-12)
    return _products(sparse.csc_array(shared / lengths[:, None]))


def weighted_jaccard(local: sparse.csr_array, weights: np.ndarray) -> Similarity:
    """Σ_c min(w(a, c), w(b, c)) / Σ_c max(w(a, c), w(b, c)) (Granada 2011, equation 8).

    w is `local`, (terms, contexts), times the global `weights`, (contexts,).
    The smaller of two values is the sum of the steps that both reach. With a column for each step of each
    context, the sums of minima of all pairs are one matrix product.
    """
    totals = (local @ weights).astype(np.float32)
    products = _products(_steps(local, weights))

    def similarity(rows: np.ndarray) -> np.ndarray:
        minima = products(rows)
        maxima = totals + (totals[rows, None] + np.float32(1e-12))
        maxima -= minima
        return np.asarray(np.divide(minima, maxima, out=minima))

    return similarity


def nearest(
    similarity: Similarity, size: int, count: int = NEIGHBOURS, kinds: np.ndarray | None = None
) -> Neighbours:
    """The `count` others most similar to each of `size` terms, or that many of each of the terms' `kinds`.

    The rows that `similarity` is asked for at one time are of one kind.
    """
    kinds = np.zeros(size) if kinds is None else kinds
    groups = [np.flatnonzero(kinds == kind) for kind in np.unique(kinds)]
    width = sum(min(count, len(group)) for group in groups)
    terms, scores = np.empty((size, width), np.int32), np.empty((size, width), np.float32)
    with track("thesaurus.comparing", size) as advance:
        for rows in (rows for group in groups for rows in blocks(group, size)):
            block = similarity(rows)
            block[np.arange(len(rows)), rows] = 0
            terms[rows] = np.hstack([_greatest(block, group, count) for group in groups])
            scores[rows] = np.take_along_axis(block, terms[rows], 1)
            advance(len(rows))
    return Neighbours(terms, scores).reordered(scores, width)


def strongest(matrix: sparse.csr_array, count: int = NEIGHBOURS) -> Neighbours:
    """The columns of each row's `count` greatest positive values."""
    rows = np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))
    # Positive floats are ordered as their bits are.
    order = np.argsort(rows << 32 | ~matrix.data.view(np.uint32), kind="stable")
    place = place_in_run(rows)
    order, rows, place = (column[place < count] for column in (order, rows, place))
    shape = matrix.shape[0], count
    terms, scores = np.full(shape, -1, np.int32), np.zeros(shape, np.float32)
    terms[rows, place], scores[rows, place] = matrix.indices[order], matrix.data[order]
    return Neighbours(terms, scores)


def blocks(rows: np.ndarray, width: int) -> list[np.ndarray]:
    """The rows in runs that each make a block with `width` columns."""
    step = max(BLOCK // width, 128)
    return [rows[start : start + step] for start in range(0, len(rows), step)]


def _greatest(block: np.ndarray, columns: np.ndarray, count: int) -> np.ndarray:
    """Each row's best among `columns`. Equal scores, which slow a partition, are told apart by column."""
    count = min(count, len(columns))
    chosen = block if len(columns) == block.shape[1] else block.take(columns, axis=1)
    keys = chosen.view(np.int32).astype(np.int64)
    keys <<= 32
    keys -= columns
    keys.partition(-count, axis=1)
    return np.asarray(-keys[:, -count:] & 0xFFFFFFFF)


def _products(matrix: sparse.csc_array) -> Similarity:
    """The dot products of different rows."""
    matrix, sizes = matrix.astype(np.float32), np.diff(matrix.indptr)
    common = np.zeros(len(sizes), dtype=bool)
    common[np.argsort(-sizes, kind="stable")[:_MOST_COMMON]] = True
    common &= sizes * _COMMON > max(matrix.shape[0], 2000)
    dense = matrix[:, np.flatnonzero(common)].toarray()
    right = matrix[:, np.flatnonzero(~common & (sizes > 1))].T
    left = right.T.tocsr()

    def products(rows: np.ndarray) -> np.ndarray:
        block = (left[rows] @ right).toarray()
        block += dense[rows] @ dense.T
        return np.asarray(block)

    return products


def _steps(local: sparse.csr_array, weights: np.ndarray) -> sparse.csc_array:
    """A column for each distinct value of each context: the root of its weighted rise, for who reaches it."""
    entries = local.tocoo()
    order = np.lexsort((entries.data, entries.col))
    term, context, value = entries.row[order], entries.col[order], entries.data[order]
    opens = np.diff(context, prepend=-1) > 0
    rise = np.where(opens, value, np.diff(value, prepend=np.float32(0)))
    steps = np.flatnonzero(rise > 0)
    sizes = np.searchsorted(context, context[steps], side="right") - steps
    step, reaching = spread(steps, sizes)
    roots = np.sqrt(rise[steps] * weights[context[steps]])
    columns = roots[step], term[reaching], np.append(0, sizes.cumsum())
    return sparse.csc_array(columns, (local.shape[0], len(steps)))
