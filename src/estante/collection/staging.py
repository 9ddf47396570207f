"""An addition's documents, held aside until all have been read.

They wait in a temporary database, which SQLite unlinks as it opens it: memory does not grow, the
collection is not locked, and a kill leaves nothing behind.
"""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from operator import add
from pathlib import Path
from tempfile import gettempdir
from typing import Any

from estante.collection.database import Database, explaining
from estante.collection.sheets import Sheets
from estante.errors import EstanteError
from estante.formats.document import Document, Formats, Layout, Origin, Retraction

_TABLES = (
    # `file` is shared by the rows of one table, and by all documents that are in none. `name` is the
    # ``NAME#`` of an id that was made from the row's position.
    """rows (number INTEGER PRIMARY KEY, id TEXT, name TEXT, file INT, place INT, row INT, typed,
             characters INT, digest BLOB, metadata TEXT, analysis TEXT, text TEXT)""",
    # Each row's id in the collection, and its fate: new, same, metadata, edit or unrelated.
    "plan (number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, fate TEXT)",
    "places (place INTEGER PRIMARY KEY, sheet INT, style INT, named INT)",
)
_FATE = (
    "CASE WHEN documents.id IS NULL THEN 'new' WHEN rows.digest != documents.digest THEN 'edit' "
    "WHEN rows.metadata != documents.metadata THEN 'metadata' ELSE 'same' END"
)
_SETTINGS = ("page_size = 16384", "cache_size = -16000", "journal_mode = MEMORY")
#: Python binds None several times more slowly than "".
_INSERT = "INSERT INTO rows VALUES (?, ?, nullif(?, ''), ?, ?, ?, ?, ?, ?, ?12, nullif(?10, ''), ?11)"
_BATCH_ROWS, _BATCH_CHARACTERS = 2_000, 1_000_000
#: How much text, from each of the collection and the addition, shows what is common.
_SAMPLE_TEXTS, _SAMPLE_CHARACTERS = 2_000, 300_000


