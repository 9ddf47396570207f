"""Texts and tables that a program holds: lists, arrays, and pandas, Polars and Arrow frames and columns."""

import datetime
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from hashlib import sha256
from itertools import chain, islice
from os import PathLike
from pathlib import Path
from typing import Any

from estante.errors import EstanteError, InputError
from estante.formats import limits
from estante.formats.document import Document, Origin, is_missing
from estante.formats.grid import Table, cell_text
from estante.formats.readers import READERS, Source
from estante.formats.readers.columns import as_columns, find_text_columns
from estante.formats.readers.records import documents_in, joined_text
from estante.formats.seen_ids import SeenIds
from estante.formats.text import storable
from estante.progress import warn

#: What messages call such a table.
NAME = "data"
#: Starts the id of a row that has none, until it is named. No id of a user's may hold it.
UNNAMED = "\0"
#: Rows are named a block at a time, so that a stream of them need not fit in memory.
_BLOCK = 10_000
_LONGEST_PATH = 1024
_ROOTED = re.compile(r"(?:\.{0,2}|~|[A-Za-z]:)[/\\]\S")
_PROSE = re.compile(r"\S\s*\n|\s\S*[^\s.][.!?…]+[\"'”»)]?\s*$|^.{256}")


def as_texts(values: Any, text_column: str | Sequence[str] | None = None) -> list[str]:
    """One text for each string, dict, `Document` or row of a frame. A missing value is an empty text.

    Among several columns or keys, the text is in `text_column`, which may be a list, or found as usual.
    """
    items = list(items_of(values))
    if not any(isinstance(item, Mapping) for item in items):
        return list(map(as_text, items))
    table = _as_table(items)
    records = [record for _, record in table.records]
    columns = find_text_columns(table, records[: limits.HEADER_ROWS], _source(table, text_column))
    return [
        joined_text(table, record, columns, row) if record else "" for row, record in enumerate(records, 1)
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


def items_of(values: Any) -> Iterator[Any]:
    """The items of a list or a column, or a frame's rows as dicts."""
    if hasattr(type(values), "columns"):
        return _rows(values)
    if isinstance(values, str | bytes | Mapping) or not isinstance(values, Iterable):
        raise EstanteError("formats.not-several-texts", kind=type(values).__name__)
    shape: tuple[int, ...] = getattr(values, "shape", ())
    if len(shape) == 2:
        if shape[1] != 1:
            raise EstanteError("formats.unnamed-columns", n=shape[1])
        return (row[0] for row in values)
    return iter(values.to_pylist() if hasattr(values, "to_pylist") else values)


def _as_table(rows: Iterable[Any]) -> Table:
    """Dicts as records of values that JSON can hold. A missing row is an empty record."""
    records = enumerate(map(_record, rows), 1)
    top = list(islice(records, limits.HEADER_ROWS))
    return Table(NAME, list({key: None for _, record in top for key in record}), chain(top, records))


def _source(table: Table, text_column: str | Sequence[str] | None, id_column: str | None = None) -> Source:
    """A table's only column is its text."""
    only = table.header[0] if len(table.header) == 1 else None
    return Source(
        Path(NAME), UNNAMED, as_columns(text_column) or only, id_column, option="{}_column", on_disk=False
    )


def plain(value: Any) -> Any:
    """A cell as a file's would be read: None if it is missing, a date in ISO form, no NumPy type."""
    if isinstance(value, str):
        return storable(value)
    if is_missing(value):
        return None
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat().removesuffix("T00:00:00")
    value = value.tolist() if hasattr(value, "tolist") else value
    return list(map(plain, value)) if isinstance(value, list) else value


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


def paths_and_documents(
    given: Any, text_column: str | Sequence[str] | None, id_column: str | None
) -> Iterator[Any]:
    """Paths and `Document`s as they are; texts, dicts and a frame's rows as a table's documents."""
    if getattr(given, "ndim", 0) == 1 and getattr(getattr(given, "index", None), "name", None):
        given = given.to_frame((*as_columns(text_column), "text")[0])  # a pandas column keeps its named index
    items = iter([given]) if isinstance(given, str | os.PathLike | Document) else items_of(given)
    top = list(islice(items, limits.HEADER_ROWS))
    items, is_column = chain(top, items), hasattr(given, "shape") or hasattr(given, "to_pylist")
    if any(isinstance(item, Mapping) for item in top):
        yield from _named(_documents(items, text_column, id_column))
    elif not isinstance(given, str) and _are_texts(top, is_column):
        texts = enumerate(map(as_text, items), 1)
        yield from _named(
            Document(f"{UNNAMED}#{row}", text, origin=Origin(NAME, row=row, id_given=False))
            for row, text in texts
        )
    else:
        for item in items:
            if not isinstance(item, str | os.PathLike | Document):
                raise EstanteError("formats.not-a-source", kind=type(item).__name__)
            yield item


def _are_texts(items: Sequence[Any], is_column: bool) -> bool:
    """A mistyped path must not become a document, so a list's strings are paths unless they read as prose."""
    if any(isinstance(item, os.PathLike | Document) for item in items):
        return False
    strings = [item for item in items if isinstance(item, str) and item.strip()]
    paths = [string for string in strings if _is_path(string)]
    if is_column:
        return 2 * sum(bool(path.strip("./")) for path in paths) <= len(strings)
    others = [string for string in strings if string not in paths]
    sure = any(map(_PROSE.search, others)) or (not paths and len(strings) < len(items))
    if sure and (named := [path for path in paths if path.strip("./")]):
        raise EstanteError("formats.paths-among-texts", path=named[0])
    wordy = sum(len(string.split()) > 2 for string in others)
    likely = not paths and len(others) > 1 and 2 * wordy >= len(others)
    abbreviated = len(items) == 1 and re.fullmatch(r".{,100} [A-Z]\S*\.", str(items[0]))  # "Luz Ltda."
    if (likely and not sure) or (sure and abbreviated):
        warn("formats.taken-as-texts", text=others[0])
    if not (sure or likely or paths) and others and others[0] != "-":
        raise InputError(others[0], "formats.path-or-text")
    return sure or likely


def _is_path(string: str) -> bool:
    """Whether it names a file that exists, or is written as only a path is."""
    if len(string) > _LONGEST_PATH or "\n" in string or "://" in string:
        return False
    if os.path.splitext(string)[1].lower() in READERS or _ROOTED.match(string):  # noqa: PTH122
        return True
    return os.path.exists(string) or os.path.isdir(os.path.dirname(string))  # noqa: PTH110, PTH112, PTH120


def _documents(
    rows: Iterable[Any], text_column: str | Sequence[str] | None, id_column: str | None
) -> Iterator[Document]:
    table = _as_table(rows)
    source = _source(table, text_column, id_column)
    table = replace(table, records=((row, record) for row, record in table.records if record))
    with closing(SeenIds()) as ids:
        yield from ids.distinct(documents_in([table], source), source)


def _named(documents: Iterator[Document]) -> Iterator[Document]:
    """A digest of the rows stands for a file's name: the same rows again change nothing, others are added."""
    digest, unnamed = sha256(), f"{UNNAMED}#"
    while block := list(islice(documents, _BLOCK)):
        digest.update(ascii([(each.id, each.text, each.metadata) for each in block]).encode())
        name = f"{NAME}-{digest.hexdigest()[:12]}#"
        for each in block:
            yield replace(each, id=each.id.replace(unnamed, name)) if each.id.startswith(unnamed) else each
