"""Writing HAREM's markup so that reading it gives back the same text and offsets."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count
from typing import TextIO

from estante.errors import EstanteError
from estante.formats.entities.markup import STRUCTURE
from estante.formats.entities.model import Alternatives, AnnotatedText, Entity, required_text

# XML has no way to hold these, so each becomes a space and the offsets after it stand.
_FORBIDDEN = [*range(9), 11, 12, *range(14, 32), *range(0xD800, 0xE000), 0xFFFE, 0xFFFF]
_ESCAPES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;"})
_TEXT = dict.fromkeys(_FORBIDDEN, " ") | _ESCAPES
_IN_ALT = _TEXT | str.maketrans({"|": "&#124;"})
_ATTRIBUTE = _TEXT | str.maketrans({'"': "&quot;", "\n": "&#10;", "\t": "&#9;"})

#: Gives the name and the attributes of an entity's element.
_Tagger = Callable[[Entity], tuple[str, str]]
_Marked = tuple[int, int, str]


def write_xml(documents: Iterable[AnnotatedText], stream: TextIO) -> None:
    """The XML of Second HAREM. Entity identifiers are distinct throughout the file."""
    numbers = count(1)

    def tag(entity: Entity) -> tuple[str, str]:
        return "EM", _attributes({"ID": f"e{next(numbers)}"} | _description(entity))

    stream.write('<?xml version="1.0" encoding="UTF-8"?>\n<colHAREM versao="estante">\n')
    for document in documents:
        header = _attributes({"DOCID": document.id, "GENERO": document.genre, "ORIGEM": document.variety})
        stream.write(f"<DOC{header}>{_body(document, tag)}</DOC>\n")
    stream.write("</colHAREM>\n")


def write_sgml(documents: Iterable[AnnotatedText], stream: TextIO) -> None:
    """The SGML of First HAREM and MiniHAREM."""
    for document in documents:
        header = {"DOCID": document.id, "GENERO": document.genre, "ORIGEM": document.variety}
        lines = "".join(f"<{tag}>{text.translate(_TEXT)}</{tag}>\n" for tag, text in header.items() if text)
        stream.write(f"<DOC>\n{lines}<TEXTO>{_body(document, _category_tag)}</TEXTO>\n</DOC>\n")


def _category_tag(entity: Entity) -> tuple[str, str]:
    description = _description(entity)
    name = description["CATEG"] or ""
    if not re.fullmatch(r"[A-Z][A-Z_|]*", name) or name in STRUCTURE or name == "EM":
        return "EM", _attributes(description)
    return name, _attributes(description | {"CATEG": None})


def _description(entity: Entity) -> dict[str, str | None]:
    description: dict[str, str | None] = {}
    for name, level in (("CATEG", "category"), ("TIPO", "type"), ("SUBTIPO", "subtype")):
        slots = [getattr(label, level) or "" for label in entity.labels]
        description[name] = "|".join(slots) if any(slots) else None
    if entity.gender or entity.number:
        description["MORF"] = f"{entity.gender or '?'},{entity.number or '?'}"
    return description


def _attributes(values: dict[str, str | None]) -> str:
    return "".join(f' {name}="{value.translate(_ATTRIBUTE)}"' for name, value in values.items() if value)


def _body(document: AnnotatedText, tag: _Tagger) -> str:
    text = required_text(document)

    def weave(start: int, end: int, marks: Iterable[_Marked], escapes: dict[int, str]) -> str:
        pieces = []
        for first, last, markup in sorted(marks, key=lambda mark: mark[:2]):
            if first < start or last > end:
                raise EstanteError("formats.harem.overlap", id=document.id, at=first)
            pieces += [text[start:first].translate(escapes), markup]
            start = last
        return "".join([*pieces, text[start:end].translate(escapes)])

    def elements(entities: Sequence[Entity]) -> Iterator[_Marked]:
        for entity in entities:
            name, attributes = tag(entity)
            spelt = text[entity.start : entity.end].translate(_TEXT)
            yield entity.start, entity.end, f"<{name}{attributes}>{spelt}</{name}>"

    def alt(each: Alternatives) -> _Marked:
        readings = (weave(each.start, each.end, elements(reading), _IN_ALT) for reading in each.readings)
        return each.start, each.end, f"<ALT>{'|'.join(readings)}</ALT>"

    marks = [*elements(document.entities), *map(alt, document.alternatives)]
    fences = [(start, start, "<OMITIDO>") for start, end in document.omitted if start < end]
    ends = [(end, end, "</OMITIDO>") for start, end in document.omitted if start < end]
    return weave(0, len(text), [*ends, *fences, *marks], _TEXT)
