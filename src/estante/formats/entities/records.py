"""Entities as JSON with character offsets: Estante's JSON Lines, and the array of BERTimbau's authors."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any, TextIO

from estante.errors import InputError
from estante.formats.entities.model import (
    Alternatives,
    AnnotatedFile,
    AnnotatedText,
    Entity,
    parse_labels,
    required_text,
)

_BERTIMBAU = {
    "doc_id": "id",
    "doc_text": "text",
    "start_offset": "start",
    "end_offset": "end",
    "label": "category",
}
_BETWEEN = re.compile(r"[\s,\[\]]*")
_SURROGATE = re.compile("[\ud800-\udfff]")


class _Malformed(ValueError):
    """A record that is JSON but not a document with entities."""


def parse_records(text: str, source: str) -> AnnotatedFile:
    """Read objects that follow one another, on their own lines or in an array."""
    decoder = json.JSONDecoder(object_pairs_hook=_object)
    documents, at = [], 0
    while (at := _BETWEEN.match(text, at).end()) < len(text):  # type: ignore[union-attr]
        try:
            record, end = decoder.raw_decode(text, at)
            documents.append(_document(record))
        except json.JSONDecodeError as error:
            raise InputError(
                source, f"the JSON is broken ({error.msg}). Mend that line.", error.lineno
            ) from None
        except (ValueError, RecursionError) as error:
            problem = (
                str(error) if isinstance(error, _Malformed) else "a value is too deep or too long. Remove it."
            )
            raise InputError(source, problem, text.count("\n", 0, at) + 1) from None
        at = end
    if not documents:
        raise InputError(source, 'no document was found. Each is an object with "id" and "entities".')
    return AnnotatedFile(source, "bertimbau" if text.lstrip().startswith("[") else "jsonl", tuple(documents))


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    return {
        _BERTIMBAU.get(key.lower(), key.lower()): _SURROGATE.sub("\ufffd", value)
        if isinstance(value, str)
        else value
        for key, value in pairs
    }


def _document(record: Any) -> AnnotatedText:
    if not isinstance(record, dict) or type(record.get("id")) not in (str, int) or "entities" not in record:
        raise _Malformed('a document must be an object with "id" and "entities". Add what is missing.')
    name = str(record["id"])
    try:
        text = _field(record, "text", str)
        alternatives = tuple(
            Alternatives(
                *_span(each, text), tuple(_entities(reading, text) for reading in _list(each.get("readings")))
            )
            for each in _objects(record.get("alternatives"))
        )
        for each in alternatives:
            inside = (
                each.start <= entity.start and entity.end <= each.end
                for one in each.readings
                for entity in one
            )
            if not each.readings or not all(inside):
                raise _Malformed("alternatives need readings that lie inside them")
        omitted = tuple(sorted(_span(each, text) for each in _objects(record.get("omitted"))))
        facts = _field(record, "genre", str), _field(record, "variety", str)
        return AnnotatedText(name, text, _entities(record["entities"], text), alternatives, omitted, *facts)
    except _Malformed as error:
        raise _Malformed(f"in document {name}, {error}. Mend that record.") from None


def _entities(records: Any, text: str | None) -> tuple[Entity, ...]:
    entities = []
    for record in _objects(records):
        start, end = _span(record, text)
        spelt = _field(record, "text", str)
        if text is not None:
            if spelt is not None and "".join(spelt.split()) != "".join(text[start:end].split()):
                raise _Malformed(
                    f"characters {start} to {end} are {text[start:end][:60]!r}, not {spelt[:60]!r}"
                )
            spelt = text[start:end]
        labels = tuple(
            label
            for each in [record, *_objects(record.get("also"))]
            for label in parse_labels(
                *(_field(each, key, str) or "" for key in ("category", "type", "subtype"))
            )
        )
        gender, number = ((_field(record, key, str) or "").upper() for key in ("gender", "number"))
        morphology = (gender or "?", number or "?") if gender or number else (None, None)
        entities.append(Entity(start, end, spelt or "", labels, *morphology))
    return tuple(sorted(entities, key=lambda entity: (entity.start, entity.end)))


def _span(record: dict[str, Any], text: str | None) -> tuple[int, int]:
    start, end = _field(record, "start", int), _field(record, "end", int)
    if start is None or end is None:
        raise _Malformed('an entity lacks "start" or "end"')
    if not 0 <= start <= end or (text is not None and end > len(text)):
        raise _Malformed(f"characters {start} to {end} are not a stretch of the text")
    return start, end


def _field(record: dict[str, Any], key: str, kind: type) -> Any:
    value = record.get(key)
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if value is not None and type(value) is not kind:
        raise _Malformed(f'"{key}" must be {"a whole number" if kind is int else "text"}')
    return value


def _list(value: Any) -> list[Any]:
    if value is not None and not isinstance(value, list):
        raise _Malformed("entities, readings and stretches must come in lists")
    return value or []


def _objects(value: Any) -> list[dict[str, Any]]:
    if not all(isinstance(each, dict) for each in _list(value)):
        raise _Malformed('an entity must be an object with "start" and "end"')
    return _list(value)


def write_jsonl(documents: Iterable[AnnotatedText], stream: TextIO) -> None:
    """A document a line. The text is written when the document has one."""
    for document in documents:
        extras = {
            "alternatives": [
                {
                    "start": each.start,
                    "end": each.end,
                    "readings": [_records(one, document) for one in each.readings],
                }
                for each in document.alternatives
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
        text = required_text(document)
        entities = list(_bertimbau_entities(document.one_reading(), text))
        stream.write(
            ",\n" * bool(number) + _line({"doc_id": document.id, "doc_text": text, "entities": entities})
        )
    stream.write("]\n")


def _bertimbau_entities(entities: list[Entity], text: str) -> Iterator[dict[str, Any]]:
    for number, entity in enumerate(entities):
        yield {
            "entity_id": str(number),
            "text": text[entity.start : entity.end],
            "label": entity.category,
            "start_offset": entity.start,
            "end_offset": entity.end,
        }


def _records(entities: Iterable[Entity], document: AnnotatedText) -> list[dict[str, Any]]:
    records = []
    for entity in entities:
        extras = {
            "subtype": entity.labels[0].subtype if entity.labels else None,
            "also": [
                dict(zip(("category", "type", "subtype"), each.path, strict=False))
                for each in entity.labels[1:]
            ],
            "gender": entity.gender,
            "number": entity.number,
        }
        text = entity.text if document.text is None else document.text[entity.start : entity.end]
        place = {"start": entity.start, "end": entity.end, "text": text}
        records.append(place | {"category": entity.category, "type": entity.type} | _filled(extras))
    return records


def _filled(values: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value}


def _line(record: dict[str, Any]) -> str:
    # Many readers end a line at these three, which JSON leaves bare.
    return re.sub(
        "[\x85\u2028\u2029]", lambda found: f"\\u{ord(found[0]):04x}", json.dumps(record, ensure_ascii=False)
    )
