"""Coreference by another word: a synonym, a more general noun or an epithet (Bossois 2010, 3.2.2.1)."""

from collections.abc import Sequence

from estante.discourse.lexicon import ANIMAL, GROUP, PERSON, PLACE, PLURAL, SINGULAR, THING, AnaphoraLexicon
from estante.discourse.mentions import BARE, COORDINATION, DEMONSTRATIVE, MODIFIER, OBJECT, SUBJECT, Mention
from estante.text.words import fold

#: How many sentences back another word for the same entity may reach.
REACH = 8


def reworded(anaphor: Mention, recent: Sequence[Mention], lexicon: AnaphoraLexicon) -> Mention | None:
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
        if noun.term in kinds and noun.term != term and not _sets_apart(anaphor, noun):
            return nearest or other
        if entity.animacy & (of_any | of_names * entity.named) and _suits(anaphor, other, lexicon):
            if other.role == SUBJECT:
                return other
            nearest = nearest or other
    return nearest


def paraphrased(anaphor: Mention, recent: Sequence[Mention], lexicon: AnaphoraLexicon) -> Mention | None:
    """A synonym with the same complement: "a elevação da temperatura" for "o aumento da temperatura"."""
    if anaphor.complements and (kinds := lexicon.kinds.get(anaphor.term)):
        for other in recent:
            same = other.complements == anaphor.complements and other.number & anaphor.number
            if same and other.term in kinds and other.term != anaphor.term:
                return other
    return None


def _sets_apart(anaphor: Mention, noun: Mention) -> bool:
    """Whether both are narrowed, and differently: "the music award" is not "the drama prize"."""
    narrowed = anaphor.modifiers and noun.modifiers and anaphor.kind != DEMONSTRATIVE
    return bool(narrowed) and not anaphor.modifiers <= noun.modifiers


def _is_disjoint(anaphor: Mention, other: Mention) -> bool:
    """In its own sentence a new description names neither its holder, nor a co-argument, nor the subject."""
    commands = other.role == SUBJECT and anaphor.role != SUBJECT and anaphor.animacy == PERSON
    return commands or other.reach >= anaphor.first or other.governor == anaphor.governor


def _what_it_describes(anaphor: Mention, lexicon: AnaphoraLexicon) -> tuple[int, int]:
    """The animacy of the names that the noun can take up ("o ministro"), and of any entity ("o chato")."""
    term = anaphor.term
    if term in lexicon.lists["for-animals"]:
        return 0, ANIMAL
    impersonal = term in lexicon.collective_nouns or term in lexicon.lists["abstract"]
    if impersonal or anaphor.number != SINGULAR or anaphor.animacy & THING:
        return 0, 0
    return anaphor.animacy & (PERSON | GROUP | PLACE), PERSON * (term in lexicon.lists["epithets"])


def _suits(anaphor: Mention, other: Mention, lexicon: AnaphoraLexicon) -> bool:
    entity = other.entity
    unknown = entity.animacy & THING
    if anaphor.animacy == PERSON:
        is_epithet = anaphor.term in lexicon.lists["epithets"]
        if unknown:
            prominent = (other.role <= OBJECT or is_epithet) and anaphor.role != MODIFIER
        else:
            prominent = other.role != MODIFIER or other.speaks or other.apposed or is_epithet
        return prominent and bool(entity.gender & anaphor.gender)
    if anaphor.animacy == PLACE:
        is_country = fold(other.referent.key) in lexicon.lists["countries"]
        return not unknown and is_country == (anaphor.term in lexicon.lists["for-countries"])
    if anaphor.animacy == GROUP:
        if not unknown:
            return not entity.animacy & PLACE
        return other.referent.kind != BARE if lexicon.grammar.articles_before_names else other.role == SUBJECT
    return not unknown
