"""Algorithms 1 and 2 of Bossois (2010): a segment for each sentence, interpreted against the tree so far."""

from collections.abc import Iterable

from estante.discourse.mentions import DiscourseEntity, Mention
from estante.discourse.rules import RuleSet
from estante.discourse.tree import BASIC, Segment, Tree

#: A sentence with more mentions than this is read as several segments, which keeps its cost linear.
SEGMENT_MENTIONS = 60


def interpret(sentences: Iterable[tuple[int, list[Mention]]], rules: RuleSet) -> tuple[list[Mention], Tree]:
    """A document's mentions, linked, and its tree, given each sentence's number and mentions."""
    mentions: list[Mention] = []
    tree = Tree(rules.same)
    for sentence, found in sentences:
        admitted = [mention for mention in found if rules.admits(mention)]
        for mention in admitted:
            mention.index = len(mentions)
            known = mention.gender, mention.animacy, bool(mention.name), mention.modifiers
            mention.entity = DiscourseEntity(
                mention.index, *known, speaks=mention.speaks, guessed=mention.guessed
            )
            mentions.append(mention)
        for first in range(0, len(admitted) or 1, SEGMENT_MENTIONS):
            segment = Segment(BASIC, tuple(admitted[first : first + SEGMENT_MENTIONS]), (), sentence)
            tree.attach(segment, rules.interpret(segment, tree.visible()))
    return mentions, tree
