"""Truncated singular value decomposition of a sparse matrix."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from estante.text.algebra import eigenpairs

_ITERATIONS = 2
#: The columns multiplied at a time, so that no dense array is as long as the list of columns.
_SLICE = 2**14
_TOLERANCE = 1e-11


@dataclass(frozen=True, slots=True)
class SVD:
    """``A ≈ U S Vᵀ``, of rank k. V is as long as A's columns are many, and is never formed."""

    #: U: (rows, k).
    left: np.ndarray
    #: The diagonal of S, falling: (k,).
    values: np.ndarray
    #: ``A V``: (rows, k). It is ``U S`` after one more step of the iteration.
    coordinates: np.ndarray


def truncated_svd(matrix: sparse.csr_array, rank: int, oversampling: int = 30) -> SVD:
    """Seeded subspace iteration on ``A Aᵀ`` (Halko et al. 2011). k is `rank`, or A's own if that is less."""
    size = min(rank + oversampling, *matrix.shape)
    basis = np.random.default_rng(0).standard_normal((matrix.shape[0], size), dtype=np.float32)
    columns = matrix.tocsc()
    slices = [columns[:, start : start + _SLICE] for start in range(0, matrix.shape[1], _SLICE)]

    def gram(block: np.ndarray) -> np.ndarray:
        return sum((part @ (part.T @ block) for part in slices), np.zeros_like(block))

    for _ in range(_ITERATIONS):
        image = gram(basis).astype(float)
        squares, rotation = eigenpairs(image.T @ image, _TOLERANCE)
        basis = (image @ (rotation / np.sqrt(squares))).astype(np.float32)
    image = gram(basis)
    squares, rotation = eigenpairs(basis.T @ image, _TOLERANCE)
    values, rotation = np.sqrt(squares[:rank]).astype(np.float32), rotation[:, :rank].astype(np.float32)
    return SVD(basis @ rotation, values, image @ (rotation / values))
