"""The tree of segments, and how a new one is attached to it (Bossois 2010, 3.3 and Algorithm 6)."""

from collections.abc import Callable
from dataclasses import dataclass

from estante.discourse.mentions import Mention

BASIC = "basic"
ELABORATION = "elaboration"
TOPIC_MAINTENANCE = "topic-maintenance"
TOPIC_CHANGE = "topic-change"
SUBJECT_CHANGE = "subject-change"
SEGMENT_TYPES = (BASIC, ELABORATION, TOPIC_MAINTENANCE, TOPIC_CHANGE, SUBJECT_CHANGE)

#: Of the visible segments, this many of the deepest are searched, and the root: the cost of a sentence
#: must not grow with the document.
REACH = 24

Mentions = tuple[Mention, ...]
Same = Callable[[Mention, Mention], bool]


@dataclass(slots=True, eq=False)
class Segment:
    """A node. Each relevance list has its focus at its head; children are places in `Tree.segments`."""

    type: str
    explicit: Mentions
    implicit: Mentions
    sentence: int = -1
    left: int = -1
    right: int = -1


#: The segments open to interpretation with their depths, from the deepest to the root.
Visible = list[tuple[int, Segment]]


class Tree:
    """Segments in the order of their making: a sentence's basic segment, then the composite above it."""

    def __init__(self, same: Same) -> None:
        self.segments: list[Segment] = []
        self._same = same
        #: The visible segments: the root and its right descendants.
        self._spine: list[int] = []

    def visible(self) -> Visible:
        deepest = len(self._spine) - 1
        depths = [*range(deepest, max(deepest - REACH, 0), -1), 0] if self._spine else []
        return [(depth, self.segments[self._spine[depth]]) for depth in depths]

    def attach(self, segment: Segment, depth: int) -> None:
        """Put a composite of the visible segment at `depth` and the new one in the former's place."""
        place = len(self.segments)
        self.segments.append(segment)
        if self._spine:
            left = self._spine[depth]
            composite = compose(self.segments[left], segment, self._same)
            composite.left, composite.right = left, place
            self.segments.append(composite)
            if depth:
                self.segments[self._spine[depth - 1]].right = place + 1
            self._spine[depth:] = [place + 1]
        self._spine.append(place)


def compose(antecedent: Segment, anaphoric: Segment, same: Same) -> Segment:
    """Algorithm 6: the composite's type, from the two pairs of foci, and what it inherits."""
    same_topic = _same_focus(antecedent.explicit, anaphoric.explicit, same)
    if not antecedent.implicit or _same_focus(antecedent.implicit, anaphoric.implicit, same):
        if same_topic:
            return Segment(ELABORATION, antecedent.explicit[:1], anaphoric.implicit[:1])
        return Segment(TOPIC_CHANGE, antecedent.explicit, anaphoric.implicit[:1])
    if same_topic:
        return Segment(TOPIC_MAINTENANCE, (), antecedent.implicit)
    return Segment(SUBJECT_CHANGE, antecedent.explicit, antecedent.implicit)


def _same_focus(one: Mentions, other: Mentions, same: Same) -> bool:
    return same(one[0], other[0]) if one and other else not one and not other
