"""What general language says of the terms: their vectors from a pretrained model."""

import numpy as np
from scipy import sparse

from estante.language.profile import profile
from estante.text.algebra import unit
from estante.text.vectors import WordVectors
from estante.thesaurus.corpus import Corpus

#: The vector of the word at this place by frequency is trusted by half.
HALF_RANK = 20_000


def pretrained(corpus: Corpus, vectors: WordVectors) -> np.ndarray:
    """The mean of the word vectors of a noun's forms, or of a phrase's content words."""
    mixing, words = _words(corpus)
    return _centred(mixing @ vectors.of(words), corpus.phrase)


def familiarity(corpus: Corpus, vectors: WordVectors) -> np.ndarray:
    """From 1 for an everyday term to 0 for one like "usucapião", of which general text says little."""
    mixing, words = _words(corpus)
    ranks = vectors.rows(words)
    sizes = mixing.sum(axis=1).clip(1)
    return np.asarray(mixing @ ((ranks >= 0) / (1 + (ranks / HALF_RANK) ** 2)) / sizes)


def encoded(corpus: Corpus, encoder: str) -> np.ndarray:
    """A sentence encoder's vectors of the labels."""
    from estante.text.encoder import encode

    return _centred(encode(corpus.labels, encoder), corpus.phrase)


def _words(corpus: Corpus) -> tuple[sparse.csr_array, list[str]]:
    """Which words, the columns, stand for each term."""
    stop = profile(corpus.language.code).stop_words
    numbers: dict[str, int] = {}
    pairs = []
    for row, term in enumerate(corpus.terms):
        forms = {term.key, *map(str.lower, term.written)}
        words = set(term.key.split()) - stop if corpus.phrase[row] else forms
        pairs += [(row, numbers.setdefault(word, len(numbers))) for word in sorted(words)]
    ones = np.ones(len(pairs), np.float32)
    return sparse.csr_array((ones, tuple(np.transpose(pairs))), (len(corpus), len(numbers))), list(numbers)


def _centred(vectors: np.ndarray, phrase: np.ndarray) -> np.ndarray:
    """Without what all nouns, or all phrases, have in common (Mu and Viswanath 2018). Zeros stay so."""
    vectors = unit(vectors)
    for kind in (phrase, ~phrase):
        if (rows := kind & vectors.any(axis=1)).any():
            vectors[rows] -= vectors[rows].mean(axis=0)
    return unit(vectors)
