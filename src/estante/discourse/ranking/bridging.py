"""Bridges: a phrase that joins no chain may name a member or a part of something before it.

A few patterns propose anchors, and a logistic regression says how likely each is to be right.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from math import exp
from typing import NamedTuple

from estante.discourse import mentions as m
from estante.discourse.lexicon import PERSON, PLURAL, SINGULAR, THING, AnaphoraLexicon
from estante.discourse.mentions import Mention
from estante.discourse.ranking.chaining import Chains, Choice
from estante.discourse.ranking.network import FOLDER

#: The least probability at which a bridge is shown, unless a count or the word lists vouch for it.
LEAST = 0.25
#: How many sentences back the set that a noun is drawn from may be.
REACH = 6

POSSESSOR, SAME_NOUN, COUNTED, LISTED = "possessor", "same-noun", "counted", "listed"


class Proposal(NamedTuple):
    anaphor: Mention
    anchor: Mention
    pattern: str
    features: list[str]


def find_bridges(
    mentions: Sequence[Mention], chains: Chains, lexicon: AnaphoraLexicon, weights: Mapping[str, float]
) -> dict[Mention, Choice]:
    """Each anaphor's likeliest bridge, with p = 1 / (1 + exp(−Σ weights))."""
    bridges: dict[Mention, Choice] = {}
    for anaphor, anchor, pattern, features in proposals(mentions, chains, lexicon):
        probability = 1 / (1 + exp(-sum([weights.get(it, 0) for it in features])))
        rival = bridges[anaphor].confidence if anaphor in bridges else 0
        if (probability >= LEAST or pattern in (COUNTED, LISTED)) and probability > rival:
            bridges[anaphor] = Choice(_relation(anaphor, anchor, lexicon), anchor, probability)
    return bridges


@cache
def load_weights() -> dict[str, float]:
    return dict(json.loads((FOLDER / "bridging.json").read_bytes()))


def proposals(mentions: Sequence[Mention], chains: Chains, lexicon: AnaphoraLexicon) -> Iterator[Proposal]:
    """For one document, whose mentions still have the links of the rules."""
    possessors: dict[int, Mention] = {}
    latest: dict[str, Mention] = {}
    counted: Mention | None = None
    for it in mentions:
        owner = chains.choices.get(it) if it.kind == m.POSSESSIVE and not it.person else None
        # What a person has is no part of them.
        if owner and not chains.is_person(owner.antecedent) and it.animacy & THING:
            possessors[it.governor] = owner.antecedent
        if it.kind not in m.NOMINAL or it.name:
            continue
        earlier, latest[it.key] = latest.get(it.key), it
        if it.number == PLURAL and not lexicon.lists["counts"].isdisjoint(it.modifiers):
            counted = it
        if it in chains.choices or it.apposed or it.predicative:
            continue
        offers = {
            POSSESSOR: possessors.get(it.head),
            SAME_NOUN: earlier if earlier and _may_be_among(it, earlier) else None,
            COUNTED: counted if counted and _is_one_of(it, counted, lexicon) else None,
            LISTED: _listed(it, lexicon),
        }
        for pattern, anchor in offers.items():
            if anchor and anchor.kind > m.REFLEXIVE:
                shared = [f"{pattern} {each}" for each in _features(it, anchor, lexicon)]
                yield Proposal(it, anchor, pattern, [*shared, *(f"{lexicon.language} {x}" for x in shared)])


def _may_be_among(mention: Mention, earlier: Mention) -> bool:
    """A set is near and plural, and "o dia 1º" is a date rather than one of some days."""
    is_numbered = any(word[:1].isdigit() for word in mention.modifiers) and mention.number == SINGULAR
    return mention.sentence - earlier.sentence <= REACH and earlier.number == PLURAL and not is_numbered


def _is_one_of(mention: Mention, counted: Mention, lexicon: AnaphoraLexicon) -> bool:
    """Whether it is "the first plant" or just "the second", after "two plants"."""
    if mention.kind != m.DEFINITE or mention.number != SINGULAR:
        return False
    ordinals, sentences = lexicon.lists["ordinals"], mention.sentence - counted.sentence
    if mention.term in ordinals:
        return sentences <= 2 and bool(mention.gender & counted.gender)
    return sentences <= REACH and mention.key == counted.key and not ordinals.isdisjoint(mention.modifiers)


def _listed(mention: Mention, lexicon: AnaphoraLexicon) -> Mention | None:
    """The rules' anchor, if it is near, and is a container or the lists pair the two nouns."""
    other = mention.antecedent
    if other is None or mention.relation == m.COREFERENCE:
        return None
    if mention.relation == m.PART_OF and other.term in lexicon.lists["containers"]:
        return other
    if mention.sentence - other.sentence > 1:
        return None
    lists = lexicon.wholes, lexicon.settings, lexicon.collectives
    return other if any(other.term in each.get(mention.term, ()) for each in lists) else None


def _features(anaphor: Mention, anchor: Mention, lexicon: AnaphoraLexicon) -> list[str]:
    narrowed = "complement" if anaphor.complements else "adjective" if anaphor.modifiers else "plain"
    selects = not lexicon.lists["selecting"].isdisjoint(anaphor.modifiers)
    numbers = f"{anchor.number}>{anaphor.number}"
    return [
        f"kind={anaphor.kind}",
        f"kind={anaphor.kind} {narrowed} numbers={numbers}",
        f"kind={anaphor.kind} selects={selects}",
        f"numbers={numbers} selects={selects}",
        f"numbers={numbers} role={anaphor.role}",
        f"anchor={anchor.kind} narrowed={bool(anchor.modifiers)}",
        f"sentences={min(anaphor.sentence - anchor.sentence, 3)}",
        f"animacy={anchor.animacy == PERSON}>{anaphor.animacy == PERSON}",
    ]


def _relation(anaphor: Mention, anchor: Mention, lexicon: AnaphoraLexicon) -> str:
    """The corpora's kinds of bridge are not the theory's, so the two nouns decide (Bossois 2010, 3.2.2)."""
    is_picked = anchor.key == anaphor.key or anaphor.term in lexicon.lists["ordinals"]
    if is_picked or anchor.term in lexicon.collectives.get(anaphor.term, ()):
        return m.MEMBER_OF
    is_thing = anaphor.animacy != PERSON and anchor.animacy != PERSON and lexicon.is_concrete(anaphor.term)
    return (
        m.PART_OF if is_thing or anchor.term in lexicon.wholes.get(anaphor.term, ()) else m.SUBCATEGORISED_BY
    )
