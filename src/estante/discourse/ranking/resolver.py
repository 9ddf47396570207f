"""Resolving documents with the ranker, a few thousand mentions at a time."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np

from estante.discourse import mentions as m
from estante.discourse.attaching import order_lists, point_of_interpretation
from estante.discourse.finding.words import ParsedDocument
from estante.discourse.lexicon import AnaphoraLexicon
from estante.discourse.mentions import Mention
from estante.discourse.ranking.bridging import find_bridges, load_weights
from estante.discourse.ranking.chaining import Choice, find_chains, rank
from estante.discourse.ranking.cues import MentionTable
from estante.discourse.ranking.encoder import encoded_blocks
from estante.discourse.ranking.network import Network, cue_rows, load_network
from estante.discourse.ranking.pairs import Block, Pairs
from estante.discourse.tree import Interpretation, Segment, Visible, interpret

#: A table is resolved when it has this many mentions: enough to spread the cost of a NumPy call.
TABLE_MENTIONS = 4000
ENCODER_WEIGHT = 0.7


def resolve_by_ranking(
    documents: Iterable[ParsedDocument], lexicon: AnaphoraLexicon, encoder: bool
) -> Iterator[tuple[int, Interpretation]]:
    table = MentionTable(lexicon)
    for document in documents:
        table.add(document)
        if len(table.cues) >= TABLE_MENTIONS:
            yield from _resolve(table, encoder)
            table = MentionTable(lexicon)
    yield from _resolve(table, encoder)


def _resolve(table: MentionTable, encoder: bool) -> Iterator[tuple[int, Interpretation]]:
    pairs, language = Pairs(table), table.lexicon.language
    networks = [load_network(name, language) for name in ("ranker", "encoder")[: 1 + encoder]]
    scores = score(networks, table, pairs, encoded_blocks(table, pairs) if encoder else pairs.blocks())
    ranking = rank(pairs.candidates, blend(scores[0], scores[1], pairs) if encoder else scores[0])
    opening = 0
    for document in table.documents:
        chains = find_chains(document.mentions, ranking.of(opening, len(document.mentions)))
        bridges = find_bridges(document.mentions, chains, table.lexicon, load_weights())
        yield document.key, interpret(document.sentences, ChosenLinks(chains.choices | bridges))
        opening += len(document.mentions)


def score(
    networks: Sequence[Network], table: MentionTable, pairs: Pairs, blocks: Iterable[Block]
) -> np.ndarray:
    """(networks, mentions, K): the log odds of each candidate."""
    scores = np.empty((len(networks), *pairs.candidates.shape), np.float32)
    if table.cues:
        # The networks share one vocabulary.
        cues = cue_rows(networks[0].vocabulary, table.cues)
        for block in blocks:
            scores[:, block.mentions[block.anaphors]] = [it.scores(cues, block) for it in networks]
    return scores


def blend(plain: np.ndarray, encoded: np.ndarray, pairs: Pairs) -> np.ndarray:
    """The two networks' scores as one. The encoder's has never seen a verb stand for its subject."""
    mixed = ENCODER_WEIGHT * encoded + (1 - ENCODER_WEIGHT) * plain
    return np.where(pairs.dropped[:, None], plain, mixed)


class ChosenLinks:
    """The rule set that only records links chosen beforehand."""

    def __init__(self, choices: Mapping[Mention, Choice]) -> None:
        self._choices = choices
        self._antecedents = {choice.antecedent for choice in choices.values()}

    def admits(self, mention: Mention) -> bool:
        return not mention.minor or mention in self._choices or mention in self._antecedents

    def same(self, one: Mention, other: Mention) -> bool:
        return one.entity is other.entity

    def interpret(self, segment: Segment, visible: Visible) -> int:
        for mention in segment.explicit:
            mention.relation = mention.antecedent = None
            if choice := self._choices.get(mention):
                mention.link(choice.relation, choice.antecedent)
                mention.confidence = choice.confidence
            elif mention.kind in (m.PRONOUN, m.DEFINITE, m.DEMONSTRATIVE) and not mention.minor:
                mention.relation = m.ACCOMMODATION
        order_lists(segment)
        return point_of_interpretation(segment, visible)
