"""Text with its names marked: HAREM's SGML and XML, CoNLL columns and JSON with offsets."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TextIO

from estante.errors import InputError, UnknownNameError
from estante.formats.entities.conll import parse_conll, write_conll
from estante.formats.entities.markup import parse_markup
from estante.formats.entities.markup_writers import write_sgml, write_xml
from estante.formats.entities.model import Alternatives as Alternatives
from estante.formats.entities.model import AnnotatedFile as AnnotatedFile
from estante.formats.entities.model import AnnotatedText as AnnotatedText
from estante.formats.entities.model import Entity as Entity
from estante.formats.entities.model import EntityLabel as EntityLabel
from estante.formats.entities.records import parse_records, write_bertimbau, write_jsonl
from estante.formats.output import text_output
from estante.formats.text import StrPath, read_text

#: Each writes a document as it comes, holding no other in memory.
WRITERS: dict[str, Callable[[Iterable[AnnotatedText], TextIO], None]] = {
    "jsonl": write_jsonl,
    "harem": write_xml,
    "conll": write_conll,
    "sgml": write_sgml,
    "bertimbau": write_bertimbau,
}
_EXTENSIONS = {".xml": "harem", ".sgml": "sgml", ".conll": "conll", ".bio": "conll"}

_JSON = re.compile(r'\s*+(?:\[\s*+)?\{\s*+["}]|\s*+\[\s*+\]\s*+\Z')
_MARKUP = re.compile(
    r"\s*+<[\w?!][^\n<]*>|\s*+<[?!]|(?:[^\n]*+\n){0,20}?\s*+<DOC(?:>\s*+<|\s++DOCID)", re.IGNORECASE
)


def read_annotated(path: StrPath) -> AnnotatedFile:
    """Read a file of annotated text. Its format is told from its content, not its name."""
    return parse_annotated(read_text(path), str(path))


def parse_annotated(text: str, source: str = "text") -> AnnotatedFile:
    """Read annotated text already in memory; `source` names it in messages."""
    if not text.strip():
        raise InputError(source, "formats.annotated.empty")
    if _JSON.match(text):
        return parse_records(text, source)
    is_token = re.match(r"\s*+<\w+>[ \t]+O\s", text)
    return parse_markup(text, source) if _MARKUP.match(text) and not is_token else parse_conll(text, source)


def write_annotated(
    documents: Iterable[AnnotatedText], path: StrPath | None, format: str | None = None
) -> None:
    """Stream documents to `path` (None or ``-`` is the standard output) in one of `WRITERS`, as UTF-8.

    Without a `format` the extension decides; failing that, it is JSON Lines.
    """
    format = format or _EXTENSIONS.get(Path(path or "").suffix.lower(), "jsonl")
    if format not in WRITERS:
        raise UnknownNameError("unknown.format", format, WRITERS)
    with text_output(path) as stream:
        WRITERS[format](documents, stream)
