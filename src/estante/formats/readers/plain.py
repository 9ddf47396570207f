"""Text files: one document as it stands, unless the content shows a corpus or analysed text."""

import re
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

from estante.errors import InputError
from estante.formats import analysed, delimited
from estante.formats.document import Document
from estante.formats.readers import Found, Source, iramuteq, records
from estante.formats.tables import looks_like_json, text_table
from estante.formats.text import STDIN, open_text, read_whole, source_name

_START = 2**14
_HAREM = re.compile(r"<DOC(?:>\s*+<|\s++)DOCID")


def read_plain(source: Source) -> Iterator[Found]:
    """A TXT or Markdown file. Markup stays, so that offsets point into the file's own text."""
    with open_text(source.path) as stream:
        yield from _read(stream, source, separators="" if source.in_folder else "\t")


def read_unnamed(source: Source) -> Iterator[Found]:
    """The standard input, or a file without an extension: JSON, a table or text."""
    with open_text(source.path) as stream:
        yield from _read(stream, source, separators="".join(delimited.SEPARATORS))


def read_analysed(source: Source) -> Iterator[Found]:
    """CoNLL-U or PALAVRAS output."""
    return map(Found, analysed.read_analysed(source.path, source.name))


def read_markup(source: Source) -> Iterator[Found]:
    """A HAREM collection's texts, else PALAVRAS's TigerXML."""
    with open_text(source.path) as stream:
        if _HAREM.search(stream.read(_START)):
            yield from _harem(stream, source)
            return
    yield from read_analysed(source)


def _harem(stream: TextIO, source: Source) -> Iterator[Found]:
    from estante.formats.entities.markup import parse_markup

    where = source_name(source.path)
    stream.seek(0)
    for document in parse_markup(read_whole(stream, where), where).documents:
        facts = {"genre": document.genre, "variety": document.variety}
        yield Found(Document(document.id, document.text or "", {key: x for key, x in facts.items() if x}))


def _read(stream: TextIO, source: Source, separators: str) -> Iterator[Found]:
    where, start = source_name(source.path), stream.read(_START)
    stream.seek(0)
    names = records.column_names(source)
    if iramuteq.is_corpus(start):
        yield from iramuteq.read_corpus(stream, source)
    elif start.lstrip().startswith("<") and _HAREM.search(start):
        yield from _harem(stream, source)
    elif analysed.looks_analysed(start):
        yield from _analysed_stream(stream, source)
    elif separators and (looks_like_json(start) or _is_table(start, separators, source)):
        yield from records.documents_in([text_table(stream, where, names)], source)
    else:
        yield Found(Document(source.name, read_whole(stream, where)))


def _is_table(start: str, separators: str, source: Source) -> bool:
    """Prose has commas too, so a table must name its columns and keep to them."""
    names = records.column_names(source)
    fits = (delimited.fit(start, separator, names) for separator in separators)
    return any(
        named > 1 or (named and (source.text_column or (split and regular > delimited.REGULAR)))
        for named, split, regular in fits
    )


def _analysed_stream(stream: TextIO, source: Source) -> Iterator[Found]:
    """The reader of analysed text opens a path, and a pipe cannot be opened twice."""
    if str(source.path) != STDIN and source.path.is_file():
        yield from read_analysed(source)
        return
    where = source_name(source.path)
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, source.path.name)
        copy.write_bytes(read_whole(stream, where).encode())
        try:
            yield from map(Found, analysed.read_analysed(copy, source.name))
        except InputError as error:
            raise InputError(where, error.problem, error.line) from error
