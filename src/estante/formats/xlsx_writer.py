"""XLSX workbooks out, through XlsxWriter, with their columns sized and their header frozen."""

import datetime
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import chain, count, islice, zip_longest
from typing import Any

from estante.errors import EstanteError
from estante.formats import limits
from estante.formats.number_formats import DATE, DATE_AND_TIME
from estante.formats.output import replacing, temporary_folder
from estante.formats.sheets import Formatted, Rows, Sheet, as_moment, as_typed, flat
from estante.formats.text import StrPath

#: Excel's own limits: rows below the header, characters in a cell, digits of a number.
SHEET_ROWS = 1_048_575
CELL_CHARACTERS = 32_767
_EXACT_BELOW = 10**15
_MEASURED_ROWS = 200
_NARROWEST, _WIDEST = 8, 60
_LINE_POINTS, _TALLEST = 15, 409
# A fixed date, so that the same rows give the same bytes.
_CREATED = datetime.datetime(2000, 1, 1)
_MOST_FROZEN = 8
_BUILT_IN = {DATE: 14, DATE_AND_TIME: 22}


def in_cells(text: str) -> list[str]:
    """A text in as many pieces as a workbook needs. Excel counts an emoji as two characters."""
    size = CELL_CHARACTERS if len(text.encode("utf-16-le")) == 2 * len(text) else CELL_CHARACTERS // 2
    return [text[start : start + size] for start in range(0, len(text) or 1, size)]


def write_workbook(path: StrPath, sheets: Sequence[Sheet]) -> None:
    """In constant memory, going on in further sheets when one is full. Text stays text."""
    from xlsxwriter import Workbook, exceptions

    if (width := max(sheet.margin + len(sheet.header) for sheet in sheets)) > limits.SHEET_COLUMNS:
        raise EstanteError("formats.too-many-columns", path=path, limit=limits.SHEET_COLUMNS, n=width)
    with replacing(path) as partial, temporary_folder("workbook") as scratch:
        options = {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}
        try:
            with Workbook(partial, options) as workbook:
                workbook.set_properties({"created": _CREATED, "author": "Estante"})
                for sheet in sheets:
                    rows = iter(sheet.rows)
                    _write_sheet(path, workbook, sheet, islice(rows, SHEET_ROWS - len(sheet.titles)))
                    for first in rows:
                        further = chain([first], islice(rows, SHEET_ROWS - 1))
                        _write_sheet(path, workbook, replace(sheet, titles=()), further)
        except exceptions.FileCreateError as error:
            raise error.args[0] from error


def _write_sheet(path: StrPath, workbook: Any, table: Sheet, rows: Rows) -> None:
    sheet = workbook.add_worksheet(_sheet_name(table.name, {name.lower() for name in workbook.sheetnames}))
    header, margin, header_row = table.header, table.margin, len(table.titles)
    style = cache(lambda code: workbook.add_format({"num_format": _BUILT_IN.get(code, code)}))
    top = list(islice(rows, _MEASURED_ROWS))
    wrapped = (
        workbook.add_format({"text_wrap": True, "valign": "top"}) if table.choices or table.wrap else None
    )
    widths = []
    for column, cells in enumerate(zip_longest(header, *top), margin):
        longest = max(len(str(as_typed(cell) or "")) for cell in cells)
        if wrapped and longest < 2 * _WIDEST:  # two or three lines keep the column to fill in on the screen
            longest = min(longest, _WIDEST // 2)
        longest = max([longest, *map(len, table.choices.get(column - margin, ()))])
        widths.append(min(max(longest + 3, _NARROWEST), _WIDEST))
        sheet.set_column(column, column, widths[-1], wrapped)
    sheet.set_row(header_row, None, workbook.add_format({"bold": True}))
    if header_row < _MOST_FROZEN:
        sheet.freeze_panes(header_row + 1, 0)
    for number, row in enumerate(chain(table.titles, [header], top, rows)):
        if wrapped and number > header_row:
            sheet.set_row(number, _height(row, widths))
        for column, cell in enumerate(row, margin):
            if cell is None or cell == "":
                continue
            if (kind := type(cell)) is float:
                sheet.write_number(number, column, cell)
                continue
            if kind is str and cell[0] != "<" and len(cell) <= CELL_CHARACTERS:  # most cells, at once
                sheet.write_string(number, column, cell)
                continue
            if kind is Formatted:
                if (moment := as_moment(cell)) is not None:
                    sheet.write_datetime(number, column, moment, style(cell.code))
                    continue
                if type(cell.value) in (int, float):
                    sheet.write_number(number, column, cell.value, style(cell.code))
                    continue
                cell = cell.value or ""
            if _write_cell(sheet, number, column, cell):
                place = {"path": path, "column": header[column - margin], "row": number + 1}
                raise EstanteError("formats.cell-too-long", limit=CELL_CHARACTERS, n=len(flat(cell)), **place)
    sheet.autofilter(header_row, margin, number, margin + len(header) - 1)
    for column, choices in table.choices.items() if number > header_row else ():
        rule = {"validate": "list", "source": _hidden_list(workbook, choices), "show_error": False}
        sheet.data_validation(header_row + 1, margin + column, number, margin + column, rule)


def _height(row: Sequence[Any], widths: Sequence[int]) -> int:
    """The points that a wrapped row needs, since not every program works them out."""
    texts = ((cell, width) for cell, width in zip(row, widths, strict=False) if isinstance(cell, str))
    lines = (sum(len(line) // (width - 2) + 1 for line in text.split("\n")) for text, width in texts)
    return min(_LINE_POINTS * max(lines, default=1) + 6, _TALLEST)


def _hidden_list(workbook: Any, choices: Sequence[str]) -> str:
    """The range of a new hidden sheet that holds these, since a list within a rule ends at 255 characters."""
    sheet = workbook.add_worksheet(_sheet_name("choices", {name.lower() for name in workbook.sheetnames}))
    sheet.hide()
    for row, choice in enumerate(choices):
        _write_cell(sheet, row, 0, str(choice))
    return f"='{sheet.name}'!$A$1:$A${len(choices)}"


def _sheet_name(wanted: str, taken: set[str]) -> str | None:
    """Within Excel's rules: 31 characters, none of a few signs, and unlike the others in any case."""
    name = re.sub(r"[\[\]:*?/\\\x00-\x1f]", " ", wanted)[:31].strip("' ")
    numbered = (f"{name[:25]} ({number})" for number in count(2))
    return next(each for each in chain([name], numbered) if each.lower() not in taken) or None


def _write_cell(sheet: Any, row: int, column: int, cell: Any) -> bool:
    """Write a cell of any type, and return whether it was too long."""
    if not isinstance(cell, str):
        if isinstance(cell, bool):
            return bool(sheet.write_boolean(row, column, cell))
        if isinstance(cell, float) or (isinstance(cell, int) and abs(cell) < _EXACT_BELOW):
            return bool(sheet.write_number(row, column, cell))
        cell = str(flat(cell))
    if cell.startswith("<r>") and cell.endswith("</r>"):
        # XlsxWriter would take such a string for its own markup; in pieces, it is escaped.
        sheet.write_rich_string(row, column, cell[0], cell[1], cell[2:])
    else:
        sheet.write_string(row, column, cell)
    return len(cell) > CELL_CHARACTERS
