"""The little linear algebra that the method needs, without the second that importing scikit-learn takes."""

import numpy as np
from scipy.sparse import csr_array

from estante.text.algebra import principal_axes

TINY = 1e-9
GRADIENT_STEPS = 12


def softmax(scores: np.ndarray) -> np.ndarray:
    powers = np.exp(scores - scores.max(axis=1, keepdims=True))
    return np.asarray(powers / powers.sum(axis=1, keepdims=True))


def fit_from(support: np.ndarray, even: float, scale: float) -> np.ndarray:
    """The chance of fitting: a logistic curve that is one half at `even`, and never quite 0."""
    return np.asarray(np.maximum(0.5 + 0.5 * np.tanh((support - even) / scale / 2), 1e-3))


def spread(scores: np.ndarray) -> float:
    """How far the categories' scores typically lie from a document's mean score; 1 if not at all."""
    deviation = float((scores - scores.mean(axis=1, keepdims=True)).std())
    return deviation if deviation > 1e-6 else 1.0


def standardised(scores: np.ndarray) -> np.ndarray:
    """Scores on a common scale. One factor serves all categories: scaling each would even out their sizes."""
    return np.asarray((scores - scores.mean(axis=1, keepdims=True)) / spread(scores))


def ridge_weights(
    terms: csr_array, dense: np.ndarray, latent: np.ndarray, targets: np.ndarray, penalty: float
) -> tuple[np.ndarray, np.ndarray]:
    """The weights of the terms and of the dense columns, by conjugate gradients on the dual problem.

    The dense columns and the terms' `latent` coordinates hold the large eigenvalues, which would slow it;
    Woodbury's identity takes them out of every step.
    """
    turned, large = terms.T.tocsr(), np.hstack([dense, latent])
    axes, values = principal_axes(large)
    large = large @ (axes / np.sqrt(values**2 + 1 + penalty))

    def evened(residual: np.ndarray) -> np.ndarray:
        return np.asarray(residual - large @ (large.T @ residual))

    dual, residual = np.zeros(targets.shape, np.float32), targets.astype(np.float32)
    direction = evened(residual)
    size = (residual * direction).sum(axis=0)
    for _ in range(GRADIENT_STEPS):
        image = terms @ (turned @ direction) + dense @ (dense.T @ direction) + np.float32(penalty) * direction
        step = size / ((direction * image).sum(axis=0) + TINY)
        dual += step * direction
        residual -= step * image
        steepest = evened(residual)
        size, earlier = (residual * steepest).sum(axis=0), size
        direction = steepest + size / (earlier + TINY) * direction
    return turned @ dual, dense.T @ dual
