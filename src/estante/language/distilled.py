"""The word vectors that ship with Estante, distilled from spaCy's vectors and sentence encoders.

They need no download, load in milliseconds, and tell topics apart better than a medium spaCy model's.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from zlib import crc32

import numpy as np

from estante.language.vectors import unit
from estante.language.words import fold, stems

FOLDER = Path(__file__).with_name("distilled_data")
#: Marks the key under which a stem finds its commonest word.
STEM = "~"
#: The step, in standard deviations, at which 16 even levels lose least of a normal value (Max 1960).
_STEP = 0.335
_LEVELS = np.stack([np.arange(256) >> 4, np.arange(256) & 15], axis=1).astype(np.float32) - 7.5


class DistilledVectors:
    """Vectors of a language's commonest words, in order of frequency, at four bits a number."""

    def __init__(self, language: str) -> None:
        self.language = language
        with np.load(FOLDER / f"{language}.npz") as stored:
            self._keys, self._rows, self._codes = stored["keys"], stored["rows"], stored["codes"]

    def ranks(self, words: Sequence[str], stemmed: Sequence[str] | None = None) -> np.ndarray:
        """Each lower-case word's place by frequency: as spelt, else unaccented, else by its stem; or -1."""
        ranks = self._find(words)
        missing = np.flatnonzero(ranks < 0).tolist()
        ranks[missing] = self._find(fold(words[index]) for index in missing)
        missing = np.flatnonzero(ranks < 0).tolist()
        rest = (
            stems((words[i] for i in missing), self.language)
            if stemmed is None
            else [stemmed[i] for i in missing]
        )
        ranks[missing] = self._find(STEM + stem for stem in rest)
        return ranks

    def at(self, ranks: np.ndarray) -> np.ndarray:
        """The vectors at these places, of length 1; zeros for -1."""
        values = _LEVELS.view(np.uint64)[:, 0].take(self._codes[ranks]).view(np.float32)
        values[ranks < 0] = 0
        return unit(values)

    def of(self, words: Sequence[str]) -> np.ndarray:
        """Each lower-case word's vector, of length 1; zeros where there is none."""
        return self.at(self.ranks(words))

    def _find(self, words: Iterable[str]) -> np.ndarray:
        wanted = keys(words)
        places = np.minimum(np.searchsorted(self._keys, wanted), len(self._keys) - 1)
        return np.where(self._keys[places] == wanted, self._rows[places].astype(np.int64), -1)


@cache
def distilled_vectors(language: str) -> DistilledVectors:
    """The vectors for ``pt`` or ``en``, loaded once in each process."""
    return DistilledVectors(language)


def keys(words: Iterable[str]) -> np.ndarray:
    """The checksums under which words are filed."""
    return np.fromiter(map(crc32, map(str.encode, words)), np.uint32)


def pack(vectors: np.ndarray) -> np.ndarray:
    """Vectors as bytes of two numbers each."""
    levels = np.clip(np.floor(vectors / (_STEP * vectors.std()) + 8), 0, 15).astype(np.uint8)
    return np.asarray(levels[:, 0::2] << 4 | levels[:, 1::2])
