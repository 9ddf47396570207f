"""First scores, from nothing but the categories' names and words, and any examples."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from estante.categorize.algebra import softmax, spread, standardised
from estante.categorize.categories import Category
from estante.categorize.parameters import SorterParameters
from estante.text.algebra import centred, unit
from estante.text.bags import Bags, read_bags
from estante.text.features import DocumentFeatures, FeatureSpace
from estante.text.vectors import shipped_vectors


@dataclass(frozen=True, slots=True)
class CategoryPhrases:
    """Every category's name and words, each as a small text."""

    bags: Bags
    #: (phrases, categories): 1 where the phrase is the category's.
    owners: np.ndarray


@dataclass(frozen=True, slots=True)
class Seeds:
    #: (documents, categories).
    scores: np.ndarray
    #: The part of the scores that any new document has too: weights of the terms and of the dimensions.
    term_weights: np.ndarray
    vector_weights: np.ndarray
    #: The categories none of whose words is in the collection or has a vector.
    unknown: Sequence[int]


def read_phrases(categories: Sequence[Category], language: str) -> CategoryPhrases:
    listed = [(index, phrase) for index, each in enumerate(categories) for phrase in (each.name, *each.words)]
    owners = np.eye(len(categories), dtype=np.float32)[[index for index, _ in listed]]
    return CategoryPhrases(read_bags([phrase for _, phrase in listed], language), owners)


def seed(
    phrases: CategoryPhrases,
    space: FeatureSpace,
    documents: DocumentFeatures,
    latent: tuple[np.ndarray, np.ndarray],
    p: SorterParameters,
) -> Seeds:
    """The weighted sum of three standardised signals: the cosines in the word vectors and in LSA, and tf-idf.

    None is centred by category, which would even out a skewed collection.
    """
    described = space.features(phrases.bags, shipped_vectors(space.vocabulary.language))
    terms = _phrase_terms(described.terms, phrases.owners, len(space.vocabulary.stems), p.unigram_weight)
    shares = 1 / np.maximum(1, np.count_nonzero(described.in_vectors.T @ phrases.owners, axis=1))
    centroids = unit(
        phrases.owners.T @ unit(described.in_vectors.sign() @ (shares[:, None] * described.word_vectors))
    )
    vector_weights = unit(centroids - centroids.mean(axis=0)).T.astype(np.float32)
    term_weights = terms.T @ phrases.owners

    by_vectors, by_keywords = documents.vectors @ vector_weights, documents.terms @ term_weights
    vector_weights *= p.vector_weight / spread(by_vectors)
    term_weights *= p.keyword_weight / spread(by_keywords)
    count = documents.terms.shape[0]
    by_lsa = _lsa_scores(documents.terms @ terms.T, phrases.owners, latent, p)
    scores = p.vector_weight * standardised(by_vectors) + p.keyword_weight * standardised(by_keywords)
    scores += p.lsa_weight * count / (count + p.half_documents) * standardised(by_lsa)
    unknown = np.flatnonzero(~centroids.any(axis=1) & ~by_keywords.any(axis=0)).tolist()
    scale = np.float32(spread(scores))
    return Seeds(scores / scale, term_weights / scale, vector_weights / scale, unknown)


def with_examples(
    scores: np.ndarray, rows: np.ndarray, examples: Mapping[int, int], p: SorterParameters
) -> np.ndarray:
    """Move the documents that resemble an example by as much as the seed scores had that example wrong.

    ``scores + weight * X Eᵀ (E Eᵀ + penalty I)⁻¹ errors``, for (documents, n) `rows` X and the examples' E.
    """
    if not examples:
        return scores
    places = sorted(examples)[: p.max_examples]
    errors = np.eye(scores.shape[1])[[examples[place] for place in places]] - softmax(scores[places])
    known = rows[places]
    dual = np.linalg.solve(known @ known.T + p.example_penalty * np.eye(len(places)), errors)
    return standardised(scores + p.example_weight * (rows @ (known.T @ dual)).astype(np.float32))


def _phrase_terms(terms: csr_array, owners: np.ndarray, stems: int, unigram_weight: float) -> csr_array:
    """(phrases, terms). A phrase counts by its word pairs, and a term of several categories is shared."""
    weights = terms.sign().tocoo()
    pairs = np.bincount(weights.row[weights.col >= stems], minlength=terms.shape[0])[weights.row]
    sharers = np.count_nonzero(terms.T @ owners, axis=1)[weights.col]
    weights.data = (
        np.where(weights.col >= stems, 1 / np.maximum(pairs, 1), np.where(pairs, unigram_weight, 1)) / sharers
    )
    return csr_array(weights, dtype=np.float32)


def _lsa_scores(
    hits: csr_array, owners: np.ndarray, latent: tuple[np.ndarray, np.ndarray], p: SorterParameters
) -> np.ndarray:
    """(documents, categories): the LSA cosine to the phrases, folded in from (documents, phrases) `hits`."""
    rank = min(p.seed_rank, max(hits.shape[0] // 4, 2))
    coordinates, values = latent[0][:, :rank], latent[1][:rank]
    df = np.bincount(hits.indices, minlength=hits.shape[1])
    places = unit(hits.T @ coordinates / values) * (df / (df + p.half_phrase_df))[:, None]
    return np.asarray(centred(coordinates) @ (places.T @ owners / np.sqrt(owners.sum(axis=0))), np.float32)
