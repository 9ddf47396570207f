"""From counts of contexts to weights and vectors. Every matrix is (terms, contexts), and f is a count."""

import numpy as np
from scipy import sparse

from estante.text.svd import truncated_svd

#: Raising the contexts' counts to this power keeps PMI from favouring rare ones (Levy et al. 2015).
SMOOTHING = 0.75


def without_singletons(counts: sparse.csr_array) -> sparse.csr_array:
    """Without the pairs of a term and a context seen only once (Granada 2011, 4.3.2)."""
    return _with_data(counts, np.where(counts.data > 1, counts.data, 0))


def local_weights(counts: sparse.csr_array) -> sparse.csr_array:
    """log(1 + f). Equation 7 of Granada 2011 has log f, which would erase a context seen once."""
    return _with_data(counts, np.log1p(counts.data))


def global_weights(counts: sparse.csr_array) -> np.ndarray:
    """(contexts,): 1 + Σ_t p log p / log(terms), where p = f(t, c) / f(c) (Granada 2011, equation 6)."""
    share = counts.data / counts.sum(axis=0)[counts.indices]
    entropy = np.bincount(counts.indices, -share * np.log(share), counts.shape[1])
    terms = max(int(np.count_nonzero(np.diff(counts.indptr))), 2)
    return np.asarray(np.maximum(1 - entropy / np.log(terms), 0))


def positive_pmi(counts: sparse.csr_array, smoothing: float = SMOOTHING) -> sparse.csr_array:
    """max(0, log2(P(t, c) / (P(t) P(c)))), with P(c) ∝ f(c) ** smoothing (Granada 2011, equation 5)."""
    contexts = counts.sum(axis=0, dtype=float) ** smoothing
    expected = _row_totals(counts) * contexts[counts.indices] / contexts.sum()
    return _with_data(counts, np.maximum(np.log2(counts.data / expected), 0))


def mutual_information(counts: sparse.csr_array) -> sparse.csr_array:
    """Σ p log2(p / expected) over each pair's 2×2 table, where the pair is likelier than chance.

    This is the "true" mutual information of the Ngram Statistics Package (Banerjee and Pedersen 2003).
    """
    total = counts.sum(dtype=float)
    both = counts.data / total
    row, column = _row_totals(counts) / total, counts.sum(axis=0, dtype=float)[counts.indices] / total
    information = np.zeros(len(both))
    for cell, expected in (
        (both, row * column),
        (row - both, row * (1 - column)),
        (column - both, (1 - row) * column),
        (1 - row - column + both, (1 - row) * (1 - column)),
    ):
        information += cell * np.log2(np.divide(cell, expected, out=np.ones(len(cell)), where=cell > 1e-15))
    return _with_data(counts, np.where(both > row * column, information, 0))


def _row_totals(counts: sparse.csr_array) -> np.ndarray:
    return np.repeat(counts.sum(axis=1, dtype=float), np.diff(counts.indptr))


def _with_data(like: sparse.csr_array, data: np.ndarray) -> sparse.csr_array:
    matrix = sparse.csr_array((data.astype(np.float32), like.indices.copy(), like.indptr.copy()), like.shape)
    matrix.eliminate_zeros()
    return matrix


def sketch(matrix: sparse.csr_array, rank: int = 100) -> np.ndarray:
    """(terms, rank): ``U S``, whose cosines are near those of the rows, for a method with no vectors."""
    svd = truncated_svd(matrix, rank)
    return np.asarray(svd.left * svd.values)
