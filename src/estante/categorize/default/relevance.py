"""Whether each document of the sample fits the scheme at all."""

from dataclasses import dataclass

import numpy as np

from estante.categorize.algebra import sigmoid
from estante.categorize.default.corpus import TrainingCorpus
from estante.categorize.default.training import SelfTrainer
from estante.categorize.parameters import RelevanceParameters
from estante.text.algebra import unit


@dataclass(frozen=True, slots=True)
class Relevance:
    #: (documents,): the probability that some category is right.
    fit: np.ndarray
    #: (documents,): a factor for its sample weight, small for an outlier among many.
    weights: np.ndarray


def estimate_relevance(
    corpus: TrainingCorpus,
    trainer: SelfTrainer,
    seeds: np.ndarray,
    category_vectors: np.ndarray,
    p: RelevanceParameters,
) -> Relevance:
    """``fit = P(belongs) * P(the scheme suits)``, from (documents, categories) `seeds`.

    The first is relative: a background class, with one seed score everywhere, joins some rounds of
    self-training and gathers the groups that no category claims. The second is absolute: the cosine to the
    category's description, of (categories, dimensions) `category_vectors`. Both are smoothed over the graph.
    """
    count, categories = seeds.shape
    background = p.background_share * np.quantile(seeds.max(axis=1), p.typical_quantile)
    scores = trainer.train(np.pad(seeds, ((0, 0), (0, 1)), constant_values=background), p.rounds)
    rows, best = np.arange(count), scores[:, :-1].argmax(axis=1)
    graph, trust = corpus.transitions(), count / (count + p.half_documents)

    def smoothed(values: np.ndarray) -> np.ndarray:
        return np.asarray(trust * (graph @ (graph @ values)) + (1 - trust) * values)

    support, margin = smoothed(seeds[rows, best]), smoothed(scores[rows, best] - scores[:, -1])
    support /= max(float(np.quantile(support, p.support_quantile)), p.support_floor)
    odds = p.margin_weight * margin + p.support_weight * support - p.category_penalty * np.log(categories)
    belongs = sigmoid(odds)

    cosines = (unit(smoothed(corpus.inputs.features.vectors)) * category_vectors[best]).sum(axis=1)
    typical = np.quantile(cosines, p.typical_quantile)
    midpoint = (p.cosine_midpoint + p.cosine_slope * np.log(categories)) * (1 + trust) / 2
    suits = sigmoid((np.maximum(typical, cosines - p.cosine_handicap) - midpoint) / p.cosine_scale)

    outlier = (1 - belongs) * sigmoid((p.outlier_cosine * typical - cosines) / p.cosine_scale)
    outlier *= np.interp(trust * outlier.mean(), [p.few_outliers, p.many_outliers], [0, 1])
    weights = np.clip((1 - outlier) / p.full_weight_probability, p.min_weight, 1)
    return Relevance((belongs * suits).astype(np.float32), weights.astype(np.float32))
