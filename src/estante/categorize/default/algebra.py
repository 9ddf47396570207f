"""The little linear algebra that the method needs, without the second that importing scikit-learn takes."""

import numpy as np
from scipy.sparse import csr_array

from estante.language.vectors import unit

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


def centred(rows: np.ndarray) -> np.ndarray:
    """Directions from the rows' mean direction."""
    rows = unit(rows)
    return unit(rows - rows.mean(axis=0))


def principal_axes(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The right singular vectors and their values, largest first, leaving out those near zero."""
    squares, axes = np.linalg.eigh((matrix.T @ matrix).astype(np.float64))
    kept = np.flatnonzero(squares > 1e-6 * max(squares.max(initial=0), TINY))[::-1]
    return axes[:, kept].astype(np.float32), np.sqrt(squares[kept]).astype(np.float32)


def latent_space(terms: csr_array, rank: int, passes: int = 2) -> tuple[np.ndarray, np.ndarray]:
    """The documents' coordinates and the singular values, by randomised SVD (Halko et al. 2011)."""
    turned = terms.T.tocsr()
    basis = np.random.default_rng(0).standard_normal((terms.shape[0], rank), np.float32)
    for _ in range(passes):
        basis = terms @ (turned @ basis)
        axes, values = principal_axes(basis)
        basis = basis @ (axes / values)
    image = terms @ (turned @ basis)
    squares, axes = np.linalg.eigh(basis.T @ image)
    values = np.sqrt(np.maximum(squares[::-1], TINY))
    return image @ (axes[:, ::-1] / values), values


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
