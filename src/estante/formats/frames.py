"""Texts and tables that a program holds: lists, arrays, and pandas, Polars and Arrow frames and columns."""

import datetime
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from os import PathLike
from pathlib import Path
from typing import Any

from estante.errors import EstanteError
from estante.formats import limits
from estante.formats.document import Document, is_missing
from estante.formats.grid import Table, cell_text
from estante.formats.readers import Source
from estante.formats.readers.records import find_text_column, text_in
from estante.formats.text import storable

#: What messages call such a table.
NAME = "data"


def as_texts(values: Any, text_column: str | None = None) -> list[str]:
    """One text for each string, dict, `Document` or row of a frame. A missing value is an empty text.

    Among several columns or keys, the text's is `text_column`, or is found as in a file's table.
    """
    items = list(items_of(values))
    if not any(isinstance(item, Mapping) for item in items):
        return list(map(as_text, items))
    table = as_table(items)
    records = [record for _, record in table.records]
    only = table.header[0] if len(table.header) == 1 and not text_column else None
    column = only or find_text_column(table, records[: limits.HEADER_ROWS], source_of(text_column))
    return [
        text_in(table, table.value(record, column, row), row) if record else ""
        for row, record in enumerate(records, 1)
    ]


def as_text(value: Any) -> str:
    """A string, a number or a `Document` as text."""
    if isinstance(value, Document):
        value = value.text
    if isinstance(value, str):
        return storable(str(value))
    if isinstance(value, Iterable | PathLike):
        raise EstanteError("formats.not-a-text", kind=type(value).__name__)
    text = getattr(value, "text", None)  # a collection's document
    return text if isinstance(text, str) else cell_text(plain(value))


def is_frame(values: Any) -> bool:
    return hasattr(type(values), "columns")


def items_of(values: Any) -> Iterator[Any]:
    """The items of a list or a column, or a frame's rows as dicts."""
    if is_frame(values):
        return _rows(values)
    if isinstance(values, str | bytes | Mapping) or not isinstance(values, Iterable):
        raise EstanteError("formats.not-several-texts", kind=type(values).__name__)
    shape: tuple[int, ...] = getattr(values, "shape", ())
    if len(shape) == 2:
        if shape[1] != 1:
            raise EstanteError("formats.unnamed-columns", n=shape[1])
        return (row[0] for row in values)
    return iter(values.to_pylist() if hasattr(values, "to_pylist") else values)


def as_table(rows: Iterable[Any]) -> Table:
    """Dicts as records of values that JSON can hold. A missing row is an empty record."""
    records = enumerate(map(_record, rows), 1)
    top = list(islice(records, limits.HEADER_ROWS))
    return Table(NAME, list({key: None for _, record in top for key in record}), chain(top, records))


def source_of(text_column: str | None, id_column: str | None = None) -> Source:
    return Source(Path(NAME), NAME, text_column, id_column, option="{}_column")


def plain(value: Any) -> Any:
    """A cell as a file's would be read: None if it is missing, a date in ISO form, no NumPy type."""
    if isinstance(value, str):
        return storable(value)
    if is_missing(value):
        return None
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat().removesuffix("T00:00:00")
    return value.tolist() if hasattr(value, "tolist") else value


def _record(row: Any) -> dict[str, Any]:
    if isinstance(row, Mapping):
        return {str(key): plain(value) for key, value in row.items()}
    if is_missing(row):
        return {}
    raise EstanteError("formats.mixed-rows", kind=type(row).__name__)


def _rows(native: Any) -> Iterator[dict[str, Any]]:
    """A pandas index that has a name is a column like the others."""
    import narwhals

    if hasattr(type(native), "to_pylist"):  # Arrow's batches, which narwhals does not take, and its tables
        return iter(native.to_pylist())
    try:
        frame = narwhals.from_native(native)
    except narwhals.exceptions.DuplicateError as error:
        raise EstanteError("formats.repeated-frame-columns") from error
    except TypeError as error:
        raise EstanteError("formats.not-several-texts", kind=type(native).__name__) from error
    index = narwhals.maybe_get_index(frame)
    if index is not None and all(name and name not in frame.columns for name in index.names):
        frame = narwhals.from_native(frame.to_native().reset_index())
    rows: Iterator[dict[str, Any]] = frame.lazy().collect().iter_rows(named=True)
    return rows
