"""Which name someone means by what they typed."""

from collections.abc import Iterator
from dataclasses import dataclass

from estante.entities.categories import ORGANISATION, PERSON
from estante.entities.names.context import mentions_of
from estante.entities.names.index import lists_for, search_words
from estante.entities.names.keys import NOT_NAMES, abbreviates, listed_form
from estante.entities.names.reader import NameIndex
from estante.entities.rules import with_rules
from estante.formats.text import storable
from estante.language.models import Language
from estante.text.words import fold, letters, normalise

_BY_MENTIONS = "SELECT DISTINCT entry FROM entries WHERE entry IN ({}) ORDER BY mentions DESC, name"


@dataclass(frozen=True, slots=True)
class NameMatch:
    #: One entry, or several that fit equally, the most mentioned first.
    entries: list[str]
    #: The people that it may also stand for, when it is a part of a name that has an entry of its own.
    others: list[str]


def look_up(index: NameIndex, typed: str, language: Language) -> NameMatch:
    """A heading means its own entry and no other, so that a row of the list opens just what it counts."""
    typed = " ".join(storable(typed).split())
    if not typed:
        return NameMatch([], [])
    headed = index.headed(typed)
    if headed and (headed[1] != PERSON or " " in typed):
        return NameMatch([headed[0]], [])
    found = [headed[0]] if headed else next(filter(None, _readings(index, typed, language)), [])
    names = index.listed(found)
    if own := [entry for entry, x in zip(found, names, strict=True) if normalise(x.name) == normalise(typed)]:
        found, names = own[:1], index.listed(own[:1])
    if found and (" " in typed or names[0].category != PERSON):
        return NameMatch(found, [])
    bearers = [entry for entry in _bearers(index, typed, language) if entry not in found]
    if len(found) == 1 and (own or not _only_in_context(index, found[0], typed)):
        return NameMatch(found, bearers)
    return NameMatch(found + bearers, [])


def _only_in_context(index: NameIndex, entry: str, typed: str) -> bool:
    """Whether a short form is an entry's only where a document gives the full name, as "Silva" may be."""
    sql = "SELECT context FROM variants WHERE entry = ? AND words = ?"
    contexts = [context for (context,) in index.query(sql, [entry, search_words(typed)])]
    return bool(contexts) and all(contexts)


def _readings(index: NameIndex, typed: str, language: Language) -> Iterator[list[str]]:
    """The entries that it fits, from the strictest reading to the loosest."""

    def entries(table: str, condition: str, value: str) -> list[str]:
        sql = _BY_MENTIONS.format(f"SELECT entry FROM {table} WHERE {condition}")
        return [entry for (entry,) in index.query(sql, [value])]

    lists = lists_for(language)
    yield entries("variants", "shown = ?", typed)
    yield entries("labels", "words = ?", search_words(typed) or "-")
    for code in (language.code, *language.others):
        whole = [x for x in with_rules(typed, (), code) if x.text == typed]
        for mention in list(mentions_of(whole, code, lists))[:1]:
            yield entries("variants", "key = ?", mention.key)
    for category in (NOT_NAMES[0], None, PERSON, ORGANISATION)[typed.replace(" ", "").isalpha() :]:
        key = listed_form(typed, category, lists)[1]
        for spelling in dict.fromkeys([key, key.lower(), key.upper()]):
            yield entries("variants", "key = ?", spelling)
    if typed.isascii() and (plain := letters(fold(typed))):
        # Typed without its accents, or a number without its punctuation.
        yield entries("variants", "words = ?1 OR (value NOT NULL AND words LIKE '%' || ?1)", f" {plain}")


def _bearers(index: NameIndex, typed: str, language: Language) -> list[str]:
    """The people of whose names it is a part."""
    lists = lists_for(language)
    words = fold(listed_form(typed, PERSON, lists)[1]).split() or [typed]
    rows = index.query(
        "SELECT entry, words FROM (SELECT entry, words FROM variants WHERE instr(words || ' ', ?)) "
        "CROSS JOIN entries USING (entry) WHERE category = ? AND NOT hidden ORDER BY mentions DESC, name",
        [f" {max(words, key=len)} ", PERSON],
    )
    meant = lists.links | lists.abbreviations
    named = ((entry, [meant.get(word, word) for word in full.split()]) for entry, full in rows)
    return list(
        dict.fromkeys(x for x, full in named if len(full) > len(words) and abbreviates(words, full, lists))
    )
