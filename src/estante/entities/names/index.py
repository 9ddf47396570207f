"""The index of names: where each variant is mentioned, kept in SQLite a shard at a time."""

import gc
import sqlite3
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from estante.collection.layers import Batch
from estante.collection.table import rows_of
from estante.entities.layer import entities_in
from estante.entities.name_lists import NameLists, name_lists
from estante.entities.names.context import contexts, mentions_of, with_own_article
from estante.entities.names.forms import Variant
from estante.entities.names.grouping import group
from estante.entities.names.keys import VALUED
from estante.entities.names.kinds import cue
from estante.entities.rules.vocabulary import LAW
from estante.language.models import Language
from estante.text.words import WORD, fold, letters

#: Raised whenever the same entities would give another index.
VERSION = 7
SCHEMA = """
CREATE TABLE variants (
    variant INTEGER PRIMARY KEY,
    key TEXT NOT NULL, written TEXT NOT NULL, category TEXT NOT NULL,
    cue TEXT NOT NULL, context TEXT NOT NULL,
    mentions INTEGER NOT NULL, documents INTEGER NOT NULL,
    value TEXT,  -- of what rules found
    words TEXT NOT NULL,  -- folded, each after a space, for searching
    shown TEXT NOT NULL,  -- the writing, less what a bad span added to it
    root TEXT NOT NULL,  -- the name that grouping puts it under
    entry TEXT NOT NULL,  -- the same, after people's edits
    UNIQUE (key, written, category, cue, context)
);
CREATE INDEX variants_by_entry ON variants (entry);
CREATE INDEX variants_by_writing ON variants (shown);
CREATE INDEX variants_moved ON variants (root) WHERE entry != root;
CREATE TABLE mentions (
    variant INTEGER NOT NULL, doc INTEGER NOT NULL, shard INTEGER NOT NULL, mentions INTEGER NOT NULL,
    spans BLOB NOT NULL,  -- the start and end of each, as 32-bit integers
    PRIMARY KEY (variant, doc)
) WITHOUT ROWID;
CREATE INDEX mentions_by_shard ON mentions (shard);
CREATE INDEX mentions_by_doc ON mentions (doc, mentions);
-- The list itself. A minor entry is listed only when its category is asked for.
CREATE TABLE entries (
    entry TEXT PRIMARY KEY, name TEXT NOT NULL UNIQUE, category TEXT NOT NULL,
    mentions INTEGER NOT NULL, documents INTEGER NOT NULL, minor INTEGER NOT NULL, hidden INTEGER NOT NULL
) WITHOUT ROWID;
CREATE INDEX entries_by_mentions ON entries (mentions DESC, name, category, minor, hidden);
-- What people's edits say of an entry, and a digest of the edits that are in force.
CREATE TABLE labels (entry TEXT PRIMARY KEY, name TEXT, category TEXT, hidden INTEGER NOT NULL, words TEXT);
CREATE TABLE replayed (digest TEXT NOT NULL);
-- The entries that must be summed up again.
CREATE TABLE stale (entry TEXT NOT NULL);
CREATE TRIGGER variant_added AFTER INSERT ON variants BEGIN INSERT INTO stale VALUES (new.entry); END;
CREATE TRIGGER variant_changed AFTER UPDATE ON variants BEGIN
    INSERT INTO stale SELECT old.entry UNION SELECT new.entry;
END;
"""
#: The condition that a column's value is in a JSON list.
AMONG = "IN (SELECT value FROM json_each(?))"

#: For each variant (key, written, category, cue, context, value), its mentions' starts and ends by document.
Spans = dict[tuple[str, str, str, str, str, str | None], dict[int, list[int]]]


def lists_for(language: Language) -> NameLists:
    return name_lists(language.code, *language.others)


def find_variants(language: Language, batch: Batch) -> Spans:
    """A shard's part of the index, from its one layer of entities."""
    (table,) = batch.tables.values()
    spans: Spans = defaultdict(dict)
    lists = lists_for(language)
    for doc, text, code in zip(batch.keys, batch.texts, language.codes(batch.texts), strict=True):
        mentions = list(mentions_of(entities_in(rows_of(table, doc)), code, lists))
        tied = contexts(mentions, text, lists)
        for x in (with_own_article(mention, text, lists) for mention in mentions):
            beside = "" if x.category in VALUED else cue(text, x.start, x.end, lists)
            variant = x.key, x.written, x.category, beside, tied.get(x.key, ""), x.value
            spans[variant].setdefault(doc, []).extend((x.start, x.end))
    return spans


def search_words(*texts: str) -> str:
    return "".join(f" {word}" for text in texts for word in WORD.findall(fold(text)))


def write_shards(connection: sqlite3.Connection, parts: Iterable[tuple[int, Spans]]) -> None:
    """Put each shard's mentions in the place of its earlier ones."""
    for shard, spans in parts:
        earlier = "SELECT variant, sum(mentions), count(*) FROM mentions WHERE shard = ? GROUP BY variant"
        gone = connection.execute(earlier, [shard]).fetchall()
        connection.execute("DELETE FROM mentions WHERE shard = ?", [shard])
        less = "UPDATE variants SET mentions = mentions - ?2, documents = documents - ?3 WHERE variant = ?1"
        connection.executemany(less, gone)
        connection.executemany(
            "DELETE FROM variants WHERE mentions = 0 AND variant = ?", (x[:1] for x in gone)
        )
        rows = []
        for (*described, value), documents in spans.items():
            words = search_words(described[1], value, letters(value)) if value else search_words(described[1])
            ((variant,),) = connection.execute(
                "INSERT INTO variants VALUES (NULL, ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?2, ?1, ?1) "
                "ON CONFLICT DO UPDATE SET mentions = mentions + ?6, documents = documents + ?7 "
                "RETURNING variant",
                [*described, sum(map(len, documents.values())) // 2, len(documents), value, words],
            )
            rows += [
                (variant, doc, shard, len(x) // 2, array("i", x).tobytes()) for doc, x in documents.items()
            ]
        connection.executemany("INSERT INTO mentions VALUES (?, ?, ?, ?, ?)", rows)


@contextmanager
def _without_collector() -> Iterator[None]:
    """Grouping makes millions of small objects that all stay in use: looking for cycles only costs time."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


@_without_collector()
def regroup(connection: sqlite3.Connection, lists: NameLists) -> None:
    """Note under which name each variant is listed. People's edits must then be replayed."""
    fixed = [category for category in VALUED if category != LAW]
    rows = connection.execute(
        f"SELECT variant, root, shown, {', '.join(Variant._fields)} FROM variants "
        f"WHERE category NOT IN ({', '.join('?' * len(fixed))}) "
        "ORDER BY key, written, category, cue, context",
        fixed,
    ).fetchall()
    grouped = group([Variant._make(row[3:]) for row in rows], lists)
    changed = ((*now, row[0]) for row, now in zip(rows, grouped, strict=True) if now != row[1:3])
    connection.executemany(
        "UPDATE variants SET root = ?1, entry = ?1, shown = ?2 WHERE variant = ?3", changed
    )
    connection.execute("DELETE FROM replayed")
