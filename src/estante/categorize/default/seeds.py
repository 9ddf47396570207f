"""First scores, from nothing but the categories' names and words, and any examples."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from estante.categorize.algebra import softmax, spread, standardised
from estante.categorize.categories import Category
from estante.text.algebra import centred, unit
from estante.text.bags import Bags, read_bags
from estante.text.features import DocumentFeatures, FeatureSpace

#: The weights of meaning (word vectors), company (the collection's latent space) and the words themselves.
MEANING, COMPANY, WORDS = 1.5, 0.7, 0.35
TOPICS = 40
#: Documents at which the latent space gets half its weight, and at which a word's place in it does.
HALF_COLLECTION, HALF_WORD = 200, 3
#: What the words of a phrase count for alone.
APART = 0.3
EXAMPLE_WEIGHT, EXAMPLE_PENALTY, MOST_EXAMPLES = 3.0, 2.0, 2_000


@dataclass(frozen=True, slots=True)
class Phrases:
    """Every category's name and words, each as a small text."""

    bags: Bags
    #: Phrases by categories: 1 where the phrase is the category's.
    owners: np.ndarray


@dataclass(frozen=True, slots=True)
class Seeds:
    scores: np.ndarray
    #: The part of the scores that any new document has too: weights of the terms and of the dimensions.
    term_weights: np.ndarray
    vector_weights: np.ndarray
    #: The categories none of whose words is in the collection or has a vector.
    unknown: Sequence[int]


def read_phrases(categories: Sequence[Category], language: str) -> Phrases:
    listed = [
        (index, phrase)
        for index, category in enumerate(categories)
        for phrase in (category.name, *category.words)
    ]
    owners = np.eye(len(categories), dtype=np.float32)[[index for index, _ in listed]]
    return Phrases(read_bags([phrase for _, phrase in listed], language), owners)


def seed(
    phrases: Phrases, space: FeatureSpace, documents: DocumentFeatures, latent: tuple[np.ndarray, np.ndarray]
) -> Seeds:
    """The sum of three signals. None is centred by category, which would even out a skewed collection."""
    described = space.features(phrases.bags)
    terms = _phrase_terms(described.terms, phrases.owners, len(space.stems))
    shares = 1 / np.maximum(1, np.count_nonzero(described.in_vectors.T @ phrases.owners, axis=1))
    meanings = unit(
        phrases.owners.T @ unit(described.in_vectors.sign() @ (shares[:, None] * described.word_vectors))
    )
    vector_weights = unit(meanings - meanings.mean(axis=0)).T.astype(np.float32)
    term_weights = terms.T @ phrases.owners

    by_meaning, by_words = documents.vectors @ vector_weights, documents.terms @ term_weights
    vector_weights *= MEANING / spread(by_meaning)
    term_weights *= WORDS / spread(by_words)
    count = documents.terms.shape[0]
    by_company = _company(documents.terms @ terms.T, phrases.owners, latent)
    scores = MEANING * standardised(by_meaning) + WORDS * standardised(by_words)
    scores += COMPANY * count / (count + HALF_COLLECTION) * standardised(by_company)
    unknown = np.flatnonzero(~meanings.any(axis=1) & ~by_words.any(axis=0)).tolist()
    scale = np.float32(spread(scores))
    return Seeds(scores / scale, term_weights / scale, vector_weights / scale, unknown)


def with_examples(scores: np.ndarray, rows: np.ndarray, examples: Mapping[int, int]) -> np.ndarray:
    """Move the documents that resemble an example by as much as the seed scores had that example wrong."""
    if not examples:
        return scores
    places = sorted(examples)[:MOST_EXAMPLES]
    errors = np.eye(scores.shape[1])[[examples[place] for place in places]] - softmax(scores[places])
    known = rows[places]
    dual = np.linalg.solve(known @ known.T + EXAMPLE_PENALTY * np.eye(len(places)), errors)
    return standardised(scores + EXAMPLE_WEIGHT * (rows @ (known.T @ dual)).astype(np.float32))


def _phrase_terms(terms: csr_array, owners: np.ndarray, stems: int) -> csr_array:
    """Phrases by terms. A phrase counts by its pairs of words, and a term of several categories is shared."""
    weights = terms.sign().tocoo()
    pairs = np.bincount(weights.row[weights.col >= stems], minlength=terms.shape[0])[weights.row]
    sharers = np.count_nonzero(terms.T @ owners, axis=1)[weights.col]
    weights.data = (
        np.where(weights.col >= stems, 1 / np.maximum(pairs, 1), np.where(pairs, APART, 1)) / sharers
    )
    return csr_array(weights, dtype=np.float32)


def _company(hits: csr_array, owners: np.ndarray, latent: tuple[np.ndarray, np.ndarray]) -> np.ndarray:
    """Each document's nearness, in the first latent dimensions, to those that use the categories' words."""
    topics = min(TOPICS, max(hits.shape[0] // 4, 2))
    coordinates, values = latent[0][:, :topics], latent[1][:topics]
    users = np.bincount(hits.indices, minlength=hits.shape[1])
    places = unit(hits.T @ coordinates / values) * (users / (users + HALF_WORD))[:, None]
    return np.asarray(centred(coordinates) @ (places.T @ owners / np.sqrt(owners.sum(axis=0))), np.float32)
