"""Operations on rows of vectors, without the second that importing scikit-learn takes."""

import numpy as np


def unit(matrix: np.ndarray) -> np.ndarray:
    """``x / |x|`` along the last axis; a row of zeros stays so."""
    lengths = np.sqrt(np.einsum("...i,...i->...", matrix, matrix))[..., None]
    return np.asarray(matrix / np.where(lengths > 0, lengths, 1))


def centred(rows: np.ndarray) -> np.ndarray:
    """(rows, dimensions): ``unit(u - mean(u))`` for ``u = unit(rows)``, the directions from the mean one."""
    rows = unit(rows)
    return unit(rows - rows.mean(axis=0))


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
