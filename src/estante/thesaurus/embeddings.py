"""The terms' vectors in a table of pretrained word vectors."""

from collections.abc import Sequence, Set

import numpy as np
from scipy import sparse

from estante.text.algebra import unit
from estante.text.numbering import Numbering
from estante.text.vectors import WordVectors
from estante.text.words import normalise
from estante.thesaurus.vocabulary import VocabularyEntry

#: The vector of the word at this place by frequency is trusted by half.
HALF_RANK = 20_000
#: A word at this place is neither common nor rare.
MIDDLE_RANK = 5_000


class TermWords:
    """Which words stand for each term: a noun's forms, or a phrase's content words."""

    def __init__(self, terms: Sequence[VocabularyEntry], stop_words: Set[str]) -> None:
        words = [
            set(x.words) - stop_words if x.is_phrase else {x.key, *map(normalise, x.written)} for x in terms
        ]
        self.mixing, self._words = incidence(words)
        self._phrase = np.array([term.is_phrase for term in terms])
        self._heads = [term.words[term.head] for term in terms]

    def embedded(self, vectors: WordVectors) -> np.ndarray:
        """(terms, dimensions): the mean of the vectors of each term's words."""
        return centred_by_kind(self.mixing @ vectors.of(self._words), self._phrase)

    def familiarity(self, vectors: WordVectors) -> np.ndarray:
        """(terms,): the mean of 1 / (1 + (rank / HALF_RANK)²) over a term's words; an unknown one has 0."""
        ranks = vectors.rows(self._words)
        sizes = self.mixing.sum(axis=1).clip(1)
        return np.asarray(self.mixing @ ((ranks >= 0) / (1 + (ranks / HALF_RANK) ** 2)) / sizes)

    def rarity(self, vectors: WordVectors) -> np.ndarray:
        """(terms,): log(0.01 + rank / MIDDLE_RANK) for each term's head; an unknown word comes last."""
        ranks = vectors.rows(self._heads)
        return np.asarray(np.log(0.01 + np.where(ranks < 0, len(vectors.table), ranks) / MIDDLE_RANK))


def incidence(groups: Sequence[Set[str]]) -> tuple[sparse.csr_array, list[str]]:
    """(groups, words): 1 where a group has a word; and those words."""
    numbers = Numbering[str]()
    columns = numbers.of(word for group in groups for word in sorted(group))
    rows = np.repeat(np.arange(len(groups)), list(map(len, groups)))
    ones = np.ones(len(rows), np.float32)
    return sparse.csr_array((ones, (rows, columns)), (len(groups), len(numbers))), list(numbers)


def centred_by_kind(vectors: np.ndarray, phrase: np.ndarray) -> np.ndarray:
    """Without what all nouns, or all phrases, have in common (Mu and Viswanath 2018). Zeros stay so."""
    vectors = unit(vectors)
    for kind in (phrase, ~phrase):
        if (rows := kind & vectors.any(axis=1)).any():
            vectors[rows] -= vectors[rows].mean(axis=0)
    return unit(vectors)
