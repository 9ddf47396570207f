"""Keeping the tables of `meaning` up with the index: learning the stems' vectors, and placing passages."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import ceil
from zlib import crc32

import numpy as np
from scipy.sparse import csr_array, vstack

from estante.language.models import Language
from estante.search.latent import LatentParameters, rarity, stem_vectors, sublinear
from estante.search.meaning import DIMENSIONS, LEVELS, STEP_WORDS
from estante.search.passages import Passages, places
from estante.search.reader import Index, checked
from estante.search.streams import TokenStream, distinct
from estante.text.algebra import unit
from estante.text.analyser import MARK, form_of, stem_of
from estante.text.numbering import Numbering, Numbers
from estante.text.sparse import summed
from estante.text.vectors import aligned_languages, aligned_vectors, hashed


@dataclass(frozen=True, slots=True)
class PlacingParameters:
    """What the stems' vectors are learnt from, and when."""

    #: About so many passages, evenly spread, and their commonest stems.
    sample: int = 5_000
    stems: int = 30_000
    #: A collection that is larger than the sample is learnt again when this share of it has changed.
    drift: float = 0.1
    #: The weight of a long document's mean vector in that of each of its passages.
    context: float = 0.5


_P = PlacingParameters()


def place_documents(language: Language, connection: sqlite3.Connection) -> None:
    """Place the passages of the shards that changed, or learn again and place them all."""
    index = Index(connection, language)
    stems, length = _Stems(index), index.documents * index.mean_length
    stride = max(1, ceil(max(index.documents, length / STEP_WORDS) / _P.sample))
    learnt = connection.execute("SELECT * FROM learnt").fetchone()
    if stride == 1 or learnt is None or _drift(index, *learnt) > _P.drift:
        for name in ("stems", "passages", "placed", "learnt"):
            connection.execute(f"DELETE FROM {name}")
        connection.executemany("INSERT INTO stems VALUES (?, ?, ?, ?, ?)", _learn(index, stems, stride))
        connection.execute("INSERT INTO learnt VALUES (?, ?, ?)", [index.documents, length, index.last_key])
    changed = dict(connection.execute("SELECT * FROM shards EXCEPT SELECT shard, revision FROM placed"))
    sql = "DELETE FROM passages WHERE shard IN (SELECT value FROM json_each(?))"
    connection.execute(sql, [json.dumps(list(changed))])
    row_of, table = _stored(connection)
    rows = np.zeros(0, np.intp)
    for shard, revision in changed.items():
        totals = [0, 0, 0]
        if (stream := index.stream(shard)) and len(stream.keys):
            columns = stems.of(stream.words)
            rows = np.append(rows, np.array([row_of.get(x, -1) for x in stems.names[len(rows) :]], np.intp))
            totals = _place(connection, shard, stream, columns, rows, table)
        connection.execute("REPLACE INTO placed VALUES (?, ?, ?, ?, ?)", [shard, revision, *totals])


def _drift(index: Index, documents: int, length: float, last_key: int) -> float:
    """The share of the collection that is new since it was learnt, by documents or by words."""
    grown = abs(index.documents * index.mean_length - length) / max(length, 1)
    return max((index.last_key - last_key) / max(documents, 1), grown)


class _Stems:
    """Numbers the stems of the tokens that it meets."""

    def __init__(self, index: Index) -> None:
        self._index, self._numbering = index, Numbering[str]()
        #: By a token's number: its stem's, -1 for a stop word, and -2 until it is met.
        self._columns = np.zeros(0, np.int32)
        self.names: list[str] = []

    def of(self, words: Numbers) -> Numbers:
        """The number of each word's stem, or -1 for a stop word."""
        if (lacking := int(words.max(initial=0)) + 1 - len(self._columns)) > 0:
            self._columns = np.pad(self._columns, (0, lacking), constant_values=-2)
        new, _ = distinct(words[self._columns[words] == -2])
        self._columns[new] = [self._number(token) for token in self._index.tokens(new)]
        return self._columns[words]

    def _number(self, token: str) -> int:
        if self._index.is_stop(token):
            return -1
        if (number := self._numbering[stem := stem_of(token)]) == len(self.names):
            self.names.append(stem)
        return number


