"""Vectors laid out on a plane, with each group together and like beside like. Nothing in it is random.

Some landmarks are placed by t-SNE (van der Maaten and Hinton 2008), its repulsion summed on a grid by FFT
(Linderman et al. 2019). Every other row goes among the nearest landmarks of its own group.
"""

from dataclasses import dataclass

import numpy as np
from scipy import fft
from scipy.sparse import csr_array

from estante.text.algebra import principal_axes, unit
from estante.text.clustering import members
from estante.text.neighbours import nearest_neighbours

#: The rows that are worked on at a time.
_BLOCK = 2_000
_GOLDEN_ANGLE = np.pi * (3 - 5**0.5)


@dataclass(frozen=True, slots=True)
class LayoutParameters:
    landmarks: int = 5_000
    dimensions: int = 48
    neighbours: int = 15
    #: The share of a landmark's attraction that stays when its neighbour is in another group.
    across_groups: float = 0.25
    #: How much of its group's direction is added to a vector before its neighbours are found.
    group_weight: float = 0.3
    #: The steps of descent, each with the factor on attraction.
    phases: tuple[tuple[int, float], ...] = ((60, 8.0), (240, 0.8))
    #: The pull to the centre, without which groups drift apart and leave most of the plane empty.
    gravity: float = 0.8
    #: The side of a grid's cell, in units of the kernel's width, and the most cells along an edge.
    cell: float = 0.5
    cells: int = 160
    #: The landmarks among which each other row is placed.
    anchors: int = 4


PARAMETERS = LayoutParameters()


def lay_out(vectors: np.ndarray, labels: np.ndarray, p: LayoutParameters = PARAMETERS) -> np.ndarray:
    """(rows, 2) within the unit square, for (rows, dimensions) `vectors` and (rows,) `labels`.

    The order of the rows does not matter, and neither do the numbers that name the groups.
    """
    if len(vectors) < 2:
        return np.full((len(vectors), 2), 0.5, np.float32)
    order, labels = _canonical(vectors, labels)
    chosen = _landmarks(labels, p.landmarks)
    sample = vectors[order[chosen]].astype(np.float32)
    axes = principal_axes(sample)[0][:, : p.dimensions]
    rows = np.vstack([unit(vectors[x].astype(np.float32) @ axes) for x in _blocks(order)])
    rows = np.hstack([rows, ~rows.any(axis=1, keepdims=True)])  # those without words are alike
    points = np.zeros((len(rows), 2))
    points[chosen] = _embed(rows[chosen], labels[chosen], p)
    points[chosen] += _spread(np.arange(len(sample)), 0.15 * np.ptp(points) / len(sample) ** 0.5)
    for group in np.unique(labels[~chosen]):
        own = np.flatnonzero((labels == group) & chosen)
        for block in _blocks(np.flatnonzero((labels == group) & ~chosen)):
            points[block] = _among(rows[block], rows[own], points[own], p) + _spread(block, 2 * p.cell)
    return _in_square(points)[np.argsort(order)]


