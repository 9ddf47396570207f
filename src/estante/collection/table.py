"""The table in which a layer keeps its rows."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from io import BytesIO
from typing import Any

import numpy as np
from arro3.core import Array, ChunkedArray, RecordBatch, RecordBatchReader, Table
from arro3.io import read_ipc_stream, write_ipc_stream

from estante.collection.arrays import compacted, from_numpy, from_strings, to_numpy


@dataclass(frozen=True, slots=True, eq=False)
class LayerTable:
    """Arrow columns of one length, by name. `doc`, the documents' keys, is ascending.

    ``table["form"].to_pylist()`` gives a column. PyArrow and Polars take the whole with no copy:
    ``pyarrow.table(table)``, ``polars.DataFrame(table)``.
    """

    columns: Mapping[str, Array]

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())))

    def __getitem__(self, name: str) -> Array:
        return self.columns[name]

    def __arrow_c_stream__(self, requested_schema: object | None = None) -> object:
        batch = RecordBatch.from_pydict(dict(self.columns))
        return Table.from_batches([batch]).__arrow_c_stream__(requested_schema)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, LayerTable) and self.to_pydict() == other.to_pydict()

    def __reduce__(self) -> tuple[Callable[[bytes], "LayerTable"], tuple[bytes]]:
        write_ipc_stream(self, sink := BytesIO(), compression=None)
        return _from_stream, (sink.getvalue(),)

    @property
    def num_rows(self) -> int:
        return len(self)

    @property
    def column_names(self) -> list[str]:
        return list(self.columns)

    def select(self, names: Iterable[str]) -> "LayerTable":
        """These columns."""
        return LayerTable({name: self[name] for name in names})

    def take(self, rows: Sequence[int] | np.ndarray) -> "LayerTable":
        """The rows with these numbers."""
        indices = from_numpy(np.asarray(rows, np.int64))
        return LayerTable({name: column.take(indices) for name, column in self.columns.items()})

    def slice(self, offset: int, length: int) -> "LayerTable":
        """Consecutive rows, with no copy."""
        return LayerTable({name: column.slice(offset, length) for name, column in self.columns.items()})

    def to_pydict(self) -> dict[str, list[Any]]:
        """Each column as a list."""
        return {name: column.to_pylist() for name, column in self.columns.items()}

    def to_pylist(self) -> list[dict[str, Any]]:
        """Each row as a dict."""
        rows = zip(*self.to_pydict().values(), strict=True)
        return [dict(zip(self.columns, row, strict=True)) for row in rows]


def read_whole(reader: RecordBatchReader) -> LayerTable:
    read = reader.read_all()
    if not read.num_rows:  # it has no chunk to combine
        return LayerTable({field.name: from_strings([]).cast(field) for field in read.schema})
    return LayerTable({name: read[name].combine_chunks() for name in read.column_names})


def _from_stream(data: bytes) -> LayerTable:
    return read_whole(read_ipc_stream(BytesIO(data)))


def concat(tables: Sequence[LayerTable]) -> LayerTable:
    """The rows of one table or more, in the order of their documents and with the first's types."""
    if len(filled := list(filter(len, tables)) or tables[:1]) == 1:
        return filled[0]
    whole = LayerTable(
        {
            name: ChunkedArray([table[name].cast(column.field) for table in filled]).combine_chunks()
            for name, column in filled[0].columns.items()
        }
    )
    docs = to_numpy(whole["doc"])
    return whole if (docs[1:] >= docs[:-1]).all() else whole.take(docs.argsort(kind="stable"))


def only(table: LayerTable, keys: Sequence[int]) -> LayerTable:
    """The rows of these documents."""
    return table if np.isin(to_numpy(table["doc"]), keys).all() else purged(table, keys)


def purged(table: LayerTable, keys: Sequence[int]) -> LayerTable:
    """The rows of these documents, with no word left in a column's dictionary that they do not use."""
    kept = table.take(np.flatnonzero(np.isin(to_numpy(table["doc"]), keys)))
    return LayerTable({name: compacted(column) for name, column in kept.columns.items()})


def rows_of(table: LayerTable, key: int) -> LayerTable:
    """One document's rows."""
    start, end = np.searchsorted(to_numpy(table["doc"]), [key, key + 1]).tolist()
    return table.slice(start, end - start)
