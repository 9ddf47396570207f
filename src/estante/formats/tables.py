"""Rows by column name from CSV, TSV, workbooks, Parquet, JSON and JSON Lines, as people really save them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

from estante.errors import InputError
from estante.formats import delimited, json_records
from estante.formats.filesystem import is_file
from estante.formats.grid import Grid, Names, Table, cell_text, listed, recognised, under_header
from estante.formats.kinds import kind_of
from estante.formats.text import StrPath, open_text, read_whole, source_name, typed_key, unreadable

JSON = (".json", ".jsonl", ".ndjson")
SPREADSHEETS = (".xlsx", ".xlsm", ".xls", ".ods")
PARQUET = ".parquet"
ID_NAMES = ("id", "identificador", "identifier", "doc id", "document id", "id do documento", "código")
FILE_NAMES = ("arquivo", "ficheiro", "file", "filename", "nome do arquivo", "nome do ficheiro")
CATEGORY_NAMES = ("category", "categoria", "label", "rótulo", "etiqueta", "class", "classe", "tema", "topic")

LABEL_COLUMNS = {
    "id": (*ID_NAMES, *FILE_NAMES, "documento", "document", "doc"),
    "category": (*CATEGORY_NAMES, "gold"),
}
_Aliases = Mapping[str, Sequence[str]]
_WORKBOOKS = (b"PK\3\4", b"\xd0\xcf\x11\xe0")
_UTF_16 = (b"\xff\xfe", b"\xfe\xff")
_MARKUP = re.compile(r"\s*<[?!a-zA-Z]")
_JSON = re.compile(r'\s*(?:\[\s*(?:\]\s*$|[\["])|(?:\[\s*)?\{\s*["}\'])')


@dataclass(frozen=True, slots=True)
class Row:
    """The cells asked for, as text without surrounding space, and where they stand."""

    cells: Mapping[str, str]
    line: int
    source: str

    def __getitem__(self, column: str) -> str:
        return self.cells[column]


def read_rows(path: StrPath, columns: _Aliases, optional: _Aliases | None = None) -> Iterator[Row]:
    """Stream a table's rows. Both mappings go from a key to the other names that its column may have.

    An `optional` column that the file lacks reads as "". Every sheet that has the `columns` is read.
    """
    names = {key: (key, *aliases) for key, aliases in {**columns, **(optional or {})}.items()}
    refusals, read = [], False
    for table in read_tables(path, names.values()):
        found = {key: table.column(aliases) for key, aliases in names.items()}
        if missing := [key for key in columns if found[key] is None]:
            names_of = {"missing": listed(missing), "header": listed(table.header), "wanted": listed(columns)}
            refusals.append(InputError(table.source, "formats.missing-columns", None, **names_of))
            continue
        read = True
        for line, record in table.records:
            cells = {
                key: cell_text(table.value(record, column, line) if key in columns else record.get(column))
                for key, column in found.items()
                if column is not None
            }
            yield Row(dict.fromkeys(names, "") | cells, line, table.source)
    if not read:
        empty = InputError(source_name(path), "formats.empty-table", wanted=listed(columns))
        raise refusals[0] if refusals else empty


def read_tables(
    path: StrPath, names: Names, top_only: bool = False, encoding: str | None = None, empty: bool = False
) -> Iterator[Table]:
    """Each table of a file, but for `empty` sheets. `names` help to find the header and the separator.

    With `top_only`, a sheet may end early.
    """
    if Path(path).suffix.lower() == PARQUET:
        from estante.formats import parquet

        yield from parquet.read_table(Path(path))
    elif Path(path).suffix.lower() in SPREADSHEETS or is_workbook(path):
        tables = (under_header(grid, names) for grid in read_grids(path, names, top_only, encoding))
        yield from (table for table in tables if table.header or empty)
    else:
        with open_text(path, encoding) as stream:
            if (table := text_table(stream, source_name(path), names)).header:
                yield table


def read_grids(
    path: StrPath, names: Names, top_only: bool = False, encoding: str | None = None
) -> Iterator[Grid]:
    """The bare rows of a delimited file or of each sheet, for tables that may have no header."""
    if is_workbook(path):
        from estante.formats.workbooks import read_sheets

        yield from read_sheets(Path(path), top_only)
        return
    with open_text(path, encoding) as stream:
        if Path(path).suffix.lower() in SPREADSHEETS and _MARKUP.match(stream.read(4096)):
            from estante.formats import markup_tables

            yield from markup_tables.read_grids(read_whole(stream, source_name(path)), source_name(path))
        else:
            yield delimited.read_grid(stream, source_name(path), names)


def is_workbook(path: StrPath) -> bool:
    """Whether it is a spreadsheet's own file. As in Excel, a text or a web page may be called ``.xls``."""
    suffix = Path(path).suffix.lower()
    if suffix not in SPREADSHEETS:
        return kind_of(Path(path), markup=False) in SPREADSHEETS
    start = _first_bytes(path)
    if start.startswith(_WORKBOOKS) or not (start.startswith(_UTF_16) or b"\0" not in start):
        return True
    return not (_MARKUP.match(start.decode("utf-8-sig", "ignore")) or (suffix == ".xls" and start))


