"""The sheets of XLSX, XLS and ODS workbooks."""

import datetime
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import python_calamine as calamine

from estante.errors import InputError
from estante.formats import limits
from estante.formats.grid import Cells, Grid, cell_text
from estante.formats.office import opening
from estante.messages import Message


def read_sheets(path: Path) -> Iterator[Grid]:
    """The visible sheets of a workbook, with numbers and dates as JSON can hold them."""
    with opening(path, "spreadsheet"), path.open("rb") as file:
        try:
            yield from _sheets(calamine.CalamineWorkbook.from_filelike(file), path)
        except calamine.PasswordError as error:
            raise InputError(path, "formats.encrypted") from error
        except calamine.CalamineError as error:
            if "limit exceeded" not in str(error):
                raise
            raise InputError(path, "formats.sheet-too-large", limit=limits.SHEET_CELLS) from error


def _sheets(workbook: calamine.CalamineWorkbook, path: Path) -> Iterator[Grid]:
    for sheet in workbook.sheets_metadata:
        visible = sheet.visible == calamine.SheetVisibleEnum.Visible
        if visible and sheet.typ == calamine.SheetTypeEnum.WorkSheet:
            rows = _rows(workbook.get_sheet_by_name(sheet.name, load_merged_cells=False))
            source = Message("formats.sheet", source=str(path), sheet=sheet.name)
            yield Grid(source if len(workbook.sheet_names) > 1 else str(path), rows, sheet.name)


def _rows(sheet: calamine.CalamineSheet) -> Iterator[Cells]:
    if sheet.start is None:
        return
    for line, cells in enumerate(sheet.iter_rows(), 1):
        if any(map(cell_text, cells)):
            yield line, [_plain(cell) for cell in cells]


def _plain(cell: Any) -> Any:
    if isinstance(cell, float) and cell.is_integer():
        return int(cell)
    if isinstance(cell, datetime.date | datetime.time):
        return cell.isoformat()
    return str(cell) if isinstance(cell, datetime.timedelta) else cell
