"""Parquet, a few rows at a time."""

import math
import os
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from pathlib import Path
from typing import Any
from uuid import UUID

from arro3.core import DataType, RecordBatch, RecordBatchReader
from arro3.io import read_parquet

from estante.errors import InputError
from estante.formats import limits
from estante.formats.grid import Records, Table, distinct_names
from estante.formats.text import source_name, unreadable
from estante.messages import Message

#: Few enough that rows which all repeat one long text are refused before they fill the memory.
_BATCH_ROWS = 256
_MAGIC = b"PAR1"


def read_table(path: Path) -> Iterator[Table]:
    """The file's one table. A pandas index that has no name is no column."""
    try:
        file = path.open("rb")
    except OSError as error:
        raise unreadable(path, error) from error
    with file:
        with _refusing_damage(path):
            file.seek(-len(_MAGIC), os.SEEK_END)
            if file.read() != _MAGIC:  # the library would print its panic
                raise ValueError
            batches = read_parquet(file, batch_size=_BATCH_ROWS)
        names = batches.schema.names
        kept = [index for index, name in enumerate(names) if not name.startswith("__index_level_")]
        header = distinct_names([names[index] for index in kept])
        yield Table(source_name(path), header, _records(path, batches, dict(zip(header, kept, strict=True))))


def _records(path: Path, batches: RecordBatchReader, columns: dict[str, int]) -> Records:
    line, size = 0, 0
    allowed = max(limits.REPEATED_BYTES, limits.EXPANSION * path.stat().st_size)
    with _refusing_damage(path):
        for batch in batches:
            if (size := size + batch.nbytes) > allowed:
                raise InputError(path, "tables.repeats-too-much", limit=allowed // limits.MIB)
            for cells in zip(*(_values(batch, index) for index in columns.values()), strict=True):
                line += 1
                yield line, dict(zip(columns, cells, strict=True))


def _values(batch: RecordBatch, index: int) -> list[Any]:
    column = batch.column(index)
    values = column.to_pylist()
    if batch.schema.field(index).metadata_str.get("ARROW:extension:name") == "arrow.uuid":
        return [value and str(UUID(bytes=value)) for value in values]
    return values if DataType.is_string(column.type) else list(map(_plain, values))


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


@contextmanager
def _refusing_damage(path: Path) -> Iterator[None]:
    """The library raises a bare `Exception`, or a panic, which is not even that."""
    try:
        yield
    except (InputError, MemoryError, KeyboardInterrupt, GeneratorExit):
        raise
    except BaseException as error:
        raise InputError(path, "formats.damaged", kind=Message("formats.kind.parquet")) from error
