"""Tables out, row by row and whole or not at all, in the format that the extension names."""

import csv
import datetime
import json
import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cache, partial
from itertools import chain, count, islice, zip_longest
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple

from estante.errors import EstanteError
from estante.formats.delimited import guard
from estante.formats.grid import distinct_names
from estante.formats.number_formats import DATE, DATE_AND_TIME, DURATION, is_date, shown
from estante.formats.output import replacing, temporary_folder, text_output
from estante.formats.text import StrPath

Rows = Iterable[Sequence[Any]]

#: Excel's own limits: rows below the header, columns, characters in a cell, digits of a number.
SHEET_ROWS = 1_048_575
SHEET_COLUMNS = 16_384
CELL_CHARACTERS = 32_767
_EXACT_BELOW = 10**15

_MEASURED_ROWS = 200
_NARROWEST, _WIDEST = 8, 60
_LINE_POINTS, _TALLEST = 15, 409
# A fixed date, so that the same rows give the same bytes.
_CREATED = datetime.datetime(2000, 1, 1)
_MOST_FROZEN = 8
_BUILT_IN = {DATE: 14, DATE_AND_TIME: 22}
_DURATION = re.compile(r"(?:(-?\d+) days?, )?(\d+):(\d+):([\d.]+)")
_SIGNED = re.compile(r"[+-](?:(?:R?\$|€|£) ?)?[\d.,]*(?: ?[%€])?")


class Formatted(NamedTuple):
    """A number, or a date in ISO form, with the number format that shows it."""

    value: Any
    code: str


@dataclass(frozen=True, slots=True)
class Sheet:
    """A table as it stands in a spreadsheet. Rows may be short or empty, and cells `Formatted`."""

    name: str
    header: Sequence[Any]
    rows: Rows
    #: The rows above the header, and the empty columns to its left.
    titles: Sequence[Sequence[Any]] = ()
    margin: int = 0
    #: In a workbook, the drop-down list of each column that is to be filled in. Rows then wrap, to be read.
    choices: Mapping[int, Sequence[str]] = field(default_factory=dict)
    #: Whether rows wrap even without `choices`.
    wrap: bool = False


def write_table(path: StrPath | None, header: Sequence[str], rows: Rows) -> None:
    """Write rows of text, numbers and None under a header. No path, or ``-``, prints them as CSV."""
    check_table_path(path)
    write = WRITERS[Path(path or "-").suffix.lower() or ".csv"]
    write(path or "-", header, ([_plain(cell) for cell in row] for row in rows))


def write_sheets(path: StrPath | None, sheets: Sequence[Sheet]) -> None:
    """Write a workbook, or one CSV or TSV table in which numbers are as the sheets show them."""
    check_table_path(path)
    if path is not None and is_workbook(path):
        _write_workbook(path, sheets)
    else:
        _write_as_typed(path, sheets)


def is_workbook(path: StrPath | None) -> bool:
    return Path(path or "").suffix.lower() == ".xlsx"


def in_cells(text: str) -> list[str]:
    """A text in as many pieces as a workbook needs. Excel counts an emoji as two characters."""
    size = CELL_CHARACTERS if len(text.encode("utf-16-le")) == 2 * len(text) else CELL_CHARACTERS // 2
    return [text[start : start + size] for start in range(0, len(text) or 1, size)]


def check_table_path(path: StrPath | None) -> None:
    """Refuse a name whose extension says no known format; call it before long work."""
    if path is not None and str(path) != "-" and Path(path).suffix.lower() not in WRITERS:
        raise EstanteError("formats.unknown-table-format", path=path, known=list(WRITERS))


def _plain(cell: Any) -> Any:
    if isinstance(cell, str):
        return cell
    if hasattr(cell, "tolist"):  # NumPy's numbers
        cell = cell.tolist()
    return None if isinstance(cell, float) and not math.isfinite(cell) else cell


def flat(cell: Any) -> Any:
    """Lists and objects, which metadata may hold, go in a cell as JSON."""
    return json.dumps(cell, ensure_ascii=False) if isinstance(cell, list | tuple | dict) else cell


