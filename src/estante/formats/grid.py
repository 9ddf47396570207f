"""What every kind of table is read into, and how a header is found among rows of cells."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain, islice, zip_longest
from typing import Any, NamedTuple

from estante.errors import InputError
from estante.formats import limits
from estante.formats.document import Formats, Layout
from estante.formats.text import shorten, typed_key
from estante.messages import Message


class SheetRow(list[Any]):
    """A row's cells, with its number in a spreadsheet: in a text file, a row may span several lines."""

    __slots__ = ("formats", "number")
    number: int
    formats: Formats


class Record(dict[str, Any]):
    """A row's cells by column."""

    __slots__ = ("row",)
    row: SheetRow


class Fault(NamedTuple):
    """A cell that reads as empty: its name, and the error that it shows or "" if it was never computed."""

    cell: str
    error: str


#: A row's line number and its cells.
Cells = tuple[int, SheetRow]
Records = Iterator[tuple[int, dict[str, Any]]]
#: For each column that a reader looks for, the names that it may go by.
Names = Collection[Sequence[str]]

#: From this many words a cell is prose, and from `_LONG_WORDS` it is no column's name even without a stop.
PROSE_WORDS = 4
_LONG_WORDS = 13
_LONGEST_NAME = 200
_FIGURE = re.compile(r"[\d\s.,:/T+-]*")


@dataclass(frozen=True, slots=True)
class Grid:
    """The filled rows of a text file or of one sheet."""

    source: str
    rows: Iterator[Cells]
    sheet: str = ""
    #: The empty columns to the left of all rows.
    margin: int = 0
    hidden: bool = False
    #: By row number and a cell's index, filled in as the rows are read.
    faults: dict[int, dict[int, Fault]] = field(default_factory=dict)
    #: Likewise, the cells that only continue a merged one above them.
    copies: dict[int, list[int]] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Table:
    """Records under named columns, each with its line number."""

    source: str
    header: Sequence[str]
    records: Records
    sheet: str = ""
    #: Of a table read from a grid, whose records are then `Record`s.
    layout: Layout | None = None
    grid: Grid | None = None

    def column(self, names: Sequence[str]) -> str | None:
        """The column that goes by the earliest of `names`, in any case and with or without accents."""
        for name in names:
            found = [column for column in self.header if column_key(column) == column_key(name)]
            if len(found) > 1 and (name not in found or found.count(name) > 1):
                raise InputError(self.source, "formats.repeated-column", n=len(found), name=name)
            if found:
                return name if name in found else found[0]
        return None

    def value(self, record: dict[str, Any], column: str, line: int) -> Any:
        """A record's value in a column that every record must have."""
        if column in record:
            return record[column]
        if type(record) is Record:  # an empty cell under no heading
            return ""
        for key, value in record.items():
            if column_key(key) == column_key(column):
                return value
        raise InputError(self.source, "formats.record-lacks-key", line, name=column, keys=listed(record))


@lru_cache(maxsize=1024)
def column_key(name: str) -> str:
    """A column's name without case, accents or punctuation."""
    return re.sub(r"[\W_]+", "", typed_key(name[:_LONGEST_NAME])) or name


