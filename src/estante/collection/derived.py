"""A SQLite file that is derived from a collection's shards, follows them, and is made again when damaged."""

import sqlite3
import time
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import chain
from pathlib import Path
from typing import Any, Generic, TypeVar

from estante.collection import Collection, Shard
from estante.collection.database import BUSY_SECONDS, explaining, lacking_extension
from estante.collection.products import BuildStatus, Product
from estante.formats.filesystem import delete
from estante.progress import warn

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


class DerivedDatabase(Product, Generic[Part]):
    """What a derived file holds, and how a shard gets into it.

    `version` changes whenever the file would hold something else. `compute` gives each of some shards' parts,
    in order. `write` puts parts in place of their earlier ones. `finish` works out what depends on them all.
    """

    def __init__(
        self,
        collection: Collection,
        name: str,
        version: str,
        schema: str,
        compute: Callable[[Sequence[Shard]], Iterator[Part]],
        write: Callable[[sqlite3.Connection, Iterable[tuple[int, Part]]], None],
        finish: Callable[[sqlite3.Connection], None] = lambda connection: None,
    ) -> None:
        super().__init__(name, collection.locks)
        self._collection, self._file = collection, f"{name}.sqlite"
        self._path = collection.derived(self._file, to_write=False)
        self._version, self._schema = version, schema
        self._compute, self._write, self._finish = compute, write, finish

    def status(self) -> BuildStatus:
        since = None
        with explaining(self._path), _suppressing_damage():
            since = self._revision()
        backlog = self._collection.documents.shards(since or 0)
        # At revision 0 with work to do, the first build has not ended.
        return BuildStatus(since is not None and (since > 0 or not backlog), backlog)

    def build(self) -> None:
        self.read(lambda connection: None)

    def read(self, work: Callable[[sqlite3.Connection], R]) -> R:
        """Build the file and run `work` on it. On damage, `work` runs again on a new file."""
        with explaining(self._path):
            with _suppressing_damage():
                return self._read(work)
            warn("collection.rebuilding-damaged", name=self.name)
            with self._locks.hold(self.name):
                self._path = self._collection.derived(self._file)
                _delete(self._path)
            return self._read(work)

    def _read(self, work: Callable[[sqlite3.Connection], R]) -> R:
        super().build()
        with _connect(self._path) as connection:
            return work(connection)

    def _revision(self) -> int | None:
        """The collection's revision when the file was last complete; None if it is absent or outdated."""
        if not self._path.exists():
            return None
        with _connect(self._path) as connection:
            if not value(connection, "SELECT count(*) FROM sqlite_master"):  # killed as it was being made
                return None
            revision = value(connection, "SELECT revision FROM version WHERE version = ?", self._version)
        return None if revision is None or revision > self._collection.documents.revision else int(revision)

    def _update(self, status: BuildStatus) -> None:
        """Only whole shards are committed, so a killed update goes on from the last of them."""
        self._path = self._collection.derived(self._file)
        revision = max((shard.revision for shard in status.backlog), default=0)
        if new := self._revision() is None:  # damage raises here, for `read` to announce
            _delete(self._path)
        with _connect(self._path) as connection:
            connection.execute(f"PRAGMA synchronous = {'OFF' if self._collection.temporary else 'NORMAL'}")
            connection.create_function("crc32", 2, zlib.crc32)  # for a checksum that grows with its blob
            if new:
                connection.executescript(f"BEGIN; {_SCHEMA} {self._schema}")
                with connection:
                    connection.execute("INSERT INTO version VALUES (?, 0)", [self._version])
            done = dict(connection.execute("SELECT shard, revision FROM shards"))
            todo = [shard for shard in status.backlog if done.get(shard.number) != shard.revision]
            connection.execute(f"PRAGMA cache_size = -{_CACHE_KIB}")
            parts = zip(todo, self._compute(todo), strict=True)
            with connection:
                for first in parts:
                    self._write(connection, _until_commit(connection, chain([first], parts)))
                    connection.commit()
                self._finish(connection)
                connection.execute("UPDATE version SET revision = ?", [revision])


@contextmanager
def _suppressing_damage() -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        if getattr(error, "sqlite_errorcode", _DAMAGE[0]) & 0xFF not in _DAMAGE or lacking_extension(error):
            raise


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
        delete(file)
