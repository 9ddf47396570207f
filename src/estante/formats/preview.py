"""A table's first rows with the columns that would be taken, before anything is added."""

from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from estante.formats import limits
from estante.formats.grid import Table, cell_text
from estante.formats.readers import ColumnError, Source
from estante.formats.readers.columns import choose_text_column, column_names, find_id_column, may_guess
from estante.formats.tables import PARQUET, is_workbook, read_tables
from estante.formats.text import shorten
from estante.messages import Message

#: A preview shows this much of each cell.
CELL_CHARACTERS = 300


@dataclass(frozen=True, slots=True)
class SheetPreview:
    """The top of one sheet, or of a file that is one table."""

    sheet: str
    columns: list[str]
    rows: list[list[str]]
    text_column: str | None
    #: None if the rows have no ids.
    id_column: str | None
    #: Why its rows would not be read, if a column is unclear.
    problem: Message | None
    #: Whether it is in a text file, whose encoding may be named.
    encoded: bool = False

    @property
    def read(self) -> bool:
        return self.problem is None


def preview(
    path: Path,
    name: str,
    text_column: str | None = None,
    id_column: str | None = None,
    rows: int = 5,
    encoding: str | None = None,
) -> list[SheetPreview]:
    """Each table of a file, whose `name` holds a ``/`` if it came in a folder. Only the top is read."""
    source = Source(path, name, text_column, id_column, in_folder="/" in name)
    tops = [
        (table, [record for _, record in islice(table.records, limits.HEADER_ROWS)])
        for table in read_tables(path, column_names(source), top_only=True, encoding=encoding)
    ]
    guess = may_guess([table for table, _ in tops], source)
    encoded = path.suffix.lower() != PARQUET and not is_workbook(path)
    return [replace(_preview(table, sample, source, guess, rows), encoded=encoded) for table, sample in tops]


def _preview(
    table: Table, sample: list[dict[str, object]], source: Source, guess: bool, rows: int
) -> SheetPreview:
    text_column = id_column = problem = None
    try:
        id_column = find_id_column(table, sample, source)
    except ColumnError as error:
        problem = error.problem
    try:
        text_column = choose_text_column(table, sample, source, id_column, guess).column
    except ColumnError as error:
        problem = problem or error.problem
    columns = list(table.layout.keys if table.layout else table.header)
    cells = [
        [shorten(cell_text(record.get(key)), CELL_CHARACTERS) for key in columns] for record in sample[:rows]
    ]
    return SheetPreview(table.sheet, columns, cells, text_column, id_column, problem)
