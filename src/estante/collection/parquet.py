"""A layer's table for one shard, to and from Parquet bytes."""

from collections.abc import Sequence
from io import BytesIO

from arro3.io import read_parquet, write_parquet

from estante.collection.table import LayerTable, read_whole

#: More rows than a shard has, so that each column is written and read in one piece.
_ROWS = 2**30


def encode(table: LayerTable) -> bytes:
    sink = BytesIO()
    write_parquet(table, sink, compression="zstd(1)", max_row_group_size=_ROWS)
    return sink.getvalue()


def decode(data: bytes, columns: Sequence[str] | None = None) -> LayerTable:
    """The table, or `doc` and those of `columns` that it has."""
    table = read_whole(read_parquet(BytesIO(data), batch_size=_ROWS))
    return table if columns is None else table.select(x for x in table.columns if x in ("doc", *columns))