@contextmanager
def _delimited(path: StrPath, separator: str) -> Iterator[Any]:
    with text_output(path, "utf-8-sig") as stream:
        # The csv module quotes only the line breaks that its own terminator holds.
        unix = SimpleNamespace(write=lambda line: stream.write(line[:-2] + "\n"))
        yield csv.writer(unix if str(path) == "-" else stream, delimiter=separator)


def _write_delimited(path: StrPath, header: Sequence[str], rows: Rows, separator: str = ",") -> None:
    with _delimited(path, separator) as writer:
        writer.writerow(map(guard, header))
        writer.writerows([guard(x) if isinstance(x, str) else flat(x) for x in row] for row in rows)


def _write_jsonl(path: StrPath, header: Sequence[str], rows: Rows) -> None:
    encode = json.JSONEncoder(ensure_ascii=False, default=str).encode
    with text_output(path) as stream:
        stream.writelines(encode(dict(zip(header, row, strict=True))) + "\n" for row in rows)


def _write_as_typed(path: StrPath | None, sheets: Sequence[Sheet]) -> None:
    """One sheet as it stands, or several under all their columns. A signed number is no formula."""
    sheet = sheets[0] if len(sheets) == 1 else _joined(sheets)
    margin, width = [None] * sheet.margin, len(sheet.header)
    with _delimited(path or "-", "\t" if str(path).lower().endswith(".tsv") else ",") as writer:
        for row in chain(sheet.titles, [sheet.header], sheet.rows):
            writer.writerow([*margin, *map(_as_typed, row), *[None] * (width - len(row))])


def _as_typed(cell: Any) -> Any:
    if type(cell) is Formatted:
        number = type(cell.value) in (int, float) and not is_date(cell.code)
        moment = _moment(cell)
        cell = shown(*cell) if number else str(moment) if isinstance(moment, datetime.date) else cell.value
    if isinstance(cell, str):
        return cell if cell[:1] in "+-" and _SIGNED.fullmatch(cell) else guard(cell)
    return flat(cell)


def _joined(sheets: Sequence[Sheet]) -> Sheet:
    """Without titles and empty rows, and with the name of each row's sheet."""
    keys = [distinct_names(sheet.header) for sheet in sheets]
    header = list(dict.fromkeys(chain.from_iterable(keys)))
    rows = (
        [*map(dict(zip(names, row, strict=False)).get, header), sheet.name]
        for sheet, names in zip(sheets, keys, strict=True)
        for row in sheet.rows
        if row and row is not sheet.header
    )
    return Sheet("", distinct_names([*header, "sheet"]), rows)


def _write_xlsx(path: StrPath, header: Sequence[str], rows: Rows) -> None:
    _write_workbook(path, [Sheet("", header, rows)])


def _write_workbook(path: StrPath, sheets: Sequence[Sheet]) -> None:
    """In constant memory, going on in further sheets when one is full. Text stays text."""
    from xlsxwriter import Workbook, exceptions

    if (width := max(sheet.margin + len(sheet.header) for sheet in sheets)) > SHEET_COLUMNS:
        raise EstanteError("formats.too-many-columns", path=path, limit=SHEET_COLUMNS, n=width)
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
        longest = max(len(str(_as_typed(cell) or "")) for cell in cells)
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
                if (moment := _moment(cell)) is not None:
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


def _moment(cell: Formatted) -> datetime.datetime | datetime.date | datetime.time | datetime.timedelta | None:
    """The date, time or duration that a cell holds as text. Excel has no date before 1900."""
    if not (isinstance(text := cell.value, str) and is_date(cell.code)):
        return None
    if cell.code == DURATION and (span := _DURATION.fullmatch(text)):
        days, hours, minutes, seconds = (float(part or 0) for part in span.groups())
        return datetime.timedelta(days, seconds, minutes=minutes, hours=hours)
    kind = datetime.datetime if "T" in text else datetime.time if ":" in text else datetime.date
    try:
        return kind.fromisoformat(text) if kind is datetime.time or text >= "1900" else None
    except ValueError:
        return None


def _write_cell(sheet: Any, row: int, column: int, cell: Any) -> bool:
    """Returns whether it is too long."""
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


WRITERS: dict[str, Callable[[StrPath, Sequence[str], Rows], None]] = {
    ".xlsx": _write_xlsx,
    ".csv": _write_delimited,
    ".tsv": partial(_write_delimited, separator="\t"),
    ".jsonl": _write_jsonl,
}
