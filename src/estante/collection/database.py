"""A collection's SQLite file: its format version, transactions and settings."""

import json
import re
import shutil
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any
from weakref import WeakSet

from estante.collection.migrations import upgrade
from estante.errors import BusyError, EstanteError
from estante.formats.filesystem import sqlite_uri

FILE_NAME = "estante.sqlite"
FORMAT = 3
BUSY_SECONDS = 60
#: Tests for membership of a list that is bound as JSON, so that its length has no limit.
AMONG = "IN (SELECT value FROM json_each(?))"
#: The first to know RETURNING.
OLDEST_SQLITE = (3, 35)

_UNWRITABLE = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY)
#: What a reader of a read-only collection may note for itself, until it closes.
_TRANSIENT_SETTINGS = (
    "recognised",
    "languages",
    "language",
    "language_model",
    "thesauri",
    "thesaurus_identifiers",
)
#: A log that a large addition has swollen is cut back to this.
_LOG_BYTES = 64 * 2**20
_NO_EXTENSION = re.compile(r"no such (?:module|function|table): (fts5|json)")


class Database:
    """One connection, for one thread at a time."""

    def __init__(self, path: Path, *, durable: bool = True, scratch: Path | None = None) -> None:
        """Given a `scratch` folder, the file is only read; an older format is migrated in a copy there."""
        self.path, self.format, self.read_only = path, FORMAT, scratch is not None
        self._streams: WeakSet[sqlite3.Cursor] = WeakSet()
        self._cached: dict[str, tuple[tuple[int, int], list[Any]]] = {}
        if sqlite3.sqlite_version_info < OLDEST_SQLITE:
            raise EstanteError("collection.old-sqlite", found=sqlite3.sqlite_version)
        self._connection = _connect(path) if scratch is None else _connect_to_read(path, scratch)
        try:
            self.query("SELECT json(1)")  # a SQLite without JSON is refused before anything is written
            if (version := self.value("PRAGMA user_version")) > FORMAT:
                raise EstanteError("collection.newer", path=path.parent, found=version, known=FORMAT)
            if scratch is None:
                self._prepare(version, durable)
            else:
                self._prepare_to_read(version, scratch)
        except BaseException:
            self.close()
            raise

    def _prepare(self, version: int, durable: bool) -> None:
        self.query(f"PRAGMA synchronous = {'FULL' if durable else 'OFF'}")
        self.query(f"PRAGMA journal_size_limit = {_LOG_BYTES}")
        if version < FORMAT:
            _make_private(self.path)
            if version == 0:
                self._set_journal("WAL" if durable else "MEMORY")
            with self.transaction():
                if (version := self.value("PRAGMA user_version")) < FORMAT:  # another process may be first
                    upgrade(self, version, FORMAT)

    def _prepare_to_read(self, version: int, scratch: Path) -> None:
        """Temporary tables hide the two that building an index or a layer writes to."""
        if version < FORMAT:
            self.format, copy = version, scratch / "migrated.sqlite"
            with explaining(copy), closing(_connect(copy)) as target:
                self._connection.backup(target)
            Database(copy, durable=False).close()
            self.close()
            self._connection = _connect(copy, "mode=ro")
        for table, key in (("settings", "name"), ("parts", "layer, shard")):
            self.query(f"CREATE TEMP TABLE {table} AS SELECT * FROM main.{table}")
            self.query(f"CREATE UNIQUE INDEX temp.{table}_key ON {table} ({key})")

    @property
    def in_transaction(self) -> bool:
        """Whether what is written now may yet be undone."""
        return self._connection.in_transaction

    def check_writable(self) -> None:
        if self.read_only:
            raise EstanteError("collection.read-only", path=self.path.parent)

    def _set_journal(self, mode: str) -> None:
        """SQLite does not wait here for another process that is making the same file."""
        for _ in range(100):
            with suppress(BusyError):
                self.query(f"PRAGMA journal_mode = {mode}")
                return
            time.sleep(0.05)
        self.query(f"PRAGMA journal_mode = {mode}")

    def query(self, sql: str, parameters: Sequence[Any] = ()) -> list[Any]:
        """All the rows of one statement."""
        try:
            with explaining(self.path), closing(self._connection.execute(sql, parameters)) as cursor:
                return cursor.fetchall()
        except EstanteError as error:
            if getattr(error.__cause__, "sqlite_errorcode", 0) == sqlite3.SQLITE_READONLY:
                self.check_writable()
            raise

    def cached_query(self, sql: str) -> list[Any]:
        """`query`, for a long scan that is asked for often: it runs again only once anyone has written."""
        if self._connection.in_transaction:  # what it sees may yet be rolled back
            return self.query(sql)
        state = self.value("PRAGMA data_version"), self._connection.total_changes
        if sql not in self._cached or self._cached[sql][0] != state:
            self._cached[sql] = state, self.query(sql)
        return self._cached[sql][1]

    def stream(self, sql: str, parameters: Sequence[Any] = ()) -> Iterator[Any]:
        """The rows of one statement, one by one, inside a `snapshot` or a `transaction`."""
        self._streams.add(cursor := self._connection.execute(sql, parameters))
        return cursor

    def end_streams(self) -> None:
        """Close the streams that were not read to their end: each keeps its view of the file."""
        for cursor in list(self._streams):
            cursor.close()

    @contextmanager
    def snapshot(self) -> Iterator[sqlite3.Connection]:
        """Read the collection as it is at one moment, keeping no writer waiting."""
        if self._connection.in_transaction:
            yield self._connection
            return
        with explaining(self.path), self._connection:
            self._connection.execute("BEGIN")
            yield self._connection
            self.end_streams()

    def value(self, sql: str, parameters: Sequence[Any] = ()) -> Any:
        """The first value of a statement's first row, or None."""
        rows = self.query(sql, parameters)
        return rows[0][0] if rows else None

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """Write all of the block or none of it; blocks nest. Keep it short: other writers wait for it."""
        self.check_writable()
        connection = self._connection
        with explaining(self.path):
            if not connection.in_transaction:
                with connection:
                    connection.execute("BEGIN IMMEDIATE")
                    yield connection
                return
            connection.execute("SAVEPOINT nested")
            try:
                yield connection
            except BaseException:
                if connection.in_transaction:  # a full disk ends the whole transaction by itself
                    connection.execute("ROLLBACK TO nested")
                raise
            finally:
                if connection.in_transaction:
                    connection.execute("RELEASE nested")

    def setting(self, name: str, default: Any = None) -> Any:
        """A stored JSON value."""
        stored = self.value("SELECT value FROM settings WHERE name = ?", [name])
        return default if stored is None else json.loads(stored)

    def set(self, name: str, value: Any) -> None:
        """Store a JSON value, as part of the open transaction if there is one."""
        if name.partition("/")[0] not in _TRANSIENT_SETTINGS:
            self.check_writable()
        self.query("REPLACE INTO settings VALUES (?, ?)", [name, json.dumps(value, ensure_ascii=False)])

    def rewrite(self) -> None:
        """Write the file anew and empty its log, so that nothing deleted is left in either."""
        self.query("VACUUM")
        if self.value("PRAGMA wal_checkpoint(TRUNCATE)"):
            raise BusyError("collection.being-read", path=self.path)

    def close(self) -> None:
        self._connection.close()


