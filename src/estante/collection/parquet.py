"""A layer's table for one shard, to and from Parquet bytes."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from estante.collection.arrays import from_numpy, to_numpy


def encode(table: pa.Table) -> bytes:
    sink = pa.BufferOutputStream()
    pq.write_table(table, sink, compression="zstd", write_statistics=False)
    return bytes(sink.getvalue())


def decode(data: bytes, columns: Sequence[str] | None = None) -> pa.Table:
    """The table, or `doc` and those of `columns` that it has."""
    file = pq.ParquetFile(pa.BufferReader(data))
    wanted = None if columns is None else [x for x in file.schema_arrow.names if x in ("doc", *columns)]
    return file.read(wanted, use_threads=False).combine_chunks()


def only(table: pa.Table, keys: Sequence[int]) -> pa.Table:
    """The rows of these documents."""
    return table if np.isin(to_numpy(table["doc"]), keys).all() else purged(table, keys)


def purged(table: pa.Table, keys: Sequence[int]) -> pa.Table:
    """The rows of these documents, with no word left in a column's dictionary that they do not use."""
    rows = np.flatnonzero(np.isin(to_numpy(table["doc"]), keys))
    types = [f.with_type(f.type.value_type) if pa.types.is_dictionary(f.type) else f for f in table.schema]
    return table.take(from_numpy(rows)).cast(pa.schema(types)).cast(table.schema)


def rows_of(table: pa.Table, key: int) -> pa.Table:
    """One document's rows."""
    start, end = np.searchsorted(to_numpy(table["doc"]), [key, key + 1])
    return table.slice(start, end - start)
