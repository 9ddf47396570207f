"""The whole theory of Bossois (2010, 3.2.2), with the word matching that makes its links right."""

from collections import deque
from collections.abc import Iterator

from estante.discourse import mentions as m
from estante.discourse.mentions import Mention
from estante.discourse.rules.descriptions import BRIDGING_REACH, bridge, contained, reworded
from estante.discourse.rules.matching import Seen
from estante.discourse.rules.pronouns import salient_antecedent
from estante.discourse.tree import Segment
from estante.language.lexicon import Lexicon

#: How many of the latest mentions a pronoun or a new description is tried against.
RECENT = 40
#: How many of the deepest visible segments offer their lists to a bridge.
BRIDGING_SEGMENTS = 3

Link = tuple[str, Mention]


class FullRules:
    """Links each anaphor in reading order, then attaches the sentence where most of its antecedents are."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._seen = Seen(lexicon)
        self._recent: deque[Mention] = deque(maxlen=RECENT)

    def admits(self, mention: Mention) -> bool:
        return True

    def same(self, one: Mention, other: Mention) -> bool:
        return one.entity is other.entity

    def interpret(self, segment: Segment, visible: list[tuple[int, Segment]]) -> int:
        focus = visible[0][1].explicit[0] if visible and visible[0][1].explicit else None
        for mention in segment.explicit:
            if mention.kind <= m.REFLEXIVE:
                antecedent = salient_antecedent(mention, self._recent, focus)
                link = antecedent and (m.COREFERENCE, antecedent)
            elif mention.kind != m.COORDINATION:
                link = self._link_nominal(mention, visible)
                self._seen.add(mention)
            else:
                link = None
            if link:
                mention.link(link[0], link[1].referent)
            elif mention.kind in (m.PRONOUN, m.DEFINITE, m.DEMONSTRATIVE):
                mention.relation = m.ACCOMMODATION
            if link or mention.kind > m.REFLEXIVE:
                self._recent.append(mention)
        segment.explicit = tuple(sorted(filter(_is_listed, segment.explicit), key=_rank))
        linked = [mention for mention in segment.explicit if mention.antecedent and not mention.apposed]
        linked.sort(key=lambda mention: (mention.relation == m.COREFERENCE, mention.role))
        segment.implicit = tuple(
            mention.antecedent
            for mention in linked
            if mention.antecedent and mention.antecedent.sentence != segment.sentence
        )
        return _point_of_interpretation(segment, visible)

    def _link_nominal(self, mention: Mention, visible: list[tuple[int, Segment]]) -> Link | None:
        seen, lexicon = self._seen, self._lexicon
        if mention.name and (other := seen.same_name(mention)):
            return m.COREFERENCE, other
        if mention.apposed and (other := self._apposed_to(mention)):
            return m.COREFERENCE, other
        if mention.name or mention.predicative:
            return None
        if other := seen.same_head(mention):
            return m.COREFERENCE, other
        if mention.kind > m.DEFINITE or (mention.established and mention.kind == m.DEFINITE):
            return None
        if other := seen.plural_of(mention, BRIDGING_REACH):
            return m.MEMBER_OF, other
        if mention.term in lexicon.lists["unreferring"]:
            return None
        if found := bridge(mention, _salient(mention, visible), lexicon):
            return found
        if not mention.modifiers and (
            other := seen.named_after(mention) or reworded(mention, self._recent, lexicon)
        ):
            return m.COREFERENCE, other
        if other := contained(mention, _salient(mention, visible), lexicon):
            return m.PART_OF, other
        return None

    def _apposed_to(self, mention: Mention) -> Mention | None:
        """ "A ministra, Ana Lima": a description and a name side by side are one entity."""
        for other in reversed(self._recent):
            if other.head < mention.governor:
                break
            if other.head == mention.governor and other.kind in m.NOMINAL:
                fits = other.number & mention.number and other.animacy & mention.animacy
                if fits and (bool(other.name) != bool(mention.name) or _initials(other, mention)):
                    return other
        return None


def _initials(one: Mention, other: Mention) -> bool:
    """Whether one name is a short form of the other, as "Inpe" is."""
    short, long = sorted((one.name, other.name), key=len)
    return len(short) == 1 and len(long) > 1 and short[0][:1] == long[0][:1]


def _is_listed(mention: Mention) -> bool:
    return mention.kind in m.NOMINAL or (mention.kind <= m.PRONOUN and mention.antecedent is not None)


def _rank(mention: Mention) -> tuple[int, int]:
    """Rule 3.15: dropped subjects, pronouns and linked phrases, then the rest; subjects before objects."""
    anaphoric = mention.antecedent is not None and not mention.apposed
    return min(mention.kind, m.DEFINITE) if anaphoric else m.BARE, mention.role


def _salient(anaphor: Mention, visible: list[tuple[int, Segment]]) -> Iterator[Mention]:
    """The recent entities of the nearest visible segments, and their implicit foci however old."""
    for _, segment in visible[:BRIDGING_SEGMENTS]:
        for other in segment.implicit + segment.explicit:
            if anaphor.sentence - other.sentence <= BRIDGING_REACH or other in segment.implicit[:1]:
                yield other.referent


def _point_of_interpretation(segment: Segment, visible: list[tuple[int, Segment]]) -> int:
    """Algorithm 2: most antecedents held; on a tie, one as the explicit focus; then the deepest."""
    best, point = (0, False), visible[0][0] if visible else 0
    if wanted := {mention.entity for mention in segment.implicit}:
        for depth, other in visible:
            count = len(wanted.intersection([mention.entity for mention in other.explicit + other.implicit]))
            merit = count, bool(other.explicit) and other.explicit[0].entity in wanted
            if merit > best:
                best, point = merit, depth
                if best == (len(wanted), True):
                    break
    return point
