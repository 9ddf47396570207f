"""What a search for copies keeps of each document: a digest, a length and a MinHash of its word pairs."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from hashlib import blake2b
from importlib.metadata import version
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from estante.collection import Collection
from estante.collection.layers import Batch, Layer
from estante.text.duplicates import combined, min_hashes
from estante.text.words import fold, letters, split

if TYPE_CHECKING:
    from estante.collection.table import LayerTable

#: Texts whose word pairs have a Jaccard similarity of J share a band with probability 1 - (1 - J³)²⁴.
BANDS, _LENGTH = 24, 72
#: CPU seconds for a million characters.
_COST = 0.03
_NUMBERS = ("doc", "digest", "length")
_WESTERN = bytes(range(256)).decode("cp1252", "replace")
_FOLDED = bytes(letters(fold(x))[:1].encode("cp1252", "replace")[0] if x.isalnum() else 32 for x in _WESTERN)
_MASKS = np.array([(1 << 8 * size) - 1 for size in range(9)], np.uint64)


class Fingerprints(NamedTuple):
    """A row for each document that has a word."""

    keys: np.ndarray
    digests: np.ndarray
    lengths: np.ndarray
    #: (documents, 72): 16 bits of each MinHash.
    signatures: np.ndarray


def read_fingerprints(collection: Collection) -> Fingerprints:
    """Those of a collection, computed only for the documents that lack them. A temporary one keeps none."""
    count, filled = len(collection.documents), 0
    whole = [*np.empty((3, count), np.int64), np.empty((count, _LENGTH), np.uint16)]
    computed = partial(collection.layers.map, _compute, doing="duplicates.reading", cost=_COST)
    for parts in computed() if collection.temporary else _stored(collection):
        size = min(len(parts.keys), count - filled)  # another process may be adding
        for array, part in zip(whole, parts, strict=True):
            array[filled : filled + size] = part[:size]
        filled += size
    return Fingerprints(*(array[:filled] for array in whole))


def _compute(batch: Batch) -> Fingerprints:
    hashes, offsets = _word_hashes(batch.texts)
    lengths, before = np.diff(offsets), np.roll(hashes, 1)
    filled = lengths > 0
    before[offsets[:-1][filled]] = 0
    signatures = min_hashes(combined([before, hashes]), offsets, _LENGTH).astype(np.uint16)
    digests = b"".join(blake2b(x.encode(errors="replace"), digest_size=8).digest() for x in batch.texts)
    columns = np.array(batch.keys, np.int64), np.frombuffer(digests, np.int64), lengths, signatures
    return Fingerprints(*(column[filled] for column in columns))


def _stored(collection: Collection) -> Iterator[Fingerprints]:
    from estante.collection.arrays import to_numpy, to_vectors

    layer = Layer("fingerprints", f"2 {version('rensa')}", _table, "duplicates.reading", cost=_COST)
    for table in filter(len, collection.layers.read(layer)):
        keys, digests, lengths = (to_numpy(table[name]) for name in _NUMBERS)
        yield Fingerprints(keys, digests, lengths, to_vectors(table["signature"], np.uint16))


def _table(batch: Batch) -> "LayerTable":
    from estante.collection.arrays import from_numpy, from_vectors
    from estante.collection.table import LayerTable

    *columns, signatures = _compute(batch)
    numbers = dict(zip(_NUMBERS, map(from_numpy, columns), strict=True))
    return LayerTable(numbers | {"signature": from_vectors(signatures)})


def _word_hashes(texts: Iterable[str]) -> tuple[np.ndarray, np.ndarray]:
    """A number for each word, from its first eight bytes, and the (texts + 1,) offsets of the texts.

    No Python runs for each word, because every sorting pays for this.
    """
    spelt = list(map(_spelling, texts))
    data = b" ".join([b"", *spelt, b" " * 8])
    inside = np.frombuffer(data, np.uint8) != ord(" ")
    starts, ends = (np.flatnonzero(inside[1:] != inside[:-1]) + 1).reshape(-1, 2).T
    windows = np.ndarray(len(data) - 7, "<u8", data, strides=(1,))
    hashes = combined([windows[starts] & _MASKS[np.minimum(ends - starts, 8)]])
    offsets = np.searchsorted(starts, np.cumsum([0, *(len(text) + 1 for text in spelt)]))
    return hashes ^ (hashes >> np.uint64(32)), offsets


def _spelling(text: str) -> bytes:
    """A text's words between spaces, without case or accents."""
    with suppress(UnicodeError):
        if "\xad" not in text:
            return text.encode("ascii" if text.isascii() else "cp1252").translate(_FOLDED)
    return " ".join(split(fold(text))).encode(errors="replace")


def folded_words(text: str) -> list[bytes]:
    """The words that a fingerprint is made from."""
    return _spelling(text).split()
