"""Where each document stood in its owner's table, so that the table can be given back."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from estante.collection.database import Database
from estante.formats.document import Document, Formats, Layout

_BATCH = 2_000
#: Each document's place in the newest sheet that holds it.
_NEWEST = "SELECT max(sheet) AS sheet, row, id, style FROM sheet_rows GROUP BY id"


@dataclass(frozen=True, slots=True)
class StoredSheet:
    """One reading of a table."""

    number: int
    file: str
    name: str
    layout: Layout
    #: The row, id and number formats of each document that no later table holds, from the top.
    rows: list[tuple[int, str, Formats]] = field(default_factory=list)
    #: The ids of those that a later table holds.
    moved: list[str] = field(default_factory=list)


class Sheets:
    """The stored layouts. Whatever writes here does so inside its caller's transaction."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def placer(self) -> "Placer":
        """Begin an addition. The one before can no longer be taken back, so what it superseded goes."""
        if self._database.value("SELECT count(*) FROM sheets") > 1:
            self._database.query(f"DELETE FROM sheet_rows WHERE sheet NOT IN (SELECT sheet FROM ({_NEWEST}))")
            self._drop_empty()
        return Placer(self._database)

    def newest(self) -> int:
        """The number of the last sheet read; 0 if there is none."""
        return int(self._database.value("SELECT max(sheet) FROM sheets") or 0)

    def take_back(self, newest: int) -> None:
        """Forget the sheets read since `newest` was; documents return to their earlier rows."""
        self._database.query("DELETE FROM sheet_rows WHERE sheet > ?", [newest])
        self._drop_empty()

    def forget(self, ids: Iterable[str]) -> None:
        """Erase these documents' rows, and all of a sheet that is left with none."""
        sql = "DELETE FROM sheet_rows WHERE id IN (SELECT value FROM json_each(?))"
        self._database.query(sql, [json.dumps(list(ids))])
        self._drop_empty()

    def current(self) -> list[StoredSheet]:
        """The sheets in which some document has its place, in the order read."""
        sheets, seen = [], set()
        for number, file, name, stored in self._database.query("SELECT * FROM sheets ORDER BY sheet DESC"):
            fields = json.loads(stored)
            styles = [_formats(style) for style in fields.pop("styles")]
            others = {row: (cells, _formats(style)) for row, cells, style in fields.pop("other_rows")}
            sheet = StoredSheet(number, file, name, Layout(**fields, other_rows=others))
            sql = "SELECT row, id, style FROM sheet_rows WHERE sheet = ? ORDER BY row"
            for row, id_, style in self._database.query(sql, [number]):
                if id_ in seen:
                    sheet.moved.append(id_)
                else:
                    seen.add(id_)
                    sheet.rows.append((row, id_, styles[style]))
            sheets.append(sheet)
        return [sheet for sheet in reversed(sheets) if sheet.rows]

    def _drop_empty(self) -> None:
        held = "SELECT 1 FROM sheet_rows WHERE sheet_rows.sheet = sheets.sheet"
        self._database.query(f"DELETE FROM sheets WHERE NOT EXISTS ({held})")


class Placer:
    """Records the rows of one addition."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._sheets: dict[Layout, tuple[int, dict[Formats, int]]] = {}
        self._pending: list[tuple[int, int | None, str, int]] = []

    def place(self, document_id: str, document: Document) -> None:
        """Note the row of a document, under the id that the collection gave it."""
        origin = document.origin
        if origin is None or origin.layout is None:
            return
        if origin.layout not in self._sheets:
            sql = "INSERT INTO sheets VALUES (NULL, ?, ?, ?) RETURNING sheet"
            number = self._database.value(sql, [origin.file, origin.sheet, _json(origin.layout, [])])
            self._sheets[origin.layout] = number, {}
        number, styles = self._sheets[origin.layout]
        style = styles.setdefault(origin.formats, len(styles))
        self._pending.append((number, origin.row, document_id, style))
        if len(self._pending) >= _BATCH:
            self._flush()

    def finish(self) -> None:
        """Store the layouts, which are whole only when their tables have been read to the end."""
        self._flush()
        for layout, (number, styles) in self._sheets.items():
            self._database.query(
                "UPDATE sheets SET layout = ? WHERE sheet = ?", [_json(layout, styles), number]
            )

    def _flush(self) -> None:
        if self._pending:
            marks = ", ".join(["(?, ?, ?, ?)"] * len(self._pending))
            values = [value for row in self._pending for value in row]
            self._database.query(f"REPLACE INTO sheet_rows VALUES {marks}", values)
            self._pending = []


def _json(layout: Layout, styles: Iterable[Formats]) -> str:
    names = ("header", "keys", "header_row", "text_column", "id_column")
    fields = {name: getattr(layout, name) for name in names}
    others = [(number, *row) for number, row in layout.other_rows.items()]
    return json.dumps({**fields, "other_rows": others, "styles": list(styles)}, default=str)


def _formats(stored: list[Any]) -> Formats:
    return tuple((column, code) for column, code in stored)
