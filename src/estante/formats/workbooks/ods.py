"""The survey of an OpenDocument spreadsheet, in which any row or cell may stand for a million."""

import io
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO
from xml.etree import ElementTree

from estante.errors import InputError
from estante.formats import limits
from estante.formats.workbooks.survey import Survey, check_area, check_text, is_sparse

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_NUMBER = "{urn:oasis:names:tc:opendocument:xmlns:datastyle:1.0}"
_STYLE = "{urn:oasis:names:tc:opendocument:xmlns:style:1.0}"
_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
_CALC_TYPE = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}value-type"
_PARAGRAPH = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}p"
_SPACES = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}c"

#: What Calamine spends on a cell besides its text.
_CELL_BYTES = 32
_NOTABLE = (b"rows-spanned=", b'"error"', b":formula=", b"data-style-name=")
_MANY_ROWS = re.compile(rb"rows-repeated=.\d\d")
_MANY = re.compile(
    rb"columns-repeated=.\d\d++(?![^>]*/>\s*(?:</table:table-row|<table:table-(?:row|column)))"
)
_MANY_SPACES = re.compile(rb":c=.\d{4}")
_REPEATED_ROW = re.compile(
    rb"(<table:table-row\b[^>]*?rows-repeated=.)\d+([^>]*/>|.*?</table:table-row>)", re.S
)


def survey(path: Path, archive: zipfile.ZipFile) -> tuple[dict[str, Survey], IO[bytes] | None]:
    """Each sheet's survey and, if one has far cells, a copy in which each run of empty rows is one row."""
    content = archive.read("content.xml")
    styles = archive.read("styles.xml") if "styles.xml" in archive.namelist() else b"<none/>"
    if not all(
        f'"{space[1:-1]}"'.encode() in content[:8192].replace(b"'", b'"') for space in (_TABLE, _OFFICE)
    ):
        raise ValueError(path)  # Calamine goes by prefixes, and would read cells that the survey cannot see
    if not _is_notable(content) and b"data-style-name=" not in styles:
        return {}, None
    sheets = _sheets(path, styles, content)
    sparse = any(is_sparse(sheet.area, sheet.cells) for sheet in sheets.values())
    for sheet in sheets.values():
        check_area(path, sheet.width * len(sheet.rows) if sparse else sheet.area, sheet.cells)
        if sparse:
            sheet.survey.rows = sheet.rows
    compacted = _compacted(archive, content) if sparse else None
    return {name: sheet.survey for name, sheet in sheets.items()}, compacted


def _is_notable(content: bytes) -> bool:
    """Whether parsing could find anything. Empty rows and cells that only end a sheet cost nothing."""
    many = _MANY_ROWS.search(content)
    if many and content.find(b"value-type", many.end()) > 0:
        return True
    return any(mark in content for mark in _NOTABLE) or any(x.search(content) for x in (_MANY, _MANY_SPACES))


def _compacted(archive: zipfile.ZipFile, content: bytes) -> IO[bytes]:
    content = _REPEATED_ROW.sub(
        lambda row: row[0] if b"value-type" in row[2] else b"1".join(row.groups()), content
    )
    with zipfile.ZipFile(file := io.BytesIO(), "w") as copy:
        for name in ("mimetype", "META-INF/manifest.xml"):
            copy.writestr(name, archive.read(name))
        copy.writestr("content.xml", content)
    return file


class _Sheet:
    """A sheet as far as it has been parsed."""

    def __init__(self) -> None:
        self.survey = Survey()
        #: The style of each column's cells.
        self.defaults: list[str | None] = []
        #: The number of each filled row, and of the first of each run of empty ones.
        self.rows: list[int] = []
        self.next_row, self.width, self.area, self.cells = 1, 0, 0, 0

    def add(self, row: ElementTree.Element, rows: range, codes: dict[str | None, str]) -> None:
        filled = False
        for columns, cell in _filled(row):
            filled, self.width = True, max(self.width, columns.stop)
            self.area, self.cells = self.width * rows[-1], self.cells + len(columns) * len(rows)
            if (span := int(cell.get(f"{_TABLE}number-rows-spanned", 1))) > 1:
                self.survey.merged.append((rows[0], rows[0] + span - 1, columns[0]))
            fault = _fault(cell)
            for column in columns if fault is not None or f"{_OFFICE}value" in cell.attrib else ():
                default = self.defaults[column] if column < len(self.defaults) else None
                if fault is not None:
                    self.survey.faults[rows[0]][column] = fault
                elif code := codes.get(cell.get(f"{_TABLE}style-name", default)):
                    self.survey.formats[column].update(dict.fromkeys(rows, code))
        self.rows += rows if filled else rows[:1]


