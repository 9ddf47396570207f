"""Antecedents of pronouns and dropped subjects: the most salient recent mention that agrees.

Salience is a sum of weights for recency, grammatical function and the explicit focus (Bossois 2010, 3.2.3).
"""

from collections.abc import Sequence

from estante.discourse import mentions as m
from estante.discourse.lexicon import ANIMAL, ANY_ANIMACY, GROUP, NEUTER, PERSON, SINGULAR, THING
from estante.discourse.mentions import Mention

#: By role: subject, object, oblique, modifier.
ROLE_WEIGHTS = (3.0, 1.5, 0.75, 0.0)
#: For the explicit focus, a chain already begun, and the anaphor's own function.
FOCUS, CHAIN, PARALLEL = 0.5, 1.0, 0.5
#: For a person, when the anaphor is oblique, the subject of an active verb, a dative, or a speaker.
HUMAN, AGENT, DATIVE, SPEAKER = 1.0, 1.5, 3.0, 6.0
#: Against each sentence in between, a common noun that is not definite, a bare name that the tagger gave
#: the other gender, and a speaker for a pronoun inside a quotation.
DISTANCE, NEW, MISGENDERED, SELF_QUOTING = 2.0, 1.0, 4.0, 4.0
#: For an object, when the anaphor is one too. Against the source of a quotation, who is seldom its topic.
OBJECTS, SOURCE = 2.0, 3.0
#: For the subject of the main clause, when a subordinate one drops its own.
CONTROL = 2.0
#: Against "it" for a name that may be a person's.
PERHAPS_HUMAN = 2.0
#: Nothing less salient than this is a likely antecedent.
LEAST = -6.0

_ANIMATE = PERSON | GROUP | ANIMAL


def salient_antecedent(anaphor: Mention, recent: Sequence[Mention], focus: Mention | None) -> Mention | None:
    """The best of the `recent` mentions, which come latest first; the nearer wins a tie."""
    if anaphor.kind == m.REFLEXIVE:
        return _own_subject(anaphor, recent)
    best, antecedent, barred = LEAST, None, set()
    ceiling = ROLE_WEIGHTS[0] + FOCUS + CHAIN + PARALLEL + max(OBJECTS, CONTROL) + _personhood(anaphor)
    for other in recent:
        distance = DISTANCE * (anaphor.sentence - other.sentence)
        if ceiling - distance <= best:
            break
        if not distance and _binds(other, anaphor):
            barred.add(other.entity)
        elif other.number & anaphor.number and other.entity not in barred and _agrees(anaphor, other):
            salience = _salience(anaphor, other) - distance + FOCUS * (other is focus)
            if salience > best:
                best, antecedent = salience, other
    return antecedent


def _personhood(anaphor: Mention) -> float:
    """How strongly the anaphor's place in its clause asks for a person."""
    if anaphor.speaks:
        return SPEAKER
    if anaphor.dative:
        return DATIVE
    return AGENT if anaphor.agent else 0 if anaphor.role in (m.SUBJECT, m.OBJECT) else HUMAN


def _binds(other: Mention, anaphor: Mention) -> bool:
    """A pronoun names neither the phrase that holds it nor another argument of its own verb."""
    if other.kind == m.COORDINATION and other.reach >= anaphor.head:
        return True
    if anaphor.kind == m.POSSESSIVE:
        return other.reach >= anaphor.head and other.role != m.SUBJECT
    lends = anaphor.kind == m.PRONOUN and _controls(other, anaphor)
    return lends or other.reach >= anaphor.head or other.governor == anaphor.governor


def _controls(other: Mention, anaphor: Mention) -> bool:
    """Whether it is the understood subject of the anaphor's verb."""
    is_subject = other.role == m.SUBJECT and other.governor == anaphor.controller
    return is_subject or (other.head == anaphor.controller and other.kind != m.ELLIPSIS)


def _agrees(anaphor: Mention, other: Mention) -> bool:
    entity = other.entity
    if not (entity.animacy & anaphor.animacy and other.referent.number & anaphor.number):
        return False
    guessed = entity.guessed and anaphor.animacy == ANY_ANIMACY and anaphor.gender != NEUTER
    return bool(entity.gender & anaphor.gender) or guessed


def _salience(anaphor: Mention, other: Mention) -> float:
    entity = other.entity
    salience = ROLE_WEIGHTS[other.role] / (2 if other.predicative else 1)
    salience += CHAIN * (entity.mentions > 1) + PARALLEL * (other.role == anaphor.role)
    if not entity.gender & anaphor.gender:
        salience -= MISGENDERED
    if other.kind in (m.BARE, m.INDEFINITE) and not other.name:
        salience -= NEW
    if anaphor.gender == NEUTER and entity.animacy & PERSON:
        salience -= PERHAPS_HUMAN
    if anaphor.kind == m.ELLIPSIS and _controls(other, anaphor):
        salience += CONTROL
    if other.source and not (anaphor.speaks or anaphor.agent):
        salience -= SOURCE
    if other.role == anaphor.role == m.OBJECT:
        salience += OBJECTS
    if anaphor.quoted and entity.speaks:
        salience -= SELF_QUOTING
    human = PERSON if anaphor.number & SINGULAR else PERSON | GROUP
    neuter = anaphor.gender == NEUTER
    if entity.animacy & human and not neuter:
        salience += _personhood(anaphor) / (2 if entity.animacy & THING else 1)
    elif anaphor.speaks and entity.animacy & GROUP and (neuter or anaphor.kind == m.ELLIPSIS):
        salience += SPEAKER / 2
    return salience


def _own_subject(reflexive: Mention, recent: Sequence[Mention]) -> Mention | None:
    """The sentence's last subject. With one that cannot act, "se" is passive or impersonal."""
    for other in recent:
        if other.sentence != reflexive.sentence:
            break
        is_subject = other.role == m.SUBJECT or _controls(other, reflexive)
        if is_subject and other.number & reflexive.number:
            return other if other.entity.animacy & _ANIMATE or reflexive.gender == NEUTER else None
    return None
