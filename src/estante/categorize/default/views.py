"""Learners that score each document from the soft labels of all the others.

A learner that saw the document's own label would only confirm the first guess.
"""

from typing import Protocol

import numpy as np
from scipy.sparse import csr_array

from estante.categorize.algebra import TINY
from estante.categorize.parameters import SorterParameters
from estante.text.algebra import principal_axes


class View(Protocol):
    def scores(self, labels: np.ndarray, shares: np.ndarray) -> np.ndarray:
        """Documents by categories, given soft labels and each category's size against an even split."""


class NaiveBayes:
    """Multinomial naive Bayes: ``Σ_t x[d, t] log((counts[t, c] - x[d, t] y[d, c]) / size[c] + floor)``."""

    def __init__(self, terms: csr_array, p: SorterParameters) -> None:
        self._terms, self._transposed, self._balance = terms, terms.T.tocsr(), p.bayes_balance
        self._lengths = np.diff(terms.indptr)
        cells = np.arange(terms.nnz, dtype=terms.indptr.dtype)
        self._summing = csr_array((terms.data, cells, terms.indptr), shape=(terms.shape[0], terms.nnz))
        self._floor = np.float32(p.bayes_smoothing * terms.data.sum() / max(terms.nnz, 1) + TINY)

    def scores(self, labels: np.ndarray, shares: np.ndarray) -> np.ndarray:
        counts = self._transposed @ labels
        totals = counts.sum(axis=0) + 1e-6
        sizes = (totals / totals.mean()) ** np.float32(self._balance)
        scores = np.empty_like(labels)
        for column, size in enumerate(sizes):
            others = (counts[:, column] / size).take(self._terms.indices)
            others -= np.repeat(labels[:, column] / size, self._lengths) * self._terms.data
            np.maximum(others, 0, out=others)
            others += self._floor
            scores[:, column] = self._summing @ np.log(others, out=others)
        return scores


class Ridge:
    """Ridge regression on centred dense rows; leaving one out has a closed form (Allen 1974)."""

    def __init__(self, rows: np.ndarray, penalty: float, p: SorterParameters) -> None:
        self._smoothing, self._balance = p.share_smoothing, np.float32(p.ridge_balance)
        axes, values = principal_axes(rows)
        self._rotated, self._squares, self._penalty = rows @ axes, values**2, penalty
        self._leverages: dict[float, np.ndarray] = {}

    def predict(self, targets: np.ndarray, penalty: float) -> np.ndarray:
        """(rows, targets), each predicted from the other rows: ``(ŷ - h y) / (1 - h)`` for leverage h."""
        shrink = 1 / (self._squares + np.float32(penalty))
        if penalty not in self._leverages:
            self._leverages[penalty] = (self._rotated**2 @ shrink)[:, None]
        own, deviations = self._leverages[penalty], targets - targets.mean(axis=0)
        fitted = self._rotated @ (shrink[:, None] * (self._rotated.T @ deviations))
        return np.asarray((fitted - own * deviations) / (1 - own))

    def scores(self, labels: np.ndarray, shares: np.ndarray) -> np.ndarray:
        return np.asarray(self.predict(labels, self._penalty) / (shares + self._smoothing) ** self._balance)
