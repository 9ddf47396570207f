"""Ridge regression on the examples' grams and vectors, with each example's estimate from all the others."""

import numpy as np
from scipy.linalg import lapack
from scipy.sparse import csr_array

from estante.categorize.algebra import ridge_weights

#: The examples solved for exactly, at a cost of their cube.
MAX_EXACT = 4_000
_STEPS, _HINGE_STEPS = 30, 6
#: A gram in more than this share of the rows is multiplied faster as a dense column.
_FREQUENT = 0.03


def kernel(sparse: csr_array, dense: np.ndarray) -> np.ndarray:
    """(rows, rows): ``X Xᵀ`` for ``X = [sparse, dense]``."""
    frequent = np.bincount(sparse.indices, minlength=sparse.shape[1]) > max(_FREQUENT * len(dense), 10)
    rare, full = sparse[:, ~frequent], np.hstack([sparse[:, frequent].toarray(), dense], dtype=np.float32)
    return np.asarray(full @ full.T + (rare @ rare.T).toarray())


class KernelRidge:
    """For ``X = [sparse, dense]``, a row for each example, and ``A = (X Xᵀ + penalty I)⁻¹``."""

    def __init__(self, sparse: csr_array, dense: np.ndarray, penalty: float) -> None:
        self._sparse, self._dense, self._penalty = sparse, dense, penalty
        self._parts = -(-len(dense) // MAX_EXACT)
        self._inverse = self._invert(np.s_[:]) if self._parts == 1 else None

    def left_out(self, answers: np.ndarray, plain: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The `answers` as `_hinged` targets; then each row's estimate of those and `plain` by the rest.

        All are (rows, classes). An estimate is ``y - A y / diag(A)`` (Allen 1974). Past `MAX_EXACT`, the rows
        are dealt into parts, and each is estimated from its own part.
        """
        targets, estimates = np.empty_like(answers), np.empty((2, *answers.shape), np.float32)
        for first in range(self._parts):
            part = np.s_[first :: self._parts]
            inverse = self._invert(part) if self._inverse is None else self._inverse
            targets[part] = self._hinged(answers[part], inverse)
            both = np.stack([targets[part], plain[part]], dtype=np.float32)
            estimates[:, part] = both - inverse @ both / np.diag(inverse)[:, None]
        return targets, estimates[0], estimates[1]

    def _hinged(self, answers: np.ndarray, inverse: np.ndarray) -> np.ndarray:
        """Targets that follow a fitted value past its answer, so that the loss nears a squared hinge."""
        targets = answers
        for _ in range(_HINGE_STEPS):
            fitted = targets - self._penalty * (inverse @ targets)
            targets = np.where(answers > 0, np.maximum(answers, fitted), np.minimum(0, fitted))
        return targets

    def weights(self, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """``Xᵀ A targets``, as (grams, targets) and (dimensions, targets)."""
        if self._inverse is None:
            return ridge_weights(
                self._sparse, self._dense, self._dense[:, :0], targets, self._penalty, _STEPS
            )
        dual = self._inverse @ targets.astype(np.float32)
        return self._sparse.T @ dual, self._dense.T @ dual

    def _invert(self, rows: slice) -> np.ndarray:
        matrix = kernel(self._sparse[rows], self._dense[rows])
        matrix[np.diag_indices(len(matrix))] += self._penalty
        upper, _ = lapack.spotri(lapack.spotrf(matrix.T, overwrite_a=True)[0], overwrite_c=True)
        return np.asarray(upper + np.triu(upper, 1).T)
