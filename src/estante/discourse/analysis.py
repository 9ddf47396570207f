"""One document's links, chains, salient entities and tree, as plain results."""

from collections import Counter, defaultdict
from collections.abc import Container
from dataclasses import dataclass, field

import numpy as np

from estante.collection.arrays import to_numpy
from estante.collection.table import LayerTable
from estante.discourse import mentions as m
from estante.discourse.modes import rewrite
from estante.discourse.relevance import relevance_values
from estante.discourse.structure import Structure
from estante.discourse.tree import SEGMENT_TYPES


@dataclass(frozen=True, slots=True)
class TextSpan:
    """A mention, as characters of the document's text. A dropped subject is shown by its verb."""

    start: int
    end: int
    text: str
    #: name, nominal, pronoun, possessive, reflexive, relative, apposition, predicate or dropped.
    kind: str = field(default="nominal", compare=False)


@dataclass(frozen=True, slots=True)
class AnaphoricLink:
    """An anaphor, and what it refers to: nothing, where the relation is accommodation."""

    anaphor: TextSpan
    antecedent: TextSpan | None
    relation: str
    #: The anaphor is a subject that was left out.
    dropped: bool = False
    #: The ranker's probability that the link is right; None for accommodation, and for a link of the rules.
    confidence: float | None = None


@dataclass(frozen=True, slots=True)
class SalientTerm:
    """An entity by its name or head, its relevance value (equation 3.20), and how often it is mentioned."""

    term: str
    relevance: float
    mentions: int


@dataclass(frozen=True, slots=True)
class DiscourseNode:
    """A segment of the tree. SB3 is the third basic segment, and SC2 the composite made to attach it."""

    id: str
    type: str
    depth: int
    #: Whether a next sentence could attach here.
    visible: bool
    #: The relevance lists as terms. Each has its focus first.
    explicit: tuple[str, ...]
    implicit: tuple[str, ...]
    #: A basic segment's sentence: its number from 0, and its characters.
    sentence: int | None = None
    start: int | None = None
    end: int | None = None
    #: A composite's children.
    left: str | None = None
    right: str | None = None


@dataclass(frozen=True, slots=True)
class Discourse:
    """A document's `id` and `text`, with its `links`, `chains`, `salient` entities and `tree`."""

    id: str
    text: str = field(repr=False)
    structure: Structure = field(repr=False)
    #: Its rows of the token layer.
    tokens: LayerTable = field(repr=False)
    text_mode: int = 4

    def span(self, mention: int) -> TextSpan:
        """The characters of a mention, given its number."""
        start, end = self.structure.start[mention], self.structure.end[mention]
        return TextSpan(start, end, self.text[start:end], m.FORMS[self.structure.form[mention]])

    def links(self) -> list[AnaphoricLink]:
        """Every anaphor in reading order."""
        found, links = self.structure, []
        for mention, (relation, other) in enumerate(zip(found.relation, found.antecedent, strict=True)):
            if relation >= 0:
                ends = self.span(mention), self.span(other) if other >= 0 else None
                dropped, hundredths = found.kind[mention] == m.ELLIPSIS, found.confidence[mention]
                confidence = hundredths / 100 if hundredths >= 0 else None
                links.append(AnaphoricLink(*ends, m.RELATIONS[relation], dropped, confidence))
        return links

    def chained(self, kinds: Container[str] = m.FORMS) -> list[list[int]]:
        """`chains`, as the numbers of their mentions."""
        found = self.structure
        chains = defaultdict(list)
        for mention, (form, chain) in enumerate(zip(found.form, found.chain, strict=True)):
            if m.FORMS[form] in kinds:
                chains[chain].append(mention)
        return [chain for chain in chains.values() if len(chain) > 1]

    def chains(self, kinds: Container[str] = m.FORMS) -> list[list[TextSpan]]:
        """Each entity's mentions of these `kinds`, if it has two or more; in the order of the first ones."""
        return [[self.span(mention) for mention in chain] for chain in self.chained(kinds)]

    def bridges(self) -> list[tuple[int, int]]:
        """Each anaphor that leans on another entity, with its antecedent, as the numbers of mentions."""
        chain, links = self.structure.chain, enumerate(self.structure.antecedent)
        return [(mention, other) for mention, other in links if other >= 0 and chain[other] != chain[mention]]

    def labels(self) -> list[str]:
        """What each mention's entity is called: its first name at its fullest, or else its first noun."""
        found = self.structure
        called: dict[int, str] = {}
        for kind, term, chain in zip(found.kind, found.term, found.chain, strict=True):
            if kind > m.REFLEXIVE:
                known = called.setdefault(chain, term)
                if not term.islower() and (known.islower() or known in term):
                    called[chain] = term
        return [called.get(chain, "") for chain in found.chain]

    def salient(self, count: int | None = 10) -> list[SalientTerm]:
        """The most relevant entities, the first being what the text is most about."""
        found = self.structure
        labels = self.labels()
        values = relevance_values(found, [(label,) if label else () for label in labels])
        mentions = Counter(it for it, kind in zip(labels, found.kind, strict=True) if kind != m.COORDINATION)
        ranked = sorted(values, key=lambda label: -values[label])[:count]
        return [SalientTerm(label, values[label], mentions[label]) for label in ranked]

    @property
    def sentences(self) -> int:
        """The number of basic segments."""
        return (len(self.structure.type) + 1) // 2

    def tree(self, sentences: int | None = None) -> list[DiscourseNode]:
        """The segments from the root, each before its children; or only those of the first `sentences`."""
        found = self.structure if sentences is None else self.structure.opening(sentences)
        order, depths, lists = found.top_down(), found.depths(), list(found.lists())
        edges = self._sentence_edges()
        nodes, visible = [], order[0] if order else -1
        for segment in order:
            left, right, sentence = found.left[segment], found.right[segment], found.sentence[segment]
            place = _id(segment), SEGMENT_TYPES[found.type[segment]], depths[segment], segment == visible
            explicit, implicit = (tuple(found.term[it] for it in members) for members in lists[segment])
            if left < 0:
                nodes.append(DiscourseNode(*place, explicit, implicit, sentence, *edges[sentence]))
            else:
                nodes.append(DiscourseNode(*place, explicit, implicit, left=_id(left), right=_id(right)))
            if segment == visible:
                visible = right
        return nodes

    def rewritten(self, mode: int | None = None) -> str:
        """The text in one of the four modes; by default, in `text_mode`."""
        return rewrite(self.structure, self.text, self.text_mode if mode is None else mode)

    def _sentence_edges(self) -> dict[int, tuple[int, int]]:
        sentence, start, end = (to_numpy(self.tokens[name]) for name in ("sentence", "start", "end"))
        numbers, firsts, lengths = np.unique(sentence, return_index=True, return_counts=True)
        edges = zip(start[firsts].tolist(), end[firsts + lengths - 1].tolist(), strict=True)
        return dict(zip(numbers.tolist(), edges, strict=True))


def _id(segment: int) -> str:
    """Segments are made in the order SB1, SB2, SC1, SB3, SC2."""
    return f"SC{segment // 2}" if segment and segment % 2 == 0 else f"SB{(segment + 1) // 2 + 1}"
