"""What general language says of the terms: their vectors from a pretrained model."""

import numpy as np
from scipy import sparse

from estante.language.profile import profile
from estante.text.algebra import unit
from estante.text.numbering import Numbering
from estante.text.vectors import WordVectors
from estante.text.words import normalise
from estante.thesaurus.corpus import Corpus

#: The vector of the word at this place by frequency is trusted by half.
HALF_RANK = 20_000


def pretrained(corpus: Corpus, vectors: WordVectors) -> np.ndarray:
    """(terms, dimensions): the mean of the word vectors of a noun's forms, or of a phrase's content words."""
    mixing, words = _words(corpus)
    return _centred(mixing @ vectors.of(words), corpus.phrase)


def familiarity(corpus: Corpus, vectors: WordVectors) -> np.ndarray:
    """(terms,): the mean of 1 / (1 + (rank / HALF_RANK)²) over a term's words, and 0 for an unknown one."""
    mixing, words = _words(corpus)
    ranks = vectors.rows(words)
    sizes = mixing.sum(axis=1).clip(1)
    return np.asarray(mixing @ ((ranks >= 0) / (1 + (ranks / HALF_RANK) ** 2)) / sizes)


def encoded(corpus: Corpus, encoder: str) -> np.ndarray:
    """A sentence encoder's vectors of the labels."""
    from estante.text.encoder import encode

    return _centred(encode(corpus.labels, encoder), corpus.phrase)


def _words(corpus: Corpus) -> tuple[sparse.csr_array, list[str]]:
    """(terms, words): which words stand for each term; and those words."""
    stop = profile(corpus.language.code).stop_words
    numbers, pairs = Numbering[str](), []
    for row, term in enumerate(corpus.terms):
        forms = {term.key, *map(normalise, term.written)}
        words = set(term.key.split()) - stop if corpus.phrase[row] else forms
        pairs += [(row, numbers[word]) for word in sorted(words)]
    ones = np.ones(len(pairs), np.float32)
    return sparse.csr_array((ones, tuple(np.transpose(pairs))), (len(corpus), len(numbers))), list(numbers)


def _centred(vectors: np.ndarray, phrase: np.ndarray) -> np.ndarray:
    """Without what all nouns, or all phrases, have in common (Mu and Viswanath 2018). Zeros stay so."""
    vectors = unit(vectors)
    for kind in (phrase, ~phrase):
        if (rows := kind & vectors.any(axis=1)).any():
            vectors[rows] -= vectors[rows].mean(axis=0)
    return unit(vectors)