def is_unicode_text(path: StrPath) -> bool:
    """Whether it is a sheet that Excel saved as "Unicode text": UTF-16, with tabs between its columns."""
    if not is_file(path) or not (start := _first_bytes(path, 2**16)).startswith(_UTF_16):
        return False
    rows = list(csv.reader(io.StringIO(start.decode("utf-16", "ignore"), newline=""), delimiter="\t"))
    rows = [row for row in (rows[:-1] if len(start) == 2**16 else rows) if row]
    widths = Counter(map(len, rows))
    regular = len(rows) > 1 and max(widths.values()) >= delimited.REGULAR * len(rows)
    # Indented paragraphs have tabs too, but fill one column.
    return regular and 2 * sum(sum(map(bool, row)) > 1 for row in rows) > len(rows)


def _first_bytes(path: StrPath, size: int = 512) -> bytes:
    try:
        with Path(path).open("rb") as file:
            return file.read(size)
    except OSError as error:
        raise unreadable(path, error) from error


def text_table(stream: TextIO, source: str, names: Names) -> Table:
    """The table in a stream of JSON or delimited text."""
    if source.lower().endswith(JSON) or looks_like_json(stream.read(4096)):
        return json_records.read_table(stream, source, names)
    return under_header(delimited.read_grid(stream, source, names), names)


def looks_like_json(start: str) -> bool:
    """Whether a text starts as JSON records do."""
    return _JSON.match(start) is not None


def is_label_column(name: str) -> bool:
    """Whether `read_labels` could take a column of this name for the id or the category."""
    return bool(recognised([name], LABEL_COLUMNS.values()))


def read_labels(path: StrPath) -> dict[str, str]:
    """The category of each id in a file of labels or examples, in its order; "" where the cell is empty."""
    return labels_by_id((row, row["category"]) for row in read_rows(path, LABEL_COLUMNS))


def labels_by_id(labelled: Iterable[tuple[Row, str]]) -> dict[str, str]:
    """The category of each row's id. One with no id, or two for one id, are refused."""
    first: dict[str, tuple[str, int]] = {}
    for row, category in labelled:
        id_ = row["id"]
        if category and not id_:
            raise InputError(row.source, "formats.label-without-id", row.line, category=category)
        earlier, line = first.setdefault(id_, (category, row.line))
        if earlier != category and typed_key(earlier) != typed_key(category):
            clash = {"id": id_, "category": category, "earlier": earlier, "first": line}
            raise InputError(row.source, "formats.two-labels", row.line, **clash)
    return {id_: category for id_, (category, _) in first.items() if id_}
