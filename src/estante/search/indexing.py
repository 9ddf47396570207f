"""Putting shards in the index: tokenised in the workers, then counted and written a block at a time."""

import json
import sqlite3
from collections.abc import Iterable
from dataclasses import replace
from itertools import compress, groupby, pairwise
from zlib import crc32

import numpy as np

from estante.collection import Batch
from estante.language.models import Language
from estante.search.bm25 import LEAD_WEIGHT, LEAD_WORDS
from estante.search.reader import BLOCK, Index, checked
from estante.search.streams import TokenStream, distinct
from estante.search.vocabulary import plain_key
from estante.text.analyser import analysers_for, stem_of
from estante.text.numbering import Numbering, Numbers, number_tokens
from estante.text.numbers import join_numbers

#: The most that a posting can say of a document's length and of a stem's occurrences in it.
MAX_LENGTH, MAX_COUNT = 0xFFFF, 0xFF
_APPEND = """INSERT INTO postings VALUES (?1, ?2, ?3, ?4)
    ON CONFLICT DO UPDATE SET entries = CAST(entries || ?3 AS BLOB), crc = crc32(?3, crc)"""

#: Some documents' words, and the token that each number stands for.
Tokenised = tuple[TokenStream, list[str]]


def read_shard(language: Language, batch: Batch) -> Tokenised:
    """Each language's documents, one language after another."""
    codes, streams, vocabulary = language.codes(batch.texts), [], list[str]()
    for code, analyser in analysers_for(language.code, language.others).items():
        own = [each == code for each in codes]
        tokens = number_tokens(list(map(join_numbers, compress(batch.texts, own))), code)
        keys = np.fromiter(compress(batch.keys, own), np.uint32)
        streams.append(TokenStream(keys, tokens.sizes, tokens.numbers + len(vocabulary)))
        vocabulary += map(analyser.marked, tokens.vocabulary)
    return TokenStream.joined(streams), vocabulary