def _canonical(vectors: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """An order of the rows that only their content decides, and their labels in it, numbered as met."""
    multipliers = np.cumprod(np.full(vectors.shape[1], 0x9E3779B97F4A7C15, np.uint64))
    blocks = (vectors[x].astype(np.float16).view(np.uint16) for x in _blocks(np.arange(len(vectors))))
    order = np.argsort(np.concatenate([x.astype(np.uint64) @ multipliers for x in blocks]), kind="stable")
    _, first, places = np.unique(labels[order], return_index=True, return_inverse=True)
    return order, np.argsort(np.argsort(first))[places]


def _blocks(rows: np.ndarray) -> list[np.ndarray]:
    return np.array_split(rows, len(rows) // _BLOCK + 1)


def _landmarks(labels: np.ndarray, count: int) -> np.ndarray:
    """(rows,): whether it is one. Each group has its share of the `count`, and a small one a few more."""
    sizes, by_group = np.bincount(labels), np.argsort(labels, kind="stable")
    rank = np.argsort(by_group) - (np.cumsum(sizes) - sizes)[labels]
    return np.asarray(rank < np.maximum(sizes * count / len(labels), 5)[labels])


def _embed(rows: np.ndarray, labels: np.ndarray, p: LayoutParameters) -> np.ndarray:
    """(rows, 2), by descent along ``Σⱼ (α pᵢⱼ − wᵢⱼ / Z) wᵢⱼ (yᵢ − yⱼ)``, ``w = 1 / (1 + d²)``."""
    size, centroids = len(rows), unit(members(labels) @ rows).astype(np.float32)
    leaning = unit(rows + np.float32(p.group_weight) * centroids[labels])
    # A group in which all are neighbours would shrink to one point.
    count = int(np.clip(size // (4 * len(centroids)), 3, p.neighbours))
    near = nearest_neighbours(leaning, csr_array((size, 1)), count, 2, size).similarities.tocoo()
    first, second = near.row.astype(np.intp), near.col.astype(np.intp)
    affinity = (near.data**4 + 1e-6) * np.where(labels[first] == labels[second], 1, p.across_groups)
    affinity /= 2 * size * np.bincount(first, affinity)[first]
    # Each group starts in one spot, so that none is caught on both sides of another.
    start = centroids[labels] + 0.05 * rows
    start -= start.mean(axis=0)
    plane = start @ principal_axes(start)[0][:, :2]
    plane *= np.sign((plane**3).sum(axis=0)) / (np.abs(plane).max(initial=0) / 2 + 1e-9)
    points = (np.pad(plane, ((0, 0), (0, 2 - plane.shape[1]))) + _spread(np.arange(size), 0.01)).T.copy()
    velocity = np.zeros_like(points)
    for steps, exaggeration in p.phases:
        for _ in range(steps):
            gaps = points.take(first, axis=1) - points.take(second, axis=1)
            gaps *= affinity / (1 + gaps[0] ** 2 + gaps[1] ** 2)
            pull = np.array([np.bincount(first, x, size) - np.bincount(second, x, size) for x in gaps])
            pull += p.gravity / size**2 * points
            velocity = 0.8 * velocity + size * (_repulsion(points, p) / exaggeration - pull)
            points += velocity
    return np.asarray(points.T)


def _repulsion(points: np.ndarray, p: LayoutParameters) -> np.ndarray:
    """(2, rows): ``Σⱼ wᵢⱼ² (yᵢ − yⱼ) / Z`` for (2, rows) `points`, with ``Z = Σᵢⱼ wᵢⱼ``."""
    offsets = points - points.min(axis=1, keepdims=True)
    cell = np.clip(p.cell, offsets.max() / p.cells, offsets.max() / 24 + 1e-9)
    corner, inside = np.divmod(offsets / cell, 1)
    side = fft.next_fast_len(2 * int(corner.max()) + 4, real=True)
    nodes = (corner[0] * side + corner[1]).astype(np.intp) + np.array([[0], [1], [side], [side + 1]])
    shares = np.array([x * y for x in (1 - inside[0], inside[0]) for y in (1 - inside[1], inside[1])])
    mass = np.bincount(nodes.ravel(), shares.ravel(), side**2).reshape(side, side).astype(np.float32)
    gap = (fft.fftfreq(side) * side * cell).astype(np.float32)
    kernel = 1 / (1 + gap[:, None] ** 2 + gap**2)
    kernels = np.array([kernel, gap[:, None] * kernel**2, gap * kernel**2])
    fields = fft.irfft2(fft.rfft2(kernels) * fft.rfft2(mass), mass.shape).reshape(3, -1)
    felt = (fields.take(nodes, axis=1) * shares).sum(axis=1)
    return np.asarray(felt[1:] / felt[0].sum())


def _among(rows: np.ndarray, landmarks: np.ndarray, points: np.ndarray, p: LayoutParameters) -> np.ndarray:
    """(rows, 2): the mean of the nearest landmarks' `points`. Those far from the nearest count little."""
    similarities, count = rows @ landmarks.T, min(p.anchors, len(landmarks))
    nearest = np.zeros((len(rows), count), np.intp)
    for place in range(count):
        nearest[:, place] = similarities.argmax(axis=1)
        similarities[np.arange(len(rows)), nearest[:, place]] = -np.inf
    spots = points[nearest]
    weights = 1 / (4 + ((spots - spots[:, :1]) ** 2).sum(axis=2, keepdims=True)) ** 2
    return np.asarray((weights * spots).sum(axis=1) / weights.sum(axis=1))


def _spread(numbers: np.ndarray, radius: float) -> np.ndarray:
    """(numbers, 2): an offset for each, evenly over a disc, so that copies do not hide one another."""
    angles, lengths = numbers * _GOLDEN_ANGLE, radius * np.sqrt((numbers + 1) * 2**0.5 % 1)
    return np.column_stack([lengths * np.cos(angles), lengths * np.sin(angles)])


def _in_square(points: np.ndarray) -> np.ndarray:
    """Rotated to lie along the first axis, as screens do, and centred at one scale for both."""
    x, y = (points - points.mean(axis=0)).T
    angle = np.arctan2(2 * x @ y, x @ x - y @ y) / 2
    rotated = np.column_stack([x * np.cos(angle) + y * np.sin(angle), y * np.cos(angle) - x * np.sin(angle)])
    low, high = rotated.min(axis=0), rotated.max(axis=0)
    return np.asarray((rotated - (low + high) / 2) / (high - low).max() + 0.5, np.float32).clip(0, 1)
