"""Tables out, row by row and whole or not at all, in the format that the extension names."""

import csv
import datetime
import json
import math
import tempfile
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import chain, islice
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from estante.errors import EstanteError
from estante.formats.delimited import guard
from estante.formats.output import replacing, text_output
from estante.formats.text import StrPath

Rows = Iterable[Sequence[Any]]

#: Excel's own limits: rows below the header, columns, characters in a cell, digits of a number.
SHEET_ROWS = 1_048_575
SHEET_COLUMNS = 16_384
CELL_CHARACTERS = 32_767
_EXACT_BELOW = 10**15

_MEASURED_ROWS = 200
_NARROWEST, _WIDEST = 8, 60
# A fixed date, so that the same rows give the same bytes.
_CREATED = datetime.datetime(2000, 1, 1)


def write_table(path: StrPath | None, header: Sequence[str], rows: Rows) -> None:
    """Write rows of text, numbers and None under a header. No path, or ``-``, prints them as CSV."""
    check_table_path(path)
    write = WRITERS[Path(path or "-").suffix.lower() or ".csv"]
    write(path or "-", header, ([_plain(cell) for cell in row] for row in rows))


def check_table_path(path: StrPath | None) -> None:
    """Refuse a name whose extension says no known format; call it before long work."""
    if path is not None and str(path) != "-" and Path(path).suffix.lower() not in WRITERS:
        raise EstanteError("formats.unknown-table-format", path=path, known=list(WRITERS))


def _plain(cell: Any) -> Any:
    if isinstance(cell, str):
        return cell
    if hasattr(cell, "tolist"):  # NumPy's numbers
        cell = cell.tolist()
    return None if isinstance(cell, float) and not math.isfinite(cell) else cell


def flat(cell: Any) -> Any:
    """Lists and objects, which metadata may hold, go in a cell as JSON."""
    return json.dumps(cell, ensure_ascii=False) if isinstance(cell, list | tuple | dict) else cell


def _write_delimited(path: StrPath, header: Sequence[str], rows: Rows, separator: str = ",") -> None:
    with text_output(path, "utf-8-sig") as stream:
        # The csv module quotes only the line breaks that its own terminator holds.
        unix = SimpleNamespace(write=lambda line: stream.write(line[:-2] + "\n"))
        writer = csv.writer(unix if str(path) == "-" else stream, delimiter=separator)
        writer.writerow(map(guard, header))
        writer.writerows([guard(x) if isinstance(x, str) else flat(x) for x in row] for row in rows)


def _write_jsonl(path: StrPath, header: Sequence[str], rows: Rows) -> None:
    encode = json.JSONEncoder(ensure_ascii=False, default=str).encode
    with text_output(path) as stream:
        stream.writelines(encode(dict(zip(header, row, strict=True))) + "\n" for row in rows)


def _write_xlsx(path: StrPath, header: Sequence[str], rows: Rows) -> None:
    """In constant memory, going on in further sheets when one is full. Text stays text."""
    from xlsxwriter import Workbook, exceptions

    rows = (list(map(flat, row)) for row in rows)
    if len(header) > SHEET_COLUMNS:
        raise EstanteError("formats.too-many-columns", path=path, limit=SHEET_COLUMNS, n=len(header))
    with replacing(path) as partial, tempfile.TemporaryDirectory() as scratch:
        options = {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}
        try:
            with Workbook(partial, options) as workbook:
                workbook.set_properties({"created": _CREATED})
                _write_sheet(path, workbook, header, islice(rows, SHEET_ROWS))
                for first in rows:
                    _write_sheet(path, workbook, header, chain([first], islice(rows, SHEET_ROWS - 1)))
        except exceptions.FileCreateError as error:
            raise error.args[0] from error


def _write_sheet(path: StrPath, workbook: Any, header: Sequence[str], rows: Rows) -> None:
    sheet = workbook.add_worksheet()
    top = list(islice(rows, _MEASURED_ROWS))
    for column, cells in enumerate(zip(header, *top, strict=False)):
        longest = max(len(str(cell)) for cell in cells)
        sheet.set_column(column, column, min(max(longest + 3, _NARROWEST), _WIDEST))
    sheet.set_row(0, None, workbook.add_format({"bold": True}))
    sheet.freeze_panes(1, 0)
    for number, row in enumerate(chain([header], top, rows)):
        for column, cell in enumerate(row):
            if isinstance(cell, str) and len(cell) > CELL_CHARACTERS:
                place = {"path": path, "column": header[column], "row": number + 1}
                raise EstanteError("formats.cell-too-long", limit=CELL_CHARACTERS, n=len(cell), **place)
            if cell is not None and cell != "":
                _write_cell(sheet, number, column, cell)
    sheet.autofilter(0, 0, number, len(header) - 1)


def _write_cell(sheet: Any, row: int, column: int, cell: Any) -> None:
    if isinstance(cell, bool):
        sheet.write_boolean(row, column, cell)
    elif isinstance(cell, float) or (isinstance(cell, int) and abs(cell) < _EXACT_BELOW):
        sheet.write_number(row, column, cell)
    elif (text := str(cell)).startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter would take such a string for its own markup; in pieces, it is escaped.
        sheet.write_rich_string(row, column, text[0], text[1], text[2:])
    else:
        sheet.write_string(row, column, text)


WRITERS: dict[str, Callable[[StrPath, Sequence[str], Rows], None]] = {
    ".xlsx": _write_xlsx,
    ".csv": _write_delimited,
    ".tsv": partial(_write_delimited, separator="\t"),
    ".jsonl": _write_jsonl,
}
