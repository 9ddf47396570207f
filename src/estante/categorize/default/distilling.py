"""From the sample's final scores to weights that give any document its own."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from estante.categorize.algebra import ridge_weights
from estante.categorize.default.seeds import Seeds
from estante.categorize.default.training import trust
from estante.categorize.default.views import Ridge
from estante.categorize.parameters import SorterParameters


def document_support(
    scores: np.ndarray, seed_scores: np.ndarray, ridges: Sequence[Ridge], p: SorterParameters
) -> np.ndarray:
    """(documents, 1): the best category's seed score, mixed with what the other documents predict of it."""
    own, share = _at_best(seed_scores, scores), _own_share(scores, p)
    near = own.mean() + sum(ridge.predict(own, p.neighbour_penalty) for ridge in ridges) / len(ridges)
    return np.asarray(share * own + (1 - share) * near)


def distil(
    scores: np.ndarray,
    support: np.ndarray,
    seeds: Seeds,
    inputs: tuple[csr_array, np.ndarray, np.ndarray],
    p: SorterParameters,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A `LinearModel`'s weights and bias, from the documents' terms, dense columns and LSA coordinates.

    They are the seeds' own weights, which are all that a very small collection leaves to go by, plus a ridge
    regression on what those leave of the (documents, categories) `scores` and of the `support`.
    """
    terms, dense, latent = inputs
    for_vectors = np.pad(seeds.vector_weights, ((0, dense.shape[1] - len(seeds.vector_weights)), (0, 0)))
    start = [_relative(seeds.term_weights), _relative(for_vectors)]
    direct, share = terms @ start[0] + dense @ start[1], _own_share(scores, p)
    typical = max(float(np.quantile(support, p.support_quantile)), p.support_floor)
    residuals = _relative(scores) - p.anchor_weight * direct
    bias = residuals.mean(axis=0)
    targets = np.hstack([residuals - bias, (support - share * _at_best(direct, scores)) / typical])
    fitted = ridge_weights(terms, dense, latent, targets, p.distillation_penalty, p.gradient_steps)
    term_weights, dense_weights = (
        np.hstack([p.anchor_weight * own + rest[:, :-1], share / typical * own, rest[:, -1:]], dtype="f4")
        for own, rest in zip(start, fitted, strict=True)
    )
    return term_weights, dense_weights, np.pad(bias, (0, len(bias) + 1))


def _own_share(scores: np.ndarray, p: SorterParameters) -> float:
    return max(p.min_own_support, 1 - trust(scores, p))


def _at_best(values: np.ndarray, scores: np.ndarray) -> np.ndarray:
    return np.take_along_axis(values, scores.argmax(axis=1)[:, None], axis=1)


def _relative(by_category: np.ndarray) -> np.ndarray:
    return np.asarray(by_category - by_category.mean(axis=1, keepdims=True))
