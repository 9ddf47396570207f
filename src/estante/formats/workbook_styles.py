"""The number format of each cell of a workbook, which Calamine does not give."""

import io
import posixpath
import re
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import IO, Any
from xml.etree import ElementTree

from estante.formats.number_formats import is_date, is_plain

#: For each column's index, the format of each row that has one. Under row 0, that of its dates.
ColumnFormats = dict[int, dict[int, str]]

#: The formats that a workbook names only by number. A currency's symbol there depends on the computer.
_BUILT_IN = {1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00", 9: "0%", 10: "0.00%", 11: "0.00E+00", 12: "# ?/?"}
_BUILT_IN |= {15: "d-mmm-yy", 16: "d-mmm", 17: "mmm-yy", 18: "h:mm AM/PM", 20: "h:mm", 21: "h:mm:ss"}
_BUILT_IN |= dict.fromkeys((5, 6, 37, 38, 41, 42), "#,##0") | dict.fromkeys(
    (7, 8, 39, 40, 43, 44), "#,##0.00"
)

_BLOCK = 2**20
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_NUMBER = "{urn:oasis:names:tc:opendocument:xmlns:datastyle:1.0}"
_STYLE = "{urn:oasis:names:tc:opendocument:xmlns:style:1.0}"
_VALUE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value"


def formats_of(path: Path, file: IO[bytes]) -> Callable[[str], ColumnFormats]:
    """What gives a sheet's formats by its name. Sheets are not read again if no number has a format."""
    if not zipfile.is_zipfile(file):
        return partial(_xls, path)
    archive = zipfile.ZipFile(file)
    if "content.xml" in archive.namelist():
        sheets = cache(partial(_ods, archive))
        return lambda name: sheets().get(name, {})
    return partial(_xlsx, archive) if "xl/styles.xml" in archive.namelist() else lambda name: {}


def top_of(file: IO[bytes], rows: int) -> IO[bytes]:
    """An XLSX workbook cut to the first rows of each sheet; any other file as it is."""
    if not zipfile.is_zipfile(file) or "xl/workbook.xml" not in zipfile.ZipFile(file).namelist():
        return file
    with zipfile.ZipFile(file) as archive, zipfile.ZipFile(top := io.BytesIO(), "w") as copy:
        names, strings = archive.namelist(), 0
        for name in sorted(names, key=lambda name: "sharedstrings" in name.lower()):
            if re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
                copy.writestr(
                    name, data := _cut(archive.open(name), b"row", rows, b"</sheetData></worksheet>")
                )
                strings = max([strings, *map(int, re.findall(rb"""t=["']s["'][^>]*>\s*<v>(\d+)""", data))])
                strings = strings if b"<sheetData" in data else 2**62  # prefixed names: nothing is cut
            elif "sharedstrings" in name.lower():
                copy.writestr(name, _cut(archive.open(name), b"si", strings + 1, b"</sst>"))
            elif name.endswith(".rels") or name in (
                "xl/workbook.xml",
                "xl/styles.xml",
                "[Content_Types].xml",
            ):
                copy.writestr(name, archive.read(name))
    return top


def _cut(part: IO[bytes], tag: bytes, count: int, closing: bytes) -> bytes:
    blocks, end = [], b"</%b>" % tag
    while count > 0 and (block := part.read(_BLOCK)):
        blocks.append(block)
        count -= block.count(end)
    data = b"".join(blocks)
    return data if count > 0 else data.rsplit(end, 1 - count)[0] + end + closing


def _xlsx(archive: zipfile.ZipFile, sheet: str) -> ColumnFormats:
    """A search of the sheet's XML for the styled cells alone takes a fraction of the time of parsing it."""
    styles = ElementTree.parse(archive.open("xl/styles.xml"))
    own = styles.iterfind("{*}numFmts/{*}numFmt")
    known = _BUILT_IN | {int(each.attrib["numFmtId"]): each.get("formatCode", "") for each in own}
    used = (known.get(int(each.get("numFmtId", 0)), "") for each in styles.iterfind("{*}cellXfs/{*}xf"))
    codes = {b"%d" % index: code for index, code in enumerate(used) if not is_plain(code)}
    numbers = {index: code for index, code in codes.items() if not is_date(code)}
    columns: dict[bytes, dict[int, str]] = defaultdict(dict)
    for place, block in enumerate(_blocks(archive, sheet) if codes else ()):
        for letters, _, style in () if place else _styled(block, codes.keys() - numbers.keys()):
            columns[letters].setdefault(0, codes[style])
        if not numbers:
            break
        for letters, row, style in _styled(block, numbers):
            columns[letters][int(row)] = numbers[style]
    return {_column(letters): rows for letters, rows in columns.items()}


def _styled(block: bytes, styles: Any) -> list[tuple[bytes, bytes, bytes]]:
    """The column, row and style of the cells that have one of `styles`."""
    if not styles:
        return []
    place, style = rb'r="([A-Z]+)(\d+)"', rb's="(%b)"' % b"|".join(styles)
    if re.search(rb'[<:]c (?:t="\w+" )?s="\d+"[^>]* r="', block[:20_000]):
        return [(x, row, s) for s, x, row in re.findall(style + rb'(?: t="\w+")? ' + place, block)]
    return re.findall(rb"c " + place + rb'(?: t="\w+")? ' + style, block)


def _blocks(archive: zipfile.ZipFile, sheet: str) -> Iterator[bytes]:
    """A sheet's XML, in pieces that end with a tag."""
    listed = ElementTree.parse(archive.open("xl/workbook.xml")).iterfind("{*}sheets/{*}sheet")
    links = {
        value for x in listed if x.get("name") == sheet for key, value in x.items() if key.endswith("}id")
    }
    for relation in ElementTree.parse(archive.open("xl/_rels/workbook.xml.rels")).getroot():
        if relation.get("Id") in links:
            name = posixpath.normpath(posixpath.join("/xl", relation.attrib["Target"]))[1:].lower()
            part, rest = archive.open(next(x for x in archive.namelist() if x.lower() == name)), b""
            while block := part.read(_BLOCK):
                whole, _, rest = (rest + block).rpartition(b">")
                yield whole


def _column(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters))) - 1


