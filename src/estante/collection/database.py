"""A collection's SQLite file: its format version, transactions and settings."""

import json
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from estante.errors import BusyError, EstanteError

FILE_NAME = "estante.sqlite"
FORMAT = 1
BUSY_SECONDS = 60


class Database:
    """One connection, for one thread at a time."""

    def __init__(self, path: Path, *, durable: bool = True) -> None:
        self.path = path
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
        version = self.value("PRAGMA user_version")
        if version > FORMAT:
            raise EstanteError(
                f"{self.path.parent} was written by a newer Estante (format {version}; this one reads up to "
                f"{FORMAT}) and was left as it is. Upgrade Estante to open it."
            )
        self.query(f"PRAGMA synchronous = {'FULL' if durable else 'OFF'}")
        if version == 0:
            self._set_journal("WAL" if durable else "MEMORY")
            with self.transaction() as connection:
                if self.value("PRAGMA user_version") == 0:  # another process may have come first
                    for statement in Path(__file__).with_name("schema.sql").read_text("utf-8").split(";\n"):
                        connection.execute(statement)
                    connection.execute(f"PRAGMA user_version = {FORMAT}")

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
        """Write all of the block or none of it. Keep it short: other writers wait for it."""
        with explaining(self.path), self._connection:
            self._connection.execute("BEGIN IMMEDIATE")
            yield self._connection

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
            raise BusyError(f"Another program is reading {self.path}. Close it.")

    def close(self) -> None:
        self._connection.close()


@contextmanager
def explaining(path: Path) -> Iterator[None]:
    """Turn the failures of a disk or of a SQLite file into messages that say what to do."""
    try:
        yield
    except UnicodeEncodeError as error:
        near = ascii(error.object[max(0, error.start - 30) : error.end + 30])
        raise EstanteError(f"{near} is not valid Unicode. Check the encoding that it was read in.") from error
    except sqlite3.DatabaseError as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
            raise BusyError(
                f"Another program keeps {path} locked. Try again when it has finished."
            ) from error
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB) or str(error).startswith(
            "Could not decode"
        ):
            raise EstanteError(f"{path} is damaged ({error}). Restore it from a copy.") from error
        if code in (
            sqlite3.SQLITE_FULL,
            sqlite3.SQLITE_IOERR,
            sqlite3.SQLITE_CANTOPEN,
            sqlite3.SQLITE_READONLY,
        ):
            raise EstanteError(
                f"Cannot write {path}: {error}. Check that the disk has room and that you may write there, "
                "then run the command again. What was finished is kept."
            ) from error
        raise
