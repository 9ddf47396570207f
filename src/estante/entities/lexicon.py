"""What a tagger knows of words before training: their vectors, and how common each spelling is.

It is taken from a spaCy model once and kept in the tagger's file, so tagging needs no other model.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from estante.language.profile import profile
from estante.text.algebra import unit
from estante.text.vectors import find_keys, hashed

DIMENSIONS = 224
#: The rarity of a spelling that the lexicon lacks.
UNKNOWN = 24
#: The lists of a language's ``name-links.txt`` that are features.
LINKS = ("genitive", "article", "conjunction", "locative")


@dataclass(frozen=True, slots=True)
class TaggerLexicon:
    """Pretrained vectors and frequencies, looked up by spelling."""

    #: The CRC-32 of each spelling, ascending.
    keys: np.ndarray
    #: Each spelling's row of `vectors`.
    rows: np.ndarray
    #: The base-2 logarithm of each spelling's rank by frequency.
    rarities: np.ndarray
    #: Principal components, the largest first. The last row, of zeros, is for unknown words.
    vectors: np.ndarray
    #: For each small word, its list's place in `LINKS`.
    links: Mapping[str, int]

    def find(self, spellings: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """The row and the rarity of each spelling."""
        places = find_keys(self.keys, spellings)
        known = places >= 0
        rows = np.where(known, self.rows[places], len(self.vectors) - 1)
        return rows.astype(np.intp), np.where(known, self.rarities[places], UNKNOWN).astype(np.intp)


def build_lexicon(
    language: str, spellings: Sequence[str], table_rows: Sequence[int], table: np.ndarray
) -> TaggerLexicon:
    """From spellings in order of falling frequency, their rows, and the (rows, dimensions) vectors."""
    lists = profile(language).sections("name-links")
    links = {word: place for place, name in enumerate(LINKS) for word in lists.get(name, ())}
    used, rows = np.unique(table_rows, return_inverse=True)
    centred = unit(table[used])
    centred -= centred.mean(axis=0)
    axes = np.linalg.eigh(centred.T @ centred)[1][:, ::-1][:, :DIMENSIONS]
    vectors = np.zeros((len(used) + 1, DIMENSIONS), np.float32)
    vectors[:-1, : axes.shape[1]] = centred @ axes
    keys, ranks = np.unique(hashed(spellings), return_index=True)
    rarities = np.minimum(np.log2(ranks + 1), UNKNOWN - 1).astype(np.uint8)
    rows = rows[ranks].astype(np.min_scalar_type(len(used)))
    return TaggerLexicon(keys, rows, rarities, vectors / vectors.std(), links)
