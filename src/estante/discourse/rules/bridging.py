"""Anaphors that name something new by way of an entity in focus (Bossois 2010, 3.2.2.2 to 3.2.2.4)."""

from collections.abc import Iterator

from estante.discourse import mentions as m
from estante.discourse.lexicon import GROUP, PERSON, PLACE, SINGULAR, THING, AnaphoraLexicon
from estante.discourse.mentions import Mention
from estante.discourse.tree import Visible

#: How many sentences back a bridge may reach, unless it ends at an implicit focus.
REACH = 2
#: How many of the deepest visible segments offer their lists.
SEGMENTS = 3
#: After a sentence with more entities than this, no whole is presumed: too many could be meant.
RIVALS = 3

Link = tuple[str, Mention]


def listed_bridge(anaphor: Mention, visible: Visible, lexicon: AnaphoraLexicon) -> Link | None:
    """The first salient entity that the word lists make the anaphor a member, a part or a person of."""
    term = anaphor.term
    groups = lexicon.collectives.get(term, ()) if anaphor.number == SINGULAR else ()
    wholes, settings = lexicon.wholes.get(term, ()), lexicon.settings.get(term, ())
    if groups or wholes or settings:
        for other in _salient(anaphor, visible):
            if other.term in groups:
                return m.MEMBER_OF, other
            if other.term in wholes and other.number & SINGULAR:
                return m.PART_OF, other
            if other.term in settings and other.number & SINGULAR:
                return m.SUBCATEGORISED_BY, other
    return None


def presumed_bridge(anaphor: Mention, visible: Visible, lexicon: AnaphoraLexicon) -> Link | None:
    """The theory's default: a new definite belongs to what is in focus unless something speaks against it.

    It holds for a concrete subject, after a container ("uma cesta de doces") or a thing just introduced.
    """
    if anaphor.role != m.SUBJECT or anaphor.modifiers or not lexicon.is_concrete(anaphor.term):
        return None
    for other in _salient(anaphor, visible):
        if other.number != SINGULAR or not other.animacy & (THING | PLACE | GROUP) or other.name:
            continue
        if other.term in lexicon.lists["containers"] and other.modifiers and anaphor.animacy == THING:
            return m.PART_OF, other
        if anaphor.number == SINGULAR and _is_new(other, visible) and lexicon.is_concrete(other.term):
            if anaphor.animacy == PERSON and other.term not in lexicon.collective_nouns:
                return m.SUBCATEGORISED_BY, other
            if anaphor.animacy == THING and anaphor.kind == m.DEFINITE:
                return m.PART_OF, other
    return None


def _is_new(whole: Mention, visible: Visible) -> bool:
    """Whether it is an indefinite argument of the last sentence, with few rivals there."""
    last = visible[0][1].explicit
    is_argument = whole.role != m.MODIFIER and not whole.predicative
    return whole.kind == m.INDEFINITE and is_argument and len(last) <= RIVALS and whole in last


def _salient(anaphor: Mention, visible: Visible) -> Iterator[Mention]:
    for _, segment in visible[:SEGMENTS]:
        yield from segment.implicit[:1]
        for other in segment.implicit[1:] + segment.explicit:
            if anaphor.sentence - other.sentence <= REACH:
                yield other.referent
