"""Summing pairs of numbers into a sparse matrix, a shard at a time."""

import numpy as np
from scipy import sparse


class PairCounter:
    """Counts pairs of numbers in memory that follows the distinct pairs, not their occurrences."""

    def __init__(self) -> None:
        self._sum = sparse.csr_array((0, 0), dtype=np.float32)
        self._waiting: list[np.ndarray] = []

    def add(self, rows: np.ndarray, columns: np.ndarray) -> None:
        self._waiting.append(np.stack([rows, columns]).astype(np.int32))
        if sum(pairs.shape[1] for pairs in self._waiting) > max(self._sum.nnz // 2, 2**22):
            self.matrix((0, 0))

    def matrix(self, shape: tuple[int, int]) -> sparse.csr_array:
        """The counts so far, in a matrix of at least this shape."""
        pairs = np.hstack([np.zeros((2, 0), np.int32), *self._waiting])
        size = tuple(np.max([shape, self._sum.shape, pairs.max(axis=1, initial=-1) + 1], axis=0))
        self._sum.resize(size)
        self._sum += sparse.csr_array((np.ones(pairs.shape[1], np.float32), tuple(pairs)), shape=size)
        self._waiting = []
        return self._sum
