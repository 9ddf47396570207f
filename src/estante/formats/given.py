"""What a program gives as documents: which of it names files, and the documents of the rest."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from hashlib import sha256
from itertools import chain, islice
from typing import Any

from estante.errors import EstanteError, InputError
from estante.formats import frames, limits
from estante.formats.document import Document
from estante.formats.readers import READERS
from estante.formats.readers.records import documents_in
from estante.formats.sources import SeenIds
from estante.formats.text import StrPath
from estante.progress import warn

#: Rows are named a block at a time, so that a stream of them need not fit in memory.
_BLOCK = 10_000
_LONGEST_PATH = 1024
_ROOTED = re.compile(r"(?:\.{0,2}|~|[A-Za-z]:)[/\\]\S")
_PROSE = re.compile(r"\S\s*\n|\s\S*[^\s.][.!?…]+[\"'”»)]?\s*$|^.{256}")


def paths_and_documents(
    given: Any, text_column: str | None, id_column: str | None
) -> Iterator[StrPath | Document]:
    """Paths and `Document`s as they are; texts, dicts and a frame's rows as a table's documents."""
    items = iter([given]) if isinstance(given, str | os.PathLike | Document) else frames.items_of(given)
    top = list(islice(items, limits.HEADER_ROWS))
    items, is_column = chain(top, items), hasattr(given, "shape") or hasattr(given, "to_pylist")
    if any(isinstance(item, Mapping) for item in top):
        yield from _named(_rows(items, text_column, id_column))
    elif not isinstance(given, str) and _are_texts(top, is_column):
        texts = enumerate(map(frames.as_text, items), 1)
        yield from _named(Document(f"{frames.NAME}#{number}", text) for number, text in texts)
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
        return 2 * len(paths) <= len(strings)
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


def _rows(rows: Iterable[Any], text_column: str | None, id_column: str | None) -> Iterator[Document]:
    table, source = frames.as_table(rows), frames.source_of(text_column, id_column)
    if len(table.header) == 1 and not text_column:
        source = replace(source, text_column=table.header[0])
    table = replace(table, records=((row, record) for row, record in table.records if record))
    with closing(SeenIds()) as ids:
        yield from ids.distinct(documents_in([table], source), source)


def _named(documents: Iterator[Document]) -> Iterator[Document]:
    """A digest of the rows stands for a file's name: the same rows again change nothing, others are added."""
    digest, unnamed = sha256(), f"{frames.NAME}#"
    while block := list(islice(documents, _BLOCK)):
        digest.update(ascii([(each.id, each.text, each.metadata) for each in block]).encode())
        name = f"{frames.NAME}-{digest.hexdigest()[:12]}#"
        for each in block:
            yield replace(each, id=each.id.replace(unnamed, name)) if each.id.startswith(unnamed) else each
