"""Between NumPy, Python strings and Arrow.

Arrow's own converters import pandas wherever it is installed, which takes longer than sorting a
thousand documents.
"""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa


def to_numpy(column: pa.Array | pa.ChunkedArray) -> np.ndarray:
    """A read-only view of a numeric column without nulls."""
    if isinstance(column, pa.ChunkedArray):
        chunks = column.chunks or [pa.nulls(0, column.type)]
        column = chunks[0] if len(chunks) == 1 else pa.concat_arrays(chunks)
    return np.from_dlpack(column)


def from_numpy(values: np.ndarray) -> pa.Array:
    """A numeric column."""
    values = np.ascontiguousarray(values)
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [None, pa.py_buffer(values)])


def from_strings(strings: Sequence[str]) -> pa.Array:
    """A column of text."""
    encoded = [string.encode() for string in strings]
    offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
    return pa.StringArray.from_buffers(len(encoded), pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded)))
