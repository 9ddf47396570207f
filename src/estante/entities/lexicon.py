"""What a tagger knows of words before training: their vectors, and how common each spelling is.

It is taken from a spaCy model once and kept in the tagger's file, so tagging needs no other model.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from estante.text.algebra import unit
from estante.text.vectors import find_keys, hashed

DIMENSIONS = 224
#: The rarity of a spelling that the lexicon lacks.
UNKNOWN = 24


@dataclass(frozen=True, slots=True)
class Lexicon:
    #: The CRC-32 of each spelling, ascending.
    keys: np.ndarray
    #: Each spelling's row of `vectors`.
    rows: np.ndarray
    #: The base-2 logarithm of each spelling's rank by frequency.
    rarities: np.ndarray
    #: Principal components, the largest first. The last row, of zeros, is for unknown words.
    vectors: np.ndarray

    def find(self, spellings: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """The row and the rarity of each spelling."""
        places = find_keys(self.keys, spellings)
        known = places >= 0
        rows = np.where(known, self.rows[places], len(self.vectors) - 1)
        return rows.astype(np.intp), np.where(known, self.rarities[places], UNKNOWN).astype(np.intp)


def build_lexicon(spellings: Sequence[str], table_rows: Sequence[int], table: np.ndarray) -> Lexicon:
    """From spellings in order of falling frequency, their rows, and the table of vectors."""
    used, rows = np.unique(table_rows, return_inverse=True)
    centred = unit(table[used])
    centred -= centred.mean(axis=0)
    axes = np.linalg.eigh(centred.T @ centred)[1][:, ::-1][:, :DIMENSIONS]
    vectors = np.zeros((len(used) + 1, DIMENSIONS), np.float32)
    vectors[:-1, : axes.shape[1]] = centred @ axes
    keys, ranks = np.unique(hashed(spellings), return_index=True)
    rarities = np.minimum(np.log2(ranks + 1), UNKNOWN - 1).astype(np.uint8)
    return Lexicon(keys, rows[ranks].astype(np.min_scalar_type(len(used))), rarities, vectors / vectors.std())
