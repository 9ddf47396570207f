"""The words that decided a document, and those learned for a category."""

from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from estante.text.algebra import best_first
from estante.text.bags import Bags
from estante.text.features import DocumentFeatures
from estante.text.sparse import summed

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
    word, starts = features.in_terms.indices, features.in_terms.indptr
    text = np.repeat(np.arange(len(bags)), np.diff(starts))
    term, by_vector = features.word_terms[word], features.word_vectors @ vector_weights
    weight = features.in_terms.data * (term_weights[term, best[text]] - term_weights.mean(axis=1)[term])
    weight = weight + features.in_vectors.data * (by_vector[word, best[text]] - by_vector.mean(axis=1)[word])
    weight *= bags.content[word]
    heaviest = np.maximum.reduceat(np.pad(weight, (0, 1)), starts[:-1])
    kept = np.flatnonzero(weight > FAINT * np.abs(heaviest[text]))
    kept = kept[np.lexsort([-weight[kept].round(4), text[kept]])]
    ends = np.searchsorted(text[kept], np.arange(len(bags) + 1)).tolist()
    ranked = word[kept].tolist()
    return [tuple(bags.distinct(ranked[start:end], DECIDING)) for start, end in pairwise(ends)]


def telling_words(bags: Bags, present: csr_array, best: np.ndarray, categories: int) -> list[list[str]]:
    """The top words by ``sqrt(p) log(p / q)``: in p of a category's documents, and q of the others.

    `present` is (documents, words), and not 0 where a document has a word.
    """
    members = summed(np.ones(len(best)), best, np.arange(len(best)), (categories, len(best)))
    inside = (members @ present.sign()).sorted_indices()
    word, sizes = inside.indices, np.repeat(members.sum(axis=1), np.diff(inside.indptr))
    share = inside.data / sizes
    elsewhere = (inside.sum(axis=0)[word] - inside.data + 1) / (len(best) - sizes + 1)
    telling = np.sqrt(share) * np.log(np.maximum(share / elsewhere, 1)) * bags.content[word]
    ranked = (word[start:end][best_first(telling[start:end])] for start, end in pairwise(inside.indptr))
    return [bags.distinct(words[: 3 * LEARNED].tolist(), LEARNED) for words in ranked]
