"""The whole theory of Bossois (2010, 3.2.2), with the word matching that makes its links right."""

from collections import deque

from estante.discourse import mentions as m
from estante.discourse.attaching import order_lists, point_of_interpretation
from estante.discourse.lexicon import GROUP, PERSON, SINGULAR, AnaphoraLexicon
from estante.discourse.mentions import Mention
from estante.discourse.rules import bridging
from estante.discourse.rules.bridging import Link
from estante.discourse.rules.descriptions import paraphrased, reworded
from estante.discourse.rules.matching import Seen
from estante.discourse.rules.pronouns import salient_antecedent
from estante.discourse.tree import Segment, Visible

#: How many of the latest mentions a pronoun or a new description is tried against.
RECENT = 40
#: The most words between a phrase and its apposition.
APPOSITION_GAP = 3


class FullRules:
    """Links each anaphor in reading order, then attaches the sentence where most of its antecedents are."""

    def __init__(self, lexicon: AnaphoraLexicon) -> None:
        self._lexicon = lexicon
        self._unreferring = lexicon.lists["unreferring"]
        self._seen = Seen(lexicon)
        self._recent: deque[Mention] = deque(maxlen=RECENT)
        #: The last person who was a subject: "disse ele" may come paragraphs later.
        self._speaker: Mention | None = None

    def admits(self, mention: Mention) -> bool:
        return True

    def same(self, one: Mention, other: Mention) -> bool:
        return one.entity is other.entity

    def interpret(self, segment: Segment, visible: Visible) -> int:
        for mention in segment.explicit:
            link = None
            if mention.kind <= m.REFLEXIVE:
                link = self._link_pronoun(mention, visible)
            elif mention.kind != m.COORDINATION:
                link = self._link_name(mention) if mention.name else self._link_noun(mention, visible)
                self._seen.add(mention)
            if link:
                mention.link(link[0], link[1].referent)
            elif mention.kind in (m.PRONOUN, m.DEFINITE, m.DEMONSTRATIVE):
                mention.relation = m.ACCOMMODATION
            if link or (mention.kind > m.REFLEXIVE and mention.term not in self._unreferring):
                self._recent.appendleft(mention)
                acts = mention.entity.animacy == PERSON and (mention.speaks or mention.role == m.SUBJECT)
                if acts and mention.number & SINGULAR and not mention.quoted:
                    self._speaker = mention
        order_lists(segment)
        return point_of_interpretation(segment, visible)

    def _link_pronoun(self, pronoun: Mention, visible: Visible) -> Link | None:
        focus = visible[0][1].explicit[0] if visible and visible[0][1].explicit else None
        other, speaker = salient_antecedent(pronoun, self._recent, focus), self._speaker
        mute = pronoun.speaks and (other is None or not other.entity.animacy & (PERSON | GROUP))
        if mute and speaker and pronoun.number & SINGULAR and speaker.entity.gender & pronoun.gender:
            other = speaker
        return (m.COREFERENCE, other) if other else None

    def _link_name(self, name: Mention) -> Link | None:
        earlier, beside = self._seen.same_name(name), self._apposed_to(name)
        if earlier and beside and beside.entity is not earlier.entity:
            if beside.entity.mentions > 1 or earlier.index > beside.index:
                return m.COREFERENCE, earlier
            # In "a ministra Ana Lima" the name says who the description is.
            beside.link(m.COREFERENCE, earlier)
        other = beside or earlier
        return (m.COREFERENCE, other) if other else None

    def _link_noun(self, noun: Mention, visible: Visible) -> Link | None:
        seen, lexicon = self._seen, self._lexicon
        if other := self._apposed_to(noun) or seen.same_head(noun):
            return m.COREFERENCE, other
        if noun.kind > m.DEFINITE or noun.predicative or noun.term in self._unreferring:
            return None
        # A definite phrase whose complement or clause says which one is meant is mostly a first mention.
        if noun.established and noun.kind == m.DEFINITE:
            other = paraphrased(noun, self._recent, lexicon)
            return (m.COREFERENCE, other) if other else None
        if other := seen.plural_of(noun, bridging.REACH):
            return m.MEMBER_OF, other
        if link := bridging.listed_bridge(noun, visible, lexicon):
            return link
        if other := seen.named_after(noun) or reworded(noun, self._recent, lexicon):
            return m.COREFERENCE, other
        return bridging.presumed_bridge(noun, visible, lexicon)

    def _apposed_to(self, mention: Mention) -> Mention | None:
        """A description and a name side by side are one entity: "a ministra, Ana Lima"."""
        if mention.apposed:
            for other in self._recent:
                if other.head < mention.governor:
                    break
                if other.head == mention.governor and other.kind in m.NOMINAL:
                    near = mention.first - other.reach - 1 <= APPOSITION_GAP
                    # A noun that follows a name is set off by a comma or a bracket.
                    near = near and bool(mention.name or mention.first > other.reach + 1)
                    agrees = other.number & mention.number and other.animacy & mention.animacy
                    one_named = bool(other.name) != bool(mention.name)
                    if near and agrees and (one_named or _short_form(other, mention)):
                        return other
        return None


def _short_form(one: Mention, other: Mention) -> bool:
    """Whether one name may be an acronym of the other."""
    short, long = sorted((one.name, other.name), key=len)
    return len(short) == 1 and len(long) > 1 and short[0][:1] == long[0][:1]
