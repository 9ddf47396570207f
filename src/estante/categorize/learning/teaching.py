"""From answers to a model: a ridge regression, weighed against the label-free view by leaving one out."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from estante.categorize.algebra import TINY, softmax
from estante.categorize.default.model import LinearModel
from estante.categorize.learning.grams import GramSpace
from estante.categorize.learning.model import Prior, TaughtModel
from estante.categorize.learning.reading import Reading
from estante.categorize.learning.ridge import MAX_EXACT, KernelRidge


@dataclass(frozen=True, slots=True)
class Belief:
    """What is expected of the four weights (see `teach`) before any answer: a Gaussian, and its log odds."""

    mean: tuple[float, float, float, float]
    deviation: tuple[float, float, float, float]
    log_odds: float = 0.0


@dataclass(frozen=True, slots=True)
class LearningParameters:
    #: Words, character grams and vectors each have length 1; so a row's square is 3 and a little.
    penalty: float = 2.0
    root_weight: float = 0.7
    floor: float = 1e-4
    #: The categories' words say much; they do, but mostly mistakes were answered; or they say nothing.
    beliefs: tuple[Belief, ...] = (
        Belief((1, 7, 6, 0), (0.2, 2, 2, 0.01)),
        Belief((1, 4, 3, -4), (0.1, 1.5, 1.5, 2), -1),
        Belief((0, 8, 0, 0), (0.15, 3, 1, 0.01), -8),
    )
    #: The share of answered documents that may seem to fit nothing, and answers' worth of trust in the rest.
    usual_misfit: float = 0.1
    misfit_smoothing: float = 2.0
    #: The log odds of fitting grow up to this many times, and half-way after so many answers.
    sharpness: float = 3.0
    half_answers: int = 50
    #: The answers with several categories from which further ones are learned.
    min_several: int = 5


LEARNING = LearningParameters()


def teach(
    base: LinearModel,
    spaces: Sequence[GramSpace],
    examples: Reading,
    answers: np.ndarray,
    p: LearningParameters = LEARNING,
) -> tuple[TaughtModel, np.ndarray]:
    """The model, and each example's (examples, classes) probabilities by all the others.

    `answers` is an (examples, categories) mask, with an empty row for "none of these". For the label-free
    probabilities P and the ridge regression H, the scores are ``w₀ log P + w₁ H(answers) - w₂ H(P)``: near an
    example, its answer takes the place of what the label-free model thought of it. People often answer
    only where it was wrong, which must not discredit it: so in weighing alone, w₃ is added to its choice.
    """
    prior = _prior(examples, answers, p)
    probabilities, _ = prior.view(examples.prior)
    given = np.column_stack([answers, ~answers.any(axis=1)]) if prior.none else answers
    targets = given / np.sqrt(given.sum(axis=1, keepdims=True))
    used = np.flatnonzero(np.bincount(examples.grams.indices, minlength=1))
    ridge = KernelRidge(examples.grams[:, used], prior.dense(examples, probabilities), p.penalty)
    estimates = np.hsplit(ridge.left_out(np.hstack([targets, -probabilities], dtype=np.float32)), 2)
    chosen = probabilities == probabilities.max(axis=1, keepdims=True)
    signals = np.stack([np.log(probabilities + p.floor), *estimates, chosen], axis=-1, dtype=np.float32)
    some = np.s_[:: -(-len(given) // MAX_EXACT)]
    _, weights = max((_weigh(signals[some], given[some], x) for x in p.beliefs), key=lambda fitted: fitted[0])
    left_out = softmax(signals @ weights)
    by_gram, by_dense = ridge.weights(weights[1] * targets - weights[2] * probabilities)
    several = np.count_nonzero(answers.sum(axis=1) > 1) >= p.min_several
    ratio = _further_ratio(left_out[some, : answers.shape[1]], answers[some]) if several else None
    trust = float(weights[0])
    return TaughtModel(
        base.names, base.keywords, base, spaces, prior, trust, ratio, used, by_gram, by_dense
    ), left_out


def _prior(examples: Reading, answers: np.ndarray, p: LearningParameters) -> Prior:
    count, nones = len(answers), int(np.count_nonzero(~answers.any(axis=1)))
    expected = float((1 - examples.prior.fit).sum())
    misfit = (p.misfit_smoothing + p.usual_misfit * count + nones) / (p.misfit_smoothing + expected)
    sharpness = 1 + (p.sharpness - 1) * count / (count + p.half_answers)
    return Prior(min(misfit, 1.0), sharpness, nones / (count + p.half_answers) / 2, p.floor, p.root_weight)


def _weigh(signals: np.ndarray, given: np.ndarray, belief: Belief) -> tuple[float, np.ndarray]:
    """The log posterior and the weights w of ``softmax(signals @ w)``, by Newton's method.

    `signals` is (examples, classes, 4). Any of the (examples, classes) `given` counts as right. w₁ keeps half
    its mean: with one example a category, leaving it out would suggest that examples mislead.
    """
    mean, precision = np.array(belief.mean, float), np.array(belief.deviation, float) ** -2
    weights, flat = mean.copy(), signals.reshape(-1, len(mean))
    for _ in range(30):
        chances = softmax(signals @ weights.astype(np.float32))
        right = given * (chances + TINY)
        likelihood = right.sum(axis=1, keepdims=True)
        gradient = (chances - right / likelihood).ravel() @ flat + precision * (weights - mean)
        expected = (chances[:, None, :] @ signals)[:, 0]
        hessian = (flat * chances.reshape(-1, 1)).T @ flat - expected.T @ expected + np.diag(precision)
        step = np.linalg.solve(hessian, gradient)
        weights -= step / max(1, float(np.abs(step * np.sqrt(precision)).max()))
        if np.abs(step).max() < 0.01:
            break
    posterior = np.log(likelihood).sum() - precision @ (weights - mean) ** 2 / 2 + belief.log_odds
    return float(posterior), np.clip(weights, [0, mean[1] / 2, 0, 0], [np.inf, np.inf, np.inf, 0])


def _further_ratio(probabilities: np.ndarray, answers: np.ndarray) -> float:
    """The least ratio to the best category's probability that gives the highest micro-F1."""
    ratios = probabilities / (probabilities.max(axis=1, keepdims=True) + TINY)
    tried = np.geomspace(0.9, 0.001, 30)
    scores = [((ratios >= x) & answers).sum() / ((ratios >= x).sum() + answers.sum()) for x in tried]
    return float(tried[np.argmax(scores)])
