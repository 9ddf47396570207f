"""The documents' metadata a column at a time, kept so that no table or filter reads them again."""

import json
import re
import sqlite3
from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, compress, count
from typing import Any

import msgpack

from estante.collection import Collection, Shard
from estante.collection.derived import DerivedDatabase
from estante.errors import EstanteError, UnknownNameError
from estante.formats.text import typed_key

#: One value, or one item of a list. Null is "", and anything that is not a number is text.
Value = str | int | float

#: The folders of a file's id are the columns ``folder 1``, ``folder 2``…, down to this depth.
FOLDER_DEPTH = 4

_NAMED = 50
#: A file's id, or a row's, but not a web address or a number such as ``123/2024``.
_IN_FOLDER = re.compile(r"((?:[^/]+/)+)[^/]*\.[A-Za-z]\w{1,7}(?:#[^/]*)?")
_SCHEMA = """
CREATE TABLE shard_keys (shard INTEGER PRIMARY KEY, keys BLOB NOT NULL);
CREATE TABLE parts (
    name TEXT NOT NULL, shard INTEGER NOT NULL,
    keys BLOB NOT NULL,  -- a document's key, once for each of its values
    codes BLOB NOT NULL,  -- where each of those stands in `items`
    items BLOB NOT NULL  -- MessagePack: the shard's distinct values
);
CREATE INDEX parts_by_name ON parts (name, shard);
CREATE INDEX parts_by_shard ON parts (shard);
"""
_ABSENT = object()
_PLAIN = {str, int, float}

#: A shard's keys, and the name, keys, codes and items of each of its columns.
_Part = tuple[bytes, list[tuple[str, bytes, bytes, bytes]]]


@dataclass(frozen=True, slots=True)
class Column:
    """The values of one column. A document has none, one, or several if it lists them."""

    name: str
    #: Each shard's distinct values, one shard after another.
    values: list[Value]
    #: For each shard: keys, their values' places among its own, and where its own begin in `values`.
    parts: list[tuple[Sequence[int], Sequence[int], int]]

    def keys_with(self, chosen: Sequence[bool]) -> set[int]:
        """The documents that have a chosen one of `values`."""
        found: set[int] = set()
        for keys, codes, start in self.parts:
            found.update(compress(keys, map(chosen[start : start + len(keys)].__getitem__, codes)))
        return found


class Columns(DerivedDatabase[_Part]):
    """A collection's columns."""

    def __init__(self, collection: Collection) -> None:
        version = f"3-{collection.documents.metadata_edition}"
        super().__init__(collection, "columns", version, _SCHEMA, self._split, _write)

    def names(self) -> list[str]:
        """In the order first met. Of names that differ only in case, accents or spacing, the first."""
        first: dict[str, str] = {}
        for name in self._names():
            first.setdefault(typed_key(name), name)
        return list(first.values())

    def has(self, name: str) -> bool:
        return typed_key(name) in map(typed_key, self._names())

    def column(self, name: str) -> Column:
        """The column of this name, in any case and with or without accents."""
        if not (known := self._names()):
            raise EstanteError("collection.no-metadata")
        if not (named := [each for each in known if typed_key(each) == typed_key(name)]):
            raise UnknownNameError("unknown.field", name, known[:_NAMED])
        sql = "SELECT keys, codes, items FROM parts WHERE name IN (SELECT value FROM json_each(?))"
        column = Column(named[0], [], [])
        for keys, codes, items in self.read(lambda x: x.execute(sql, [json.dumps(named)]).fetchall()):
            column.parts.append((array("q", keys), array("i", codes), len(column.values)))
            column.values.extend(msgpack.unpackb(items))
        return column

    def keys(self) -> Sequence[int]:
        """Every document's key."""
        rows = self.read(lambda connection: connection.execute("SELECT keys FROM shard_keys").fetchall())
        return array("q", b"".join(keys for (keys,) in rows))

    def _names(self) -> list[str]:
        sql = "SELECT name FROM parts GROUP BY name ORDER BY min(shard), min(rowid)"
        return [name for (name,) in self.read(lambda connection: connection.execute(sql).fetchall())]

    def _split(self, shards: Sequence[Shard]) -> Iterator[_Part]:
        sql = "SELECT group_concat(key), group_concat(metadata), group_concat(json_quote(id))"
        sql += " FROM documents WHERE shard = ?"
        for shard in shards:
            [joined] = self._collection.database.query(sql, [shard.number])
            keys, records, ids = (json.loads(f"[{each or ''}]") for each in joined)
            records = [_folders(id_) | x if "/" in id_ else x for id_, x in zip(ids, records, strict=True)]
            names = dict.fromkeys(chain.from_iterable(records))
            columns = [(name, *_encoded(keys, [x.get(name, _ABSENT) for x in records])) for name in names]
            yield array("q", keys).tobytes(), columns


def _folders(id_: str) -> dict[str, str]:
    folders = match[1].split("/")[:-1] if (match := _IN_FOLDER.fullmatch(id_)) else []
    return {f"folder {depth}": name for depth, name in enumerate(folders[:FOLDER_DEPTH], 1)}


def _encoded(keys: list[int], cells: list[Any]) -> tuple[bytes, bytes, bytes]:
    if not set(map(type, cells)) <= _PLAIN:
        listed = [() if x is _ABSENT else x if isinstance(x, list) else (x,) for x in cells]
        keys = [key for key, items in zip(keys, listed, strict=True) for _ in items]
        cells = [x if type(x) in _PLAIN else _as_text(x) for x in chain.from_iterable(listed)]
    places = dict(zip(dict.fromkeys(cells), count()))
    codes = array("i", map(places.__getitem__, cells))
    return array("q", keys).tobytes(), codes.tobytes(), msgpack.packb(list(places), default=str)


def _as_text(value: Any) -> str:
    return "" if value is None else json.dumps(value, ensure_ascii=False)


def _write(connection: sqlite3.Connection, parts: Iterable[tuple[int, _Part]]) -> None:
    for shard, (keys, columns) in parts:
        connection.execute("REPLACE INTO shard_keys VALUES (?, ?)", [shard, keys])
        connection.execute("DELETE FROM parts WHERE shard = ?", [shard])
        rows = ((name, shard, *encoded) for name, *encoded in columns)
        connection.executemany("INSERT INTO parts VALUES (?, ?, ?, ?, ?)", rows)
