"""The search index as a product of the collection: its schema, and how it follows the documents."""

import sqlite3
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, TypeVar

from estante.collection import Collection, Shard
from estante.collection.derived import DerivedDatabase
from estante.search.reader import Index, analysis_version
from estante.text.recognition import language_for

R = TypeVar("R")

#: Raised when the schema changes. The analyser has its own version.
FORMAT = 5

_SCHEMA = """
CREATE VIRTUAL TABLE texts USING fts5(tokens, content='', columnsize=0, tokenize="ascii tokenchars '_'");
CREATE VIRTUAL TABLE places USING fts5vocab(texts, instance);
INSERT INTO texts (texts, rank) VALUES ('automerge', 16);
-- Two 32-bit numbers for each document: its key, and length << 16 | the stem's count << 8 | the token's.
-- SQLite cannot tell when a blob's bytes have gone wrong, hence their checksum.
CREATE TABLE postings (block INTEGER, token TEXT, entries BLOB, crc INTEGER, UNIQUE (block, token));
-- In each document one token stands for its stem, so `documents` adds up to the stem's document frequency.
CREATE TABLE vocabulary (
    number INTEGER PRIMARY KEY, token TEXT UNIQUE, occurrences INTEGER DEFAULT 0, documents INTEGER DEFAULT 0
);
CREATE TABLE totals (documents INTEGER NOT NULL, length INTEGER NOT NULL, last_key INTEGER NOT NULL);
INSERT INTO totals VALUES (0, 0, 0);
-- Each shard's running words: for concordances, and to forget a document whose text is gone.
CREATE TABLE streams (shard INTEGER PRIMARY KEY, keys BLOB, keys_crc INTEGER, packed BLOB, crc INTEGER);
"""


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

    version = f"{FORMAT} {analysis_version(language)} {sys.byteorder}"
    return DerivedDatabase(collection, "index", version, _SCHEMA, read, write)


def with_index(collection: Collection, work: Callable[[Index], R]) -> R:
    """Run `work` on the collection's index, first indexing the documents that changed."""
    language = language_for(collection)
    return stored_index(collection).read(lambda connection: work(Index(connection, language)))