def _connect(path: Path, how: str = "") -> sqlite3.Connection:
    with explaining(path):
        name = sqlite_uri(path, how) if how else path
        return sqlite3.connect(
            name, BUSY_SECONDS, isolation_level=None, check_same_thread=False, uri=bool(how)
        )


def _connect_to_read(path: Path, scratch: Path) -> sqlite3.Connection:
    """SQLite reads a log only through an index beside it, which it cannot make in a read-only folder."""
    _, log, index = _files(path)
    if not log.exists():
        return _connect(path, "immutable=1")
    if not index.exists():
        for file in (path, log):
            shutil.copyfile(file, scratch / file.name)
        path = scratch / path.name
    return _connect(path, "mode=ro")


def _files(path: Path) -> list[Path]:
    return [path.with_name(path.name + ending) for ending in ("", "-wal", "-shm")]


def _make_private(path: Path) -> None:
    """Later side files take the database's mode. Some disks keep no modes, and only an owner may set one."""
    for file in (path.parent, *_files(path)):
        with suppress(OSError):
            file.chmod(file.stat().st_mode & 0o700)


@contextmanager
def explaining(path: Path) -> Iterator[None]:
    """Turn the failures of a disk or of a SQLite file into messages that say what to do."""
    try:
        yield
    except UnicodeEncodeError as error:
        near = ascii(error.object[max(0, error.start - 30) : error.end + 30])
        raise EstanteError("collection.not-unicode", text=near) from error
    except sqlite3.DatabaseError as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if extension := lacking_extension(error):
            raise EstanteError("collection.sqlite-lacks", extension=extension) from error
        if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
            raise BusyError("collection.locked", path=path) from error
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB) or "Could not decode" in str(error):
            raise EstanteError("collection.damaged", path=path, cause=str(error)) from error
        if code in _UNWRITABLE:
            raise EstanteError("collection.cannot-write", path=path, cause=str(error)) from error
        raise


def lacking_extension(error: sqlite3.Error) -> str | None:
    """``FTS5`` or ``JSON``, if the error says that this SQLite was built without it."""
    return (lacking := _NO_EXTENSION.match(str(error))) and lacking[1].upper()
