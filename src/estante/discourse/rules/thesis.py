"""Algorithms 2 to 5 of Bossois (2010) as printed: gender and number alone, nothing inside a sentence."""

from collections.abc import Callable

from estante.discourse import mentions as m
from estante.discourse.lexicon import PLURAL, SINGULAR
from estante.discourse.mentions import DEFINITE, PRONOUN, Mention
from estante.discourse.tree import Mentions, Segment, Visible

Test = Callable[[Mention, Mention], bool]


def is_coreference(anaphor: Mention, antecedent: Mention) -> bool:
    """Algorithm 5: they agree in gender and number."""
    return bool(anaphor.gender & antecedent.gender and anaphor.number & antecedent.number)


def is_member(anaphor: Mention, antecedent: Mention) -> bool:
    """Algorithm 5: a singular definite phrase, and a plural of its gender."""
    drawn = anaphor.kind == DEFINITE and anaphor.number == SINGULAR and antecedent.number == PLURAL
    return drawn and bool(anaphor.gender & antecedent.gender)


class ThesisRules:
    """Personal pronouns and definite phrases are the anaphors, and foci are compared as terms."""

    def admits(self, mention: Mention) -> bool:
        return mention.kind == PRONOUN or mention.kind in m.NOMINAL

    def same(self, one: Mention, other: Mention) -> bool:
        return one.term == other.term

    def interpret(self, segment: Segment, visible: Visible) -> int:
        segment.explicit = tuple(sorted(segment.explicit, key=_rank))
        anaphors = [mention for mention in segment.explicit if mention.kind in (PRONOUN, DEFINITE)]
        for anaphor in anaphors:
            anaphor.relation = m.ACCOMMODATION
        if not visible:
            return 0
        depth, point = _point_of_interpretation(anaphors, visible)
        for relation, test in ((m.COREFERENCE, is_coreference), (m.MEMBER_OF, is_member)):
            for anaphor in anaphors:
                if anaphor.antecedent is None and (antecedent := _take_up(anaphor, point, test)):
                    anaphor.link(relation, antecedent)
                    # "Lhe" has no gender of its own; from now on it has its antecedent's.
                    anaphor.gender &= antecedent.gender
        segment.implicit = tuple(anaphor.antecedent for anaphor in anaphors if anaphor.antecedent)
        return depth


def _rank(mention: Mention) -> tuple[int, int]:
    """Rule 4.1: pronouns, definite phrases, then the rest; among each, subjects before objects."""
    return mention.kind if mention.kind in (PRONOUN, DEFINITE) else m.BARE, mention.role


def _point_of_interpretation(anaphors: list[Mention], visible: Visible) -> tuple[int, Segment]:
    """Algorithm 2: most anaphors resolved; on a tie, by way of the explicit focus (5.3); then the deepest."""
    best, point = (0, False), visible[0]
    for depth, segment in visible:
        explicit, both = segment.explicit, segment.explicit + segment.implicit
        count = sum(_resolves(anaphor, explicit if anaphor.kind == PRONOUN else both) for anaphor in anaphors)
        if count and count >= best[0]:
            merit = count, any(_resolves(anaphor, explicit[:1]) for anaphor in anaphors)
            if merit > best:
                best, point = merit, (depth, segment)
            if best == (len(anaphors), True):
                break
    return point


def _resolves(anaphor: Mention, terms: Mentions) -> bool:
    return any(is_coreference(anaphor, term) or is_member(anaphor, term) for term in terms)


def _take_up(anaphor: Mention, point: Segment, test: Test) -> Mention | None:
    """Algorithm 3: the first term that passes the test, which becomes the focus of its list."""
    for attribute in ("explicit",) if anaphor.kind == PRONOUN else ("implicit", "explicit"):
        terms: Mentions = getattr(point, attribute)
        for place, term in enumerate(terms):
            if test(anaphor, term):
                if place:
                    setattr(point, attribute, (term, *sorted(terms[:place] + terms[place + 1 :], key=_rank)))
                return term
    return None