class Stage:
    """The staged rows, numbered from 1 in the order read."""

    def __init__(self, database: Database, prefix: str) -> None:
        self.database, self.prefix, self.count = database, prefix, 0
        #: The first and last row of each `name`.
        self.unnamed: dict[str, list[int]] = {}
        self._files: dict[tuple[str, str], int] = {}
        self._places: dict[tuple[Layout, Formats], tuple[int, Origin]] = {}

    def fill(self, documents: Iterable[Document | Retraction], advance: Callable[[int], object]) -> None:
        pending: list[tuple[Any, ...]] = []
        metadata: list[dict[str, Any]] = []
        characters, digest = 0, digester()
        with explaining(Path(gettempdir())):  # where readers keep the ids that they have seen
            for document in documents:
                if isinstance(document, Retraction):
                    self._write(pending, metadata)
                    self._retract(document.count)
                    continue
                _check(document)
                self.count += 1
                id_, text, analysis = self.prefix + document.id, document.text, document.analysis
                place, size = self._locate(id_, document.origin), len(text)
                pending.append((self.count, id_, *place, size, digest(text, analysis), analysis or "", text))
                metadata.append(dict(document.metadata or ()))
                characters += size
                advance(1)
                if len(pending) >= _BATCH_ROWS or characters >= _BATCH_CHARACTERS:
                    self._write(pending, metadata)
                    characters = 0
            self._write(pending, metadata)

    def plan(self) -> None:
        """Give each row a fate by its id: its own, unless ids are planned. Of repeats, the last holds."""
        if self.database.value("SELECT 1 FROM plan LIMIT 1"):
            pair = "rows LEFT JOIN documents ON documents.id = plan.id WHERE rows.number = plan.number"
            self.database.query(f"UPDATE plan SET fate = (SELECT {_FATE} FROM {pair}) WHERE fate IS NULL")
        else:
            pair = "rows LEFT JOIN documents USING (id)"
            self.database.query(f"REPLACE INTO plan SELECT number, id, {_FATE} FROM {pair}")

    def fates(self) -> dict[str, int]:
        return dict(self.database.query("SELECT fate, count(*) FROM plan GROUP BY fate"))

    def record_layouts(self, sheets: Sheets) -> None:
        """Note where each row of a table stood, under its planned id, in the caller's transaction."""
        placer, query = sheets.placer(), self.database.query
        for (layout, _), (place, origin) in self._places.items():
            values = [place, *placer.place(origin, layout), bool(layout.id_column)]
            query("INSERT INTO places VALUES (?, ?, ?, ?)", values)
        typed = "nullif(iif(named, typed, NULL), plan.id)"
        query(
            f"REPLACE INTO sheet_rows SELECT sheet, row, plan.id, {typed}, style "
            "FROM plan CROSS JOIN rows USING (number) CROSS JOIN places USING (place)"
        )
        placer.finish()

    def background(self) -> Iterator[str]:
        """Texts from all over the collection and the addition."""
        for table, number in (("documents", "key"), ("rows", "number")):
            count, size = self.database.query(f"SELECT count(*), total(characters) FROM {table}")[0]
            step = max(1, count // _SAMPLE_TEXTS, min(int(size) // _SAMPLE_CHARACTERS, count // 20))
            sql = f"SELECT text FROM {table} WHERE {number} % ? = 0 AND characters < ? LIMIT ?"
            left = 3 * _SAMPLE_CHARACTERS
            for (text,) in self.database.stream(sql, [step, _SAMPLE_CHARACTERS, 2 * _SAMPLE_TEXTS]):
                yield text
                if (left := left - len(text)) < 0:
                    break

    def _locate(self, id_: str, origin: Origin | None) -> tuple[Any, ...]:
        """A row's columns from `name` to `typed`."""
        if origin is None or origin.row is None:
            return "", 0, -1, 0, ""
        file, path, _, row, id_given, layout, formats, typed = origin
        name, place = "", -1
        if not id_given:
            name = id_.rstrip("0123456789")
            self.unnamed.setdefault(name, [self.count, 0])[1] = self.count
        if layout is not None:
            known = self._places.get((layout, formats))
            place, _ = known or self._places.setdefault((layout, formats), (len(self._places), origin))
        number = self._files.get((file, path)) or self._files.setdefault((file, path), len(self._files) + 1)
        return name, number, place, row, "" if typed is None else typed

    def _write(self, pending: list[tuple[Any, ...]], metadata: list[dict[str, Any]]) -> None:
        with self.database.snapshot() as connection:
            connection.executemany(_INSERT, map(add, pending, zip(_each_as_json(metadata))))
        pending.clear()
        metadata.clear()

    def _retract(self, count: int) -> None:
        self.count -= count
        sql = "SELECT min(place) FROM rows WHERE number > ? AND place >= 0"
        first = self.database.value(sql, [self.count])
        self._places = dict(list(self._places.items())[:first])
        self.database.query("DELETE FROM rows WHERE number > ?", [self.count])
        self.unnamed = {name: span for name, span in self.unnamed.items() if span[0] <= self.count}


@contextmanager
def staging(database: Database, prefix: str = "") -> Iterator[Stage]:
    """An empty stage, whose tables `rows` and `plan` the collection's connection sees."""
    database.check_writable()
    database.query("ATTACH '' AS stage")
    try:
        for setting in _SETTINGS:
            database.query(f"PRAGMA stage.{setting}")
        for table in _TABLES:
            database.query(f"CREATE TABLE stage.{table}")
        yield Stage(database, prefix)
    finally:
        database.end_streams()
        database.query("DETACH stage")


def digester() -> Callable[[str, str | None], bytes]:
    """What names a text with its analysis."""
    from hashlib import sha256  # slow to import, and most commands only read

    return lambda text, analysis: sha256(f"{text}\0{analysis or ''}".encode()).digest()[:16]


_encode = json.JSONEncoder(ensure_ascii=False, default=str, allow_nan=False).encode


def _each_as_json(batch: list[dict[str, Any]]) -> list[str]:
    """One call for all, cut at a mark put between them, takes half the time of a call for each."""
    with suppress(ValueError):
        marked = _encode([part for metadata in batch for part in (metadata, "\0")])
        if len(pieces := f"{marked[1:-1]}, ".split(', "\\u0000", ')) == len(batch) + 1:
            return pieces[:-1]
    return list(map(_json, batch))


def _json(metadata: dict[str, Any]) -> str:
    try:
        return _encode(metadata)
    except ValueError:  # NaN is a data frame's empty cell, and JSON has no such number
        return _encode(json.loads(json.dumps(metadata, default=str), parse_constant=lambda name: None))


def _check(document: Document) -> None:
    if not (isinstance(document.id, str) and isinstance(document.text, str) and document.id):
        raise EstanteError("collection.not-strings", id=document.id)
    if "\0" in document.id:
        raise EstanteError("collection.null-in-id", id=document.id)
