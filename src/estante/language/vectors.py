"""A model's pretrained word vectors, memory-mapped without importing spaCy."""

import json
from collections.abc import Sequence
from functools import cache
from hashlib import sha256
from pathlib import Path

import numpy as np

from estante.errors import EstanteError
from estante.formats.output import replacing
from estante.language.models import Language, cache_folder
from estante.language.words import fold

#: Longer words, in bytes, have no vector; a fixed width lets the index be searched where it lies.
WIDTH = 28
_INDEX_FORMAT = 1


class Vectors:
    """Word vectors. A medium model maps half a million words onto 20,000 rows, so rare words share one."""

    def __init__(self, model: Path) -> None:
        try:
            self.table: np.ndarray = np.asarray(np.load(model / "vocab" / "vectors", mmap_mode="r"))
        except (OSError, ValueError, EOFError) as error:
            raise EstanteError(
                f"The vectors of the model in {model} are damaged. Delete that folder, or name another."
            ) from error
        if not self.table.size:
            raise EstanteError(
                f"The model in {model} has no word vectors. Use a medium (_md) or large (_lg) model."
            )
        self._words, self._rows = _index(model)

    def rows(self, words: Sequence[str]) -> np.ndarray:
        """Each word's row, as spelt or else without case and accents; -1 where there is none."""
        rows = self._find(words)
        missing = np.flatnonzero(rows < 0).tolist()
        rows[missing] = self._find([fold(words[index]) for index in missing])
        return rows

    def of(self, words: Sequence[str]) -> np.ndarray:
        """Each word's vector at length 1; zeros where there is none."""
        rows = self.rows(words)
        return unit(self.table[rows] * (rows >= 0)[:, None])

    def _find(self, words: Sequence[str]) -> np.ndarray:
        encoded = [word.encode(errors="replace") for word in words]
        keys = np.array([key if len(key) <= WIDTH else b"" for key in encoded], dtype=f"S{WIDTH}")
        places = np.minimum(np.searchsorted(self._words, keys), len(self._words) - 1)
        return np.where(self._words[places] == keys, self._rows[places], -1)


@cache
def vectors_for(language: Language) -> Vectors:
    """The language's vectors, opened once in each process."""
    return Vectors(language.model())


def unit(matrix: np.ndarray) -> np.ndarray:
    """Rows scaled to length 1; a row of zeros stays so."""
    lengths = np.sqrt(np.einsum("...i,...i->...", matrix, matrix))[..., None]
    return np.asarray(matrix / np.where(lengths > 0, lengths, 1))


def _index(model: Path) -> list[np.ndarray]:
    """Sorted words and their rows: made once for a model and kept in the cache."""
    stat = (model / "vocab" / "key2row").stat()
    stamp = sha256(
        repr((_INDEX_FORMAT, model.resolve(), stat.st_size, stat.st_mtime_ns)).encode()
    ).hexdigest()
    paths = [cache_folder() / "vectors" / f"{stamp[:16]}-{part}.npy" for part in ("words", "rows")]
    if not all(path.is_file() for path in paths):
        for path, array in zip(paths, _make_index(model), strict=True):
            with replacing(path) as partial, partial.open("wb") as file:
                np.save(file, array)
    return [np.asarray(np.load(path, mmap_mode="r")) for path in paths]


def _make_index(model: Path) -> tuple[np.ndarray, np.ndarray]:
    import msgpack
    from spacy.strings import get_string_id

    spelling = {
        get_string_id(word): word for word in json.loads((model / "vocab" / "strings.json").read_bytes())
    }
    key_to_row = msgpack.unpackb((model / "vocab" / "key2row").read_bytes(), strict_map_key=False)
    listed = [(spelling[key], row) for key, row in key_to_row.items() if spelling.get(key)]
    rows: dict[bytes, int] = {}
    # A spelling that the model lacks takes the row of its first variant there: in Portuguese, the commonest.
    for respell in (str, str.lower, fold):
        for word, row in listed:
            if 0 < len(key := respell(word).encode(errors="replace")) <= WIDTH:
                rows.setdefault(key, row)
    words = sorted(rows)
    return np.array(words, dtype=f"S{WIDTH}"), np.array([rows[word] for word in words], dtype=np.int32)
