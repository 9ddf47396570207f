"""The texts of a collection that are in another of Estante's languages than the rest."""

import numpy as np

from estante.text.bags import Bags
from estante.text.vectors import aligned_languages, aligned_vectors

#: The rank taken for a word that a language lacks, and what is added to every rank (Mandelbrot's correction).
_UNKNOWN_RANK, _RANK_OFFSET = 200_000, 10
#: The most log odds that one word gives; and by how much those for a language must pass twice those against.
_MAX_WORD_ODDS, _MIN_ODDS = 3.0, 5.0


def text_languages(bags: Bags, expected: str) -> np.ndarray:
    """(texts,): each one's language, which is the `expected` unless its words clearly say otherwise.

    By Zipf's law a word's probability is inverse to its rank, so it gives log odds of ``log r - log r'``.
    """
    found = np.full(len(bags), expected, object)
    if expected not in aligned_languages():
        return found
    own, margins = _log_ranks(bags, expected), np.full(len(bags), _MIN_ODDS)
    for code in sorted(set(aligned_languages()) - {expected}):
        odds = np.clip(own - _log_ranks(bags, code), -_MAX_WORD_ODDS, _MAX_WORD_ODDS)
        margin = np.bincount(bags.text, np.where(odds < 0, 2 * odds, odds)[bags.word], len(bags))
        found[margin > margins] = code
        margins = np.maximum(margins, margin)
    return found


def _log_ranks(bags: Bags, language: str) -> np.ndarray:
    ranks = aligned_vectors(language).rows_of_keys(bags.hashes)
    return np.asarray(np.log(np.where(ranks < 0, _UNKNOWN_RANK, ranks + _RANK_OFFSET)))
