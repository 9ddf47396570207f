"""Reading a built thesaurus's file, one term at a time."""

import json
import sqlite3
import struct
import threading
from collections.abc import Sequence
from contextlib import closing, suppress
from functools import cached_property
from math import inf
from pathlib import Path
from typing import Any

from estante.collection.database import AMONG
from estante.errors import EstanteError
from estante.formats.filesystem import register, sqlite_uri
from estante.thesaurus.model import Term, TermLink

#: Raised whenever the same documents and settings would give another file.
FORMAT = 6

_UNTYPED = ("related", "", False, False)


class DamagedError(EstanteError):
    """A thesaurus's file that cannot be read, and must be built again."""


class ThesaurusFile:
    """The file as it was when opened: a rebuild puts another in its place and leaves this one whole."""

    def __init__(self, path: Path) -> None:
        self._path, self._turn, self._on_disk = path, threading.Lock(), True
        self._connection = sqlite3.connect(sqlite_uri(path, "immutable=1"), uri=True, check_same_thread=False)
        register(self, path)

    def close(self) -> None:
        with self._turn:
            self._on_disk = False
            if hasattr(self, "_connection"):
                self._connection.close()

    __del__ = close

    def let_go(self) -> None:
        """Go on from a copy in memory, so that Windows lets the file be replaced or erased."""
        with self._turn:
            if self._on_disk:
                copy = sqlite3.connect(":memory:", check_same_thread=False)
                with closing(self._connection), suppress(sqlite3.DatabaseError):  # `query` reports damage
                    self._connection.backup(copy)
                self._connection, self._on_disk = copy, False

    def query(self, sql: str, *parameters: Any) -> list[Any]:
        try:
            with self._turn, closing(self._connection.execute(sql, parameters)) as cursor:
                return cursor.fetchall()
        except sqlite3.DatabaseError as error:
            raise DamagedError("thesaurus.damaged", path=str(self._path)) from error

    @cached_property
    def about(self) -> dict[str, Any]:
        """The format, method and language, and what it was built from."""
        return dict(json.loads(self.query("SELECT json FROM about")[0][0]))

    def is_whole(self) -> bool:
        with suppress(DamagedError):
            return self.query("PRAGMA quick_check(1)") == [("ok",)]
        return False

    def spelt(self, spellings: Sequence[str]) -> int | None:
        """The number of the term with the earliest of these spellings."""
        rows = self.query(
            "SELECT number FROM json_each(?) AS wanted CROSS JOIN spellings ON spelling = value "
            "CROSS JOIN terms USING (number) ORDER BY wanted.key, distance, frequency DESC, number LIMIT 1",
            json.dumps(spellings),
        )
        return int(rows[0][0]) if rows else None

    def terms(self, numbers: Sequence[int] | None = None) -> dict[int, Term]:
        """These terms, or all."""
        which = () if numbers is None else (json.dumps(numbers),)
        rows = self.query(f"SELECT * FROM terms {f'WHERE number {AMONG}' * len(which)}", *which)
        return {number: Term(*fields) for number, *fields in rows}

    def array(self, number: int, column: str, kind: str) -> tuple[Any, ...]:
        """One of a term's arrays; `kind` is the `struct` code of its items."""
        ((data,),) = self.query(f"SELECT {column} FROM arrays WHERE number = ?", number)
        return struct.unpack(f"<{len(data) // struct.calcsize(f'<{kind}')}{kind}", data)

    def links(
        self, number: int, terms: dict[int, Term] | None = None, ranks: float = inf
    ) -> dict[int, TermLink]:
        """A term's links by the related term's number. Whoever has all the `terms` saves a query.

        Its neighbours come first, then its other established links with a score of 0. Beyond `ranks`,
        only typed links are given.
        """
        scores = dict(
            zip(self.array(number, "neighbours", "i"), self.array(number, "scores", "f"), strict=True)
        )
        rows = self.query("SELECT related, relation, reason, guess FROM types WHERE number = ?", number)
        types = {related: (relation, reason, False, bool(guess)) for related, relation, reason, guess in rows}
        scores |= {related: 0 for related in types if related not in scores}
        terms = terms or self.terms(list(scores))
        return {
            at: TermLink(
                terms[at].key, terms[at].label, rank, float(f"{score:.5g}"), *types.get(at, _UNTYPED), rank
            )
            for rank, (at, score) in enumerate(scores.items(), 1)
            if rank <= ranks or at in types
        }

    def definitions(self, number: int) -> list[tuple[int, int, int]]:
        """Where the text defines a term, the best first: a document's key, a start and an end."""
        return self.query("SELECT doc, start, end FROM definitions WHERE number = ? ORDER BY rank", number)

    def defined(self) -> set[int]:
        """The terms that the text defines."""
        return {number for (number,) in self.query("SELECT DISTINCT number FROM definitions")}

    def context_names(self, numbers: Sequence[int]) -> dict[int, str]:
        return dict(self.query(f"SELECT * FROM contexts WHERE number {AMONG}", json.dumps(numbers)))
