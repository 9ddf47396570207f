"""The token layer as sentences of small objects, made a few thousand at a time."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from arro3.core import Array

from estante.collection.arrays import to_codes, to_numpy
from estante.collection.table import LayerTable

CHUNK = 10_000


@dataclass(slots=True, eq=False)
class ParsedWord:
    """A token. `index` and `head` count from the start of its document."""

    doc: int
    sentence: int
    index: int
    head: int
    start: int
    end: int
    form: str
    lemma: str
    pos: str
    gender: str
    number: str
    feats: str
    dep: str
    #: The row of the names table that covers the word, or -1, and that name's category.
    name: int
    category: str
    children: "list[ParsedWord]" = field(default_factory=list)


class ParsedDocument(NamedTuple):
    """A document's key and text, and its sentences, which can be read once."""

    key: int
    text: str
    sentences: Iterator[list[ParsedWord]]


def documents(
    tokens: LayerTable, texts: Mapping[int, str], names: LayerTable | None = None
) -> Iterator[ParsedDocument]:
    """The documents that have tokens."""
    for key, own in groupby(_sentences(tokens, names), lambda words: words[0].doc):
        yield ParsedDocument(key, texts[key], own)


def _sentences(tokens: LayerTable, names: LayerTable | None) -> Iterator[list[ParsedWord]]:
    """Each sentence's words, with their dependants filled in."""
    for _, group in groupby(_words(tokens, names), attrgetter("doc", "sentence")):
        words = list(group)
        first, last = words[0].index, words[-1].index
        for word in words:
            if not first <= word.head <= last:
                word.head = word.index
            elif word.head != word.index:
                words[word.head - first].children.append(word)
        yield words


def _words(tokens: LayerTable, names: LayerTable | None) -> Iterator[ParsedWord]:
    if not len(tokens):
        return
    doc, start = to_numpy(tokens["doc"]), to_numpy(tokens["start"])
    sentence, head, end = (to_numpy(tokens[name]) for name in ("sentence", "head", "end"))
    numbers = [doc, sentence, np.arange(len(doc)) - np.searchsorted(doc, doc), head, start, end]
    strings = [_coded(tokens[name]) for name in ("form", "lemma", "pos", "gender", "number", "feats", "dep")]
    name, categories = _covering(names, doc, start)
    for first in range(0, len(doc), CHUNK):
        rows = slice(first, first + CHUNK)
        yield from map(
            ParsedWord,
            *(column[rows].tolist() for column in numbers),
            *(values[codes[rows]].tolist() for values, codes in strings),
            name[rows].tolist(),
            categories[name[rows]].tolist(),
        )


def _coded(column: Array) -> tuple[np.ndarray, np.ndarray]:
    values, codes = to_codes(column)
    return np.array(values, dtype=object), codes


def _covering(names: LayerTable | None, doc: np.ndarray, start: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each token the row of the name around it; and each row's category, with an empty one for -1."""
    if names is None or not len(names):
        return np.full(len(doc), -1), np.array([""], dtype=object)
    starts, ends = ((to_numpy(names["doc"]) << 32) + to_numpy(names[edge]) for edge in ("start", "end"))
    order = np.argsort(starts, kind="stable")
    places = (doc << 32) + start
    rows = order[np.searchsorted(starts[order], places, side="right") - 1]
    inside = (starts[rows] <= places) & (places < ends[rows])
    return np.where(inside, rows, -1), np.array([*names["category"].to_pylist(), ""], dtype=object)
