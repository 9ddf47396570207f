"""Self-training: from seed scores to the scores on which the views agree."""

from collections.abc import Mapping, Sequence

import numpy as np

from estante.categorize.algebra import TINY, softmax, standardised
from estante.categorize.default.views import View
from estante.categorize.parameters import SorterParameters
from estante.progress import track


def trust(scores: np.ndarray, p: SorterParameters) -> float:
    """How much a sample with these (documents, categories) scores can teach, from 0 to 1."""
    return float(len(scores) / (len(scores) + p.half_documents_per_category * scores.shape[1]))


def self_train(
    seeds: np.ndarray, views: Sequence[tuple[float, View]], examples: Mapping[int, int], p: SorterParameters
) -> np.ndarray:
    """(documents, categories) scores, like the `seeds`. `examples` fixes the category of some rows.

    Each round: ``anchor * seeds + sqrt(trust) * prior * log P(c) + trust * Σ weight * reliability * view``.
    """
    documents, categories = seeds.shape
    given = np.eye(categories, dtype=np.float32)[list(examples.values())]
    labels, scores, trusted = softmax(p.initial_weight * seeds), seeds, trust(seeds, p)
    with track("categorize.learning", p.rounds) as advance:
        for _ in range(p.rounds):
            labels[list(examples)] = given
            priors = (labels.sum(axis=0) + p.prior_smoothing) / (documents + categories * p.prior_smoothing)
            sharp = labels ** np.float32(p.sharpening)
            sharp /= sharp.sum(axis=1, keepdims=True)
            scores = p.anchor_weight * seeds + trusted**0.5 * p.prior_weight * np.log(priors)
            for weight, view in views:
                predicted = standardised(view.scores(sharp, priors * categories))
                scores += trusted * weight * _reliability(predicted, sharp, p) * predicted
            labels = p.momentum * labels + (1 - p.momentum) * softmax(scores)
            advance(1)
    for row, place in examples.items():
        rival = np.delete(scores[row], place).max()
        scores[row, place] = max(scores[row, place], rival + p.example_margin)
    return scores


def _reliability(predicted: np.ndarray, labels: np.ndarray, p: SorterParameters) -> float:
    """``(r / usual_agreement) ** 2``, r being the leave-one-out scores' correlation with the labels."""
    deviations = labels - labels.mean(axis=0)
    correlation = (predicted * deviations).sum() / (
        np.linalg.norm(deviations) * np.sqrt(predicted.size) + TINY
    )
    return (max(float(correlation), 0) / p.usual_agreement) ** 2
