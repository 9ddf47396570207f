"""A workbook's sheets as grids: Calamine reads the values, after a survey of what it would not give."""

import datetime
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

import python_calamine as calamine

from estante.errors import InputError
from estante.formats import limits
from estante.formats.grid import Cells, Fault, Grid, SheetRow, cell_text, column_letters, sheet_source
from estante.formats.number_formats import DATE, DATE_AND_TIME, DURATION, is_identifier, shown
from estante.formats.office import opening
from estante.formats.workbooks import ods, xlsx
from estante.formats.workbooks.survey import Survey, check_text

_DEFAULTS = {datetime.date: DATE, datetime.datetime: DATE_AND_TIME, datetime.time: "h:mm:ss"}
_TOP_ROWS = 2_000


def read_sheets(path: Path, top_only: bool = False) -> Iterator[Grid]:
    """The sheets of a workbook, with numbers and dates as JSON can hold them. A hidden one has no rows.

    A number whose format makes an identifier of it, such as a postcode, is the text that the sheet shows.
    """
    with opening(path, "spreadsheet"), path.open("rb") as whole:
        try:
            file = xlsx.top_of(whole, _TOP_ROWS) if top_only else whole
            surveys, mended = _survey(path, file)
            (file := mended or file).seek(0)
            workbook = calamine.CalamineWorkbook.from_filelike(file)
            is_old = not zipfile.is_zipfile(file)
            for sheet in workbook.sheets_metadata:
                if sheet.typ != calamine.SheetTypeEnum.WorkSheet:
                    continue
                source = sheet_source(str(path), sheet.name, len(workbook.sheet_names))
                if sheet.visible != calamine.SheetVisibleEnum.Visible:
                    yield Grid(source, iter(()), sheet.name, hidden=True)
                    continue
                cells = workbook.get_sheet_by_name(sheet.name, load_merged_cells=is_old)
                survey = surveys.get(sheet.name) or Survey()
                for (top, column), (bottom, _) in cells.merged_cell_ranges if is_old else ():
                    survey.merged.append((top + 1, bottom + 1, column))
                yield _Sheet(path, source, cells, survey).grid(sheet.name)
        except calamine.PasswordError as error:
            raise InputError(path, "formats.encrypted") from error
        except calamine.CalamineError as error:
            if "limit exceeded" not in str(error):
                raise
            raise InputError(path, "formats.sheet-too-large", limit=limits.SHEET_CELLS) from error
        except BaseException as error:
            if type(error).__name__ != "PanicException":  # Rust's, which cannot be imported
                raise
            raise ValueError(error) from error


def _survey(path: Path, file: IO[bytes]) -> tuple[dict[str, Survey], IO[bytes] | None]:
    if not zipfile.is_zipfile(file):
        from estante.formats.workbooks import xls

        return xls.survey(path), None
    archive = zipfile.ZipFile(file)
    return (ods if "content.xml" in archive.namelist() else xlsx).survey(path, archive)


class _Sheet:
    """Calamine's rows start at the sheet's first, but at its first filled column."""

    def __init__(self, path: Path, source: str, cells: calamine.CalamineSheet, survey: Survey) -> None:
        self._path, self._source, self._cells, self._survey = path, source, cells, survey
        first = cells.start[1] if cells.start else 0
        #: The sheet's column of each cell of a row.
        self._columns = survey.columns[first : first + cells.width]
        self._index = {column: index for index, column in enumerate(self._columns)}
        self._faults: dict[int, dict[int, Fault]] = {}
        self._copies: dict[int, list[int]] = {}

    def grid(self, name: str) -> Grid:
        if not self._columns:
            return Grid(self._source, iter(()), name)
        rows = self._filled_down(self._rows()) if self._survey.merged else self._rows()
        return Grid(self._source, rows, name, self._columns[0], faults=self._faults, copies=self._copies)

    def _rows(self) -> Iterator[Cells]:
        formats = [self._survey.formats.get(column, {}) for column in self._columns]
        known, line = self._survey.faults, 0
        values: Iterator[list[Any]] = self._cells.iter_rows(preserve_errors=True)
        try:
            for line, cells in zip(self._survey.rows, values, strict=False):
                row, codes = SheetRow(cells), []
                if line in known:
                    for column in known[line].keys() & self._index.keys():
                        self._fault(row, line, self._index[column], known[line][column])
                elif type(cells[0]) is str and not cells[0].strip() and not any(map(cell_text, cells)):
                    continue
                for index, cell in enumerate(row):
                    if (kind := type(cell)) is str or kind is bool:
                        continue
                    if kind is float or kind is int:
                        row[index] = number = int(cell) if cell % 1 == 0 else cell
                        if (code := formats[index].get(line)) is None:
                            continue
                        if type(number) is int and is_identifier(code):
                            row[index] = shown(number, code)
                        else:
                            codes.append((index, code))
                    elif kind is datetime.timedelta:
                        row[index] = str(cell)
                        codes.append((index, DURATION))
                    elif kind is calamine.CellError:
                        self._fault(row, line, index, cell.value)
                    else:
                        row[index] = cell.isoformat()
                        codes.append((index, formats[index].get(0) or _DEFAULTS[kind]))
                row.number, row.formats = line, tuple(codes)
                yield line, row
        except (OverflowError, ValueError) as error:
            raise InputError(self._source, "tables.unconvertible", line + 1) from error

    def _fault(self, row: SheetRow, line: int, index: int, error: str) -> None:
        row[index] = ""
        cell = f"{column_letters(self._columns[index])}{line}"
        self._faults.setdefault(line, {})[index] = Fault(cell, error)

    def _filled_down(self, rows: Iterator[Cells]) -> Iterator[Cells]:
        """A merged cell's value on each of its rows that holds anything else."""
        starting: dict[int, list[tuple[int, int]]] = {}
        for top, bottom, column in self._survey.merged:
            if bottom > top and column in self._index:
                starting.setdefault(top, []).append((self._index[column], bottom))
        merged: dict[int, tuple[int, Any, list[tuple[int, str]]]] = {}
        size = 0
        for line, row in rows:
            for index, (bottom, value, formats) in list(merged.items()):
                if line > bottom:
                    del merged[index]
                elif row[index] == "":
                    row[index], row.formats = value, (*row.formats, *formats)
                    self._copies.setdefault(line, []).append(index)
                    size += len(str(value))
            for index, bottom in starting.get(line, ()):
                merged[index] = bottom, row[index], [each for each in row.formats if each[0] == index]
            if size > limits.REPEATED_BYTES:
                check_text(self._path, size)
            yield line, row
