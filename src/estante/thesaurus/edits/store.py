"""The log of edits in the collection's database."""

import json
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import astuple, fields
from datetime import UTC, datetime, timedelta
from itertools import groupby
from secrets import token_hex
from typing import Any

from estante.collection.database import Database
from estante.thesaurus.edits.model import ADDED, DEFINITION, DELETED, LINK, NO_LINK, Revision, TermEdit

_COLUMNS = ("revision", "time", "workbook", "undone", "place", *(each.name for each in fields(TermEdit)))
_SELECT = f"SELECT {', '.join(_COLUMNS)} FROM thesaurus_edits ORDER BY time, revision, place"
_INSERT = f"INSERT INTO thesaurus_edits ({', '.join(_COLUMNS)}) VALUES ({', '.join('?' * len(_COLUMNS))})"
_AMONG = "IN (SELECT value FROM json_each(?1))"


class EditLog:
    """Reads and writes a collection's revisions."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def revisions(self) -> list[Revision]:
        """The oldest first, with those that are undone."""
        groups = groupby(self._database.query(_SELECT), key=lambda row: row[:4])
        return [
            Revision(id_, time, workbook, bool(undone), tuple(TermEdit(*row[5:]) for row in rows))
            for (id_, time, workbook, undone), rows in groups
        ]

    def record(self, edits: Sequence[TermEdit], workbook: str = "") -> str:
        """Store edits as one revision, the latest even if the clock has gone back, and return its id."""
        with self._database.transaction() as connection:
            now = datetime.now(UTC)
            if last := self._database.value("SELECT max(time) FROM thesaurus_edits"):
                now = max(now, datetime.fromisoformat(last) + timedelta(microseconds=1))
            head = token_hex(4), now.isoformat(timespec="microseconds"), workbook, False
            connection.executemany(_INSERT, ((*head, at, *astuple(x)) for at, x in enumerate(edits)))
        return head[0]

    def set_undone(self, revision: str, undone: bool) -> None:
        with self._database.transaction():
            self._database.query(
                "UPDATE thesaurus_edits SET undone = ? WHERE revision = ?", [undone, revision]
            )

    def added_labels(self) -> list[str]:
        """The terms that people added, for the build to look for."""
        sql = "SELECT DISTINCT value FROM thesaurus_edits WHERE aspect = ? AND NOT undone ORDER BY 1"
        return [label for (label,) in self._database.query(sql, [ADDED])]

    def quotations(self) -> set[str]:
        """What the log may have taken from a document: labels and definitions."""
        sql = (
            "SELECT term_label FROM thesaurus_edits UNION SELECT other_label FROM thesaurus_edits "
            "UNION SELECT value FROM thesaurus_edits WHERE aspect = ?"
        )
        return {text for (text,) in self._database.query(sql, [DEFINITION]) if text}

    def erase(self, quotations: Set[str]) -> list[str]:
        """Drop these definitions, and the edits that only hide these terms; return the labels that stay."""
        self._database.query(
            f"DELETE FROM thesaurus_edits WHERE (aspect = ?2 AND value {_AMONG}) "
            f"OR ((term_label {_AMONG} OR other_label {_AMONG}) "
            "AND (undone OR (aspect = ?4 AND value = ?5) OR (aspect = ?3 AND term NOT IN "
            "(SELECT term FROM thesaurus_edits WHERE aspect NOT IN (?3, ?4) AND NOT undone))))",
            [json.dumps(sorted(quotations)), DEFINITION, DELETED, LINK, NO_LINK],
        )
        return sorted(quotations & self.quotations())

    def rows(self) -> list[dict[str, Any]]:
        """The table as an export keeps it."""
        return [dict(zip(_COLUMNS, row, strict=True)) for row in self._database.query(_SELECT)]

    def restore(self, rows: Iterable[Mapping[str, Any]]) -> None:
        """Bring in what `rows` gave, inside the caller's transaction. What is here already stays."""
        known = self._ids()
        for row in rows:
            if row["revision"] not in known:
                datetime.fromisoformat(row["time"])  # `record` reads it
                self._database.query(_INSERT, [row[column] for column in _COLUMNS])

    def lacking(self, rows: Iterable[Mapping[str, Any]]) -> int:
        """How many of the revisions in what `rows` gave are not here."""
        return len({row["revision"] for row in rows} - self._ids())

    def _ids(self) -> set[str]:
        return {id_ for (id_,) in self._database.query("SELECT DISTINCT revision FROM thesaurus_edits")}
