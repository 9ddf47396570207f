"""Opening office files, which may be locked, damaged or huge, and reading a workbook's sheets."""

import datetime
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import python_calamine as calamine

from estante.errors import EstanteError, InputError
from estante.formats import limits
from estante.formats.grid import Cells, Grid, SheetRow, cell_text
from estante.formats.text import unreadable
from estante.messages import Message

# Office wraps a file that has a password in its older container format, as a stream of this name.
_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")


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


def read_sheets(path: Path) -> Iterator[Grid]:
    """The visible sheets of a workbook, with numbers and dates as JSON can hold them."""
    with opening(path, "spreadsheet"), path.open("rb") as file:
        try:
            workbook = calamine.CalamineWorkbook.from_filelike(file)
            for sheet in workbook.sheets_metadata:
                visible = sheet.visible == calamine.SheetVisibleEnum.Visible
                if visible and sheet.typ == calamine.SheetTypeEnum.WorkSheet:
                    rows = _rows(workbook.get_sheet_by_name(sheet.name, load_merged_cells=False))
                    source = Message("formats.sheet", source=str(path), sheet=sheet.name)
                    yield Grid(source if len(workbook.sheet_names) > 1 else str(path), rows, sheet.name)
        except calamine.PasswordError as error:
            raise InputError(path, "formats.encrypted") from error
        except calamine.CalamineError as error:
            if "limit exceeded" not in str(error):
                raise
            raise InputError(path, "formats.sheet-too-large", limit=limits.SHEET_CELLS) from error


def _rows(sheet: calamine.CalamineSheet) -> Iterator[Cells]:
    for line, cells in enumerate(() if sheet.start is None else sheet.iter_rows(), 1):
        if any(map(cell_text, cells)):
            row = SheetRow([_plain(cell) for cell in cells])
            row.number, row.formats = line, ()
            yield line, row


def _plain(cell: Any) -> Any:
    if isinstance(cell, float) and cell.is_integer():
        return int(cell)
    if isinstance(cell, datetime.date | datetime.time):
        return cell.isoformat()
    return str(cell) if isinstance(cell, datetime.timedelta) else cell
