"""Pretrained word vectors, and the one way in which a word is looked up in a table.

Those that ship with Estante need no download, load in milliseconds, and tell topics apart better than a
medium spaCy model's. A spaCy model's own are memory-mapped without importing spaCy.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from pathlib import Path
from zlib import crc32

import numpy as np

from estante.cache import cache_folder
from estante.errors import EstanteError
from estante.formats.output import replacing
from estante.language.models import Language, spacy_vocabulary
from estante.language.profile import LANGUAGES, profile
from estante.text.algebra import unit
from estante.text.analyser import analyser_for
from estante.text.words import fold

#: Marks the key under which a stem finds its commonest word.
STEM = "~"
ALIGNED_FILE = "aligned-vectors.npz"
#: The step, in standard deviations, at which 16 even levels lose least of a normal value (Max 1960).
_STEP = 0.335
_LEVELS = np.stack([np.arange(256) >> 4, np.arange(256) & 15], axis=1).astype(np.float32) - 7.5
_INDEX_FORMAT = 3
#: The rows unpacked at a time, few enough to stay in the processor's cache.
_BLOCK = 100


@dataclass(frozen=True, slots=True)
class WordVectors:
    """A table of vectors, its commonest words first, and the row of each spelling."""

    #: (spellings,): their `hashed` keys in ascending order, and the row of each.
    keys: np.ndarray
    key_rows: np.ndarray
    #: (rows, dimensions), or half as many columns of the bytes that `quantise` makes.
    table: np.ndarray
    #: The language whose stems have keys too, if any have.
    stemmed: str | None = None

    def rows(
        self, words: Sequence[str], stems: Sequence[str] | None = None, hashes: np.ndarray | None = None
    ) -> np.ndarray:
        """Each word's row: as spelt, else folded, else by its stem; or -1. `stems` and `hashes` save time."""
        rows = self._find(words) if hashes is None else self.rows_of_keys(hashes)
        missing = np.flatnonzero(rows < 0).tolist()
        rows[missing] = self._find(fold(words[index]) for index in missing)
        if self.stemmed is not None:
            missing, stem = np.flatnonzero(rows < 0).tolist(), analyser_for(self.stemmed).stem
            rows[missing] = self._find(STEM + (stems[i] if stems else stem(words[i])) for i in missing)
        return rows

    def at(self, rows: np.ndarray) -> np.ndarray:
        """(rows, dimensions): these rows at length 1; zeros for -1."""
        packed = self.table.dtype == np.uint8
        vectors = np.empty(
            (len(rows), self.table.shape[1] * (1 + packed)), "f4" if packed else self.table.dtype
        )
        for start in range(0, len(rows), _BLOCK):
            some = rows[start : start + _BLOCK]
            values = self.table[some]
            if packed:
                values = _LEVELS.view(np.uint64)[:, 0].take(values).view(np.float32)
            values[some < 0] = 0
            unit(values, out=vectors[start : start + _BLOCK])
        return vectors

    def of(self, words: Sequence[str]) -> np.ndarray:
        """(words, dimensions): each word's vector at length 1; zeros where there is none."""
        return self.at(self.rows(words))

    def rows_of_keys(self, hashes: np.ndarray) -> np.ndarray:
        """The row of each `hashed` spelling, or -1."""
        places = find_sorted(self.keys, hashes)
        return np.where(places >= 0, self.key_rows[places].astype(np.int64), -1)

    def _find(self, words: Iterable[str]) -> np.ndarray:
        return self.rows_of_keys(hashed(words))


def hashed(strings: Iterable[str]) -> np.ndarray:
    """The CRC-32 of each string, which is the same in every process and on every machine."""
    return np.array([crc32(string.encode(errors="replace")) for string in strings], np.uint32)


def find_keys(keys: np.ndarray, strings: Iterable[str]) -> np.ndarray:
    """Each string's place among ascending `hashed` keys, or -1."""
    return find_sorted(keys, hashed(strings))


def find_sorted(keys: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """The place of each of `wanted` among ascending `keys`, or -1."""
    places = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
    return np.where(keys[places] == wanted, places, -1)


def index_spellings(spellings: Iterable[str], rows: Iterable[int]) -> tuple[np.ndarray, np.ndarray]:
    """The `keys` and `key_rows` of these spellings. One that comes again keeps its first row."""
    keys, first = np.unique(hashed(spellings), return_index=True)
    return keys, np.fromiter(rows, np.int32)[first]


def quantise(vectors: np.ndarray) -> np.ndarray:
    """(rows, dimensions) floats as (rows, dimensions / 2) bytes, at four bits a number."""
    levels = np.clip(np.floor(vectors / (_STEP * vectors.std()) + 8), 0, 15).astype(np.uint8)
    return np.asarray(levels[:, 0::2] << 4 | levels[:, 1::2])


@cache
def shipped_vectors(language: str) -> WordVectors:
    """Estante's own vectors of a language's lower-case words. A word's row is its rank by frequency."""
    return _stored(profile(language).folder / "vectors.npz", language)


@cache
def aligned_languages() -> tuple[str, ...]:
    """The languages whose `aligned_vectors` lie in one space, so that translations are near each other."""
    return tuple(code for code in LANGUAGES if (profile(code).folder / ALIGNED_FILE).is_file())


@cache
def aligned_vectors(language: str) -> WordVectors:
    """The vectors that the default sorter goes by. A language without them has its `shipped_vectors`."""
    if language not in aligned_languages():
        return shipped_vectors(language)
    return _stored(profile(language).folder / ALIGNED_FILE, language)


def _stored(path: Path, language: str) -> WordVectors:
    with np.load(path) as stored:
        return WordVectors(stored["keys"], stored["rows"], stored["codes"], language)


@cache
def spacy_vectors(language: Language) -> WordVectors:
    """The vectors of the language's spaCy model. A medium one has 20,000 rows, so rare words share one."""
    model = language.model()
    try:
        table = np.asarray(np.load(model / "vocab" / "vectors", mmap_mode="r"))
    except (OSError, ValueError, EOFError) as error:
        raise EstanteError("language.damaged-model", folder=model) from error
    if not table.size:
        raise EstanteError("language.no-vectors", folder=model)
    keys, rows = _cached_index(model)
    return WordVectors(keys, rows, table)


def _cached_index(model: Path) -> list[np.ndarray]:
    stat = (model / "vocab" / "key2row").stat()
    stamp = sha256(repr((_INDEX_FORMAT, model.resolve(), stat.st_size, stat.st_mtime_ns)).encode())
    paths = [cache_folder() / "vectors" / f"{stamp.hexdigest()[:16]}-{part}.npy" for part in ("keys", "rows")]
    if not all(path.is_file() for path in paths):
        words, rows = spacy_vocabulary(model)
        # A spelling that the model lacks takes the row of its first variant: in Portuguese, the commonest.
        spellings = [*words, *map(str.lower, words), *(fold(word) or word for word in words)]
        for path, array in zip(paths, index_spellings(spellings, rows * 3), strict=True):
            if not path.is_file():  # Windows cannot replace what another worker has just mapped
                with replacing(path) as partial, partial.open("wb") as file:
                    np.save(file, array)
    return [np.asarray(np.load(path, mmap_mode="r")) for path in paths]
