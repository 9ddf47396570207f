"""Making and scaling sparse matrices, in single precision."""

import numpy as np
from scipy.sparse import csc_array, csr_array

from estante.text.algebra import reciprocal

#: The dense rows that are transposed at a time.
_BLOCK = 128


def summed(values: np.ndarray, rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> csr_array:
    """The matrix with each value at its row and column; those that share a cell add up."""
    cells = rows.astype(np.int32, copy=False), columns.astype(np.int32, copy=False)
    # Rows mostly come in order. Gathered by column they then need no sorting, and transposing is linear.
    return csc_array((values.astype(np.float32, copy=False), cells), shape=shape).tocsr()


def above(dense: np.ndarray, floor: float) -> csr_array:
    """The cells of a matrix that are over the `floor`."""
    cells = np.flatnonzero(dense > floor)
    return summed(dense.take(cells), *np.divmod(cells, dense.shape[1]), dense.shape)


def scaled(matrix: csr_array, rows: np.ndarray | None = None, columns: np.ndarray | None = None) -> csr_array:
    """``diag(rows) @ matrix @ diag(columns)``, with the same cells in the same order."""
    data = matrix.data if rows is None else matrix.data * np.repeat(rows, np.diff(matrix.indptr))
    data = data if columns is None else data * columns[matrix.indices]
    return csr_array((data.astype(np.float32), matrix.indices, matrix.indptr), shape=matrix.shape)


def row_norms(matrix: csr_array) -> np.ndarray:
    """(rows,): the Euclidean length of each."""
    return np.asarray(np.sqrt(matrix.power(2).sum(axis=1)))


def unit_rows(matrix: csr_array) -> csr_array:
    """Each row at length 1; a row of zeros stays so."""
    return scaled(matrix, reciprocal(row_norms(matrix)))


def row_means(weights: csr_array) -> csr_array:
    """Each row divided by its sum, so that multiplying by the result takes weighted means."""
    return scaled(weights, reciprocal(weights.sum(axis=1)))


def times_sparse(dense: np.ndarray, mostly_zeros: np.ndarray) -> np.ndarray:
    """``dense @ mostly_zeros``, skipping the zeros. A row's result is the same in any batch."""
    transposed = csr_array(mostly_zeros.T)
    blocks = np.array_split(dense, len(dense) // _BLOCK + 1)
    return np.vstack([(transposed @ block.T).T for block in blocks])
