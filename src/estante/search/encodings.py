"""The layer that keeps an encoder's vector of each passage, and that layer in memory."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise

import numpy as np

from estante.collection import Batch, Collection, Layer
from estante.collection.arrays import from_numpy, from_vectors, to_numpy, to_vectors
from estante.collection.products import Product
from estante.collection.table import LayerTable, concat
from estante.formats.pages import page_starts
from estante.text.encoder import DEFAULT_ENCODER, encode_in_layer, encoder_layer

#: A passage has about this many words. A cut moves by up to `_SLACK` of them, to fall between sentences.
PASSAGE_WORDS, _SLACK = 80, 20
MAX_TOKENS = 256
_VERSION = 1
_SPACED = re.compile(r"\S{1,100}")
_SENTENCE_END = re.compile(r"(?:[^\W\d]{3}|\W)[.!?…][\"”»)]?\s+|\n\s*\n\s*")
_LEVELS = 127
#: The rows that are made floats at a time, few enough to stay in the processor's cache.
_BLOCK = 512


def passage_layer(encoder: str) -> Layer:
    """Each passage's characters, and its vector in 8 bits."""
    whole = encoder_layer(encoder, MAX_TOKENS)
    name, version = f"passages-{whole.name}", f"{_VERSION} {whole.version}"
    return replace(whole, name=name, version=version, compute=partial(_table, encoder))


def stored_encodings(collection: Collection) -> Product:
    """The default encoder's layer as a product."""
    return collection.layers.product(passage_layer(DEFAULT_ENCODER))


def cuts(text: str) -> Iterator[tuple[int, int]]:
    """The characters of a text's passages. They leave no word out, and each is on one page, to be cited."""
    for start, end in pairwise([*page_starts(text), len(text)]):
        yield from ((start + first, start + last) for first, last in _even_cuts(text[start:end]))


def _even_cuts(text: str) -> Iterator[tuple[int, int]]:
    starts = [word.start() for word in _SPACED.finditer(text)]
    sentences = [bisect_left(starts, end.end()) for end in _SENTENCE_END.finditer(text)]
    count, bounds = max(1, round(len(starts) / PASSAGE_WORDS)), starts[:1]
    for even in (len(starts) * part // count for part in range(1, count)):
        near = sentences[bisect_left(sentences, even - _SLACK) : bisect_left(sentences, even + _SLACK)]
        bounds.append(starts[min((abs(at - even), at) for at in near or [even])[1]])
    return pairwise([*bounds, len(text)])


def _table(encoder: str, batch: Batch) -> LayerTable:
    found = [
        (key, text, *cut) for key, text in zip(batch.keys, batch.texts, strict=True) for cut in cuts(text)
    ]
    vectors = encode_in_layer([text[start:end] for _, text, start, end in found], encoder, MAX_TOKENS)
    scales = np.maximum(np.abs(vectors).max(axis=1, initial=0), 1e-9) / _LEVELS
    levels = np.rint(vectors / scales[:, None]).astype(np.int8)
    columns = {name: [row[at] for row in found] for name, at in (("doc", 0), ("start", 2), ("end", 3))}
    return LayerTable(
        {name: from_numpy(np.array(values, np.int64)) for name, values in columns.items()}
        | {"scale": from_numpy(scales.astype(np.float32)), "vector": from_vectors(levels)}
    )


@dataclass(frozen=True, slots=True)
class Encodings:
    """All of a collection's passages, a document's next to each other."""

    #: (documents,): the keys, and the first passage of each.
    keys: np.ndarray
    firsts: np.ndarray
    #: (passages, 2): the characters of each.
    spans: np.ndarray
    #: (passages, dimensions) and (passages,): a vector is ``levels * scale``.
    levels: np.ndarray
    scales: np.ndarray

    @classmethod
    def of(cls, collection: Collection, encoder: str) -> "Encodings":
        """Read the layer, first encoding the documents that it lacks."""
        table = concat(list(collection.layers.read(passage_layer(encoder))))
        owners, starts, ends, scales = (to_numpy(table[name]) for name in ("doc", "start", "end", "scale"))
        firsts = np.flatnonzero(np.diff(owners, prepend=-1))
        levels = to_vectors(table["vector"], np.int8)
        return cls(owners[firsts], firsts, np.column_stack([starts, ends]), levels, scales)

    def cosines(self, direction: np.ndarray) -> np.ndarray:
        """(passages,): each one's dot product with a direction. It is summed exactly, so copies tie."""
        grid = 2**24 / _LEVELS / max(np.abs(direction).sum(), 1e-9) / 2
        rounded, starts = np.rint(direction * grid).astype(np.float32), range(0, len(self.levels), _BLOCK)
        sums = [self.levels[start : start + _BLOCK].astype(np.float32) @ rounded for start in starts]
        return np.asarray(np.concatenate(sums) * self.scales / grid)

    def passages_of(self, document: int) -> slice:
        """The passages of the document at this place."""
        return slice(*[*self.firsts[document : document + 2], len(self.spans)][:2])

    def mean(self, passages: slice = slice(None)) -> np.ndarray:
        """(dimensions,): the mean of these passages' vectors."""
        scales = self.scales[passages]
        return np.asarray(np.einsum("p,pd->d", scales, self.levels[passages]) / len(scales))
