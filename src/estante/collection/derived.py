"""A SQLite file that is derived from a collection's shards, follows them, and is made again when damaged."""

import sqlite3
import time
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any, Generic, TypeVar

from estante.collection import Collection, Shard
from estante.collection.database import BUSY_SECONDS, explaining
from estante.progress import log

Part = TypeVar("Part")
R = TypeVar("R")

#: The work that a killed update may lose. A commit for each shard would write the same pages many times.
COMMIT_SECONDS = 1.0
_CACHE_KIB = 64 * 1024

_SCHEMA = """
CREATE TABLE version (version TEXT NOT NULL, revision INTEGER NOT NULL);
CREATE TABLE shards (shard INTEGER PRIMARY KEY, revision INTEGER NOT NULL);
"""
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CONSTRAINT)


@dataclass(frozen=True, slots=True)
class Store(Generic[Part]):
    """What a derived file holds, and how a shard gets into it."""

    name: str
    #: Changes whenever the file would hold something else; one of another version is made again.
    version: str
    schema: str
    #: Each of these shards' parts, in order.
    compute: Callable[[Sequence[Shard]], Iterator[Part]]
    #: Puts some shards' parts in place of their earlier ones, in one transaction.
    write: Callable[[sqlite3.Connection, Iterable[tuple[int, Part]]], None]
    #: Works out what depends on all the shards, once they are in.
    finish: Callable[[sqlite3.Connection], None] = lambda connection: None

    def read(self, collection: Collection, work: Callable[[sqlite3.Connection], R]) -> R:
        """Bring the file up to date and run `work` on it. On damage, `work` runs again on a new file."""
        path = collection.derived(f"{self.name}.sqlite")
        with explaining(path):
            try:
                with self._open(collection, path) as connection:
                    return work(connection)
            except sqlite3.DatabaseError as error:
                if getattr(error, "sqlite_errorcode", _DAMAGE[0]) & 0xFF not in _DAMAGE:
                    raise
            log.warning("The %s was damaged, and is being rebuilt.", self.name)
            with collection.building(self.name):
                _delete(path)
            with self._open(collection, path) as connection:
                return work(connection)

    @contextmanager
    def _open(self, collection: Collection, path: Path) -> Iterator[sqlite3.Connection]:
        if self._revision(path) != collection.documents.revision:
            with collection.building(self.name):
                self._update(collection, collection.derived(path.name))
        with _connect(path) as connection:
            yield connection

    def _revision(self, path: Path) -> int | None:
        """The collection's revision when the file was last complete; None if it is of no use."""
        if not path.exists():
            return None
        with _connect(path) as connection:
            if not value(connection, "PRAGMA schema_version"):
                return None
            revision: int | None = value(
                connection, "SELECT revision FROM version WHERE version = ?", self.version
            )
            return revision

    def _update(self, collection: Collection, path: Path) -> None:
        """Only whole shards are committed, so a killed update goes on from the last of them."""
        since, revision = self._revision(path), collection.documents.revision
        if since is None or since > revision:
            _delete(path)
            since = None
        with _connect(path) as connection:
            connection.execute(f"PRAGMA synchronous = {'OFF' if collection.temporary else 'NORMAL'}")
            connection.create_function("crc32", 2, zlib.crc32)  # for a checksum that grows with its blob
            if since is None:
                connection.executescript(f"BEGIN; {_SCHEMA} {self.schema}")
                with connection:
                    connection.execute("INSERT INTO version VALUES (?, 0)", [self.version])
            done = dict(connection.execute("SELECT shard, revision FROM shards"))
            changed = collection.documents.shards(since or 0)
            todo = [shard for shard in changed if done.get(shard.number) != shard.revision]
            connection.execute(f"PRAGMA cache_size = -{_CACHE_KIB}")
            parts = zip(todo, self.compute(todo), strict=True)
            with connection:
                for first in parts:
                    self.write(connection, _until_commit(connection, chain([first], parts)))
                    connection.commit()
                self.finish(connection)
                connection.execute("UPDATE version SET revision = ?", [revision])


def _until_commit(
    connection: sqlite3.Connection, parts: Iterator[tuple[Shard, Part]]
) -> Iterator[tuple[int, Part]]:
    """The parts that come before it is time to commit, each noted as done."""
    deadline = time.monotonic() + COMMIT_SECONDS
    for shard, part in parts:
        connection.execute("REPLACE INTO shards VALUES (?, ?)", [shard.number, shard.revision])
        yield shard.number, part
        if time.monotonic() >= deadline:
            return


def value(connection: sqlite3.Connection, sql: str, *parameters: object) -> Any:
    """The first value of a statement's first row, or None."""
    rows = connection.execute(sql, parameters).fetchall()
    return rows[0][0] if rows else None


def _connect(path: Path) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(path, timeout=BUSY_SECONDS))


def _delete(path: Path) -> None:
    for file in (path.with_name(f"{path.name}-journal"), path):
        file.unlink(missing_ok=True)