def _sheets(path: Path, *parts: bytes) -> dict[str, _Sheet]:
    """Styles come before the cells, whose own style, or else their column's, names a number style."""
    codes: dict[str | None, str] = {}
    sheets, sheet, size, copies = {}, _Sheet(), 0, 0
    for part in parts:
        for _, element in ElementTree.iterparse(io.BytesIO(part)):
            tag, own = element.tag, element.get(f"{_STYLE}name")
            if tag == f"{_TABLE}table-row":
                rows = range(sheet.next_row, sheet.next_row + _repeats(element, "rows"))
                size += len(rows) * sum(len(columns) * _size(cell) for columns, cell in _filled(element))
                if len(rows) > 1 or not rows[0] % 1000:
                    check_text(path, size)
                    copies += (len(rows) - 1) * sum(len(columns) for columns, _ in _filled(element))
                    if copies > limits.REPEATED_CELLS:
                        raise InputError(path, "tables.repeated-rows", limit=limits.REPEATED_CELLS)
                sheet.add(element, rows, codes)
                sheet.next_row = rows.stop
                element.clear()
            elif tag in (f"{_NUMBER}number-style", f"{_NUMBER}currency-style", f"{_NUMBER}percentage-style"):
                positive = element.find(f"{_STYLE}map")
                mapped = None if positive is None else codes.get(positive.get(f"{_STYLE}apply-style-name"))
                codes[own] = mapped or "".join(map(_code, element))
            elif tag == f"{_STYLE}style":
                inherited = element.get(f"{_STYLE}data-style-name", element.get(f"{_STYLE}parent-style-name"))
                codes[own] = codes.get(inherited, "")
            elif tag == f"{_TABLE}table-column":
                count = min(_repeats(element, "columns"), limits.SHEET_COLUMNS - len(sheet.defaults))
                sheet.defaults += [element.get(f"{_TABLE}default-cell-style-name")] * count
            elif tag == f"{_TABLE}table":
                sheets[element.get(f"{_TABLE}name", "")], sheet = sheet, _Sheet()
    check_text(path, size)
    return sheets


def _filled(row: ElementTree.Element) -> Iterator[tuple[range, ElementTree.Element]]:
    """The cells that hold a value or a formula, each with the columns that it stands for."""
    start = 0
    for cell in row:
        columns = range(start, start := start + _repeats(cell, "columns"))
        if f"{_OFFICE}value-type" in cell.attrib or f"{_TABLE}formula" in cell.attrib:
            if start > limits.SHEET_COLUMNS:
                raise ValueError(start)
            yield columns, cell


def _size(cell: ElementTree.Element) -> int:
    pieces = (len(x.text or "") + len(x.tail or "") + abs(int(x.get(_SPACES, 0))) for x in cell.iter())
    return _CELL_BYTES + len(cell.get(f"{_OFFICE}string-value", "")) + sum(pieces)


def _fault(cell: ElementTree.Element) -> str | None:
    if cell.get(_CALC_TYPE) == "error":
        return cell.findtext(_PARAGRAPH) or "#VALUE!"
    return None if f"{_OFFICE}value-type" in cell.attrib or len(cell) else ""


def _repeats(element: ElementTree.Element, what: str) -> int:
    return max(int(element.get(f"{_TABLE}number-{what}-repeated", 1)), 1)


def _code(piece: ElementTree.Element) -> str:
    """A piece of an OpenDocument number style, in Excel's notation."""
    if piece.tag in (f"{_NUMBER}text", f"{_NUMBER}currency-symbol"):
        return f'"{piece.text or ""}"'.replace("%", '"%"').replace('""', "")
    marks = {int(mark.get(f"{_NUMBER}position", 0)): mark.text or "" for mark in piece}
    width, decimals = (int(piece.get(f"{_NUMBER}{x}", 0)) for x in ("min-integer-digits", "decimal-places"))
    if piece.tag != f"{_NUMBER}number" or (
        width <= 1 and not marks and f"{_NUMBER}decimal-places" not in piece.attrib
    ):
        return ""
    whole = list(("0" * width).rjust(max(marks, default=0) + 1, "#"))
    for position, mark in marks.items():
        whole[-1 - position] += f'"{mark}"'
    grouping = "#,##" if piece.get(f"{_NUMBER}grouping") == "true" and not marks else ""
    return grouping + "".join(whole) + f".{'0' * decimals}".rstrip(".")
