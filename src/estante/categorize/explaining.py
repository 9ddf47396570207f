"""The words that decided a document, and those learned for a category."""

from itertools import pairwise

import numpy as np

from estante.text.algebra import best_first
from estante.text.bags import Bags
from estante.text.features import DocumentFeatures

DECIDING, LEARNED = 5, 20
#: A word is left out if it weighs less than this share of the heaviest.
FAINT = 0.2


def deciding_words(
    bags: Bags,
    features: DocumentFeatures,
    term_weights: np.ndarray,
    vector_weights: np.ndarray,
    best: np.ndarray,
) -> list[tuple[str, ...]]:
    """For each document, the words that raised its `best` category most above the mean category.

    The weights are (terms, categories) and (dimensions, categories).
    """
    by_term, by_vector = term_weights[features.word_terms], features.word_vectors @ vector_weights
    by_term, by_vector = (weights - weights.mean(axis=1, keepdims=True) for weights in (by_term, by_vector))
    word, starts = features.in_terms.indices, features.in_terms.indptr
    text = np.repeat(np.arange(len(bags)), np.diff(starts))
    weight = features.in_terms.data * by_term[word, best[text]]
    weight = weight + features.in_vectors.data * by_vector[word, best[text]]
    heaviest = np.maximum.reduceat(np.pad(weight, (0, 1)), starts[:-1])
    kept = np.flatnonzero(weight > FAINT * np.abs(heaviest[text]))
    kept = kept[np.lexsort([-weight[kept].round(4), text[kept]])]
    ends = np.searchsorted(text[kept], np.arange(len(bags) + 1)).tolist()
    ranked = word[kept].tolist()
    return [tuple(bags.distinct(ranked[start:end], DECIDING)) for start, end in pairwise(ends)]


def learned_words(
    bags: Bags, features: DocumentFeatures, best: np.ndarray, categories: int
) -> list[list[str]]:
    """For each category, the top words by ``sqrt(p) log(p / q)``: in p of its documents, q of others."""
    members = np.eye(categories, dtype=np.float32)[best]
    inside = features.in_terms.sign().T @ members
    sizes = members.sum(axis=0)
    share = inside / np.maximum(sizes, 1)
    elsewhere = (inside.sum(axis=1, keepdims=True) - inside + 1) / (len(best) - sizes + 1)
    telling = np.sqrt(share) * np.log(np.maximum(share / elsewhere, 1))
    return [bags.distinct(best_first(column)[: 3 * LEARNED].tolist(), LEARNED) for column in telling.T]
