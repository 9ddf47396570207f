"""Definite descriptions that bring a new word: other words for an entity, and bridges to one (3.2.2)."""

from collections.abc import Iterable, Reversible

from estante.discourse.mentions import (
    COORDINATION,
    DEMONSTRATIVE,
    MEMBER_OF,
    MODIFIER,
    PART_OF,
    SUBCATEGORISED_BY,
    SUBJECT,
    Mention,
)
from estante.language.lexicon import ANIMAL, GROUP, PERSON, PLACE, PLURAL, SINGULAR, THING, Lexicon

#: How many sentences back another word for the same entity, or a bridge, may reach.
REWORDING_REACH = 4
BRIDGING_REACH = 2


def reworded(anaphor: Mention, recent: Reversible[Mention], lexicon: Lexicon) -> Mention | None:
    """The nearest entity that the noun fits as a synonym, a more general word or an epithet (3.2.2.1)."""
    term, lists = anaphor.term, lexicon.lists
    kinds, groups = lexicon.kinds.get(term, ()), lexicon.collectives.get(term, ())
    named = anaphor.animacy & (PERSON | GROUP | PLACE) if anaphor.number == SINGULAR else 0
    general = PERSON if term in lists["epithets"] else ANIMAL if term in lists["for-animals"] else 0
    if not (kinds or groups or named or general):
        return None
    fallback = None
    for other in reversed(recent):
        if anaphor.sentence - other.sentence > REWORDING_REACH:
            break
        if other.last >= anaphor.first or other.kind == COORDINATION or _co_arguments(anaphor, other):
            continue
        if anaphor.number == PLURAL and other.term in groups:
            return other
        if not other.number & anaphor.number:
            continue
        if other.term in kinds and other.term != term:
            return other
        entity = other.entity
        if entity.animacy & (general | (named if entity.named else 0)) and _describes(
            anaphor, other, lexicon
        ):
            if other.role == SUBJECT:
                return fallback if fallback and fallback.sentence > other.sentence else other
            fallback = fallback or other
    return fallback


def _co_arguments(one: Mention, other: Mention) -> bool:
    return one.governor == other.governor and one.sentence == other.sentence


def _describes(anaphor: Mention, other: Mention, lexicon: Lexicon) -> bool:
    entity = other.entity
    if anaphor.animacy == PERSON:
        guessed = entity.animacy & THING
        return bool(entity.gender & anaphor.gender) and not (
            guessed and MODIFIER in (other.role, anaphor.role)
        )
    if anaphor.animacy == PLACE:
        is_country = other.term.lower() in lexicon.lists["countries"]
        return not entity.animacy & THING and is_country == (anaphor.term in lexicon.lists["for-countries"])
    return entity.animacy == anaphor.animacy or (other.role == SUBJECT and not entity.animacy & PLACE)


def bridge(anaphor: Mention, salient: Iterable[Mention], lexicon: Lexicon) -> tuple[str, Mention] | None:
    """The first salient entity that the word lists make the anaphor a member, a part or a person of."""
    term = anaphor.term
    groups, wholes, settings = (
        relation.get(term, ()) for relation in (lexicon.collectives, lexicon.wholes, lexicon.settings)
    )
    if not (groups or wholes or settings):
        return None
    for other in salient:
        if other.term in groups and anaphor.number == SINGULAR:
            return MEMBER_OF, other
        if other.term in wholes:
            return PART_OF, other
        if other.term in settings and other.number & SINGULAR:
            return SUBCATEGORISED_BY, other
    return None


def contained(anaphor: Mention, salient: Iterable[Mention], lexicon: Lexicon) -> Mention | None:
    """A thing that opens a sentence is in the "basket of sweets" that is in focus (examples 3.11, 3.13)."""
    if anaphor.animacy == THING and anaphor.role == SUBJECT and anaphor.kind != DEMONSTRATIVE:
        for other in salient:
            if other.term in lexicon.lists["containers"] and other.modifiers:
                return other
    return None
