"""The little linear algebra that the method needs, without the second that importing scikit-learn takes."""

import numpy as np
from scipy.sparse import csr_array

from estante.text.algebra import whitening

TINY = 1e-9


def softmax(scores: np.ndarray) -> np.ndarray:
    """``exp(s) / sum(exp(s))`` along each row."""
    powers = np.exp(scores - scores.max(axis=1, keepdims=True))
    return np.asarray(powers / powers.sum(axis=1, keepdims=True))


def sigmoid(values: np.ndarray) -> np.ndarray:
    """``1 / (1 + exp(-x))``, in a form that cannot overflow."""
    return np.asarray(0.5 + 0.5 * np.tanh(values / 2))


def fit_probability(support: np.ndarray, midpoint: float, scale: float) -> np.ndarray:
    """``sigmoid((support - midpoint) / scale)``, but never quite 0."""
    return np.asarray(np.maximum(sigmoid((support - midpoint) / scale), 1e-3))


def spread(scores: np.ndarray, weights: np.ndarray | None = None) -> float:
    """The standard deviation of (documents, categories) scores about each row's mean; 1 if that is 0.

    It is one number for all categories: scaling each by its own would even out their sizes.
    """
    deviations = scores - scores.mean(axis=1, keepdims=True)
    variances = np.einsum("ij,ij->i", deviations, deviations) / scores.shape[1]
    deviation = float(np.sqrt(np.average(variances, weights=weights)))
    return deviation if deviation > 1e-6 else 1.0


def above_median(scores: np.ndarray) -> np.ndarray:
    """(documents, categories) scores less each row's median."""
    return np.asarray(scores - np.median(scores, axis=1, keepdims=True))


def ridge_weights(
    terms: csr_array, dense: np.ndarray, latent: np.ndarray, targets: np.ndarray, penalty: float, steps: int
) -> tuple[np.ndarray, np.ndarray]:
    """``W = Xᵀ (X Xᵀ + penalty I)⁻¹ targets`` for ``X = [terms, dense]``, by conjugate gradients.

    All arguments have a row for each document. W comes as (terms, targets) and (dimensions, targets).
    The dense columns and the terms' `latent` coordinates hold the large eigenvalues, which would slow it;
    Woodbury's identity takes them out of every step.
    """
    transposed, large = terms.T.tocsr(), np.hstack([dense, latent])
    large = large @ whitening(large, 1 + penalty)

    def precondition(residual: np.ndarray) -> np.ndarray:
        return np.asarray(residual - large @ (large.T @ residual))

    dual, residual = np.zeros(targets.shape, np.float32), targets.astype(np.float32)
    direction = precondition(residual)
    size = (residual * direction).sum(axis=0)
    for _ in range(steps):
        image = terms @ (transposed @ direction) + dense @ (dense.T @ direction)
        image += np.float32(penalty) * direction
        step = size / ((direction * image).sum(axis=0) + TINY)
        dual += step * direction
        residual -= step * image
        preconditioned = precondition(residual)
        size, earlier = (residual * preconditioned).sum(axis=0), size
        direction = preconditioned + size / (earlier + TINY) * direction
    return transposed @ dual, dense.T @ dual
