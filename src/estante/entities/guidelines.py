"""The two sets of guidelines, and the plain rules for people: no title, and no office without a name."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from typing import Literal

from estante.formats.entities import Entity, EntityLabel
from estante.text.analyser import name_words
from estante.text.words import fold

Guidelines = Literal["harem", "plain"]

_WORD = re.compile(r"[^\W_][\w\u0300-\u036f]*")


def made_plain(entities: Iterable[Entity], language: str) -> list[Entity]:
    """Names marked in HAREM's way, as the plain guidelines mark them."""
    return [name for entity in entities if (name := _plain(entity, language))]


def _plain(entity: Entity, language: str) -> Entity | None:
    if entity.category == "ORGANIZACAO" and fold(entity.text) in name_words(language).get("country", ()):
        return replace(entity, labels=(EntityLabel("LOCAL", "HUMANO"),))
    if entity.category != "PESSOA":
        return entity
    if entity.type not in ("INDIVIDUAL", "GRUPOIND", None):
        return None
    for word in _WORD.finditer(entity.text):
        if fold(word[0]) not in _titles(language):
            return replace(entity, start=entity.start + word.start(), text=entity.text[word.start() :])
    return None


@cache
def _titles(language: str) -> frozenset[str]:
    lists = name_words(language)
    return frozenset().union(*(lists.get(name, ()) for name in ("title", "office")))
