"""Text files: one document as it stands, unless the content shows a corpus or analysed text."""

import re
from collections.abc import Iterator
from typing import TextIO

from estante.formats import analysed, delimited
from estante.formats.document import Document
from estante.formats.readers import LocatedDocument, Source, iramuteq, records
from estante.formats.tables import looks_like_json, text_table
from estante.formats.text import open_text, read_whole, source_name

_START = 2**14
_HAREM = re.compile(r"<DOC(?:>\s*+<|\s++)DOCID")


def read_plain(source: Source) -> Iterator[LocatedDocument]:
    """A TXT or Markdown file. Markup stays, so that offsets point into the file's own text."""
    with open_text(source.path) as stream:
        yield from _read(stream, source, separators="" if source.in_folder else "\t")


def read_unnamed(source: Source) -> Iterator[LocatedDocument]:
    """The standard input, or a file without an extension: JSON, a table or text."""
    with open_text(source.path) as stream:
        yield from _read(stream, source, separators="".join(delimited.SEPARATORS))


def read_analysed(source: Source) -> Iterator[LocatedDocument]:
    """CoNLL-U or PALAVRAS output."""
    with open_text(source.path) as stream:
        yield from _analysed(stream, source)


def read_markup(source: Source) -> Iterator[LocatedDocument]:
    """A HAREM collection's texts, else PALAVRAS's TigerXML."""
    with open_text(source.path) as stream:
        yield from (_harem if _HAREM.search(stream.read(_START)) else _analysed)(stream, source)


def _analysed(stream: TextIO, source: Source) -> Iterator[LocatedDocument]:
    return map(LocatedDocument, analysed.read_analysed(stream, source.path, source.name))


def _harem(stream: TextIO, source: Source) -> Iterator[LocatedDocument]:
    from estante.formats.entities.markup import parse_markup

    where = source_name(source.path)
    for document in parse_markup(read_whole(stream, where), where).documents:
        facts = {"genre": document.genre, "variety": document.variety}
        metadata = {key: value for key, value in facts.items() if value}
        yield LocatedDocument(Document(document.id, document.text or "", metadata))


def _read(stream: TextIO, source: Source, separators: str) -> Iterator[LocatedDocument]:
    where, start = source_name(source.path), stream.read(_START)
    stream.seek(0)
    names = records.column_names(source)
    if iramuteq.is_corpus(start):
        yield from iramuteq.read_corpus(stream, source)
    elif start.lstrip().startswith("<") and _HAREM.search(start):
        yield from _harem(stream, source)
    elif analysed.looks_analysed(start):
        yield from _analysed(stream, source)
    elif separators and (looks_like_json(start) or _is_table(start, separators, source)):
        yield from records.documents_in([text_table(stream, where, names)], source)
    else:
        yield LocatedDocument(Document(source.name, read_whole(stream, where)))


def _is_table(start: str, separators: str, source: Source) -> bool:
    """Prose has commas too, so a table must name its columns and keep to them."""
    names = records.column_names(source)
    fits = (delimited.fit(start, separator, names) for separator in separators)
    return any(
        named > 1 or (named and (source.text_column or (split and regular > delimited.REGULAR)))
        for named, split, regular in fits
    )
