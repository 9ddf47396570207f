"""Learners that score each document from the soft labels of all the others.

A learner that saw the document's own label would only confirm the first guess.
"""

from typing import Protocol

import numpy as np
from scipy.sparse import csr_array

from estante.categorize.algebra import TINY
from estante.text.algebra import principal_axes

#: The powers of a category's size by which each learner is made to forget it. The prior is added apart.
BAYES_BALANCE, RIDGE_BALANCE = 0.95, 1.3
#: Added to each share, or the noise of an all but empty category would drown the others.
LEAST_SHARE = 0.1
SMOOTHING = 0.1


class View(Protocol):
    def scores(self, labels: np.ndarray, shares: np.ndarray) -> np.ndarray:
        """Documents by categories, given soft labels and each category's size against an even split."""


class NaiveBayes:
    """Multinomial naive Bayes on tf-idf weights, with each document's own counts taken out."""

    def __init__(self, terms: csr_array) -> None:
        self._terms, self._turned = terms, terms.T.tocsr()
        self._lengths = np.diff(terms.indptr)
        cells = np.arange(terms.nnz, dtype=terms.indptr.dtype)
        self._summing = csr_array((terms.data, cells, terms.indptr), shape=(terms.shape[0], terms.nnz))
        self._floor = np.float32(SMOOTHING * terms.data.sum() / max(terms.nnz, 1) + TINY)

    def scores(self, labels: np.ndarray, shares: np.ndarray) -> np.ndarray:
        counts = self._turned @ labels
        totals = counts.sum(axis=0) + 1e-6
        sizes = (totals / totals.mean()) ** np.float32(BAYES_BALANCE)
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

    def __init__(self, rows: np.ndarray, penalty: float) -> None:
        axes, values = principal_axes(rows)
        self._rotated, self._squares, self._penalty = rows @ axes, values**2, penalty
        self._leverages: dict[float, np.ndarray] = {}

    def predict(self, targets: np.ndarray, penalty: float) -> np.ndarray:
        """Each row's targets, as a regression on the other rows predicts them."""
        shrink = 1 / (self._squares + np.float32(penalty))
        if penalty not in self._leverages:
            self._leverages[penalty] = (self._rotated**2 @ shrink)[:, None]
        own, deviations = self._leverages[penalty], targets - targets.mean(axis=0)
        fitted = self._rotated @ (shrink[:, None] * (self._rotated.T @ deviations))
        return np.asarray((fitted - own * deviations) / (1 - own))

    def scores(self, labels: np.ndarray, shares: np.ndarray) -> np.ndarray:
        return np.asarray(
            self.predict(labels, self._penalty) / (shares + LEAST_SHARE) ** np.float32(RIDGE_BALANCE)
        )
