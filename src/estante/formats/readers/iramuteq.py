"""IRaMuTeQ corpora: a line such as ``**** *sexo_f *idade_30`` starts each document."""

import re
from collections.abc import Iterator
from typing import TextIO

from estante.formats.document import Document
from estante.formats.readers import LocatedDocument, Source
from estante.formats.text import lines, source_name

# At most one line, a title, comes before the first document. Alceste numbers them instead of starring them.
_CORPUS = re.compile(r"\s*+(?:[^\r\n]{1,100}[\r\n]\s*+)?(?:\*{4}[ \t]*|\d{4}[ \t]+)\*[^\W_]+(?:_|\s)")
_HEAD = re.compile(r"\s*(?:\*{4}(?:\s*$|\s*\*\w)|\d{4}\s+\*\w)")
_VARIABLE = re.compile(r"\*([^\s*_]+)_?([^\s*]*)")
_THEME = re.compile(r"-\*\S+\s*$")


def is_corpus(start: str) -> bool:
    """Whether a text starts as a corpus does."""
    return _CORPUS.match(start) is not None


def read_corpus(stream: TextIO, source: Source) -> Iterator[LocatedDocument]:
    """Variables become metadata; the one called `id`, or named as the id column, gives the id."""
    wanted = (source.id_column or "id").casefold()
    for number, (line, head, body) in enumerate(_sections(stream, source_name(source.path)), 1):
        variables = dict(_VARIABLE.findall(head))
        id_ = next((variables.pop(name) for name in list(variables) if name.casefold() == wanted), "")
        document = Document(id_ or f"{source.name}#{number}", "".join(body).strip(), variables)
        yield LocatedDocument(document, line)


def _sections(stream: TextIO, source: str) -> Iterator[tuple[int, str, list[str]]]:
    section: tuple[int, str, list[str]] | None = None
    for number, line in enumerate(lines(stream, source), 1):
        if _HEAD.match(line):
            if section:
                yield section
            section = number, line, []
        elif section and not _THEME.match(line):
            section[2].append(line)
    if section:
        yield section
