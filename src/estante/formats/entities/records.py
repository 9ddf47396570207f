"""Entities as JSON with character offsets: Estante's JSON Lines, and the array of BERTimbau's authors."""

import json
import re
from collections.abc import Iterable
from typing import Any, TextIO

from estante.errors import EstanteError, InputError
from estante.formats.entities import model
from estante.formats.entities.model import Alternatives, AnnotatedFile, AnnotatedText, Entity
from estante.formats.text import storable

_BERTIMBAU = {"doc_id": "id", "doc_text": "text", "label": "category"}
_BERTIMBAU |= {"start_offset": "start", "end_offset": "end"}
_BETWEEN = re.compile(r"[\s,\[\]]*")
_LEVELS = ("category", "type", "subtype")


def parse_records(text: str, source: str) -> AnnotatedFile:
    """Read objects that follow one another, on their own lines or in an array."""
    decoder = json.JSONDecoder(object_pairs_hook=_object)
    documents, at = [], 0
    while (at := _BETWEEN.match(text, at).end()) < len(text):  # type: ignore[union-attr]
        try:
            record, end = decoder.raw_decode(text, at)
            documents.append(_document(record))
        except json.JSONDecodeError as error:
            raise InputError(source, "formats.annotated.broken-json", error.lineno, cause=error.msg) from None
        except (EstanteError, ValueError, RecursionError) as error:
            problem = error.message if isinstance(error, EstanteError) else "formats.annotated.too-deep"
            raise InputError(source, problem, text.count("\n", 0, at) + 1) from None
        at = end
    if not documents:
        raise InputError(source, "formats.annotated.no-document")
    return AnnotatedFile(source, "bertimbau" if text.lstrip().startswith("[") else "jsonl", tuple(documents))


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    named = ((_BERTIMBAU.get(key.lower(), key.lower()), value) for key, value in pairs)
    return {key: storable(value) if isinstance(value, str) else value for key, value in named}


def _document(record: Any) -> AnnotatedText:
    if not isinstance(record, dict) or type(record.get("id")) not in (str, int) or "entities" not in record:
        raise EstanteError("formats.annotated.not-a-document")
    name = str(record["id"])
    try:
        text = _field(record, "text", str)
        alternatives = tuple(_alternatives(each, text) for each in _objects(record.get("alternatives")))
        omitted = tuple(sorted(_span(each, text) for each in _objects(record.get("omitted"))))
        facts = _field(record, "genre", str), _field(record, "variety", str)
        return AnnotatedText(name, text, _entities(record["entities"], text), alternatives, omitted, *facts)
    except EstanteError as error:
        raise EstanteError("formats.annotated.in-record", id=name, problem=error) from None


def _alternatives(record: dict[str, Any], text: str | None) -> Alternatives:
    start, end = _span(record, text)
    readings = tuple(_entities(reading, text) for reading in _list(record.get("readings")))
    if not readings or any(each.start < start or each.end > end for one in readings for each in one):
        raise EstanteError("formats.annotated.readings-outside")
    return Alternatives(start, end, readings)


def _entities(records: Any, text: str | None) -> tuple[Entity, ...]:
    entities = []
    for record in _objects(records):
        start, end = _span(record, text)
        spelt = _field(record, "text", str)
        if text is not None:
            if spelt is not None and "".join(spelt.split()) != "".join(text[start:end].split()):
                quoted = {"found": text[start:end][:60], "given": spelt[:60]}
                raise EstanteError("formats.annotated.other-text", start=start, end=end, **quoted)
            spelt = text[start:end]
        classified = [record, *_objects(record.get("also"))]
        levels = ([_field(each, key, str) or "" for key in _LEVELS] for each in classified)
        labels = tuple(label for each in levels for label in model.parse_labels(*each))
        gender, number = ((_field(record, key, str) or "").upper() for key in ("gender", "number"))
        morphology: tuple[str | None, str | None] = (None, None)
        if gender or number:
            morphology = gender or "?", number or "?"
        entities.append(Entity(start, end, spelt or "", labels, *morphology, value=_value(record)))
    return tuple(sorted(entities, key=lambda entity: (entity.start, entity.end)))


def _value(record: dict[str, Any]) -> str | None:
    """Other tools keep anything under this key."""
    return value if isinstance(value := record.get("value"), str) else None


def _span(record: dict[str, Any], text: str | None) -> tuple[int, int]:
    start, end = _field(record, "start", int), _field(record, "end", int)
    if start is None or end is None:
        raise EstanteError("formats.annotated.no-offsets")
    if not 0 <= start <= end or (text is not None and end > len(text)):
        raise EstanteError("formats.annotated.bad-offsets", start=start, end=end)
    return start, end


def _field(record: dict[str, Any], key: str, kind: type) -> Any:
    value = record.get(key)
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if value is not None and type(value) is not kind:
        code = "formats.annotated.not-a-number" if kind is int else "formats.annotated.not-a-string"
        raise EstanteError(code, key=key)
    return value


def _list(value: Any) -> list[Any]:
    if value is not None and not isinstance(value, list):
        raise EstanteError("formats.annotated.not-a-list")
    return value or []


def _objects(value: Any) -> list[dict[str, Any]]:
    if not all(isinstance(each, dict) for each in _list(value)):
        raise EstanteError("formats.annotated.not-an-entity")
    return _list(value)


def write_jsonl(documents: Iterable[AnnotatedText], stream: TextIO) -> None:
    """A document a line. The text is written when the document has one."""
    for document in documents:
        extras = {
            "alternatives": [
                {"start": x.start, "end": x.end, "readings": [_records(one, document) for one in x.readings]}
                for x in document.alternatives
            ],
            "omitted": [{"start": start, "end": end} for start, end in document.omitted],
            "genre": document.genre,
            "variety": document.variety,
        }
        text = {} if document.text is None else {"text": document.text}
        record = {"id": document.id, **text, "entities": _records(document.entities, document)}
        stream.write(_line(record | _filled(extras)) + "\n")


def write_bertimbau(documents: Iterable[AnnotatedText], stream: TextIO) -> None:
    """One array. It keeps an entity's first category and one reading of each ALT."""
    stream.write("[")
    for number, document in enumerate(documents):
        text = model.required_text(document)
        entities = [
            {"entity_id": str(index), "text": text[each.start : each.end], "label": each.category}
            | {"start_offset": each.start, "end_offset": each.end}
            for index, each in enumerate(document.one_reading())
        ]
        record = {"doc_id": document.id, "doc_text": text, "entities": entities}
        stream.write(",\n" * bool(number) + _line(record))
    stream.write("]\n")


def _records(entities: Iterable[Entity], document: AnnotatedText) -> list[dict[str, Any]]:
    records = []
    for entity in entities:
        extras = {
            "subtype": entity.labels[0].subtype if entity.labels else None,
            "also": [dict(zip(_LEVELS, each.path, strict=False)) for each in entity.labels[1:]],
            "gender": entity.gender,
            "number": entity.number,
            "page": entity.page,
            "value": entity.value,
        }
        text = entity.text if document.text is None else document.text[entity.start : entity.end]
        place = {"start": entity.start, "end": entity.end, "text": text}
        records.append(place | {"category": entity.category, "type": entity.type} | _filled(extras))
    return records


def _filled(values: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value}


def _line(record: dict[str, Any]) -> str:
    # Many readers end a line at these three, which JSON leaves bare.
    line = json.dumps(record, ensure_ascii=False)
    return re.sub("[\x85\u2028\u2029]", lambda found: f"\\u{ord(found[0]):04x}", line)
