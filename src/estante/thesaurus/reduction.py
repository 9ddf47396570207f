"""Truncated singular value decomposition of a sparse matrix."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

RANK = 250
SKETCH_RANK = 100
_OVERSAMPLING = 30
_ITERATIONS = 2


@dataclass(frozen=True, slots=True)
class Reduced:
    """The left singular vectors, a row for each term, and their singular values in descending order."""

    vectors: np.ndarray
    values: np.ndarray


def reduce(matrix: sparse.csr_array, rank: int = RANK) -> Reduced:
    """Seeded subspace iteration (Halko et al. 2011) on the terms' side, which is the short one."""
    size = min(rank + _OVERSAMPLING, *matrix.shape)
    basis = np.random.default_rng(0).standard_normal((matrix.shape[0], size), dtype=np.float32)
    columns = matrix.tocsc()
    # In slices, so that no dense array is as long as the list of contexts.
    slices = [columns[:, start : start + 2**14] for start in range(0, matrix.shape[1], 2**14)]

    def squared(block: np.ndarray) -> np.ndarray:
        return sum((part @ (part.T @ block) for part in slices), np.zeros_like(block))

    for _ in range(_ITERATIONS):
        image = squared(basis).astype(float)
        squares, turn = _eigen(image.T @ image)
        basis = (image @ (turn / np.sqrt(squares))).astype(np.float32)
    squares, turn = _eigen((basis.T @ squared(basis)).astype(float))
    return Reduced(basis @ turn[:, :rank].astype(np.float32), np.sqrt(squares[:rank]).astype(np.float32))


def sketch(matrix: sparse.csr_array) -> np.ndarray:
    """Short vectors whose cosines are near those of the rows, for a method that has none of its own."""
    reduced = reduce(matrix, SKETCH_RANK)
    return np.asarray(reduced.vectors * reduced.values)


def _eigen(symmetric: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Eigenvalues from the greatest down with their vectors, without those that are only rounding."""
    values, vectors = np.linalg.eigh(symmetric)
    kept = np.flatnonzero(values > 1e-11 * values.max(initial=0))[::-1]
    return values[kept], vectors[:, kept]
