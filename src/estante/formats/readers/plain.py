"""Text files: one document as it stands, unless the content shows a corpus or analysed text."""

import re
from collections.abc import Iterable, Iterator
from typing import TextIO

from estante.formats import analysed, delimited
from estante.formats.document import Document
from estante.formats.readers import LocatedDocument, Source, records
from estante.formats.readers.columns import column_names
from estante.formats.tables import is_unicode_text, looks_like_json, text_table
from estante.formats.text import lines, open_text, read_whole, source_name

_START = 2**14
_HAREM = re.compile(r"<DOC(?:>\s*+<|\s++)DOCID")
# In a corpus at most a title comes before the first document. Alceste numbers them instead of starring them.
_CORPUS = re.compile(r"\s*+(?:[^\r\n]{1,100}[\r\n]\s*+)?(?:\*{4}[ \t]*|\d{4}[ \t]+)\*[^\W_]++[_=\s-]")
_HEAD = re.compile(r"\s*(?:\*{4}(?:\s*$|\s*\*\w)|\d{4}\s+\*\w)")
_VARIABLE = re.compile(r"\*([^\s*_=]+)[_=]?([^\s*]*)")
_THEME = re.compile(r"[ \t]*-\*[^\s*]+\s*$")


def read_plain(source: Source) -> Iterator[LocatedDocument]:
    """A TXT or Markdown file, whose markup stays so that offsets point into its own text.

    A named one may be JSON or tab-separated; with no extension, as the standard input, any table.
    """
    separators = "" if source.in_folder else "\t" if source.path.suffix else delimited.SEPARATORS
    is_sheet = is_unicode_text(source.path)
    with open_text(source.path, source.encoding) as stream:
        where, start = source_name(source.path), stream.read(_START)
        stream.seek(0)
        if _CORPUS.match(start):
            yield from _iramuteq(stream, source)
        elif start.lstrip().startswith("<") and _HAREM.search(start):
            yield from _harem(stream, source)
        elif analysed.looks_analysed(start):
            yield from _analysed(stream, source)
        elif is_sheet or (separators and (looks_like_json(start) or _is_table(start, separators, source))):
            yield from records.documents_in([text_table(stream, where, column_names(source))], source)
        else:
            yield LocatedDocument(Document(source.name, read_whole(stream, where)))


def read_analysed(source: Source) -> Iterator[LocatedDocument]:
    """CoNLL-U or PALAVRAS output, unless an XML or SGML file is a HAREM collection."""
    with open_text(source.path, source.encoding) as stream:
        harem = source.path.suffix.lower() in (".xml", ".sgml") and _HAREM.search(stream.read(_START))
        yield from (_harem if harem else _analysed)(stream, source)


def _analysed(stream: TextIO, source: Source) -> Iterator[LocatedDocument]:
    return map(LocatedDocument, analysed.read_analysed(stream, source.path, source.name))


def _harem(stream: TextIO, source: Source) -> Iterator[LocatedDocument]:
    from estante.formats.entities.markup import parse_markup

    where = source_name(source.path)
    for document in parse_markup(read_whole(stream, where), where).documents:
        facts = {"genre": document.genre, "variety": document.variety}
        metadata = {key: value for key, value in facts.items() if value}
        yield LocatedDocument(Document(document.id, document.text or "", metadata))


def _is_table(start: str, separators: Iterable[str], source: Source) -> bool:
    """Prose has commas too, so a table must name its columns and keep to them."""
    names = column_names(source)
    fits = (delimited.fit(start, separator, names) for separator in separators)
    return any(
        named > 1 or (named and (source.text_column or (split and regular > delimited.REGULAR)))
        for named, split, regular in fits
    )


def _iramuteq(stream: TextIO, source: Source) -> Iterator[LocatedDocument]:
    """IRaMuTeQ's ``**** *sexo_f`` starts a document. Variables are metadata, but for that of the id.

    A theme's line, ``-*tema_saude``, is one more variable. One with several values has a list of them.
    """
    wanted = (source.id_column or "id").casefold()
    for number, (line, marks, body) in enumerate(_sections(stream, source_name(source.path)), 1):
        values: dict[str, dict[str, None]] = {}
        for name, value in _VARIABLE.findall(" ".join(marks)):
            values.setdefault(name, {})[value] = None
        id_ = next(("-".join(values.pop(name)) for name in list(values) if name.casefold() == wanted), "")
        variables = {name: list(each) if len(each) > 1 else next(iter(each)) for name, each in values.items()}
        document = Document(id_ or f"{source.name}#{number}", "".join(body).strip(), variables)
        yield LocatedDocument(document, line)


def _sections(stream: TextIO, source: str) -> Iterator[tuple[int, list[str], list[str]]]:
    """Each document's line number, its starred lines and its text."""
    section: tuple[int, list[str], list[str]] | None = None
    for number, line in enumerate(lines(stream, source), 1):
        if _HEAD.match(line):
            if section:
                yield section
            section = number, [line], []
        elif section:
            (section[1] if _THEME.match(line) else section[2]).append(line)
    if section:
        yield section
