"""A collection's SQLite file: its format version, transactions and settings."""

import json
import re
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from estante.collection.migrations import upgrade
from estante.errors import BusyError, EstanteError

FILE_NAME = "estante.sqlite"
FORMAT = 2
BUSY_SECONDS = 60
#: The first to know RETURNING.
OLDEST_SQLITE = (3, 35)

_UNWRITABLE = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY)
_LACKING = re.compile(r"no such (?:module|function|table): (fts5|json)")


class Database:
    """One connection, for one thread at a time."""

    def __init__(self, path: Path, *, durable: bool = True) -> None:
        self.path, self.format = path, FORMAT
        if sqlite3.sqlite_version_info < OLDEST_SQLITE:
            raise EstanteError("collection.old-sqlite", found=sqlite3.sqlite_version)
        with explaining(path):
            self._connection = sqlite3.connect(
                path, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False
            )
        try:
            self._prepare(durable)
        except BaseException:
            self.close()
            raise

    def _prepare(self, durable: bool) -> None:
        self.query("SELECT json(1)")  # a SQLite without JSON is refused before anything is written
        version = self.value("PRAGMA user_version")
        if version > FORMAT:
            raise EstanteError("collection.newer", path=self.path.parent, found=version, known=FORMAT)
        self.query(f"PRAGMA synchronous = {'FULL' if durable else 'OFF'}")
        if version == 0:
            self._set_journal("WAL" if durable else "MEMORY")
        if version < FORMAT:
            with self.transaction():
                if (version := self.value("PRAGMA user_version")) < FORMAT:  # another process may be first
                    upgrade(self, version, FORMAT)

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
        with explaining(self.path), closing(self._connection.execute(sql, parameters)) as cursor:
            return cursor.fetchall()

    def value(self, sql: str, parameters: Sequence[Any] = ()) -> Any:
        """The first value of a statement's first row, or None."""
        rows = self.query(sql, parameters)
        return rows[0][0] if rows else None

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """Write all of the block or none of it; blocks nest. Keep it short: other writers wait for it."""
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
        self.query("REPLACE INTO settings VALUES (?, ?)", [name, json.dumps(value, ensure_ascii=False)])

    def rewrite(self) -> None:
        """Write the file anew and empty its log, so that nothing deleted is left in either."""
        self.query("VACUUM")
        if self.value("PRAGMA wal_checkpoint(TRUNCATE)"):
            raise BusyError("collection.being-read", path=self.path)

    def close(self) -> None:
        self._connection.close()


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
    return (lacking := _LACKING.match(str(error))) and lacking[1].upper()
