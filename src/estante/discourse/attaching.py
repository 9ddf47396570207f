"""A segment's relevance lists and its place in the tree, once its anaphors have been linked."""

from estante.discourse import mentions as m
from estante.discourse.tree import Segment, Visible


def order_lists(segment: Segment) -> None:
    """Rules 3.14 and 3.15. The anchors of bridges lead the implicit list, as they are the subject matter."""
    ranked, antecedents = [], []
    for mention in segment.explicit:
        antecedent = mention.antecedent
        if antecedent is not None and not mention.in_apposition():
            if mention.kind in (m.POSSESSIVE, m.RELATIVE, m.REFLEXIVE):
                continue
            ranked.append((min(mention.kind, m.DEFINITE), mention.role, mention.index, mention))
            if antecedent.sentence != segment.sentence:
                corefers = mention.relation == m.COREFERENCE
                antecedents.append((corefers, mention.role, mention.index, antecedent))
        elif mention.kind in m.NOMINAL:
            ranked.append((m.BARE, mention.role, mention.index, mention))
    segment.explicit = tuple([entry[-1] for entry in sorted(ranked)])
    segment.implicit = tuple([entry[-1] for entry in sorted(antecedents)])


def point_of_interpretation(segment: Segment, visible: Visible) -> int:
    """Algorithm 2: most antecedents held; on a tie, one as the explicit focus; then the deepest."""
    best, point = (0, False), visible[0][0] if visible else 0
    if wanted := {mention.entity for mention in segment.implicit}:
        for depth, other in visible:
            held = wanted.intersection([mention.entity for mention in other.explicit + other.implicit])
            merit = len(held), bool(other.explicit) and other.explicit[0].entity in held
            if merit > best:
                best, point = merit, depth
                if best == (len(wanted), True):
                    break
    return point
