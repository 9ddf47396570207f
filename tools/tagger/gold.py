"""The text that people annotated, under each set of guidelines."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from estante.entities import harem
from estante.entities.examples import TrainingText, example
from estante.entities.scheme import TagSet
from estante.formats.entities import AnnotatedText, Entity, EntityLabel, read_annotated

#: The plain category for each of Bosque's and LeNER-Br's. Dates are left to HAREM's outputs.
PLAIN = {name: name for name in ("PESSOA", "LOCAL", "ORGANIZACAO")}
PLAIN |= {"LEGISLACAO": "OBRA", "JURISPRUDENCIA": "OBRA"}
#: The corpora that follow HAREM's guidelines. The others follow the plain ones.
BY_HAREM = ("first", "second")
#: One document in this many is held back from the teacher, to choose settings on.
HELD_BACK = 10


def read_gold(data: Path) -> dict[str, list[TrainingText]]:
    def documents(name: str) -> Sequence[AnnotatedText]:
        return read_annotated(data / name).documents

    return {
        "first": harem.first_examples(
            documents("harem/first-xml/CDPrimeiroHAREMprimeiroevento.xml"),
            documents("harem/first-sgml/ColeccaoDouradaHAREM.txt"),
        ),
        "second": harem.second_examples(documents("harem/second/CDSegundoHAREMReRelEM.xml")),
        "bosque": list(map(_plain, read_names(data / "names/bosque-train.jsonl"))),
        "lener": list(map(_plain, read_names(data / "names/lener-br-train.jsonl"))),
    }


def read_names(path: Path) -> list[AnnotatedText]:
    """JSON Lines whose entities are ``[start, end, category]``."""
    documents = []
    with path.open(encoding="utf-8") as file:
        for record in map(json.loads, file):
            text, marked = record["text"], record["entities"]
            names = (Entity(start, end, text[start:end], (EntityLabel(kind),)) for start, end, kind in marked)
            documents.append(AnnotatedText(record["id"], text, tuple(names)))
    return documents


def plain_scheme(scheme: TagSet) -> TagSet:
    """The plain tags alone."""
    return TagSet(scheme.plain, (), False)


def split(texts: Sequence[TrainingText]) -> tuple[list[TrainingText], list[TrainingText]]:
    """The texts to learn from, and those held back."""
    return [each for number, each in enumerate(texts) if number % HELD_BACK], list(texts[::HELD_BACK])


def _plain(document: AnnotatedText) -> TrainingText:
    kept = (each for each in document.entities if each.category in PLAIN)
    entities = tuple(replace(each, labels=(EntityLabel(PLAIN[each.category]),)) for each in kept)
    return example(replace(document, entities=entities))
