"""Putting a shard in the index: counted in a worker, then written in place of its earlier self."""

import json
import sqlite3
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import chain, pairwise

import numpy as np

from estante.collection import Batch
from estante.collection.derived import value
from estante.search.index import BLOCK, MAX_COUNT, MAX_LENGTH, checked
from estante.search.tokens import Tokeniser, stem_of, tokeniser


@dataclass(frozen=True, slots=True)
class Counted:
    """What some documents add to the index."""

    #: Each document's tokens between spaces, by key.
    texts: dict[int, str]
    #: Each token, its occurrences, the documents in which it stands for its stem, and its postings.
    tokens: list[tuple[str, int, int, bytes]]
    length: int


def count_shard(language: str, batch: Batch) -> tuple[Counted, bytes]:
    """A shard's counts, and its tokens as they are kept."""
    reader = tokeniser(language)
    counted = _count(dict(zip(batch.keys, map(reader.tokens, batch.texts), strict=True)), reader)
    return counted, zlib.compress(json.dumps(list(counted.texts.items()), ensure_ascii=False).encode(), 1)


def write_shard(
    language: str, connection: sqlite3.Connection, shard: int, part: tuple[Counted, bytes]
) -> None:
    """Take out the documents that left the shard and put in those that came."""
    counted, packed = part
    if (stored := value(connection, "SELECT texts FROM indexed WHERE shard = ?", shard)) is not None:
        earlier, reader = dict(json.loads(zlib.decompress(stored))), tokeniser(language)
        gone = {key: text.split() for key, text in earlier.items() if key not in counted.texts}
        come = {key: text.split() for key, text in counted.texts.items() if key not in earlier}
        _take_out(connection, shard // BLOCK, _count(gone, reader))
        counted = _count(come, reader)
    connection.executemany("INSERT INTO texts (rowid, tokens) VALUES (?, ?)", counted.texts.items())
    connection.executemany(
        "INSERT INTO postings VALUES (?1, ?2, ?3, ?4) "
        "ON CONFLICT DO UPDATE SET entries = CAST(entries || ?3 AS BLOB), crc = crc32(?3, crc)",
        (
            (shard // BLOCK, token, entries, zlib.crc32(entries))
            for token, _, _, entries in counted.tokens
            if entries
        ),
    )
    _tally(connection, counted, +1)
    connection.execute("REPLACE INTO indexed VALUES (?, ?)", [shard, packed])


def _take_out(connection: sqlite3.Connection, block: int, gone: Counted) -> None:
    connection.executemany(
        "INSERT INTO texts (texts, rowid, tokens) VALUES ('delete', ?, ?)", gone.texts.items()
    )
    row = "block = ? AND token = ?"
    for token, _, _, entries in gone.tokens:
        if entries:
            stored = connection.execute(
                f"SELECT entries, crc FROM postings WHERE {row}", [block, token]
            ).fetchone()
            held, lost = (
                np.frombuffer(checked(*stored or (None, 0)), np.uint64),
                np.frombuffer(entries, np.uint64),
            )
            kept = held[~np.isin(held, lost)].tobytes()
            connection.execute(
                f"UPDATE postings SET entries = ?, crc = ? WHERE {row}",
                [kept, zlib.crc32(kept), block, token],
            )
    _tally(connection, gone, -1)


def _tally(connection: sqlite3.Connection, counted: Counted, sign: int) -> None:
    connection.executemany(
        "INSERT INTO vocabulary VALUES (?1, ?2, ?3) "
        "ON CONFLICT DO UPDATE SET occurrences = occurrences + ?2, documents = documents + ?3",
        (
            (token, sign * occurrences, sign * documents)
            for token, occurrences, documents, _ in counted.tokens
        ),
    )
    connection.execute(
        "UPDATE totals SET documents = documents + ?, length = length + ?, last_key = max(last_key, ?)",
        [sign * len(counted.texts), sign * counted.length, max(counted.texts, default=0)],
    )


def _count(documents: Mapping[int, list[str]], reader: Tokeniser) -> Counted:
    running = list(chain.from_iterable(documents.values()))
    names = sorted(set(running))
    numbers = {token: number for number, token in enumerate(names)}
    tokens = np.fromiter(map(numbers.__getitem__, running), np.int64, len(running))
    owners = np.repeat(np.arange(len(documents)), np.fromiter(map(len, documents.values()), np.int64))
    occurrences = np.bincount(tokens, minlength=len(names))

    content = np.array([token not in reader.stops for token in names], bool)[tokens]
    tokens, owners = tokens[content], owners[content]
    lengths = np.minimum(np.bincount(owners, minlength=len(documents)), MAX_LENGTH)
    pairs, counts = np.unique(tokens * len(documents) + owners, return_counts=True)
    tokens, owners = np.divmod(pairs, max(len(documents), 1))

    stems: dict[str, int] = {}
    stem = np.array([stems.setdefault(stem_of(token), len(stems)) for token in names], np.int64)[tokens]
    _, first, group = np.unique(stem * len(documents) + owners, return_index=True, return_inverse=True)
    stem_counts = np.bincount(group, counts)[group]
    # Past the most that a posting holds, a form keeps its share of its stem.
    held = np.minimum(stem_counts, MAX_COUNT)
    own = np.maximum(np.rint(counts * held / stem_counts), 1)
    codes = lengths[owners] << 16 | held.astype(np.int64) << 8 | own.astype(np.int64)
    entries = np.column_stack([np.fromiter(documents, np.int64)[owners], codes]).astype(np.uint32).tobytes()

    bounds = (8 * np.searchsorted(tokens, np.arange(len(names) + 1))).tolist()
    leading = np.bincount(tokens[first], minlength=len(names))
    postings = (entries[start:end] for start, end in pairwise(bounds))
    return Counted(
        {key: " ".join(words) for key, words in documents.items()},
        list(zip(names, occurrences.tolist(), leading.tolist(), postings, strict=True)),
        int(lengths.sum()),
    )
