"""Self-training: from seed scores to the scores on which the views agree."""

from collections.abc import Mapping, Sequence

import numpy as np

from estante.categorize.algebra import TINY, softmax, standardised
from estante.categorize.default.views import View
from estante.progress import track

ROUNDS = 16
#: The weight with which the seed scores start, and that with which they stay in every round.
START, ANCHOR = 2.0, 0.66
PRIOR = 1.35
#: The documents that every category is taken to have, so that none dies out by chance.
PRIOR_DOCUMENTS = 1
#: Soft labels are raised to this power before they teach, so that sure documents teach most.
SHARPNESS = 1.5
#: The part of the last round's labels that stays; without it neighbours swap labels for ever.
INERTIA = 0.2
#: The correlation with the labels at which a view has its nominal weight.
USUAL_AGREEMENT = 0.8
#: With this many documents to a category the views get half their weight.
HALF_TRUST = 15
#: How far above the other categories an example's own ends.
EXAMPLE_MARGIN = 6.0


def trust(documents: int, categories: int) -> float:
    """How much a collection of this size can teach, from 0 to 1."""
    return documents / (documents + HALF_TRUST * categories)


def self_train(
    seeds: np.ndarray, views: Sequence[tuple[float, View]], examples: Mapping[int, int]
) -> np.ndarray:
    """Each document's score for each category. `examples` fixes the category of some rows."""
    documents, categories = seeds.shape
    given = np.eye(categories, dtype=np.float32)[list(examples.values())]
    labels, scores, trusted = softmax(START * seeds), seeds, trust(documents, categories)
    with track("Learning", ROUNDS) as advance:
        for _ in range(ROUNDS):
            labels[list(examples)] = given
            priors = (labels.sum(axis=0) + PRIOR_DOCUMENTS) / (documents + categories * PRIOR_DOCUMENTS)
            sharp = labels ** np.float32(SHARPNESS)
            sharp /= sharp.sum(axis=1, keepdims=True)
            scores = ANCHOR * seeds + trusted**0.5 * PRIOR * np.log(priors)
            for weight, view in views:
                opinion = standardised(view.scores(sharp, priors * categories))
                scores += trusted * weight * _reliability(opinion, sharp) * opinion
            labels = INERTIA * labels + (1 - INERTIA) * softmax(scores)
            advance(1)
    for row, place in examples.items():
        scores[row, place] = max(scores[row, place], np.delete(scores[row], place).max() + EXAMPLE_MARGIN)
    return scores


def _reliability(opinion: np.ndarray, labels: np.ndarray) -> float:
    """A view weighs by how well it foretells the labels of documents that it has not seen."""
    deviations = labels - labels.mean(axis=0)
    correlation = (opinion * deviations).sum() / (np.linalg.norm(deviations) * np.sqrt(opinion.size) + TINY)
    return (max(float(correlation), 0) / USUAL_AGREEMENT) ** 2
