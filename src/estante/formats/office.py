"""Opening office files, which may be locked, damaged or huge, and reading a workbook's sheets."""

import datetime
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import python_calamine as calamine

from estante.errors import EstanteError, InputError
from estante.formats import limits
from estante.formats.grid import Cells, Grid, SheetRow, cell_text
from estante.formats.number_formats import DATE, DATE_AND_TIME, DURATION, is_identifier, shown
from estante.formats.text import unreadable
from estante.formats.workbook_styles import ColumnFormats, formats_of, top_of
from estante.messages import Message

# Office wraps a file that has a password in its older container format, as a stream of this name.
_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")
_DEFAULTS = {datetime.date: DATE, datetime.datetime: DATE_AND_TIME, datetime.time: "h:mm:ss"}
_TOP_ROWS = 2_000


@contextmanager
def opening(path: Path, kind: str) -> Iterator[None]:
    """Check the limits, then turn whatever a library raises on a damaged file into one plain message."""
    try:
        limits.check_size(path, size := path.stat().st_size)
        path.open("rb").close()
    except OSError as error:
        raise unreadable(path, error) from error
    if not size:
        raise InputError(path, "formats.empty")
    try:
        if zipfile.is_zipfile(path):
            limits.check_archive(path)
        elif _ENCRYPTED in path.read_bytes():
            raise InputError(path, "formats.encrypted")
        yield
    except EstanteError:
        raise
    except Exception as error:
        raise InputError(path, "formats.damaged", kind=Message(f"formats.kind.{kind}")) from error


def read_sheets(path: Path, top_only: bool = False) -> Iterator[Grid]:
    """The visible sheets of a workbook, with numbers and dates as JSON can hold them.

    A number whose format makes an identifier of it, such as a postcode, is the text that the sheet shows.
    """
    with opening(path, "spreadsheet"), path.open("rb") as whole:
        try:
            file = top_of(whole, _TOP_ROWS) if top_only else whole
            formats = formats_of(path, file)
            file.seek(0)
            workbook = calamine.CalamineWorkbook.from_filelike(file)
            for sheet in workbook.sheets_metadata:
                visible = sheet.visible == calamine.SheetVisibleEnum.Visible
                if visible and sheet.typ == calamine.SheetTypeEnum.WorkSheet:
                    cells = workbook.get_sheet_by_name(sheet.name, load_merged_cells=False)
                    rows = _rows(cells, formats(sheet.name))
                    margin = cells.start[1] if cells.start else 0
                    source = Message("formats.sheet", source=str(path), sheet=sheet.name)
                    where = source if len(workbook.sheet_names) > 1 else str(path)
                    yield Grid(where, rows, sheet.name, margin)
        except calamine.PasswordError as error:
            raise InputError(path, "formats.encrypted") from error
        except calamine.CalamineError as error:
            if "limit exceeded" not in str(error):
                raise
            raise InputError(path, "formats.sheet-too-large", limit=limits.SHEET_CELLS) from error


def _rows(sheet: calamine.CalamineSheet, formats: ColumnFormats) -> Iterator[Cells]:
    """Calamine starts at the first row, but at the first filled column."""
    if sheet.start is None:
        return
    margin, unformatted = sheet.start[1], dict[int, str]()
    formats = {column - margin: rows for column, rows in formats.items()}
    for line, cells in enumerate(sheet.iter_rows(), 1):
        if type(cells[0]) is str and not any(map(cell_text, cells)):
            continue
        row, codes = SheetRow(cells), []
        for column, cell in enumerate(row):
            if (kind := type(cell)) is str or kind is bool:
                continue
            if kind is float or kind is int:
                row[column] = number = int(cell) if cell % 1 == 0 else cell
                if (code := formats.get(column, unformatted).get(line)) is None:
                    continue
                if type(number) is int and is_identifier(code):
                    row[column] = shown(number, code)
                else:
                    codes.append((column, code))
            elif kind is datetime.timedelta:
                row[column] = str(cell)
                codes.append((column, DURATION))
            else:
                row[column] = cell.isoformat()
                codes.append((column, formats.get(column, unformatted).get(0) or _DEFAULTS[kind]))
        row.number, row.formats = line, tuple(codes)
        yield line, row
