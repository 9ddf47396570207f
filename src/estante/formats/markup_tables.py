"""What web systems export under Excel's name: the tables of an HTML page, and XML Spreadsheet 2003."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from lxml import etree

from estante.errors import InputError
from estante.formats import limits
from estante.formats.grid import Cells, Fault, Grid, SheetRow, column_letters, sheet_source
from estante.formats.html_tree import parse_html
from estante.formats.text import xml_safe
from estante.messages import Message

_SS = "{urn:schemas-microsoft-com:office:spreadsheet}"
_WORKBOOK = re.compile(r"<(?:\w+:)?Workbook\s")
_SPACE = re.compile(r"[ \t\r\n]+")
#: Stands for a line break until the page's own have been made spaces.
_BREAK = "\u2028"
_BLOCKS = ("br", "p", "div", "li", "tr", "h1", "h2", "h3", "h4", "h5", "h6")
#: What a place in a row counts for, towards the limit of what a small file may grow to.
_CELL_BYTES = 8

#: A cell's column (None for the next free one), value, error, and how many rows and columns it spans.
_Cell = tuple[int | None, Any, str | None, int, int]
_Rows = Iterator[tuple[int, list[_Cell]]]


def read_grids(text: str, source: str) -> Iterator[Grid]:
    """Each worksheet, or each table of the page that is not there only to lay out others."""
    is_workbook = _WORKBOOK.search(text, 0, 4096)
    try:
        sheets = _worksheets(text) if is_workbook else _tables(parse_html(text, source))
    except etree.LxmlError as error:
        raise _damaged(source) from error
    if not sheets:
        raise InputError(source, "tables.no-table")
    for name, rows in sheets:
        grid = Grid(sheet_source(source, name, len(sheets)), iter(()), name, hidden=rows is None)
        yield grid if rows is None else replace(grid, rows=_placed(rows, grid))


def _damaged(source: str) -> InputError:
    return InputError(source, "formats.damaged", kind=Message("formats.kind.spreadsheet"))


def _worksheets(text: str) -> list[tuple[str, _Rows | None]]:
    parser = etree.XMLParser(encoding="utf-8", resolve_entities=False, huge_tree=True)
    sheets = etree.fromstring(xml_safe(text).strip().encode(), parser).iterfind(f"{_SS}Worksheet")
    return [
        (_attribute(sheet, "Name") or str(number), None if _is_hidden(sheet) else _worksheet_rows(sheet))
        for number, sheet in enumerate(sheets, 1)
    ]


def _is_hidden(sheet: Any) -> bool:
    return "Hidden" in sheet.findtext("{*}WorksheetOptions/{*}Visible", "")


def _worksheet_rows(sheet: Any) -> _Rows:
    number = 0
    for row in sheet.iterfind(f"{_SS}Table/{_SS}Row"):
        number = max(_count(_attribute(row, "Index")), number + 1)
        yield number, list(map(_worksheet_cell, row.iterfind(f"{_SS}Cell")))
        number += _count(_attribute(row, "Span"))


def _worksheet_cell(cell: Any) -> _Cell:
    data = cell.find(f"{_SS}Data")
    kind, text = ("", "") if data is None else (_attribute(data, "Type"), "".join(data.itertext()))
    value: Any = text
    if kind == "Number" and re.fullmatch(r"-?\d{1,30}(?:\.\d*)?(?:[eE][+-]?\d\d?)?", text):
        value = int(float(text)) if float(text).is_integer() else float(text)
    elif kind == "Boolean":
        value = text == "1"
    elif kind == "DateTime":
        value = text.removesuffix(".000").removesuffix("T00:00:00").removeprefix("1899-12-31T")
    error = text if kind == "Error" else "" if data is None and _attribute(cell, "Formula") else None
    index, down, across = (_count(_attribute(cell, name)) for name in ("Index", "MergeDown", "MergeAcross"))
    return index - 1 if index else None, value, error, down + 1, across + 1


def _attribute(element: Any, name: str) -> str:
    return str(element.get(_SS + name) or element.get(name, ""))


def _count(text: str) -> int:
    return int(text) if re.fullmatch(r"\s*[0-9]{1,9}\s*", text) else 0


def _tables(page: Any) -> list[tuple[str, _Rows | None]]:
    etree.strip_elements(page, "script", "style", with_tail=False)
    for element in page.iter(*_BLOCKS, "td", "th"):
        gap = _BREAK if element.tag in _BLOCKS else " "
        element.tail = gap + xml_safe(element.tail or "")
        if element.tag != "br":
            element.text = gap + xml_safe(element.text or "")
    tables: dict[Any, list[Any]] = {}
    for row in page.iter("tr"):
        tables.setdefault(next(row.iterancestors("table"), page), []).append(row)
    # A table inside another is a cell's content, unless it is the longer: then the outer one is a frame.
    for table in list(tables):
        outer = next((each for each in table.iterancestors("table") if each in tables), None)
        if outer is not None:
            del tables[outer if len(tables[table]) > len(tables[outer]) else table]
    return [(str(number), _table_rows(rows)) for number, rows in enumerate(tables.values(), 1)]


def _table_rows(rows: list[Any]) -> _Rows:
    for number, row in enumerate(rows, 1):
        yield number, list(map(_table_cell, row.iterchildren("td", "th")))


def _table_cell(cell: Any) -> _Cell:
    lines = (line.strip() for line in _SPACE.sub(" ", "".join(cell.itertext())).split(_BREAK))
    down, across = (_count(cell.get(name, "")) or 1 for name in ("rowspan", "colspan"))
    return None, "\n".join(filter(None, lines)), None, down, across


def _placed(rows: _Rows, grid: Grid) -> Iterator[Cells]:
    """Cells in their columns. One that spans rows takes its place in each, and fills it."""
    spanning: dict[int, tuple[int, Any]] = {}
    size = 0
    for number, cells in rows:
        spanning = {column: span for column, span in spanning.items() if span[0] >= number}
        values = {column: value for column, (_, value) in spanning.items()}
        if copied := [column for column, value in values.items() if value != ""]:
            grid.copies[number] = copied
        column, filled = 0, False
        for index, value, error, down, across in cells:
            column = column if index is None else index
            while column in values:
                column += 1
            if column + across > limits.SHEET_COLUMNS:
                raise InputError(grid.source, "formats.sheet-too-large", limit=limits.SPARSE_SHEET_CELLS)
            if error is not None:
                value = ""
                grid.faults.setdefault(number, {})[column] = Fault(f"{column_letters(column)}{number}", error)
            values[column], filled = value, filled or error is not None or bool(str(value).strip())
            for covered in range(column, column + across) if down > 1 else ():
                spanning[covered] = number + down - 1, value if covered == column else ""
            column += across
        size += _CELL_BYTES * max(values, default=0) + sum(len(str(values[each])) for each in copied)
        if size > limits.REPEATED_BYTES:
            raise InputError(
                grid.source, "tables.repeats-too-much", limit=limits.REPEATED_BYTES // limits.MIB
            )
        if filled:
            row = SheetRow(values.get(column, "") for column in range(max(values) + 1))
            row.number, row.formats = number, ()
            yield number, row
