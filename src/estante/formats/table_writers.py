"""Tables out, row by row and whole or not at all, in the format that the extension names."""

import csv
import json
import math
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from itertools import chain
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from estante.errors import EstanteError
from estante.formats.delimited import guard
from estante.formats.grid import distinct_names
from estante.formats.output import is_stdout, text_output
from estante.formats.sheets import Rows, Sheet, as_typed, flat
from estante.formats.text import StrPath
from estante.formats.xlsx_writer import write_workbook
from estante.messages import format_number

_decimal_comma: ContextVar[bool] = ContextVar("decimal_comma", default=False)


@contextmanager
def regional_csv() -> Iterator[None]:
    """Inside the block, CSV is as Excel has it in the current locale: ``0,5;a`` where decimals take a comma.

    The two go together, for such an Excel would read 0.873 as 873.
    """
    token = _decimal_comma.set("," in format_number(0.5, ".1f"))
    try:
        yield
    finally:
        _decimal_comma.reset(token)


def write_table(path: StrPath | None, header: Sequence[str], rows: Rows) -> None:
    """Write rows of text, numbers and None under a header. No path, or ``-``, prints them as CSV."""
    check_table_path(path)
    write = WRITERS[Path(path or "-").suffix.lower() or ".csv"]
    write(path or "-", header, ([_plain(cell) for cell in row] for row in rows))


def write_sheets(path: StrPath | None, sheets: Sequence[Sheet]) -> None:
    """Write a workbook, or one CSV or TSV table in which numbers are as the sheets show them."""
    check_table_path(path)
    if path and is_xlsx(path):
        write_workbook(path, sheets)
    else:
        _write_as_typed(path, sheets)


def is_xlsx(path: StrPath | None) -> bool:
    return Path(path or "").suffix.lower() == ".xlsx"


def _plain(cell: Any) -> Any:
    if isinstance(cell, str):
        return cell
    if hasattr(cell, "tolist"):  # NumPy's numbers
        cell = cell.tolist()
    return None if isinstance(cell, float) and not math.isfinite(cell) else cell


@contextmanager
def _delimited(path: StrPath, separator: str) -> Iterator[Callable[[Iterable[Any]], object]]:
    """What writes one row."""
    with text_output(path, "utf-8-sig") as stream:
        # The csv module quotes only the line breaks that its own terminator holds.
        unix = SimpleNamespace(write=lambda line: stream.write(line[:-2] + "\n"))
        regional = separator == "," and _decimal_comma.get()
        write = csv.writer(
            unix if is_stdout(path) else stream, delimiter=";" if regional else separator
        ).writerow
        yield (lambda row: write(map(_with_decimal_comma, row))) if regional else write


def _with_decimal_comma(cell: Any) -> Any:
    return str(cell).replace(".", ",") if isinstance(cell, float) else cell


def _write_delimited(path: StrPath, header: Sequence[str], rows: Rows, separator: str = ",") -> None:
    with _delimited(path, separator) as write:
        write(map(guard, header))
        for row in rows:
            write([guard(x) if isinstance(x, str) else flat(x) for x in row])


def _write_jsonl(path: StrPath, header: Sequence[str], rows: Rows) -> None:
    encode = json.JSONEncoder(ensure_ascii=False, default=str).encode
    with text_output(path) as stream:
        stream.writelines(encode(dict(zip(header, row, strict=True))) + "\n" for row in rows)


def _write_as_typed(path: StrPath | None, sheets: Sequence[Sheet]) -> None:
    """One sheet as it stands, or several under all their columns."""
    sheet = sheets[0] if len(sheets) == 1 else _joined(sheets)
    margin, width = [None] * sheet.margin, len(sheet.header)
    with _delimited(path or "-", "\t" if str(path).lower().endswith(".tsv") else ",") as write:
        for row in chain(sheet.titles, [sheet.header], sheet.rows):
            write([*margin, *map(as_typed, row), *[None] * (width - len(row))])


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
    write_workbook(path, [Sheet("", header, rows)])


WRITERS: dict[str, Callable[[StrPath, Sequence[str], Rows], None]] = {
    ".xlsx": _write_xlsx,
    ".csv": _write_delimited,
    ".tsv": partial(_write_delimited, separator="\t"),
    ".jsonl": _write_jsonl,
}


def check_table_path(path: StrPath | None, known: Collection[str] = WRITERS) -> None:
    """Refuse a name whose extension says no `known` format; call it before long work."""
    if not is_stdout(path) and Path(path or "").suffix.lower() not in known:
        raise EstanteError("formats.unknown-table-format", path=path, known=list(known))
