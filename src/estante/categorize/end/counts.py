"""Texts as counts of stems, which is what the classifiers take."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from estante.categorize.categories import Category
from estante.text.bags import Bags, Vocabulary, read_bags
from estante.text.features import DocumentFeatures

#: The stems are capped so that neither they nor their weights for all categories outgrow these numbers.
MOST_STEMS, MOST_WEIGHTS = 120_000, 10_000_000


@dataclass(frozen=True, slots=True)
class SampleCounts:
    """A sample's texts, followed by one more for each category: its path, words and definition."""

    bags: Bags
    vocabulary: Vocabulary
    features: DocumentFeatures

    @property
    def counts(self) -> csr_array:
        return self.features.terms


def count_sample(texts: Sequence[str], categories: Sequence[Category], language: str) -> SampleCounts:
    """Choose the stems, the most frequent if there are too many, and count them."""
    lines = [" ".join([*x.levels, *x.words, x.definition]) for x in categories]
    bags = read_bags([*texts, *lines], language)
    distinct, stem = np.unique(np.array(bags.stems, object), return_inverse=True)
    uses = np.bincount(stem[bags.word], np.where(bags.text < len(texts), 1, np.inf))
    kept = np.argsort(-uses, kind="stable")[: min(MOST_STEMS, MOST_WEIGHTS // len(categories))]
    vocabulary = Vocabulary.of(language, distinct[np.sort(kept)].tolist(), bags)
    return SampleCounts(bags, vocabulary, count(bags, vocabulary))


def count(bags: Bags, vocabulary: Vocabulary) -> DocumentFeatures:
    """Counts of the stems as `terms`, and of their words as `in_terms`. The vectors have no dimensions."""
    word_terms = vocabulary.columns(bags).astype(np.int32)
    known = word_terms[bags.word] >= 0
    ones, text, word = np.ones(known.sum()), bags.text[known], bags.word[known]
    terms = csr_array((ones, (text, word_terms[word])), (len(bags), len(vocabulary.stems)))
    words = csr_array((ones, (text, word)), (len(bags), len(bags.words)))
    vectors, word_vectors = np.zeros((len(bags), 0)), np.zeros((len(bags.words), 0))
    return DocumentFeatures(terms, vectors, words, words, word_terms, word_vectors, words)


def memberships(labels: np.ndarray, categories: int) -> np.ndarray:
    """The rows of a `SampleCounts` by categories: 1 at each text's label, if any, and at each line's own."""
    return (np.append(labels, np.arange(categories))[:, None] == np.arange(categories)).astype(float)
