"""Text that came already analysed: CoNLL-U, and the PALAVRAS parser's output (Bick 2000).

The text is rebuilt from the words, which are kept in `Document.analysis` with the token table's labels.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from pkgutil import resolve_name
from typing import TextIO

from estante.errors import InputError
from estante.formats.document import Document
from estante.formats.text import lines, source_name

_START = 2**14
_TWO_COLUMNS = r"(?:\t[^\t]*){2}"
_CONLL_U = rf"\d+(?:[-.]\d+)?{_TWO_COLUMNS}\t(?:[A-Z]+|_){_TWO_COLUMNS}\t(?:\d+|_)\t"
_FLAT = r"\S+\s+\[\S+\]\s+(?:<[^<>]*>\s*)*[A-Z]+\b.*[@&][A-Z<>#]"
#: For each reader, what a line of its form looks like, and the extensions that settle a tie.
_FORMS = {
    "conll_u:read": (_CONLL_U, ".conllu", ".conll-u"),
    "palavras:read_flat": (_FLAT, ".cg", ".palavras"),
    "trees:read_indented": (r"=*[A-Z<>][^\s:]*:[a-z-]+\([\"']", ".ad", ".visl"),
    "trees:read_tiger": (r".*<(?:terminals>|t\s[^>]*word=)", ".xml"),
}
_SURROUNDINGS = re.compile(r"[#$]|<(?!t\s)|SOURCE:|A\d+$|=*[A-Z<>][^\s:]*:[a-z]+$|=*\W+$")


def looks_analysed(text: str) -> bool:
    """Whether the start of a text is analysis, and not prose that quotes a few lines of it."""
    written = [line for line in _first_lines(text) if not _SURROUNDINGS.match(line)]
    return any(2 * _matches(form, written) > len(written) for form in _FORMS)


def read_analysed(stream: TextIO, path: Path, name: str) -> Iterator[Document]:
    """The documents of a file. One that the file gives no id is called `name`."""
    from estante.formats.analysed.assembly import documents

    source = source_name(path)
    stream.seek(0)
    start = _first_lines(stream.read(_START))
    stream.seek(0)
    form = max(_FORMS, key=lambda form: (_matches(form, start), path.suffix.lower() in _FORMS[form][1:]))
    found = documents(resolve_name(f"{__name__}.{form}")(lines(stream, source), source), name)
    if (first := next(found, None)) is None:
        raise InputError(source, "formats.no-analysed-sentence")
    yield first
    yield from found


def _first_lines(text: str) -> list[str]:
    return [line.strip()[:500] for line in text[:_START].splitlines() if line.strip()]


def _matches(form: str, start: list[str]) -> int:
    return sum(re.match(_FORMS[form][0], line) is not None for line in start)
