"""Where each document stood in its owner's table, so that the table can be given back."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from estante.collection.database import AMONG, Database
from estante.formats.document import Formats, Layout, Origin


class Place(NamedTuple):
    """A document's row in a sheet."""

    row: int
    id: str
    id_cell: Any
    formats: Formats


@dataclass(slots=True)
class StoredSheet:
    """One reading of a table."""

    file: str
    name: str
    layout: Layout
    #: The documents that no later table holds, from the top.
    rows: list[Place] = field(default_factory=list)
    #: Whether later tables hold most of its documents, so that these are the ones left over.
    superseded: bool = False


class Sheets:
    """The stored layouts. Whatever writes here does so inside its caller's transaction."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def placer(self) -> "Placer":
        """Begin an addition. The one before can no longer be taken back, so what it superseded may go."""
        if self._database.value(
            "SELECT count(*) > 1.5 * (SELECT total(documents) FROM shards) FROM sheet_rows"
        ):
            newest = "SELECT max(sheet) FROM sheet_rows GROUP BY id"
            self._database.query(f"DELETE FROM sheet_rows WHERE sheet NOT IN ({newest})")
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
        sql = f"DELETE FROM sheet_rows WHERE id {AMONG}"
        self._database.query(sql, [json.dumps(list(ids))])
        self._drop_empty()

    def current(self) -> list[StoredSheet]:
        """The sheets in which some document has its place, in the order read."""
        sheets, seen = [], set()
        for number, file, name, stored in self._database.query("SELECT * FROM sheets ORDER BY sheet DESC"):
            fields = json.loads(stored)
            styles = [_formats(style) for style in fields.pop("styles")]
            others = {row: (cells, _formats(style)) for row, cells, style in fields.pop("other_rows")}
            sheet = StoredSheet(file, name, Layout(**fields, other_rows=others))
            sql = "SELECT row, id, coalesce(typed, id), style FROM sheet_rows WHERE sheet = ? ORDER BY row"
            for row, id_, typed, style in (rows := self._database.query(sql, [number])):
                if id_ not in seen:
                    seen.add(id_)
                    sheet.rows.append(Place(row, id_, typed, styles[style]))
            sheet.superseded = 2 * len(sheet.rows) < len(rows)
            sheets.append(sheet)
        return [sheet for sheet in reversed(sheets) if sheet.rows]

    def dump(self, renamed: Mapping[str, str]) -> list[list[Any]]:
        """Each sheet's file, name, layout and rows, for an export in which metadata keys are `renamed`."""
        query, sheets = self._database.query, []
        for number, file, name, stored in query("SELECT * FROM sheets ORDER BY sheet"):
            layout = json.loads(stored)
            own = layout["text_column"], layout["id_column"]  # these are no metadata
            for field_ in ("keys", "leading_columns"):
                layout[field_] = [key if key in own else renamed.get(key, key) for key in layout[field_]]
            rows = query("SELECT row, id, typed, style FROM sheet_rows WHERE sheet = ?", [number])
            sheets.append([file, name, layout, rows])
        return sheets

    def restore(self, sheets: Iterable[list[Any]], ids: Mapping[str, str]) -> None:
        """Take what `dump` gave, with each document's id here. One that has a row already keeps it."""
        database = self._database
        placed = {id_ for (id_,) in database.query("SELECT id FROM sheet_rows")} if sheets else set()
        for file, name, layout, rows in sheets:
            sql = "INSERT INTO sheets VALUES (NULL, ?, ?, ?) RETURNING sheet"
            number = database.value(sql, [file, name, json.dumps(layout)])
            for row, id_, typed, style in rows:
                if id_ in ids and ids[id_] not in placed:
                    cell = id_ if typed is None and ids[id_] != id_ else typed
                    database.query(
                        "INSERT INTO sheet_rows VALUES (?, ?, ?, ?, ?)", [number, row, ids[id_], cell, style]
                    )
        self._drop_empty()

    def _drop_empty(self) -> None:
        held = "SELECT 1 FROM sheet_rows WHERE sheet_rows.sheet = sheets.sheet"
        self._database.query(f"DELETE FROM sheets WHERE NOT EXISTS ({held})")


class Placer:
    """Records the rows of one addition."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._sheets: dict[Layout, tuple[int, dict[Formats, int]]] = {}

    def place(self, origin: Origin, layout: Layout) -> tuple[int, int]:
        """The `sheet` and `style` that rows with this layout and this origin's formats have."""
        if layout not in self._sheets:
            sql = "INSERT INTO sheets VALUES (NULL, ?, ?, ?) RETURNING sheet"
            self._sheets[layout] = self._database.value(sql, [origin.file, origin.sheet, "{}"]), {}
        number, styles = self._sheets[layout]
        return number, styles.setdefault(origin.formats, len(styles))

    def finish(self) -> None:
        """Store the layouts, which are whole only when their tables have been read to the end."""
        for layout, (number, styles) in self._sheets.items():
            self._database.query(
                "UPDATE sheets SET layout = ? WHERE sheet = ?", [_json(layout, styles), number]
            )


def _json(layout: Layout, styles: Iterable[Formats]) -> str:
    names = ("header", "keys", "header_row", "margin", "text_column", "leading_columns", "id_column")
    fields = {name: getattr(layout, name) for name in names}
    others = [(number, *row) for number, row in layout.other_rows.items()]
    return json.dumps({**fields, "other_rows": others, "styles": list(styles)}, default=str)


def _formats(stored: list[Any]) -> Formats:
    return tuple((column, code) for column, code in stored)
