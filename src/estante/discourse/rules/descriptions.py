"""Coreference by another word: a synonym, a more general noun or an epithet (Bossois 2010, 3.2.2.1)."""

from collections.abc import Sequence

from estante.discourse.mentions import BARE, COORDINATION, MODIFIER, SUBJECT, Mention
from estante.language.lexicon import ANIMAL, GROUP, PERSON, PLACE, PLURAL, SINGULAR, THING, Lexicon

#: How many sentences back another word for the same entity may reach.
REACH = 8


def reworded(anaphor: Mention, recent: Sequence[Mention], lexicon: Lexicon) -> Mention | None:
    """The nearest entity that the noun fits; within a sentence, the subject first."""
    term = anaphor.term
    kinds, groups = lexicon.kinds.get(term, ()), lexicon.collectives.get(term, ())
    of_names, of_any = _what_it_describes(anaphor, lexicon)
    collective = anaphor.number == SINGULAR and term in lexicon.collective_nouns
    if not (kinds or groups or of_names or of_any or collective):
        return None
    nearest = None
    for other in recent:
        if anaphor.sentence - other.sentence > REACH or (nearest and nearest.sentence > other.sentence):
            break
        if other.sentence == anaphor.sentence and _is_disjoint(anaphor, other):
            continue
        noun, entity = other.referent, other.entity
        if anaphor.number == PLURAL and noun.term in groups and not noun.established:
            return other
        if collective and other.number == PLURAL and term in lexicon.collectives.get(noun.term, ()):
            return other
        if not other.number & anaphor.number or other.kind == COORDINATION:
            continue
        if noun.term in kinds and noun.term != term:
            return nearest or other
        if entity.animacy & (of_any | of_names * entity.named) and _suits(anaphor, other, lexicon):
            if other.role == SUBJECT:
                return other
            nearest = nearest or other
    return nearest


def _is_disjoint(anaphor: Mention, other: Mention) -> bool:
    """In its own sentence a new description names neither its holder, nor a co-argument, nor the subject."""
    commands = other.role == SUBJECT and anaphor.role != SUBJECT and anaphor.animacy == PERSON
    return commands or other.reach >= anaphor.first or other.governor == anaphor.governor


def _what_it_describes(anaphor: Mention, lexicon: Lexicon) -> tuple[int, int]:
    """The animacy of the names that the noun can take up ("o ministro"), and of any entity ("o chato")."""
    term = anaphor.term
    if term in lexicon.lists["for-animals"]:
        return 0, ANIMAL
    if anaphor.number != SINGULAR or term in lexicon.collective_nouns:
        return 0, 0
    return anaphor.animacy & (PERSON | GROUP | PLACE), PERSON * (term in lexicon.lists["epithets"])


def _suits(anaphor: Mention, other: Mention, lexicon: Lexicon) -> bool:
    entity = other.entity
    unknown = entity.animacy & THING
    if anaphor.animacy == PERSON:
        aside = anaphor.role == MODIFIER or (
            other.role == MODIFIER and anaphor.term not in lexicon.lists["epithets"]
        )
        return bool(entity.gender & anaphor.gender) and not (unknown and aside)
    if anaphor.animacy == PLACE:
        is_country = other.referent.key in lexicon.lists["countries"]
        return not unknown and is_country == (anaphor.term in lexicon.lists["for-countries"])
    if anaphor.animacy == GROUP:
        if not unknown:
            return not entity.animacy & PLACE
        return other.referent.kind != BARE if lexicon.inflected else other.role == SUBJECT
    return not unknown