def _xls(path: Path, sheet: str) -> ColumnFormats:
    import xlrd

    columns: ColumnFormats = defaultdict(dict)
    try:
        with xlrd.open_workbook(path, io.StringIO(), formatting_info=True, on_demand=True) as book:
            known = {key: each.format_str for key, each in book.format_map.items()} | _BUILT_IN
            used = {
                each.xf_index: known.get(each.format_key) or "" for each in book.xf_list if not each.is_style
            }
            codes = {index: code for index, code in used.items() if not (is_plain(code) or is_date(code))}
            for number, row in enumerate(book.sheet_by_name(sheet).get_rows() if codes else (), 1):
                for column, cell in enumerate(row):
                    if cell.xf_index in codes:
                        columns[column][number] = codes[cell.xf_index]
    except Exception:  # Calamine reads some old files on which xlrd fails, in many ways
        return {}
    return columns


def _ods(archive: zipfile.ZipFile) -> dict[str, ColumnFormats]:
    """Styles come before the cells, whose own style, or else their column's, names a number style."""
    codes: dict[str | None, str] = {}
    sheets: dict[str, ColumnFormats] = {}
    defaults: list[str | None] = []
    columns: ColumnFormats = defaultdict(dict)
    row, styled = 1, False
    for name in sorted({"styles.xml", "content.xml"} & set(archive.namelist()), reverse=True):
        for _, element in ElementTree.iterparse(archive.open(name)):
            tag, own = element.tag, element.get(f"{_STYLE}name")
            if tag in (f"{_NUMBER}number-style", f"{_NUMBER}currency-style", f"{_NUMBER}percentage-style"):
                positive = element.find(f"{_STYLE}map")
                mapped = None if positive is None else codes.get(positive.get(f"{_STYLE}apply-style-name"))
                codes[own] = mapped or "".join(map(_ods_code, element))
            elif tag == f"{_STYLE}style":
                inherited = element.get(f"{_STYLE}data-style-name", element.get(f"{_STYLE}parent-style-name"))
                codes[own] = codes.get(inherited, "")
                styled = styled or bool(codes[own])
            elif tag == f"{_TABLE}table-column":
                defaults += [element.get(f"{_TABLE}default-cell-style-name")] * _repeats(element, "columns")
            elif tag == f"{_TABLE}table-row":
                if not styled:
                    return {}
                rows = range(row, row := row + _repeats(element, "rows"))
                for column, style in _ods_numbers(element, defaults):
                    columns[column].update(dict.fromkeys(rows, codes[style]) if codes.get(style) else ())
                element.clear()
            elif tag == f"{_TABLE}table":
                sheets[element.get(f"{_TABLE}name", "")] = columns
                defaults, columns, row = [], defaultdict(dict), 1
    return sheets


def _ods_numbers(row: ElementTree.Element, defaults: list[str | None]) -> Iterator[tuple[int, str | None]]:
    """The column and the style of each number in a row."""
    start = 0
    for cell in row:
        columns = range(start, start := start + _repeats(cell, "columns"))
        for column in columns if _VALUE in cell.attrib else ():
            yield (
                column,
                cell.get(f"{_TABLE}style-name", defaults[column] if column < len(defaults) else None),
            )


def _repeats(element: ElementTree.Element, what: str) -> int:
    return min(int(element.get(f"{_TABLE}number-{what}-repeated", 1)), _BLOCK)


def _ods_code(piece: ElementTree.Element) -> str:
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
