"""The survey of an XLSX workbook. Searching a sheet's XML takes a fraction of the time of parsing it."""

import io
import posixpath
import re
import zipfile
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from functools import cache
from pathlib import Path
from typing import IO
from xml.etree import ElementTree

from estante.formats.grid import column_letters
from estante.formats.number_formats import is_date, is_plain
from estante.formats.workbooks.survey import BUILT_IN, Survey, check_area, check_text, is_sparse

_BLOCK = 2**20
_SHARED_PARTS = ("xl/workbook.xml", "xl/styles.xml", "[Content_Types].xml")
_ELAPSED = re.compile(r"\[(?:h+|m+|s+)\]", re.IGNORECASE)
_PLACE = re.compile(rb' r="([A-Z]{1,3})(\d+)"')
_CELL = re.compile(rb"<(?:\w+:)?c\b([^<>]*?)(?:/>|>(.*?)</(?:\w+:)?c>)", re.DOTALL)
#: Most sheets have no column past Z, and are taken to be that wide.
_FAR_COLUMN = re.compile(rb'r="([A-Z]{2,3})\d')
_FAR_ROW = re.compile(rb'row r="(\d{4,})')
_MERGED = re.compile(rb'mergeCell ref="([A-Z]{1,3})(\d+):[A-Z]+(\d+)"')
_SHARED = re.compile(rb"""t=["']s["'][^<>]*>\s*<(?:\w+:)?v>\s*(\d+)""")
_STRING_END = re.compile(rb"si(?:>(?<=[/:]si>)|\s*/>)")
_FORMULA = re.compile(rb"<(?:\w+:)?f[ >]")
_VALUE = re.compile(rb"<(?:\w+:)?v>([^<]+)")

Edit = Callable[[bytes], bytes]


def survey(path: Path, archive: zipfile.ZipFile) -> tuple[dict[str, Survey], IO[bytes] | None]:
    """Each sheet's survey and, if Calamine could not read some sheet as it is, a copy that it can."""
    workbook, sheets, edits = _Workbook(path, archive), {}, {}
    for name, part in workbook.parts.items():
        sheets[name], edits[part] = workbook.survey(part)
    if not any(edits.values()):
        return sheets, None
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as copy:
        for name in filter(lambda name: name.endswith((".xml", ".rels")), archive.namelist()):
            with copy.open(name, "w", force_zip64=True) as target:
                for block in _blocks(archive, name):
                    for edit in edits.get(name, ()):
                        block = edit(block)
                    target.write(block)
    return sheets, file


