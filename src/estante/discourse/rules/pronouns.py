"""Antecedents of pronouns and dropped subjects: the most salient mention that agrees.

The factors are those of Lappin and Leass (1994), with the explicit focus of Freitas (2005) among them.
"""

from collections.abc import Reversible

from estante.discourse.mentions import (
    COORDINATION,
    ELLIPSIS,
    POSSESSIVE,
    PRONOUN,
    REFLEXIVE,
    SUBJECT,
    Mention,
)
from estante.language.lexicon import ANIMAL, GROUP, NEUTER, PERSON, PLURAL

#: By role: subject, object, oblique, modifier.
ROLE_WEIGHTS = (3.0, 1.5, 0.75, 0.0)
SENTENCE_COST = 2.0
FOCUS_WEIGHT = 0.5
#: For a chain already begun; for a person; for a person when the pronoun speaks; for the same function.
CHAIN_WEIGHT = 1.0
PERSON_WEIGHT = 1.0
SPEAKER_WEIGHT = 6.0
PARALLEL_WEIGHT = 0.5
#: A bare name's gender is the tagger's guess, so it costs this much to go against it.
GENDER_COST = 4.0
#: Below this, nothing is a likely antecedent.
LEAST_SALIENCE = -6.0


def salient_antecedent(
    anaphor: Mention, recent: Reversible[Mention], focus: Mention | None
) -> Mention | None:
    """The best of the recent mentions; the nearer wins a tie."""
    if anaphor.kind == REFLEXIVE:
        return _own_subject(anaphor, recent)
    best, antecedent = LEAST_SALIENCE, None
    # A pronoun cannot name another argument of its own verb, nor the phrase that holds it.
    barred = {
        other.entity
        for other in recent
        if other.sentence == anaphor.sentence
        and other.kind != COORDINATION
        and (other.last >= anaphor.head or (other.governor == anaphor.governor and anaphor.kind == PRONOUN))
    }
    for other in reversed(recent):
        if other.number & anaphor.number and other.entity not in barred and other.last < anaphor.head:
            salience = _salience(anaphor, other) + FOCUS_WEIGHT * (other is focus)
            if salience > best:
                best, antecedent = salience, other
    return antecedent


def _salience(anaphor: Mention, other: Mention) -> float:
    entity = other.entity
    if not entity.animacy & anaphor.animacy or (other.antecedent is None and other.kind <= REFLEXIVE):
        return LEAST_SALIENCE
    salience = ROLE_WEIGHTS[other.role] - SENTENCE_COST * (anaphor.sentence - other.sentence)
    if not entity.gender & anaphor.gender:
        if not other.name or other.first != other.head or entity.mentions > 1 or anaphor.gender == NEUTER:
            return LEAST_SALIENCE
        salience -= GENDER_COST
    if entity.mentions > 1:
        salience += CHAIN_WEIGHT
    if other.role == anaphor.role:
        salience += PARALLEL_WEIGHT
    if other.predicative or other.kind == POSSESSIVE:
        salience -= ROLE_WEIGHTS[other.role] / 2
    if entity.animacy & PERSON and anaphor.gender != NEUTER:
        certain = not entity.animacy & ~(PERSON | GROUP | ANIMAL)
        salience += (SPEAKER_WEIGHT if anaphor.speaks else PERSON_WEIGHT) * (1 if certain else 0.5)
    elif anaphor.speaks and entity.animacy & GROUP and (anaphor.kind == ELLIPSIS or anaphor.gender == NEUTER):
        salience += SPEAKER_WEIGHT / 2
    return salience


def _own_subject(reflexive: Mention, recent: Reversible[Mention]) -> Mention | None:
    """The sentence's last subject, if it can act: with any other, "se" is passive or impersonal."""
    for other in reversed(recent):
        if other.sentence != reflexive.sentence:
            break
        if other.role == SUBJECT and other.number & reflexive.number:
            acts = other.entity.animacy & (PERSON | GROUP | ANIMAL) or reflexive.gender == NEUTER
            return other if acts or reflexive.number == PLURAL else None
    return None
