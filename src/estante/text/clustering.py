"""Grouping rows of vectors by their directions, without the second that importing scikit-learn takes.

Every function is seeded: the same rows in the same order give the same clusters.
"""

import numpy as np
from scipy.sparse import csr_array

from estante.text.algebra import centred, eigenpairs, reciprocal, unit, whitening
from estante.text.sparse import summed


def smooth(
    rows: np.ndarray, transitions: csr_array, steps: int, weights: np.ndarray | None = None
) -> np.ndarray:
    """(rows, dimensions), centred: `steps` times, each row gains the mean of its neighbours."""
    for _ in range(steps):
        rows = unit(rows + transitions @ rows)
    return centred(rows, weights)


def shared_axes(rows: np.ndarray, transitions: csr_array, penalty: float, power: float) -> np.ndarray:
    """(rows, axes), of length 1: the rows on the axes along which neighbours agree, the closest widest.

    This is canonical correlation between a row and its neighbours' mean. The rows are whitened, with a ridge
    of `penalty` times their mean variance, and each axis is scaled by its correlation to the `power`.
    """
    white = rows @ whitening(rows, penalty * len(rows) / rows.shape[1])
    covariance = white.T @ (transitions @ white)
    correlations, axes = eigenpairs((covariance + covariance.T) / 2, 1e-3)
    return unit(white @ (axes * correlations**power).astype(np.float32)) if len(correlations) else rows


def members(labels: np.ndarray, weights: np.ndarray | None = None) -> csr_array:
    """(clusters, rows): each row's weight, in its cluster's line."""
    values = np.ones(len(labels)) if weights is None else weights
    return summed(values, labels, np.arange(len(labels)), (int(labels.max(initial=-1)) + 1, len(labels)))


def by_size(labels: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
    """(rows,): the same clusters numbered from 0 without gaps, the heaviest first."""
    _, labels = np.unique(labels, return_inverse=True)
    return np.asarray(np.argsort(np.argsort(-np.bincount(labels, weights), kind="stable"))[labels])


def kmeans(rows: np.ndarray, count: int, weights: np.ndarray | None = None, seed: int = 0) -> np.ndarray:
    """(rows,): spherical k-means of (rows, dimensions) of length 1, numbered `by_size`.

    It maximises ``Σ weight * cos(row, its centroid)``. There are fewer than `count` clusters only if there
    are fewer distinct rows.
    """
    weights = np.ones(len(rows), np.float32) if weights is None else weights
    centroids = _first_centroids(rows, count, weights, np.random.default_rng(seed))
    return refine(rows, (rows @ centroids.T).argmax(axis=1), weights)


def refine(rows: np.ndarray, labels: np.ndarray, weights: np.ndarray, steps: int = 20) -> np.ndarray:
    """(rows,): the labels after Lloyd's steps on the sphere, `by_size`. It stops before a cluster empties."""
    labels = by_size(labels, weights)
    for _ in range(steps):
        moved = (rows @ unit(members(labels, weights) @ rows).T).argmax(axis=1)
        if np.array_equal(moved, labels) or len(np.unique(moved)) <= labels.max():
            break
        labels = moved
    return by_size(labels, weights)


def agglomerate(rows: np.ndarray, count: int, weights: np.ndarray | None = None) -> np.ndarray:
    """(rows,): Ward's merging of up to some thousand weighted rows into `count` clusters, `by_size`.

    Each step joins the two clusters with the least ``w₁ w₂ / (w₁ + w₂) * |mean₁ - mean₂|²``.
    """
    means, labels = rows.astype(float), np.arange(len(rows))
    sizes = np.ones(len(rows)) if weights is None else weights.astype(float)
    squares = np.einsum("ij,ij->i", means, means)
    costs = (squares[:, None] + squares - 2 * means @ means.T) / (1 / sizes[:, None] + 1 / sizes)
    np.fill_diagonal(costs, np.inf)
    for _ in range(len(rows) - count):
        kept, gone = divmod(int(costs.argmin()), len(rows))
        joined = (sizes[kept] + sizes) * costs[kept] + (sizes[gone] + sizes) * costs[gone]
        joined = (joined - sizes * costs[kept, gone]) / (sizes[kept] + sizes[gone] + sizes)  # Lance-Williams
        costs[kept], costs[:, kept], costs[gone], costs[:, gone] = joined, joined, np.inf, np.inf
        sizes[kept] += sizes[gone]
        labels[labels == gone] = kept
    return by_size(labels, weights)


def silhouette(rows: np.ndarray, labels: np.ndarray, weights: np.ndarray | None = None) -> float:
    """How well clusters of rows of length 1 stand apart, from -1 to 1 (Rousseeuw 1987).

    It is the mean of ``(b - a) / max(a, b)``, where a is a row's mean cosine distance to its own cluster's
    rows, itself included, and b that to the nearest other's.
    """
    clusters, own = members(labels, weights), (np.arange(len(rows)), labels)
    distances = 1 - rows @ (clusters @ rows / clusters.sum(axis=1)[:, None]).T
    inside = distances[own]
    distances[own] = 2
    outside = distances.min(axis=1)
    return float(np.average((outside - inside) * reciprocal(np.maximum(inside, outside)), weights=weights))


def _first_centroids(
    rows: np.ndarray, count: int, weights: np.ndarray, random: np.random.Generator
) -> np.ndarray:
    """Greedy k-means++ (Arthur and Vassilvitskii 2007): each is the best of a few drawn by their distance."""
    chosen: list[int] = []
    distances, trials = 2.0 * rows.any(axis=1), 2 + int(np.log(count))
    while len(chosen) < count and (mass := np.cumsum(weights * distances * (distances > 1e-4)))[-1] > 0:
        drawn = np.searchsorted(mass, random.random(trials) * mass[-1], side="right")
        after = np.minimum(distances, 1 - rows[drawn] @ rows.T)
        best = int((after @ weights).argmin())
        distances = after[best]
        chosen.append(drawn[best])
    return rows[chosen or [0]]
