"""Learners that score each document from the soft labels of all the others.

A learner that saw the document's own label would only confirm the first guess.
"""

import numpy as np
from scipy.sparse import csr_array

from estante.categorize.algebra import TINY
from estante.categorize.parameters import TrainingParameters
from estante.text.algebra import whitening
from estante.text.sparse import above


class NaiveBayes:
    """Multinomial naive Bayes: ``Σ_t x[d,t] log(1 + (counts[t,c] - x[d,t] y[d,c]) / (floor size[c]))``."""

    def __init__(self, terms: csr_array, p: TrainingParameters) -> None:
        self._terms, self._p = terms, p
        self._lengths, self._mass = np.diff(terms.indptr), terms.sum(axis=1)
        cells = np.arange(terms.nnz, dtype=terms.indptr.dtype)
        self._summing = csr_array((terms.data, cells, terms.indptr), shape=(terms.shape[0], terms.nnz))
        self._floor = float(p.bayes_smoothing * terms.data.sum() / max(terms.nnz, 1) + TINY)

    def scores(self, labels: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """(documents, categories), like the soft `labels`; each document teaches by its weight."""
        terms, (count, categories), top = self._terms, labels.shape, self._p.bayes_top
        best = np.argpartition(labels, -min(top, categories), axis=1)[:, -top:]
        rows, taught = np.arange(count), np.zeros_like(labels)
        taught[rows[:, None], best] = labels[rows[:, None], best] * weights[:, None]
        totals = self._mass @ taught + 1e-6
        taught /= self._floor * (totals / totals.mean()) ** self._p.bayes_balance
        many = categories > self._p.max_dense_categories
        counts = (terms.T @ above(taught, 0)).tocsr().toarray() if many else terms.T @ taught
        firsts, left_out = np.multiply(terms.indices, categories, dtype=np.intp), []
        for column in best.T:
            cells = np.repeat(column, self._lengths)
            cells += firsts
            others = counts.take(cells)
            others -= np.repeat(taught[rows, column], self._lengths) * terms.data
            left_out.append(self._summing @ np.log1p(np.maximum(others, 0, out=others), out=others))
        scores = terms @ np.log1p(counts, out=counts)
        scores[rows, best.T] = left_out
        return np.asarray(scores)


class Ridge:
    """Weighted ridge regression on centred dense rows; leaving one out has a closed form (Allen 1974)."""

    def __init__(self, rows: np.ndarray, weights: np.ndarray, penalty: float) -> None:
        self._axes, self._weights = whitening(rows * np.sqrt(weights)[:, None], penalty), weights[:, None]
        self._rows = rows @ self._axes
        self._leverages = np.einsum("ij,ij->i", self._rows, self._rows)[:, None] * self._weights

    def coefficients(self, targets: np.ndarray) -> np.ndarray:
        """(dimensions, targets): ``(Xᵀ W X + penalty I)⁻¹ Xᵀ W targets``."""
        return np.asarray(self._axes @ (self._rows.T @ (self._weights * targets)))

    def predict(self, targets: np.ndarray) -> np.ndarray:
        """(rows, targets), centred, each from the other rows: ``(ŷ - h y) / (1 - h)`` for leverage h."""
        deviations = targets - self._weights[:, 0] @ targets / self._weights.sum()
        fitted = self._rows @ (self._rows.T @ (self._weights * deviations))
        return np.asarray((fitted - self._leverages * deviations) / (1 - self._leverages))
