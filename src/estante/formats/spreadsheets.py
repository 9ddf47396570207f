"""The sheets of XLSX, XLS and ODS workbooks."""

import datetime
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from estante.errors import InputError
from estante.formats import limits
from estante.formats.grid import Cells, Grid, cell_text
from estante.formats.office import ENCRYPTED, opening


def read_sheets(path: Path) -> Iterator[Grid]:
    """The visible sheets of a workbook, with numbers and dates as JSON can hold them."""
    with opening(path, "a spreadsheet"), path.open("rb") as file:
        try:
            yield from _sheets(CalamineWorkbook.from_filelike(file), path)
        except PasswordError as error:
            raise InputError(path, ENCRYPTED) from error
        except CalamineError as error:
            if "limit exceeded" not in str(error):
                raise
            problem = f"a sheet spans more than {limits.SHEET_CELLS:,} cells. Delete any stray ones."
            raise InputError(path, problem) from error


def _sheets(workbook: CalamineWorkbook, path: Path) -> Iterator[Grid]:
    for sheet in workbook.sheets_metadata:
        if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible:
            source = f"{path}, sheet {sheet.name!r}" if len(workbook.sheet_names) > 1 else str(path)
            yield Grid(
                source, _rows(workbook.get_sheet_by_name(sheet.name, load_merged_cells=False)), sheet.name
            )


def _rows(sheet: CalamineSheet) -> Iterator[Cells]:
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
