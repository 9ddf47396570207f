"""CSV and TSV: which separator and quoting a file uses, and the guard against formulas."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TextIO

from estante.errors import InputError
from estante.formats import limits
from estante.formats.grid import Cells, Grid, Names, SheetRow, find_header, recognised, starts_with_record
from estante.formats.text import lines

#: In order of preference: commas turn up inside cells more often than the others.
SEPARATORS = (";", "\t", ",", "|")
#: The share of a table's rows that are as wide as its header.
REGULAR = 0.9

_SAMPLE = 2**18
_DECLARED = re.compile(r'"?sep=([^\r\n"])"?[,;\t]*(?:\r\n?|\n)', re.IGNORECASE)
_FENCE = re.compile(r"```\w*")
# Apostrophes count as part of the pattern so that a text which really starts with '= comes back whole.
_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+\-@])")
_CODE = re.compile(r"[A-Za-z_#-]{0,12}\d[\w./:-]{0,40}(?: [\d:]+)?")
_FEW_LINES = 3
_NEEDED_QUOTES = re.compile(r'(?:^|\t)"[^"\t\r\n,;]*(?:""|[\t\r\n,;])')


def guard(cell: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula (OWASP, CSV Injection)."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def unguard(cell: str) -> str:
    """Undo `guard`."""
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell


def read_grid(stream: TextIO, source: str, names: Names) -> Grid:
    """The rows of a delimited file, split by the separator under which it best makes a table."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.RECORD_CHARACTERS))
    stream.seek(0)
    sample = stream.read(_SAMPLE)
    declared = _DECLARED.match(sample)
    separator = declared[1] if declared else max(SEPARATORS, key=lambda each: fit(sample, each, names))
    quoted = separator != "\t" or _quotes_cells(stream, source)
    stream.seek(0)
    rows = _rows(lines(stream, source), source, separator, quoted, 0 if declared else 1)
    return Grid(source, islice(rows, 1 if declared else 0, None))


def fit(sample: str, separator: str, names: Names) -> tuple[int, bool, float]:
    """How well a separator splits the text: columns recognised, more than one, rows as wide as the header."""
    reader = csv.reader(io.StringIO(sample, newline=""), delimiter=separator, skipinitialspace=True)
    rows = list(islice((row for row in reader if any(map(str.strip, row))), limits.HEADER_ROWS))
    if not rows:
        return 0, False, 0.0
    header, *body = rows[find_header(rows, names) :]
    regular = sum(len(row) == len(header) for row in body) / max(len(body), 1)
    punctuation = regular <= REGULAR and 2 * sample.count(f"{separator} ") > sample.count(separator)
    prose = punctuation and starts_with_record([[" ".join(header)]])
    return recognised(header, names), len(header) > 1 and not prose, regular


def _quotes_cells(stream: TextIO, source: str) -> bool:
    """Whether the quotation marks of a TSV file are a spreadsheet's, around cells, or part of the text.

    They are a spreadsheet's if the first line or some cell calls for them, and all of them pair up.
    """
    stream.seek(0)
    called_for = stream.read(1) == '"'
    stream.seek(0)
    widths = set()
    for line in lines(stream, source):
        called_for = called_for or ('"' in line and _NEEDED_QUOTES.search(line) is not None)
        if line.strip():
            widths.add(line.count("\t"))
    if not called_for:
        return False
    every_line_is_a_row = len(widths) == 1 and widths != {0}
    stream.seek(0)
    reader = csv.reader(stream, delimiter="\t", strict=True)
    try:
        count = sum(1 for _ in reader)
    except csv.Error:
        return False
    return count == reader.line_num or not every_line_is_a_row


def _rows(text: Iterable[str], source: str, separator: str, quoted: bool, first: int) -> Iterator[Cells]:
    quote = '"' if quoted else None
    reader = csv.reader(text, delimiter=separator, quotechar=quote, skipinitialspace=True, strict=True)
    line, width = 1, 0
    try:
        for number, cells in enumerate(reader, first):
            if any(map(str.strip, cells)) and not (len(cells) == 1 and _FENCE.fullmatch(cells[0])):
                if reader.line_num > line and _swallows_rows(cells, separator, width):
                    raise InputError(source, "tables.stray-quote", line, last=reader.line_num)
                row = SheetRow(map(unguard, cells) if "'" in "".join(cells) else cells)
                row.number, row.formats, width = number, (), len(cells)
                yield line, row
            line = reader.line_num + 1
    except csv.Error as error:
        code = "formats.line-too-long" if "field limit" in str(error) else "formats.open-quote"
        raise InputError(source, code, line, limit=limits.RECORD_CHARACTERS) from error


def _swallows_rows(cells: list[str], separator: str, width: int) -> bool:
    """Whether the lines of a quoted cell are the table's own rows, between two marks that are text.

    Each is then as wide as a row. A letter's lines may be that too, but they have a space after each comma,
    and do not go on with a column of numbers or dates.
    """
    joined = separator.join(cells)
    if not 0 < 2 * (width - 1) <= joined.count(separator) - joined.count(f"{separator} ") or '"' in joined:
        return False
    rows = [line.split(separator) for line in re.split("[\r\n]+", joined) if line.strip()]
    regular = [row for row in rows if len(row) == width and f"{separator} " not in separator.join(row)]
    if len(rows) < 2 or len(regular) < REGULAR * len(rows):
        return False
    many = sum(row[-1] != "" for row in regular) > max(_FEW_LINES, REGULAR * len(rows))
    return many or any(map(_is_series, zip(*regular, strict=True)))


def _is_series(cells: tuple[str, ...]) -> bool:
    """Whether they count up, or are codes or dates of one length."""
    if not all(map(_CODE.fullmatch, cells)):
        return False
    counts = all(map(str.isdecimal, cells)) and int(cells[-1]) - int(cells[0]) == len(cells) - 1
    return counts or (len(set(map(len, cells))) == 1 and len(cells[0]) > 2)
