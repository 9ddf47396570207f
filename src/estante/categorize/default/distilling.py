"""From the sample's final scores to weights that give any document its own."""

from dataclasses import dataclass

import numpy as np

from estante.categorize.algebra import ridge_weights
from estante.categorize.default.corpus import TrainingCorpus
from estante.categorize.default.seeds import Seeds
from estante.categorize.default.views import Ridge
from estante.categorize.parameters import DistillationParameters
from estante.text.sparse import times_sparse

#: The outputs solved for at a time, which bounds the solver's memory.
_COLUMNS = 256


@dataclass(frozen=True, slots=True)
class LinearWeights:
    """``outputs = terms @ term_weights + dense @ dense_weights + matches @ keyword_weights + bias``."""

    term_weights: np.ndarray
    dense_weights: np.ndarray
    keyword_weights: np.ndarray
    bias: np.ndarray
    #: In place of the first two for a document in another language, whose terms were never learned.
    foreign_weights: np.ndarray
    #: ``dense @ label_weights + label_bias`` is how far documents like this one are about each category.
    label_weights: np.ndarray
    label_bias: np.ndarray

    def for_dense(self, foreign: bool) -> np.ndarray:
        return self.foreign_weights if foreign else self.dense_weights


def distil(
    corpus: TrainingCorpus, seeds: Seeds, targets: np.ndarray, labels: np.ndarray, p: DistillationParameters
) -> LinearWeights:
    """The weights for (documents, outputs) `targets`, of which the categories' scores come first.

    They are the seeds' own weights, which are all that a very small collection leaves to go by, plus a ridge
    regression on what those leave of the targets. `labels` is 1 for every category that a document is about.
    """
    further = (0, 0), (0, targets.shape[1] - seeds.scores.shape[1])
    starts = seeds.term_weights, seeds.dense_weights, seeds.keyword_weights
    by_term, by_dense, by_keyword = (np.pad(p.anchor_weight * start, further) for start in starts)
    without_terms = targets - times_sparse(corpus.inputs.matches, by_keyword) - corpus.dense @ by_dense
    residuals = without_terms - corpus.terms @ by_term
    bias = residuals.mean(axis=0)
    ridge, shares = Ridge(corpus.dense, corpus.weights, p.dense_penalty), labels.mean(axis=0)
    foreign = by_dense + ridge.coefficients(without_terms - bias)
    del without_terms
    for start in range(0, len(bias), _COLUMNS):
        block = np.s_[..., start : start + _COLUMNS]
        rows = corpus.terms, corpus.dense, corpus.lsa.coordinates
        terms, dense = ridge_weights(*rows, residuals[block] - bias[block], p.penalty, p.gradient_steps)
        by_term[block] += terms
        by_dense[block] += dense
    return LinearWeights(
        by_term, by_dense, by_keyword, bias, foreign, ridge.coefficients(labels - shares), shares
    )
