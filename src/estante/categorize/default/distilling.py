"""From the sample's final scores to weights that give any document its own."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from estante.categorize.algebra import ridge_weights
from estante.categorize.default.linear import Reading
from estante.categorize.default.seeds import Seeds
from estante.categorize.default.training import ANCHOR, trust
from estante.categorize.default.views import Ridge

PENALTY, NEIGHBOUR_PENALTY = 0.2, 10.0
#: The least part of a document's support that its own words give; its neighbours give the rest.
OWN_SHARE = 0.2
#: Support is counted against this quantile of the sample's, or against the floor if that is higher.
TYPICAL, TYPICAL_FLOOR = 0.85, 0.5


@dataclass(frozen=True, slots=True)
class Lesson:
    """What self-training found for each document of the sample."""

    scores: np.ndarray
    #: Its seed score for its best category, and what its neighbours' scores foretell of that.
    own: np.ndarray
    near: np.ndarray

    @classmethod
    def of(cls, scores: np.ndarray, seed_scores: np.ndarray, ridges: Sequence[Ridge]) -> "Lesson":
        own = np.take_along_axis(seed_scores, scores.argmax(axis=1)[:, None], axis=1)
        near = own.mean() + sum(ridge.predict(own, NEIGHBOUR_PENALTY) for ridge in ridges) / len(ridges)
        return cls(scores, own, near)


def distil(
    lesson: Lesson, seeds: Seeds, reading: Reading, latent: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A `LinearModel`'s weights of the terms and of the dense columns, and its bias.

    They start from the seeds' own weights, which are all that a very small collection leaves to go by.
    """
    scores, terms, dense = lesson.scores, reading.features.terms, reading.dense
    for_vectors = np.pad(seeds.vector_weights, ((0, dense.shape[1] - len(seeds.vector_weights)), (0, 0)))
    start = [_relative(seeds.term_weights), _relative(for_vectors)]
    direct = terms @ start[0] + dense @ start[1]

    own_share = max(OWN_SHARE, 1 - trust(*scores.shape))
    support = own_share * lesson.own + (1 - own_share) * lesson.near
    typical = max(float(np.quantile(support, TYPICAL)), TYPICAL_FLOOR)
    support_left = support - own_share * np.take_along_axis(direct, scores.argmax(axis=1)[:, None], axis=1)
    scores_left = _relative(scores) - ANCHOR * direct
    bias = scores_left.mean(axis=0)
    targets = np.hstack([scores_left - bias, support_left / typical])

    term_weights, dense_weights = (
        np.hstack(
            [ANCHOR * seeded + rest[:, :-1], own_share / typical * seeded, rest[:, -1:]], dtype=np.float32
        )
        for seeded, rest in zip(start, ridge_weights(terms, dense, latent, targets, PENALTY), strict=True)
    )
    return term_weights, dense_weights, np.pad(bias, (0, len(bias) + 1))


def _relative(by_category: np.ndarray) -> np.ndarray:
    return np.asarray(by_category - by_category.mean(axis=1, keepdims=True))