def _learn(index: Index, stems: _Stems, stride: int) -> Iterator[tuple[str, float, float, bytes, int]]:
    """The rows of the table `stems`, from one passage in every `stride`."""
    parts, used, seen = [], [], 0
    for _, stream in index.streams(None):
        passages = Passages.of(stream)
        chosen, seen = passages[-seen % stride :: stride], seen + len(passages)
        chosen, words = chosen.gathered(stream.words)
        parts.append(chosen.counts(stems.of(words), len(stems.names)))
        used.append(words)
    if not stems.names:
        return
    for part in parts:
        part.resize(part.shape[0], len(stems.names))
    counts, names = _canonical(vstack(parts, format="csr"), stems.names)
    usual = _usual_tokens(index, np.concatenate(used))
    ranks, words = _word_vectors(index.language, [usual[name] for name in names])
    vectors = stem_vectors(counts, words, LatentParameters())
    scales = np.abs(vectors).max(axis=1) / LEVELS
    levels = np.rint(vectors / np.maximum(scales, 1e-30)[:, None]).astype(np.int8)
    rarities = rarity(ranks, LatentParameters()).tolist()
    for name, rare, scale, vector in zip(names, rarities, scales.tolist(), levels, strict=True):
        yield name, rare, scale, vector.tobytes(), crc32(vector)


def _canonical(counts: csr_array, names: Sequence[str]) -> tuple[csr_array, list[str]]:
    """The commonest stems by name, and each different passage once, in an order that its words decide.

    What is learnt then owes nothing to the order in which the documents came, or to their copies.
    """
    df, by_name = np.bincount(counts.indices, minlength=len(names)), np.argsort(np.array(names, object))
    kept = by_name[np.sort(np.argsort(-df[by_name], kind="stable")[: _P.stems])]
    names, counts = [names[column] for column in kept.tolist()], counts[:, kept]
    _, rows = np.unique(counts.astype(np.int64) @ hashed(names).astype(np.int64), return_index=True)
    return counts[rows].sorted_indices(), names


def _usual_tokens(index: Index, words: Numbers) -> dict[str, str]:
    """The commonest content token of each stem among some words."""
    numbers, found = distinct(words)
    rising = sorted(zip(np.bincount(found).tolist(), index.tokens(numbers), strict=True))
    return {stem_of(token): token for _, token in rising if not index.is_stop(token)}


def _word_vectors(language: Language, tokens: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """Each token's rank in its language, or -1, and its vector in the main language's space, or zeros."""
    codes = np.array([token.partition(MARK)[0] if MARK in token else language.code for token in tokens])
    ranks = np.full(len(tokens), -1)
    vectors = aligned_vectors(language.code).at(ranks)
    for code in (language.code, *language.others):
        own, table = np.flatnonzero(codes == code), aligned_vectors(code)
        ranks[own] = table.rows([form_of(tokens[at]) for at in own.tolist()])
        if code == language.code or {code, language.code} <= set(aligned_languages()):
            vectors[own] = table.at(ranks[own])
    return ranks, vectors


def _stored(connection: sqlite3.Connection) -> tuple[dict[str, int], np.ndarray]:
    """Each learnt stem's row, and the vectors: (stems + 1, DIMENSIONS), with zeros in the last row."""
    rows = connection.execute("SELECT stem, scale, vector, crc FROM stems").fetchall()
    levels = np.frombuffer(b"".join(checked(*row[2:]) for row in rows) + bytes(DIMENSIONS), np.int8)
    scales = np.array([*(row[1] for row in rows), 0], np.float32)
    return {row[0]: at for at, row in enumerate(rows)}, levels.reshape(-1, DIMENSIONS) * scales[:, None]


def _place(
    connection: sqlite3.Connection,
    shard: int,
    stream: TokenStream,
    stems: Numbers,
    rows: Numbers,
    table: np.ndarray,
) -> list[int]:
    """Store a shard's passages, given each word's stem and each stem's row. Returns its totals."""
    passages, documents = Passages.of(stream), len(stream.keys)
    columns = np.append(rows % len(table), -1)[stems]
    vectors = unit(sublinear(passages.counts(columns, len(table))) @ table)
    owning = summed(
        np.ones(len(passages)), passages.owners, np.arange(len(passages)), (documents, len(passages))
    )
    vectors = unit(vectors + _P.context * unit(owning @ vectors)[passages.owners])
    levels = np.rint(LEVELS * vectors).astype(np.int8).tobytes()
    counts, bounds = np.diff(owning.indptr), stream.bounds()
    packed = [levels[start:end] for start, end in pairwise((DIMENSIONS * owning.indptr).tolist())]
    for at in np.flatnonzero(counts > 1).tolist():
        own = slice(bounds[at], bounds[at + 1])
        packed[at] += places(stream.words[own], stems[own] >= 0)
    stored = zip(stream.keys.tolist(), counts.tolist(), packed, map(crc32, packed), strict=True)
    connection.executemany(f"INSERT INTO passages VALUES (?, {shard}, ?, ?, ?)", stored)
    return [len(passages), len(stream.words), int(stream.sizes[counts > 1].sum())]
