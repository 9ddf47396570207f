"""Text files: one document as it stands, unless the content shows a corpus or analysed text."""

from collections.abc import Iterator
from typing import TextIO

from estante.formats import delimited
from estante.formats.document import Document
from estante.formats.readers import Found, Source, iramuteq, records
from estante.formats.tables import looks_like_json, text_table
from estante.formats.text import open_text, read_whole, source_name

_START = 2**14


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
    from estante.formats import analysed

    return map(Found, analysed.read_analysed(source.path, source.name))


def _read(stream: TextIO, source: Source, separators: str) -> Iterator[Found]:
    where, start = source_name(source.path), stream.read(_START)
    stream.seek(0)
    names = records.column_names(source)
    if iramuteq.is_corpus(start):
        yield from iramuteq.read_corpus(stream, source)
    elif separators and (looks_like_json(start) or _is_table(start, separators, source)):
        yield from records.documents_in([text_table(stream, where, names)], source)
    else:
        yield Found(Document(source.name, read_whole(stream, where)))


def _is_table(start: str, separators: str, source: Source) -> bool:
    """Prose has commas too, so a table must name its columns and keep to them."""
    names = records.column_names(source)
    fits = (delimited.fit(start, separator, names) for separator in separators)
    return any(
        named > 1 or (named and (source.text_column or (split and regular > 0.9)))
        for named, split, regular in fits
    )
