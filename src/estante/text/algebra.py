"""Operations on rows of vectors, without the second that importing scikit-learn takes."""

import numpy as np


def unit(matrix: np.ndarray, out: np.ndarray | None = None) -> np.ndarray:
    """``x / |x|`` along the last axis; a row of zeros stays so."""
    lengths = np.sqrt(np.einsum("...i,...i->...", matrix, matrix))[..., None]
    return np.asarray(np.divide(matrix, np.where(lengths > 0, lengths, 1), out=out))


def centred(rows: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
    """(rows, dimensions): ``unit(u - weighted mean(u))`` for ``u = unit(rows)``; a row of zeros stays so."""
    rows = unit(rows)
    mean = rows.mean(axis=0) if weights is None else weights @ rows / weights.sum()
    return np.asarray(unit(rows - mean) * rows.any(axis=1, keepdims=True))


def reciprocal(values: np.ndarray) -> np.ndarray:
    """``1 / x``, and 1 for 0."""
    return 1 / np.where(values > 0, values, 1)


def best_first(scores: np.ndarray) -> np.ndarray:
    """The places of as many highest `scores` as are not 0, from the highest; ties stay in order."""
    return np.argsort(-scores, kind="stable")[: np.count_nonzero(scores)]


def eigenpairs(symmetric: np.ndarray, tolerance: float) -> tuple[np.ndarray, np.ndarray]:
    """Eigenvalues (k,), falling, and eigenvectors (n, k); none under `tolerance` times the greatest."""
    values, vectors = np.linalg.eigh(symmetric.astype(np.float64))
    kept = np.flatnonzero(values > tolerance * max(values.max(initial=0), 1e-9))[::-1]
    return values[kept], vectors[:, kept]


def principal_axes(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For ``matrix = U S Vᵀ`` of shape (rows, n): V (n, k) and the diagonal of S (k,), largest first."""
    squares, axes = eigenpairs(matrix.T @ matrix, 1e-6)
    return axes.astype(np.float32), np.sqrt(squares).astype(np.float32)


def whitening(matrix: np.ndarray, penalty: float) -> np.ndarray:
    """For a (rows, n) matrix X and a positive `penalty`: M (n, n) with ``M Mᵀ = (Xᵀ X + penalty I)⁻¹``."""
    gram = matrix.T @ matrix + penalty * np.eye(matrix.shape[1])
    return np.linalg.inv(np.linalg.cholesky(gram)).T.astype(np.float32)


def on_grid(rows: np.ndarray) -> np.ndarray:
    """Rows of length 1, rounded in place to multiples of 2⁻¹¹.

    Single precision then holds their dot products exactly, so the order of a sum, which a matrix product
    chooses by its arguments' shapes, leaves no trace.
    """
    rows *= 2048
    np.rint(rows, out=rows)
    rows /= 2048
    return rows
