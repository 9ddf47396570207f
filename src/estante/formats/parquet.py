"""Parquet, a few rows at a time."""

import math
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from estante.errors import InputError
from estante.formats import limits
from estante.formats.grid import Records, Table, distinct_names
from estante.formats.text import source_name, unreadable
from estante.messages import Message

#: Few enough that rows which all repeat one long text are refused before they fill the memory.
_BATCH_ROWS = 256
_DAMAGED = (pa.ArrowException, OSError, ValueError, OverflowError)


def read_table(path: Path) -> Iterator[Table]:
    """The file's one table. A pandas index that has no name is no column."""
    try:
        file = path.open("rb")
    except OSError as error:
        raise unreadable(path, error) from error
    with file:
        try:
            parquet = pq.ParquetFile(file, buffer_size=limits.MIB, pre_buffer=False)
            names = parquet.schema_arrow.names
        except _DAMAGED as error:
            raise _damaged(path) from error
        kept = [index for index, name in enumerate(names) if not name.startswith("__index_level_")]
        header = distinct_names([names[index] for index in kept])
        yield Table(source_name(path), header, _records(path, parquet, dict(zip(header, kept, strict=True))))


def _records(path: Path, parquet: pq.ParquetFile, columns: dict[str, int]) -> Records:
    line, size = 0, 0
    allowed = max(limits.REPEATED_BYTES, limits.EXPANSION * path.stat().st_size)
    try:
        for batch in parquet.iter_batches(_BATCH_ROWS, use_threads=False):
            if (size := size + batch.nbytes) > allowed:
                raise InputError(path, "tables.repeats-too-much", limit=allowed // limits.MIB)
            for cells in zip(*(_values(batch.column(index)) for index in columns.values()), strict=True):
                line += 1
                yield line, dict(zip(columns, cells, strict=True))
    except _DAMAGED as error:
        raise _damaged(path) from error


def _values(column: pa.Array) -> list[Any]:
    if getattr(column.type, "unit", "") == "ns" and pa.types.is_timestamp(column.type):
        column = column.cast(pa.timestamp("us", column.type.tz), safe=False)  # Python's own stop there
    values: list[Any] = column.to_pylist()
    return values if pa.types.is_string(column.type) else list(map(_plain, values))


def _plain(value: Any) -> Any:
    """As JSON can hold it. Old writers store text as bytes; a picture's bytes are left out."""
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float | Decimal):
        number = float(value)
        return None if not math.isfinite(number) else int(value) if number.is_integer() else number
    if isinstance(value, bytes):
        return text if "\ufffd" not in (text := value.decode("utf-8", "replace")) else None
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    return value.isoformat().removesuffix("T00:00:00") if hasattr(value, "isoformat") else str(value)


def _damaged(path: Path) -> InputError:
    return InputError(path, "formats.damaged", kind=Message("formats.kind.parquet"))
