"""The two sets of guidelines, and what the plain ones ask of any tagger: a name and nothing more."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Literal
from unicodedata import normalize

from estante.entities.boundaries import title_words
from estante.entities.categories import INDIVIDUAL, ORGANISATION, PERSON, PLACE
from estante.entities.name_lists import name_lists
from estante.formats.entities import Entity, EntityLabel
from estante.language.profile import profile
from estante.text.analyser import name_words
from estante.text.words import fold

Guidelines = Literal["harem", "plain"]

#: The categories that the plain guidelines mark in their own way. The others are as in HAREM.
REDEFINED = (PERSON, PLACE, ORGANISATION)

_WORD = re.compile(r"[^\W_][\w\u0300-\u036f]*")


@dataclass(frozen=True, slots=True)
class _Lists:
    """Folded words."""

    #: Those that may stand before a name, and those of them that are offices.
    titles: frozenset[str]
    offices: frozenset[str]
    #: The titles, with all else that a form of address is made of.
    address: frozenset[str]
    nobility: frozenset[str]
    links: frozenset[str]
    articles: frozenset[str]
    possessives: tuple[str, ...]
    #: The words whose possessive ending is part of a name.
    possessive_names: frozenset[str]
    countries: frozenset[str]
    #: In lower case, but with their accents: names that only an accent tells from a title.
    no_titles: frozenset[str]


def made_plain(entities: Sequence[Entity], language: str) -> list[Entity]:
    """One text's names without titles, articles and possessive endings, and no office or nationality."""
    lists = _lists(language)
    people = (entity.text.split() for entity in entities if entity.category == PERSON)
    # "King" is a name where the text also has "Mervyn King".
    surnames = {fold(x[-1]) for x in people if len(x) > 1 and fold(x[-2]).strip(".") not in lists.address}
    plain = (_plain(each, lists, surnames) if each.category in REDEFINED else each for each in entities)
    return [entity for entity in plain if entity]


def countries_as_places(entities: Sequence[Entity], language: str) -> list[Entity]:
    """For a tagger that has not learnt the plain guidelines."""
    countries, place = _lists(language).countries, (EntityLabel(PLACE, "HUMANO"),)
    return [
        replace(x, labels=place)
        if x.category == ORGANISATION and fold(x.text).replace(".", "") in countries
        else x
        for x in entities
    ]


def _plain(entity: Entity, lists: _Lists, surnames: Collection[str]) -> Entity | None:
    text = entity.text
    for ending in lists.possessives:
        bare = text.removesuffix(ending).rstrip()
        if entity.category == PERSON or fold(bare.rpartition(" ")[2]) not in lists.possessive_names:
            text = bare
    start: int | None = 0
    if entity.category == PERSON:
        start = _after_titles(text, lists, surnames) if entity.type in (INDIVIDUAL, None) else None
    elif text[:1].islower() and (article := text.split()[0]) in lists.articles:
        start = len(text) - len(text[len(article) :].lstrip())
    if start is None or start == len(text):
        return None
    if (start, text) == (0, entity.text):
        return entity
    return replace(entity, start=entity.start + start, end=entity.start + len(text), text=text[start:])


def _after_titles(text: str, lists: _Lists, surnames: Collection[str]) -> int | None:
    """Where a person's name starts. None if there is only an office or a form of address."""
    written = ((word.start(), normalize("NFC", word[0])) for word in _WORD.finditer(text))
    # Every list is in lower case, so a word in capitals is in none.
    words = [
        (start, word.upper() if word.lower() in lists.no_titles else fold(word)) for start, word in written
    ]
    if all(word in lists.address for _, word in words):
        return 0 if len(words) == 1 and words[0][1] in surnames else None
    place = next((place for place, (_, word) in enumerate(words) if word not in lists.titles))
    if not place or len(words[0][1]) == len(words[1][1]) == 1:  # "D. H. Lawrence" is no Dom
        return 0
    start, word = words[place]
    if word not in lists.links:
        return start
    # "Marquês de Pombal" is a name, as in "Sr. de Sousa" the rest is; "Presidente da República" is none.
    title = words[place - 1][1]
    return words[place - 1][0] if title in lists.nobility else None if title in lists.offices else start


@cache
def _lists(language: str) -> _Lists:
    names, own, links = name_words(language), title_words(language), profile(language).sections("name-links")
    shared, titles = name_lists(language), names["title"] | names["office"]
    writings = (fold(form) for forms in shared.same_places for form in forms)
    return _Lists(
        titles=titles,
        offices=names["office"],
        address=titles | own["address"],
        nobility=own["nobility"],
        links=frozenset([*links.get("genitive", ()), *links.get("article", ())]),
        articles=shared.articles,
        possessives=shared.possessives,
        possessive_names=own.get("possessive-names", frozenset()),
        countries=shared.countries.union(writings),
        no_titles=frozenset(profile(language).sections("name-titles").get("no-titles", ())),
    )