class _Workbook:
    """What a workbook's sheets share."""

    def __init__(self, path: Path, archive: zipfile.ZipFile) -> None:
        self.path, self.archive = path, archive
        self._names = {name.lower().replace("\\", "/"): name for name in archive.namelist()}
        book = self._parsed("xl/workbook.xml")
        targets = {
            link.get("Id"): posixpath.normpath(posixpath.join("/xl", link.get("Target", "")))[1:].lower()
            for link in self._parsed("xl/_rels/workbook.xml.rels")
        }
        #: The part of the archive that holds each sheet.
        self.parts = {
            sheet.get("name", ""): self._names[targets[link]]
            for sheet in book.iterfind("{*}sheets/{*}sheet")
            for key, link in sheet.items()
            if key.endswith("}id") and targets.get(link) in self._names
        }
        styles = self._parsed("xl/styles.xml")
        own = styles.iterfind("{*}numFmts/{*}numFmt")
        known = BUILT_IN | {int(each.attrib["numFmtId"]): each.get("formatCode", "") for each in own}
        used = (known.get(int(each.get("numFmtId", 0)), "") for each in styles.iterfind("{*}cellXfs/{*}xf"))
        self.codes = {b"%d" % index: code for index, code in enumerate(used) if not is_plain(code)}
        #: A program that does not compute its formulas gives them all the value 0, and asks Excel to.
        self.uncomputed = book.find("{*}calcPr[@fullCalcOnLoad='1']") is not None
        strings = self._names.get("xl/sharedstrings.xml")
        self.lengths = _string_lengths(archive, strings) if strings else []
        self._text = 0

    def _parsed(self, name: str) -> ElementTree.Element:
        if name not in self._names:
            return ElementTree.Element("none")
        return ElementTree.parse(self.archive.open(self._names[name])).getroot()

    def survey(self, part: str) -> tuple[Survey, list[Edit]]:
        """A sheet's survey, and what must be done to its XML."""
        found, edits = Survey(), list[Edit]()
        numbers = {style: code for style, code in self.codes.items() if not is_date(code)}
        durations = [style for style, code in self.codes.items() if _ELAPSED.search(code)]
        # No duration is this long: the number is a telephone's, and Python's timedelta could not hold it.
        endless = re.compile(rb' s="(?:%b)"(?=[^<>]*><v>-?(?:\d{7}|[\d.]+[eE]\+?\d))' % b"|".join(durations))
        columns: dict[bytes, dict[int, str]] = defaultdict(dict)
        cells = rows = height = width = 0
        for index, block in enumerate(_blocks(self.archive, part)):
            for letters, _, style in () if index else _styled(block, self.codes.keys() - numbers.keys()):
                columns[letters].setdefault(0, self.codes[style])
            for letters, row, style in _styled(block, numbers):
                columns[letters][int(row)] = numbers[style]
            if durations and not edits and endless.search(block):
                edits.append(lambda block: endless.sub(b"", block))
            self._find_uncomputed(block, found)
            cells, rows = cells + block.count(b"c>"), rows + block.count(b"row>")
            self._count_text(block)
            last = block[block.rfind(b' r="') :]
            height = max(
                [height, *map(int, _FAR_ROW.findall(block)), *(int(x) for _, x in _PLACE.findall(last))]
            )
            width = max(width, _column(max({b"Z", *_FAR_COLUMN.findall(block)}, key=_column)) + 1)
        # They follow the last row, and so are in the last block.
        found.merged = [(int(top), int(end), _column(x)) for x, top, end in _MERGED.findall(block)]
        found.formats = {_column(letters): rows for letters, rows in columns.items()}
        if is_sparse(area := height * width, cells + 2 * rows):
            edits.append(self._compacting(part, found))
            area = len(found.rows) * len(found.columns)
        check_area(self.path, area, cells + 2 * rows)
        return found, edits

    def _find_uncomputed(self, block: bytes, found: Survey) -> None:
        if b"f>" not in block:
            return
        for attributes, content in _CELL.findall(block):
            if _FORMULA.search(content) and (place := _PLACE.search(attributes)):
                value = _VALUE.search(content)
                if (self.uncomputed and value[1] == b"0") if value else b'"str"' not in attributes:
                    found.faults[int(place[2])][_column(place[1])] = ""

    def _count_text(self, block: bytes) -> None:
        if self.lengths:
            indices = map(int, _SHARED.findall(block))
            self._text += sum(map(self.lengths.__getitem__, filter(len(self.lengths).__gt__, indices)))
            check_text(self.path, self._text)

    def _compacting(self, part: str, found: Survey) -> Edit:
        """What moves a sheet's cells together, so that no row or column between them is empty."""
        rows, columns = set(), set()
        for block in _blocks(self.archive, part):
            for attributes, content in _CELL.findall(block):
                if content and (place := _PLACE.search(attributes)):
                    columns.add(_column(place[1]))
                    rows.add(int(place[2]))
        found.rows, found.columns = sorted(rows), sorted(columns)
        new_row = {old: new for new, old in enumerate(found.rows, 1)}
        new_column = {old: column_letters(new).encode() for new, old in enumerate(found.columns)}

        def moved(cell: re.Match[bytes]) -> bytes:
            if not (cell[2] and (place := _PLACE.search(cell[1]))):
                return cell[0] if cell[2] else b""
            reference = b' r="%b%d"' % (new_column[_column(place[1])], new_row[int(place[2])])
            return cell[0].replace(place[0], reference, 1)

        return lambda block: _CELL.sub(moved, block)


def _string_lengths(archive: zipfile.ZipFile, part: str) -> list[int]:
    """The bytes of each shared string, with its markup."""
    lengths, rest = [], 0
    with archive.open(part) as file:
        while block := file.read(_BLOCK):
            sizes = list(map(len, _STRING_END.split(block + _rest_of_tag(file))))
            sizes[0] += rest
            rest = sizes.pop()
            lengths += sizes
    return lengths


def _rest_of_tag(file: IO[bytes]) -> bytes:
    rest = bytearray()
    while len(rest) < _BLOCK and not rest.endswith(b">") and (byte := file.read(1)):
        rest += byte
    return bytes(rest)


def _blocks(archive: zipfile.ZipFile, part: str) -> Iterator[bytes]:
    """A part's XML, in pieces that end with a row."""
    pieces: list[bytes] = []
    with archive.open(part) as file:
        while block := file.read(_BLOCK):
            whole, end, rest = block.rpartition(b"row>")
            if end:
                yield b"".join([*pieces, whole, end])
                pieces = []
            pieces.append(rest)
    yield b"".join(pieces)


def _styled(block: bytes, styles: Collection[bytes]) -> list[tuple[bytes, bytes, bytes]]:
    """The column, row and style of the cells that have one of `styles`."""
    if not styles:
        return []
    place, style = rb'r="([A-Z]+)(\d+)"', rb's="(%b)"' % b"|".join(styles)
    if re.search(rb'[<:]c (?:t="\w+" )?s="\d+"[^>]* r="', block[:20_000]):
        return [(x, row, s) for s, x, row in re.findall(style + rb'(?: t="\w+")? ' + place, block)]
    return re.findall(rb"c " + place + rb'(?: t="\w+")? ' + style, block)


@cache
def _column(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters))) - 1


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
            elif name.endswith(".rels") or name in _SHARED_PARTS:
                copy.writestr(name, archive.read(name))
    return top


def _cut(part: IO[bytes], tag: bytes, count: int, closing: bytes) -> bytes:
    blocks, end = [], b"</%b>" % tag
    while count > 0 and (block := part.read(_BLOCK)):
        blocks.append(block)
        count -= block.count(end)
    data = b"".join(blocks)
    return data if count > 0 else data.rsplit(end, 1 - count)[0] + end + closing
