"""Each document's nearest neighbours, at a cost that grows linearly with their number."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from estante.text.algebra import principal_axes
from estante.text.sparse import summed

#: The rows compared at a time, and those from which a partition's axis is estimated.
_BLOCK, _AXIS_ROWS = 500, 1_000


@dataclass(frozen=True, slots=True)
class Neighbours:
    #: (documents, documents): each row has the similarities of its nearest others, none below 0.
    similarities: csr_array
    #: (documents,): how many others are more similar than the `radius` that was asked for.
    within_radius: np.ndarray


def nearest_neighbours(
    dense: np.ndarray, sparse: csr_array, count: int, radius: float, partition_size: int
) -> Neighbours:
    """The `count` nearest by ``dense @ denseᵀ + sparse @ sparseᵀ``; both have a row for each document.

    They are exact up to `partition_size` documents. More are halved along their principal axis until the
    parts are that small, and compared within each part.
    """
    documents = len(dense)
    within_radius, edges = np.zeros(documents, np.int64), []
    cells = np.empty(min(documents, partition_size) ** 2, dense.dtype)  # for each part's products in turn
    for part in _partitions(dense, np.arange(documents), partition_size):
        members, transposed, wanted = dense[part], sparse[part].T.tocsr(), min(count, len(part) - 1)
        # They are symmetric, so NumPy multiplies only half.
        products = np.matmul(members, members.T, out=cells[: len(part) ** 2].reshape(len(part), -1))
        for start in range(0, len(part), _BLOCK):
            block = part[start : start + _BLOCK]
            similarity, shared = products[start : start + _BLOCK], (sparse[block] @ transposed).tocoo()
            similarity[shared.row, shared.col] += shared.data
            np.fill_diagonal(similarity[:, start:], -np.inf)
            rows, columns = _largest(similarity, wanted)
            values = similarity[rows, columns]
            edges.append((np.maximum(values, 0), block[rows], part[columns]))
            near = np.unique(rows[values > radius])
            within_radius[block[near]] = np.count_nonzero(similarity[near] > radius, axis=1)
    values, rows, columns = map(np.concatenate, zip(*edges, strict=True))
    return Neighbours(summed(values, rows, columns, (documents, documents)), within_radius)


def _largest(matrix: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The row and column of each row's `count` largest values.

    The maxima of some slices bound them from below, which is several times as quick as a partition.
    """
    if not count:
        return np.zeros(0, np.int64), np.zeros(0, np.int64)
    height, width = matrix.shape
    maxima = np.maximum.reduceat(matrix, np.arange(0, width, max(width // (3 * count), 1)), axis=1)
    bounds = np.partition(maxima, -count, axis=1)[:, -count, None]
    rows, columns = np.divmod(np.flatnonzero(matrix >= bounds), width)
    order = np.lexsort([-matrix[rows, columns], rows])
    chosen = order[(np.searchsorted(rows, np.arange(height))[:, None] + np.arange(count)).ravel()]
    return rows[chosen], columns[chosen]


def _partitions(rows: np.ndarray, members: np.ndarray, size: int) -> Iterator[np.ndarray]:
    if len(members) <= size:
        yield members
        return
    some = rows[members[:: len(members) // _AXIS_ROWS + 1]]
    axis = principal_axes(some - some.mean(axis=0))[0][:, :1].sum(axis=1)
    for half in np.array_split(members[np.argsort(rows[members] @ axis, kind="stable")], 2):
        yield from _partitions(rows, half, size)
