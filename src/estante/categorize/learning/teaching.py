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
from estante.categorize.model import Predictions


@dataclass(frozen=True, slots=True)
class WeightPrior:
    """What is expected of the four weights (see `teach`) before any answer: a Gaussian, and its log odds."""

    mean: tuple[float, float, float, float]
    deviation: tuple[float, float, float, float]
    log_odds: float = 0.0


@dataclass(frozen=True, slots=True)
class RidgeSetting:
    """A ridge's penalty, and the length of a row's vectors where each kind of gram has 1."""

    penalty: float
    dense_weight: float
    log_odds: float = 0.0


@dataclass(frozen=True, slots=True)
class LearningParameters:
    #: For subjects, which vectors catch; and for categories that a few exact words mark.
    settings: tuple[RidgeSetting, ...] = (RidgeSetting(1.5, 1.0), RidgeSetting(0.4, 0.5, -3))
    #: Reached as answers grow: through it, a few would shift whole categories.
    root_weight: float = 0.75
    #: The probability that is spread over all the categories is the first, and comes to have the second too.
    floor: tuple[float, float] = (0.002, 0.25)
    #: The categories' words say much; they do, but mostly mistakes were answered; or they say nothing.
    weight_priors: tuple[WeightPrior, ...] = (
        WeightPrior((1, 7, 6, 0), (0.2, 2, 2, 0.01)),
        WeightPrior((1, 4, 3, -4), (0.1, 1.5, 1.5, 2), -1),
        WeightPrior((0, 8, 0, 0), (0.15, 3, 1, 0.01), -8),
    )
    #: The share of answered documents that may seem to fit nothing, and answers' worth of trust in the rest.
    usual_misfit: float = 0.1
    misfit_smoothing: float = 2.0
    #: The log odds of fitting grow up to this many times, and half-way after so many answers.
    sharpness: float = 3.0
    half_answers: int = 50
    #: The answers with several categories from which further ones are learned.
    min_several: int = 5
    #: The deviation of the log of the factor that calibrates the scores.
    sharpening_deviation: float = 0.15
    #: See `presumed_right`.
    presumed_per_mistake: float = 40.0
    max_presumed: int = 500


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
    wanted = (given / np.sqrt(given.sum(axis=1, keepdims=True))).astype(np.float32)
    used = np.flatnonzero(np.bincount(examples.grams.indices, minlength=1))
    grams, dense = examples.grams[:, used], prior.dense(examples, probabilities)
    chosen = probabilities == probabilities.max(axis=1, keepdims=True)
    logs = np.log(probabilities + prior.floor)
    some, best = np.s_[:: -(-len(given) // MAX_EXACT)], -np.inf
    for setting in p.settings if len(given) <= MAX_EXACT else p.settings[:1]:
        tried = KernelRidge(grams, setting.dense_weight * dense, setting.penalty)
        hinged, *estimates = tried.left_out(wanted, -probabilities)
        stacked = np.stack([logs, *estimates, chosen], axis=-1, dtype=np.float32)
        for weight_prior in p.weight_priors:
            posterior, found = _fit_weights(stacked[some], given[some], weight_prior)
            if posterior + setting.log_odds > best:
                best, weights, signals, targets = posterior + setting.log_odds, found, stacked, hinged
                ridge, dense_weight = tried, setting.dense_weight
    if several := np.count_nonzero(answers.sum(axis=1) > 1) >= p.min_several:
        weights *= _sharpening(signals[some] @ weights, given[some], p)
    left_out = softmax(signals @ weights)
    by_gram, by_dense = ridge.weights(weights[1] * targets - weights[2] * probabilities)
    by_dense *= dense_weight
    ratio = _further_ratio(left_out[some, : answers.shape[1]], answers[some]) if several else None
    learned = prior, float(weights[0]), ratio, used, by_gram, by_dense
    return TaughtModel(base.names, base.keywords, base, spaces, *learned), left_out


def presumed_right(
    label_free: Predictions, rows: np.ndarray, answers: np.ndarray, p: LearningParameters = LEARNING
) -> np.ndarray:
    """Rows of the sample whose label-free category should teach beside the `answers` for these `rows`.

    Answers that agree with it less often than chance would are corrections of its mistakes. Alone, they would
    teach that it is always wrong; so some of its surer choices stand for those that the person let pass.
    """
    best, count = label_free.probabilities.argmax(axis=1), len(rows)
    if not count:
        return rows
    agreement, chance = answers[np.arange(count), best[rows]].mean(), answers.mean(axis=0)[best].mean()
    deficit = chance - agreement - np.sqrt(chance * (1 - chance) / count)
    wanted = p.presumed_per_mistake * count * deficit * np.nanmean(label_free.fit)
    confidence = label_free.smoothed().max(axis=1)
    surer = np.setdiff1d(np.flatnonzero(confidence > np.quantile(confidence, 0.25)), rows)
    # It cannot be wrong about half the sample by mishap: then the categories mean something else.
    return surer[: int(np.clip(wanted, 0, p.max_presumed)) if 2 * count < len(best) else 0]


def _prior(examples: Reading, answers: np.ndarray, p: LearningParameters) -> Prior:
    count, nones = len(answers), int(np.count_nonzero(~answers.any(axis=1)))
    expected = float((1 - examples.prior.fit).sum())
    misfit = (p.misfit_smoothing + p.usual_misfit * count + nones) / (p.misfit_smoothing + expected)
    grown = count / (count + p.half_answers)
    sharpness, floor = 1 + (p.sharpness - 1) * grown, (p.floor[0] + p.floor[1] * grown) / answers.shape[1]
    return Prior(
        min(misfit, 1.0), sharpness, nones / (count + p.half_answers) / 2, floor, grown * p.root_weight
    )


def _fit_weights(
    signals: np.ndarray, given: np.ndarray, weight_prior: WeightPrior
) -> tuple[float, np.ndarray]:
    """The log posterior and the weights w of ``softmax(signals @ w)``, by Newton's method.

    `signals` is (examples, classes, 4). Any of the (examples, classes) `given` counts as right. w₁ keeps half
    its mean: with one example a category, leaving it out would suggest that examples mislead.
    """
    mean, precision = np.array(weight_prior.mean, float), np.array(weight_prior.deviation, float) ** -2
    weights, flat = mean.copy(), signals.reshape(-1, len(mean))
    for _ in range(30):
        probabilities = softmax(signals @ weights.astype(np.float32))
        right = given * (probabilities + TINY)
        likelihood = right.sum(axis=1, keepdims=True)
        gradient = (probabilities - right / likelihood).ravel() @ flat + precision * (weights - mean)
        expected = (probabilities[:, None, :] @ signals)[:, 0]
        hessian = (flat * probabilities.reshape(-1, 1)).T @ flat - expected.T @ expected + np.diag(precision)
        step = np.linalg.solve(hessian, gradient)
        weights -= step / max(1, float(np.abs(step * np.sqrt(precision)).max()))
        if np.abs(step).max() < 0.01:
            break
    posterior = np.log(likelihood).sum() - precision @ (weights - mean) ** 2 / 2 + weight_prior.log_odds
    return float(posterior), np.clip(weights, [0, mean[1] / 2, 0, 0], [np.inf, np.inf, np.inf, 0])


def _sharpening(scores: np.ndarray, given: np.ndarray, p: LearningParameters) -> float:
    """The factor for (examples, classes) scores that calibrates the best category's probability.

    Where documents have several categories, it is right more often than its share among them says.
    """
    right, logs = given[np.arange(len(given)), scores.argmax(axis=1)], np.linspace(0, 0.6, 7)
    probabilities = (np.clip(softmax(np.exp(log) * scores).max(axis=1), 0.01, 0.99) for log in logs)
    likelihoods = np.array([np.log(np.where(right, each, 1 - each)).sum() for each in probabilities])
    return float(np.exp(logs[np.argmax(likelihoods - (logs / p.sharpening_deviation) ** 2 / 2)]))


def _further_ratio(probabilities: np.ndarray, answers: np.ndarray) -> float:
    """The least ratio to the best category's probability that gives the highest micro-F1."""
    ratios = probabilities / (probabilities.max(axis=1, keepdims=True) + TINY)
    tried = np.geomspace(0.9, 0.001, 30)
    scores = [((ratios >= x) & answers).sum() / ((ratios >= x).sum() + answers.sum()) for x in tried]
    return float(tried[np.argmax(scores)])
