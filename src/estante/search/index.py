"""The full-text index: FTS5 holds the postings and finds phrases; scoring is done outside it."""

import json
import sqlite3
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Sequence, Sized
from functools import partial
from typing import TypeVar

from estante.collection import Batch, Collection
from estante.language.recognise import language_for
from estante.language.words import fold
from estante.search.store import Store, value
from estante.search.tokens import Phrase, form_of, stem_of, tokeniser

R = TypeVar("R")

#: Raise it when the schema, the tokens, the stems or the stop words change.
FORMAT = 1
#: A document's row is ``key * SPAN + length``, so a posting alone gives BM25 all that it needs.
#: The number is odd so that rows spread well in a hash table.
SPAN = 1_000_003

_SCHEMA = """
CREATE VIRTUAL TABLE texts USING fts5(tokens, content='', columnsize=0, tokenize="ascii tokenchars '_'");
CREATE VIRTUAL TABLE postings USING fts5vocab(texts, instance);
CREATE TABLE vocabulary (token TEXT PRIMARY KEY, occurrences INTEGER NOT NULL) WITHOUT ROWID;
CREATE TABLE totals (documents INTEGER NOT NULL, length INTEGER NOT NULL);
INSERT INTO totals VALUES (0, 0);
-- To forget a document FTS5 must be given its tokens again, and by then the collection has lost its text.
CREATE TABLE indexed (shard INTEGER PRIMARY KEY, rows BLOB NOT NULL);
"""

#: The tokens of each row, between spaces.
Rows = dict[int, str]
#: The tokens that may stand at each place of a phrase.
Slots = Sequence[frozenset[str]]


class Index:
    """An open index. It names documents by their rows."""

    def __init__(self, connection: sqlite3.Connection, language: str) -> None:
        self._connection = connection
        self.tokeniser = tokeniser(language)
        self.documents, length = connection.execute("SELECT * FROM totals").fetchall()[0]
        #: A document's length is the number of its words that are not stop words.
        self.mean_length: float = length / self.documents if length else 1.0

    def forms(self, stem: str) -> dict[str, int]:
        """The tokens that have this stem, with their occurrences."""
        sql = "SELECT token, occurrences FROM vocabulary WHERE token > ?1 || '_' AND token < ?1 || '`'"
        return dict(self._connection.execute(f"{sql} AND occurrences > 0", [stem]))

    def inflections(self, token: str) -> dict[str, int]:
        """The tokens that a word finds. A stop word finds only itself, and no other word finds one."""
        forms, stops = self.forms(stem_of(token)), self.tokeniser.stops
        if token in stops:
            return {other: forms[other] for other in _alike(token, forms)}
        return {other: count for other, count in forms.items() if other not in stops}

    def occurrences(self, stems: Iterable[str]) -> dict[str, int]:
        """How often the collection has each of these stems."""
        total = (
            "SELECT total(occurrences) FROM vocabulary WHERE token > value || '_' AND token < value || '`'"
        )
        sql = f"SELECT value, ({total}) FROM json_each(?)"
        return {stem: int(count) for stem, count in self._connection.execute(sql, [json.dumps(list(stems))])}

    def exact(self, token: str) -> list[str]:
        """The word as typed or, if the collection never has it so, with other accents."""
        forms = self.inflections(token)
        return [token] if token in forms else _alike(token, forms)

    def slots(self, phrase: Phrase) -> Slots:
        """A phrase with each of its words in any inflection."""
        return [frozenset(self.inflections(token)) for token in phrase]

    def postings(self, token: str) -> list[int]:
        """The row of each of a token's occurrences."""
        rows: list[int] = json.loads(
            value(self._connection, "SELECT json_group_array(doc) FROM postings WHERE term = ?", token)
        )
        return rows

    def holding(self, slots: Slots) -> set[int]:
        """The rows that have a phrase."""
        if not all(slots):
            return set()
        # FTS5 can match a place by one token or by a prefix. A prefix may take in too much.
        pattern = " + ".join(
            f'"{min(slot)}"' if len(slot) == 1 else f'"{stem_of(min(slot))}_"*' for slot in slots
        )
        sql = "SELECT json_group_array(rowid) FROM texts WHERE texts MATCH ?"
        rows = set(json.loads(value(self._connection, sql, pattern)))
        if rows and any(1 < len(slot) < len(self.forms(stem_of(min(slot)))) for slot in slots):
            return self._checked(rows, slots)
        return rows

    def _checked(self, rows: set[int], slots: Slots) -> set[int]:
        """Those of `rows` in which the tokens' own positions make the phrase."""
        sql = (
            "SELECT doc, offset - ? FROM postings WHERE term = ? AND doc IN (SELECT value FROM json_each(?))"
        )
        listed = json.dumps(list(rows))
        starts = (
            {start for token in slot for start in self._connection.execute(sql, [step, token, listed])}
            for step, slot in enumerate(slots)
        )
        return {row for row, _ in set.intersection(*starts)}


def row_of(key: int, content: Sized) -> int:
    """The row of a document that has these words besides its stop words."""
    return key * SPAN + min(len(content), SPAN - 1)


def with_index(collection: Collection, work: Callable[[Index], R]) -> R:
    """Run `work` on the collection's index, first indexing the documents that changed."""
    language = language_for(collection).code
    tokenise = partial(_tokenise, language)
    store = Store(
        "index",
        f"{FORMAT} {language}",
        _SCHEMA,
        lambda shards: collection.layers.map(tokenise, doing="Indexing", cost=0.08, shards=shards),
        _write,
    )
    return store.read(collection, lambda connection: work(Index(connection, language)))


def _alike(token: str, others: Iterable[str]) -> list[str]:
    plain = fold(form_of(token))
    return [other for other in others if fold(form_of(other)) == plain]


def _tokenise(language: str, batch: Batch) -> tuple[Rows, Counter[str], bytes]:
    """A shard's rows, the occurrences of its tokens, and the rows as they are kept."""
    reader = tokeniser(language)
    rows: Rows = {}
    occurrences: Counter[str] = Counter()
    for key, text in zip(batch.keys, batch.texts, strict=True):
        tokens = reader.tokens(text)
        occurrences.update(tokens)
        rows[row_of(key, reader.content(tokens))] = " ".join(tokens)
    return rows, occurrences, zlib.compress(json.dumps(list(rows.items()), ensure_ascii=False).encode(), 1)


def _write(connection: sqlite3.Connection, shard: int, part: tuple[Rows, Counter[str], bytes]) -> None:
    rows, change, packed = part
    stored = value(connection, "SELECT rows FROM indexed WHERE shard = ?", shard)
    earlier: Rows = {} if stored is None else dict(json.loads(zlib.decompress(stored)))
    change.subtract(Counter(" ".join(earlier.values()).split()))
    connection.executemany(
        "INSERT INTO texts (texts, rowid, tokens) VALUES ('delete', ?, ?)",
        (item for item in earlier.items() if item[0] not in rows),
    )
    connection.executemany(
        "INSERT INTO texts (rowid, tokens) VALUES (?, ?)",
        (item for item in rows.items() if item[0] not in earlier),
    )
    connection.executemany(
        "INSERT INTO vocabulary VALUES (?1, ?2) ON CONFLICT DO UPDATE SET occurrences = occurrences + ?2",
        sorted(item for item in change.items() if item[1]),
    )
    connection.execute(
        "UPDATE totals SET documents = documents + ?, length = length + ?",
        [len(rows) - len(earlier), sum(row % SPAN for row in rows) - sum(row % SPAN for row in earlier)],
    )
    connection.execute("REPLACE INTO indexed VALUES (?, ?)", [shard, packed])
