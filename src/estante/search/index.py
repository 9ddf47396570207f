"""The search index as a product of the collection: its schema, and how it follows the documents."""

import sqlite3
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from estante.collection import Collection, Shard
from estante.collection.derived import DerivedDatabase
from estante.search import meaning
from estante.search.connections import Connections, stamp
from estante.search.reader import Index, analysis_version
from estante.text.recognition import language_for

R = TypeVar("R")

#: Raised when the schema changes. The analyser has its own version.
FORMAT = 7

_SCHEMA = """
CREATE VIRTUAL TABLE texts USING fts5(tokens, content='', columnsize=0, tokenize="ascii tokenchars '_.,'");
INSERT INTO texts (texts, rank) VALUES ('automerge', 16);
-- Two 32-bit numbers for each document: its key, and length << 16 | the stem's count << 8 | the token's.
-- SQLite cannot tell when a blob's bytes have gone wrong, hence their checksum.
CREATE TABLE postings (block INTEGER, token TEXT, entries BLOB, crc INTEGER, UNIQUE (block, token));
-- In each document one token stands for its stem, so `documents` adds up to the stem's document frequency.
CREATE TABLE vocabulary (
    number INTEGER PRIMARY KEY, token TEXT UNIQUE, plain TEXT,
    occurrences INTEGER DEFAULT 0, documents INTEGER DEFAULT 0
);
CREATE INDEX spellings ON vocabulary (plain);
CREATE TABLE totals (documents INTEGER NOT NULL, length INTEGER NOT NULL, last_key INTEGER NOT NULL);
INSERT INTO totals VALUES (0, 0, 0);
-- Each shard's running words: for concordances, and to forget a document whose text is gone.
CREATE TABLE streams (shard INTEGER PRIMARY KEY, keys BLOB, keys_crc INTEGER, packed BLOB, crc INTEGER);
"""


@dataclass(frozen=True, slots=True)
class _CachedIndex:
    """An index, which holds while the collection's `state` and its own file's `stamp` do."""

    state: tuple[int, str | None]
    path: Path
    stamp: tuple[int, ...] | None
    connections: Connections
    index: Index


#: The index that was used last, by its collection's folder.
_cached: dict[Path, _CachedIndex] = {}


def stored_index(collection: Collection) -> DerivedDatabase[Any]:
    """The collection's index as a product. Only building it imports `indexing`, and with it NumPy."""
    language = language_for(collection)

    def read(shards: Sequence[Shard]) -> Iterator[Any]:
        from estante.search.indexing import read_shard

        tokenise = partial(read_shard, language)
        return collection.layers.map(tokenise, doing="search.indexing", cost=0.04, shards=shards)

    def write(connection: sqlite3.Connection, parts: Iterable[tuple[int, Any]]) -> None:
        from estante.search.indexing import write_shards

        write_shards(language, connection, parts)

    def finish(connection: sqlite3.Connection) -> None:
        from estante.search.placing import place_documents

        place_documents(language, connection)

    version = f"{FORMAT} {analysis_version(language)} {sys.byteorder}"
    return DerivedDatabase(collection, "index", version, _SCHEMA + meaning.SCHEMA, read, write, finish)


def with_index(collection: Collection, work: Callable[[Index], R]) -> R:
    """Run `work` on the collection's index, first indexing the documents that changed."""
    state = collection.documents.revision, collection.database.setting("language")
    cached = _cached.get(collection.path)
    if cached is not None and cached.state == state and cached.stamp == stamp(cached.path):
        with suppress(sqlite3.DatabaseError), cached.connections.closing():  # damage is mended below
            return work(cached.index)

    def opened(_: sqlite3.Connection) -> R:
        path = collection.derived("index.sqlite", to_write=False)
        connections, before = Connections(path), stamp(path)
        with connections.closing():
            index = Index(connections, language)
            _cached.clear()
            _cached[collection.path] = _CachedIndex(state, path, before, connections, index)
            return work(index)

    language = language_for(collection)
    return stored_index(collection).read(opened)
