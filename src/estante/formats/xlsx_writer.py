"""A table as an Excel workbook, in constant memory, with text that stays text."""

import datetime
import tempfile
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Any

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError
from xlsxwriter.worksheet import Worksheet

from estante.errors import EstanteError
from estante.formats.output import replacing
from estante.formats.text import StrPath

#: Excel's own limits: rows below the header, columns, characters in a cell, digits of a number.
SHEET_ROWS = 1_048_575
SHEET_COLUMNS = 16_384
CELL_CHARACTERS = 32_767
_EXACT_BELOW = 10**15

_MEASURED_ROWS = 200
_NARROWEST, _WIDEST = 8, 60
# A fixed date, so that the same rows give the same bytes.
_CREATED = datetime.datetime(2000, 1, 1)


def write_xlsx(path: StrPath, header: Sequence[str], rows: Iterator[Sequence[Any]]) -> None:
    """Write `rows`, going on in further sheets when one is full."""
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
        except FileCreateError as error:
            raise error.args[0] from error


def _write_sheet(
    path: StrPath, workbook: Workbook, header: Sequence[str], rows: Iterator[Sequence[Any]]
) -> None:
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


def _write_cell(sheet: Worksheet, row: int, column: int, cell: Any) -> None:
    if isinstance(cell, bool):
        sheet.write_boolean(row, column, cell)
    elif isinstance(cell, float) or (isinstance(cell, int) and abs(cell) < _EXACT_BELOW):
        sheet.write_number(row, column, cell)
    elif (text := str(cell)).startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter would take such a string for its own markup; in pieces, it is escaped.
        sheet.write_rich_string(row, column, text[0], text[1], text[2:])
    else:
        sheet.write_string(row, column, text)