def column_letters(index: int) -> str:
    """A spreadsheet's name for a column: 0 is A, and 26 is AA."""
    return (column_letters(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def sheet_source(source: str, sheet: str, sheets: int) -> str:
    """What messages call one of a file's sheets."""
    return Message("formats.sheet", source=source, sheet=sheet) if sheets > 1 else source


def listed(names: Iterable[str]) -> str:
    """Column names as a message shows them."""
    shown = [repr(shorten(name, 40)) for name in names if name]
    return ", ".join(shown[:30] + ["..."] * (len(shown) > 30)) or Message("formats.no-names")


def cell_text(value: Any) -> str:
    """A cell as its owner sees it: the number 1.0 is "1", and nothing is ""."""
    if type(value) is str:
        return value.strip()
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else str(value).strip()


def recognised(cells: Sequence[Any], names: Names) -> int:
    """How many of the columns looked for are named among `cells`."""
    keys = {column_key(cell[:_LONGEST_NAME]) for cell in cells if isinstance(cell, str)}
    return sum(any(column_key(name) in keys for name in aliases) for aliases in names)


def find_header(rows: Sequence[Sequence[Any]], names: Names) -> int:
    """The index of the header: the first row that names most columns, else the first of the usual width."""
    filled = [sum(cell != "" for cell in row) for row in rows]
    hits = [recognised(row, names) for row in rows]
    usual = Counter(filled).most_common(1)[0][0]
    first = next(index for index, count in enumerate(filled) if count >= usual)
    for index in range(first + 1, len(rows)):
        if hits[index] == 1 and starts_with_record(rows[index:]):  # a value, as "Texto" is under "Tipo"
            hits[index] = 0
    if any(hits):
        return max(range(len(rows)), key=lambda index: (hits[index], filled[index] >= min(usual, 2)))
    if first and starts_with_record(rows[first:]) and any(map(cell_text, rows[first - 1][1:])):
        return first - 1  # a header that leaves some column unnamed; a title would fill only the first
    return first


def over_figures(rows: Sequence[Sequence[Any]]) -> list[str]:
    """The first row's cells in the columns that below it hold only numbers or dates."""
    columns = (list(map(cell_text, column)) for column in zip_longest(*rows))
    return [top for top, *below in columns if any(below) and all(map(_FIGURE.fullmatch, below))]


def names_figures(rows: Sequence[Sequence[Any]]) -> bool:
    """Whether the first row has a word above a column of figures, as only a header does."""
    return not all(map(_FIGURE.fullmatch, over_figures(rows)))


def starts_with_record(rows: Sequence[Sequence[Any]]) -> bool:
    """Whether the first row is surely no header: it holds a sentence, or prose and a figure above figures."""
    prose = [cell for cell in map(cell_text, rows[0]) if len(cell.split(maxsplit=PROSE_WORDS)) >= PROSE_WORDS]
    if not prose or names_figures(rows):
        return False
    return any(over_figures(rows)) or any(
        cell.endswith((".", "!", "…")) or (len(cell.split()) >= _LONG_WORDS and not cell.endswith(("?", ":")))
        for cell in prose
    )


def under_header(grid: Grid, names: Names) -> Table:
    """The rows below a grid's header, as records. Titles above it and repeats of it are left out.

    A table with no header has the columns ``column 1``, ``column 2`` and so on.
    """
    top = list(islice(grid.rows, limits.HEADER_ROWS))
    if not top:
        return Table(grid.source, (), iter(()), grid.sheet, grid=grid)
    rows = [cells for _, cells in top]
    index = find_header(rows, names)
    header: Sequence[Any] = rows[index]
    titles, body, header_row = rows[:index], top[index + 1 :], rows[index].number
    if not recognised(header, names) and starts_with_record(rows[index:]):
        header = [f"column {number}" for number in range(1, len(header) + 1)]
        titles, body, header_row = [], top, 0
    if grid.sheet:  # a sheet's rows may differ in length, with no separator to be mistaken for
        header = [*header, *[""] * (max(map(len, rows)) - len(header))]
    layout = Layout(list(header), distinct_names(header), header_row, grid.margin)
    layout.other_rows = {row.number: (row, row.formats) for row in titles}
    records = _records(grid.source, layout, chain(body, grid.rows))
    return Table(grid.source, list(map(cell_text, header)), records, grid.sheet, layout, grid)


def distinct_names(header: Sequence[Any]) -> list[str]:
    """A distinct name for every column."""
    keys: dict[str, None] = {}
    for number, name in enumerate(map(cell_text, header), 1):
        key = name if name and name not in keys else f"{name or 'column'} {number}"
        keys[key if key not in keys else f"{key} ({number})"] = None
    return list(keys)


def _records(source: str, layout: Layout, rows: Iterable[Cells]) -> Records:
    header, keys, width = layout.header, layout.keys, len(layout.header)
    unnamed = [key for key, name in zip(keys, header, strict=True) if not cell_text(name)]
    for line, cells in rows:
        if cells == header:
            layout.other_rows[cells.number] = cells, ()
            continue
        if len(cells) > width and any(map(cell_text, cells[width:])):
            raise InputError(source, "formats.row-too-wide", line, n=len(cells), width=width)
        padded = cells if len(cells) >= width else cells + [""] * (width - len(cells))
        record = Record(zip(keys, padded, strict=False))
        record.row = cells
        for key in unnamed:
            if record.get(key) == "":
                del record[key]
        yield line, record
