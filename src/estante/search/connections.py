"""Keeping an index between queries, so that what one query has read serves the next."""

import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from weakref import WeakSet

from estante.collection.database import BUSY_SECONDS


class Connections(threading.local):
    """Each thread's connection to a file, made when it is first needed.

    None outlasts a query: Windows would not let `remove` delete a file that is open.
    """

    def __init__(self, path: Path) -> None:
        self._path = path
        self._connection: sqlite3.Connection | None = None
        self._cursors: WeakSet[sqlite3.Cursor] = WeakSet()

    def execute(self, sql: str, parameters: Sequence[Any] = ()) -> sqlite3.Cursor:
        if self._connection is None:
            self._connection = sqlite3.connect(self._path, timeout=BUSY_SECONDS)
        self._cursors.add(cursor := self._connection.execute(sql, parameters))
        return cursor

    @contextmanager
    def closing(self) -> Iterator[None]:
        try:
            yield
        finally:
            connection, self._connection = self._connection, None
            while self._cursors:  # one that is not read to its end would keep the file open
                self._cursors.pop().close()
            if connection is not None:
                connection.close()


def stamp(path: Path) -> tuple[int, ...] | None:
    """What changes when a file is written or replaced; None if it is gone."""
    try:
        stat = path.stat()
    except OSError:
        return None
    return stat.st_ino, stat.st_size, stat.st_mtime_ns
