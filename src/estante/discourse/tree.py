"""The tree of segments, and how it grows by a sentence at a time (Bossois 2010, 3.3)."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Protocol

from estante.discourse.mentions import DiscourseEntity, Mention

BASIC = "basic"
ELABORATION = "elaboration"
TOPIC_MAINTENANCE = "topic-maintenance"
TOPIC_CHANGE = "topic-change"
SUBJECT_CHANGE = "subject-change"
SEGMENT_TYPES = (BASIC, ELABORATION, TOPIC_MAINTENANCE, TOPIC_CHANGE, SUBJECT_CHANGE)

#: Of the visible segments, this many of the deepest are searched, and the root: the cost of a sentence
#: must not grow with the document.
REACH = 24
#: A sentence with more mentions than this is read as several segments, which keeps its cost linear.
SEGMENT_MENTIONS = 60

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


class RuleSet(Protocol):
    """Reads one document, so it may remember what it has seen."""

    def admits(self, mention: Mention) -> bool:
        """Whether the mention is a term of its sentence's segment."""

    def same(self, one: Mention, other: Mention) -> bool:
        """Whether two foci count as equal."""

    def interpret(self, segment: Segment, visible: Visible) -> int:
        """Link the segment's anaphors and order its lists; give the depth of the point of interpretation."""


Interpretation = tuple[list[Mention], Tree]


def interpret(sentences: Iterable[tuple[int, list[Mention]]], rules: RuleSet) -> Interpretation:
    """Algorithms 1 and 2: a document's mentions, linked, and tree, from its numbered sentences."""
    mentions: list[Mention] = []
    tree = Tree(rules.same)
    for sentence, found in sentences:
        admitted = [mention for mention in found if rules.admits(mention)]
        for mention in admitted:
            mention.index = len(mentions)
            mention.entity = DiscourseEntity(mention)
            mentions.append(mention)
        for first in range(0, len(admitted) or 1, SEGMENT_MENTIONS):
            segment = Segment(BASIC, tuple(admitted[first : first + SEGMENT_MENTIONS]), (), sentence)
            tree.attach(segment, rules.interpret(segment, tree.visible()))
    return mentions, tree
