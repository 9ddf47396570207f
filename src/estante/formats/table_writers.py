"""Tables out, row by row and whole or not at all, in the format that the extension names."""

import csv
import json
import math
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from estante.errors import EstanteError
from estante.formats.delimited import guard
from estante.formats.output import text_output
from estante.formats.text import StrPath

Rows = Iterable[Sequence[Any]]


def write_table(path: StrPath | None, header: Sequence[str], rows: Rows) -> None:
    """Write rows of text, numbers and None under a header. No path, or ``-``, prints them as CSV."""
    check_table_path(path)
    plain = ([_plain(cell) for cell in row] for row in rows)
    if path is None or str(path) == "-":
        with text_output(None) as stream:
            # The csv module quotes only the line breaks that its own terminator holds.
            unix = SimpleNamespace(write=lambda line: stream.write(line[:-2] + "\n"))
            _write_rows(unix, header, plain, ",")
    else:
        WRITERS[Path(path).suffix.lower()](path, header, plain)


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


def _write_rows(stream: Any, header: Sequence[str], rows: Rows, separator: str) -> None:
    writer = csv.writer(stream, delimiter=separator)
    writer.writerow(map(guard, header))
    writer.writerows([guard(cell) if isinstance(cell, str) else flat(cell) for cell in row] for row in rows)


def _write_delimited(path: StrPath, header: Sequence[str], rows: Rows, *, separator: str) -> None:
    with text_output(path, "utf-8-sig") as stream:
        _write_rows(stream, header, rows, separator)


def _write_jsonl(path: StrPath, header: Sequence[str], rows: Rows) -> None:
    encode = json.JSONEncoder(ensure_ascii=False, default=str).encode
    with text_output(path) as stream:
        stream.writelines(encode(dict(zip(header, row, strict=True))) + "\n" for row in rows)


def _write_xlsx(path: StrPath, header: Sequence[str], rows: Rows) -> None:
    from estante.formats.xlsx_writer import write_xlsx

    write_xlsx(path, header, (list(map(flat, row)) for row in rows))


WRITERS: dict[str, Callable[[StrPath, Sequence[str], Rows], None]] = {
    ".xlsx": _write_xlsx,
    ".csv": partial(_write_delimited, separator=","),
    ".tsv": partial(_write_delimited, separator="\t"),
    ".jsonl": _write_jsonl,
}