def write_shards(
    language: Language, connection: sqlite3.Connection, parts: Iterable[tuple[int, Tokenised]]
) -> None:
    """Take out the documents that left each shard, and put in those that came."""
    index = Index(connection, language)
    for block, shards in groupby(parts, lambda part: part[0] // BLOCK):
        arrived = []
        for shard, stream in _renumbered(connection, index, dict(shards)):
            if earlier := index.stream(shard):
                _update(connection, index, block, earlier.without(stream), -1)
            arrived.append(stream.without(earlier) if earlier else stream)
            keys, packed = stream.packed()
            row = [shard, keys, crc32(keys), packed, crc32(packed)]
            connection.execute("REPLACE INTO streams VALUES (?, ?, ?, ?, ?)", row)
        _update(connection, index, block, TokenStream.joined(arrived), +1)


def _renumbered(
    connection: sqlite3.Connection, index: Index, shards: dict[int, Tokenised]
) -> list[tuple[int, TokenStream]]:
    """The shards' words by the numbers of the vocabulary, which takes in their new tokens."""
    numbering = Numbering[str]()
    places = {shard: numbering.of(tokens)[stream.words] for shard, (stream, tokens) in shards.items()}
    sql = "INSERT OR IGNORE INTO vocabulary (token) SELECT value FROM json_each(?)"
    connection.execute(sql, [json.dumps(list(numbering), ensure_ascii=False)])
    new = connection.execute("SELECT token, number FROM vocabulary WHERE plain IS NULL").fetchall()
    sql = "UPDATE vocabulary SET plain = ? WHERE number = ?"
    connection.executemany(sql, ((plain_key(token), number) for token, number in new))
    numbers = np.array(index.numbers(numbering), np.uint32)
    return [(shard, replace(stream, words=numbers[places[shard]])) for shard, (stream, _) in shards.items()]


def _update(connection: sqlite3.Connection, index: Index, block: int, stream: TokenStream, sign: int) -> None:
    """Put some documents in the index or, with a `sign` of -1, take them out."""
    numbers, tokens = distinct(stream.words)
    names = index.tokens(numbers)
    running = np.array(names, object)[tokens].tolist()
    texts = (" ".join(running[start:end]) for start, end in pairwise(stream.bounds().tolist()))
    keyed = zip(stream.keys.tolist(), texts, strict=True)
    postings, leading, length = _count(index, stream, tokens, names)
    listed = sorted((token, entries) for token, entries in zip(names, postings, strict=True) if entries)
    if sign > 0:
        connection.executemany("INSERT INTO texts (rowid, tokens) VALUES (?, ?)", keyed)
        connection.executemany(_APPEND, ((block, token, blob, crc32(blob)) for token, blob in listed))
    else:
        connection.executemany("INSERT INTO texts (texts, rowid, tokens) VALUES ('delete', ?, ?)", keyed)
        for token, entries in listed:
            _take_out(connection, block, token, entries)
    sql = "UPDATE vocabulary SET occurrences = occurrences + ?, documents = documents + ? WHERE number = ?"
    occurrences = sign * np.bincount(tokens, minlength=len(names))
    connection.executemany(sql, zip(occurrences.tolist(), (sign * leading).tolist(), numbers, strict=True))
    sql = "UPDATE totals SET documents = documents + ?, length = length + ?, last_key = max(last_key, ?)"
    connection.execute(sql, [sign * len(stream.keys), sign * length, int(stream.keys.max(initial=0))])


def _take_out(connection: sqlite3.Connection, block: int, token: str, entries: bytes) -> None:
    row = "WHERE block = ? AND token = ?"
    stored = connection.execute(f"SELECT entries, crc FROM postings {row}", [block, token])
    held = np.frombuffer(checked(*stored.fetchone() or (None, 0)), np.uint64)
    kept = held[~np.isin(held, np.frombuffer(entries, np.uint64))].tobytes()
    connection.execute(f"UPDATE postings SET entries = ?, crc = ? {row}", [kept, crc32(kept), block, token])


def _count(
    index: Index, stream: TokenStream, tokens: Numbers, names: list[str]
) -> tuple[list[bytes], Numbers, int]:
    """Each token's postings and the documents in which it stands for its stem; and the documents' length."""
    documents = max(len(stream.keys), 1)
    owners = np.repeat(np.arange(len(stream.keys)), stream.sizes)
    content = np.array([not index.is_stop(token) for token in names], bool)[tokens]
    tokens, owners = tokens[content], owners[content]
    lengths = np.bincount(owners, minlength=documents)
    cells, lead = tokens * documents + owners, np.arange(len(owners)) - (lengths.cumsum() - lengths)[owners]
    repeated = [cells[lead < LEAD_WORDS]] * (LEAD_WEIGHT - 1)
    pairs, counts = np.unique(np.concatenate([cells, *repeated]), return_counts=True)
    lengths = np.minimum(lengths, MAX_LENGTH)
    tokens, owners = np.divmod(pairs, documents)

    stems = Numbering[str]().of(map(stem_of, names)).astype(np.int64)[tokens]
    _, first, group = np.unique(stems * documents + owners, return_index=True, return_inverse=True)
    codes = _codes(lengths[owners], np.bincount(group, counts)[group], counts)
    entries = np.column_stack([stream.keys[owners], codes]).astype(np.uint32).tobytes()

    bounds = (8 * np.searchsorted(tokens, np.arange(len(names) + 1))).tolist()
    leading = np.bincount(tokens[first], minlength=len(names))
    return [entries[start:end] for start, end in pairwise(bounds)], leading, int(lengths.sum())


def _codes(lengths: Numbers, of_stem: Numbers, of_token: Numbers) -> Numbers:
    """The postings' packed counts. Past the most that one holds, a form keeps its share of its stem."""
    held = np.minimum(of_stem, MAX_COUNT)
    own = np.maximum(np.rint(of_token * held / of_stem), 1)
    return lengths << 16 | held.astype(np.int64) << 8 | own.astype(np.int64)
