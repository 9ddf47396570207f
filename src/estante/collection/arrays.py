"""Arrow columns, to and from NumPy arrays and Python strings."""

from collections.abc import Sequence

import numpy as np
from arro3.core import (
    Array,
    DataType,
    Field,
    dictionary_dictionary,
    dictionary_indices,
    list_array,
    list_flatten,
    list_offsets,
)
from numpy.typing import DTypeLike

_CODED = DataType.dictionary(DataType.int32(), DataType.string())


def to_numpy(column: Array) -> np.ndarray:
    """A numeric column without nulls."""
    return column.to_numpy()


def from_numpy(values: np.ndarray) -> Array:
    """A numeric column."""
    return Array.from_numpy(np.ascontiguousarray(values))


def from_strings(strings: Sequence[str]) -> Array:
    """A column of text."""
    return Array(list(strings), DataType.string())


def from_codes(values: Sequence[str], codes: np.ndarray) -> Array:
    """The text ``values[codes]``, as a column that holds each distinct value once."""
    return from_strings(values).cast(_CODED).take(from_numpy(codes))


def to_codes(column: Array) -> tuple[list[str], np.ndarray]:
    """A column of text as its distinct values, and each row's number among them."""
    coded = column.cast(_CODED)
    values, codes = dictionary_dictionary(coded).to_pylist(), to_numpy(dictionary_indices(coded))
    if len(distinct := dict.fromkeys(values)) == len(values):
        return values, codes
    # Arrow joins the dictionaries of joined columns end to end.
    numbers = {value: number for number, value in enumerate(distinct)}
    return list(distinct), np.array([numbers[value] for value in values], np.int32)[codes]


def compacted(column: Array) -> Array:
    """With no value left in its dictionary that no row uses."""
    if DataType.is_list(column.type) and column.type.value_type == _CODED:
        values, offsets = to_lists(column)
        return from_lists(compacted(values), np.diff(offsets))
    return column.cast(DataType.string()).cast(_CODED) if column.type == _CODED else column


def from_lists(values: Array, sizes: Sequence[int] | np.ndarray) -> Array:
    """A column of lists: `values` cut into pieces of these sizes."""
    offsets = np.append(0, np.cumsum(sizes, dtype=np.int64)).astype(np.int32)
    return list_array(from_numpy(offsets), values, type=DataType.list(Field("element", values.type)))


def to_lists(column: Array) -> tuple[Array, np.ndarray]:
    """The lists' values end to end, and (rows + 1,) where each list starts among them."""
    offsets = to_numpy(list_offsets(column, logical=False))
    return list_flatten(column), offsets - offsets[0]


def from_vectors(vectors: np.ndarray) -> Array:
    """(rows, dimensions) as a column with each row's bytes."""
    return Array([row.tobytes() for row in vectors], DataType.binary())


def to_vectors(column: Array, dtype: DTypeLike) -> np.ndarray:
    """(rows, dimensions), read-only. An empty column has no dimensions."""
    flat = np.frombuffer(b"".join(column.to_pylist()), dtype)
    return flat.reshape(len(column), len(flat) // max(len(column), 1))
