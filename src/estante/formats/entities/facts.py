"""The genre and variety of documents, from a file beside the collection."""

import re
from dataclasses import replace
from html import unescape
from pathlib import Path

from estante.errors import InputError
from estante.formats.entities.markup import parse_markup
from estante.formats.entities.model import AnnotatedFile
from estante.formats.tables import ID_NAMES, SPREADSHEETS, read_rows
from estante.formats.text import StrPath, read_text

#: The genre and the variety of each document's id; either may be unknown.
Facts = dict[str, tuple[str | None, str | None]]

_COLUMNS = {"genre": ("género", "tipo_texto"), "variety": ("variedade", "variante", "origem", "origin")}
_FIELD = re.compile(r"""<DOC\s+DOCID\s*=\s*["']([^"'<]*)|<(TIPO_TEXTO|VARIANTE)>([^<]*)""", re.IGNORECASE)


def read_facts(path: StrPath) -> Facts:
    """Read Second HAREM's metadata, a collection in HAREM's SGML, or a table of id, genre and variety."""
    text = "" if Path(path).suffix.lower() in SPREADSHEETS else read_text(path)
    if not text.lstrip().startswith("<"):
        rows = read_rows(path, {"id": (*ID_NAMES, "docid")}, _COLUMNS)
        facts = {row["id"]: (row["genre"] or None, row["variety"] or None) for row in rows}
    elif not (facts := _second_harem(text)):
        facts = {each.id: (each.genre, each.variety) for each in parse_markup(text, str(path)).documents}
    if not any(map(any, facts.values())):
        raise InputError(path, "formats.annotated.no-facts")
    return facts


def with_facts(annotated: AnnotatedFile, facts: Facts) -> AnnotatedFile:
    """The same file, with `facts` in place of what its documents said of themselves."""
    documents = []
    for each in annotated.documents:
        genre, variety = facts.get(each.id, (None, None))
        documents.append(replace(each, genre=genre or each.genre, variety=variety or each.variety))
    return replace(annotated, documents=tuple(documents))


def _second_harem(text: str) -> Facts:
    """A document that has several genres is counted under its first."""
    fields: dict[str, dict[str, str]] = {}
    name = ""
    for document, field, value in _FIELD.findall(text):
        if field:
            fields.setdefault(name, {}).setdefault(field.upper(), unescape(value).strip())
        else:
            name = unescape(document).strip()
    return {name: (each.get("TIPO_TEXTO"), each.get("VARIANTE")) for name, each in fields.items()}
