"""Whether a document is about a category at all, which no classifier of first labels can tell.

The thesis gives every document one category. This is what `--allow-none` and `--multi-label` add to it.
"""

from dataclasses import dataclass

import numpy as np

from estante.categorize.algebra import fit_probability
from estante.categorize.end.counts import SampleCounts
from estante.text.algebra import unit
from estante.text.bags import Bags
from estante.text.features import DocumentFeatures
from estante.text.vectors import shipped_vectors

#: What it adds to use a word of the category, beside 1 for a typical document's nearness in meaning.
MENTION = 0.3
#: The support at which fitting is as likely as not, and its slope.
MIDPOINT, SCALE = 0.1, 0.12
#: A further category needs this support, and this share of the best one's probability.
ALSO_SUPPORT, ALSO_PROBABILITY = 0.3, 0.2


@dataclass(frozen=True, slots=True)
class CategorySupport:
    #: Dimensions by categories: the direction in which each one's words differ from the others'.
    meanings: np.ndarray
    #: Stems by categories: whether it is in the category's name or words.
    described: np.ndarray

    def of(self, bags: Bags, features: DocumentFeatures, language: str) -> np.ndarray:
        """(documents, categories): ``vector @ meanings + MENTION * mentioned``, the same in any batch."""
        nearness = (_vectors(bags, features, language) @ self.meanings).round(6)
        return np.asarray(nearness + MENTION * (features.terms @ self.described > 0))


def learn_support(counted: SampleCounts, categories: int, language: str) -> CategorySupport:
    """Scale the meanings so that a document which fits well is at 1."""
    vectors = _vectors(counted.bags, counted.features, language)
    lines, described = vectors[-categories:], counted.counts[-categories:].toarray().T > 0
    meanings = unit(lines - lines.mean(axis=0)).T
    typical = np.quantile((vectors[:-categories] @ meanings).max(axis=1), 0.85)
    return CategorySupport(meanings / max(typical, 0.1), described)


def probability_of_fitting(support: np.ndarray, best: np.ndarray) -> np.ndarray:
    """(documents,): a sigmoid of the mean support of the chosen category and of the best supported one."""
    height = (support[np.arange(len(best)), best] + support.max(axis=1)) / 2
    return fit_probability(height, MIDPOINT, SCALE)


def multi_label_mask(support: np.ndarray, probabilities: np.ndarray) -> np.ndarray:
    """The categories that both the classifier and the support speak for."""
    likely = probabilities >= ALSO_PROBABILITY * probabilities.max(axis=1, keepdims=True)
    return np.asarray((support >= ALSO_SUPPORT) & likely)


def _vectors(bags: Bags, features: DocumentFeatures, language: str) -> np.ndarray:
    table = shipped_vectors(language)
    return unit(features.in_terms @ table.at(table.rows(bags.words, bags.stems)))
