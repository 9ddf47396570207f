"""A document's mentions and tree as flat lists, which is how the layer stores them: one row a document."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace
from itertools import chain

import numpy as np

from estante.collection.arrays import from_lists, from_numpy, from_strings, to_lists, to_numpy
from estante.collection.table import LayerTable
from estante.discourse.mentions import FORMS, NOMINAL, RELATIONS, Mention
from estante.discourse.tree import SEGMENT_TYPES, Tree

#: Separates a mention's aliases.
SEPARATOR = "\t"

_RELATION_CODES = {None: -1} | {relation: code for code, relation in enumerate(RELATIONS)}
_TEXTS = ("term", "aliases")


@dataclass(frozen=True, slots=True)
class Structure:
    """Mentions are numbered in the order of their heads, segments in that of their making; -1 is "none"."""

    # For each mention.
    kind: list[int]
    #: A place in `mentions.FORMS`.
    form: list[int]
    start: list[int]
    end: list[int]
    #: Its first and last row among the document's tokens, and that of its head.
    first: list[int]
    last: list[int]
    head: list[int]
    term: list[str]
    aliases: list[str]
    #: A place in `mentions.RELATIONS`.
    relation: list[int]
    antecedent: list[int]
    #: The link's probability in hundredths; -1 where a rule made it.
    confidence: list[int]
    #: The first mention of its coreference chain.
    chain: list[int]
    # For each segment.
    #: A place in `tree.SEGMENT_TYPES`.
    type: list[int]
    sentence: list[int]
    left: list[int]
    right: list[int]
    #: The lengths of its two relevance lists, whose mentions follow one another in `members`.
    explicit: list[int]
    implicit: list[int]
    members: list[int]

    @classmethod
    def of(cls, mentions: list[Mention], tree: Tree) -> "Structure":
        segments = tree.segments
        return cls(
            kind=[mention.kind for mention in mentions],
            form=[FORMS.index(mention.form) for mention in mentions],
            start=[mention.start for mention in mentions],
            end=[mention.end for mention in mentions],
            first=[mention.first for mention in mentions],
            last=[mention.last for mention in mentions],
            head=[mention.head for mention in mentions],
            term=[mention.term for mention in mentions],
            aliases=[SEPARATOR.join(mention.aliases) for mention in mentions],
            relation=[_RELATION_CODES[mention.relation] for mention in mentions],
            antecedent=[mention.antecedent.index if mention.antecedent else -1 for mention in mentions],
            confidence=[-1 if it.confidence is None else round(100 * it.confidence) for it in mentions],
            chain=[mention.entity.first for mention in mentions],
            type=[SEGMENT_TYPES.index(segment.type) for segment in segments],
            sentence=[segment.sentence for segment in segments],
            left=[segment.left for segment in segments],
            right=[segment.right for segment in segments],
            explicit=[len(segment.explicit) for segment in segments],
            implicit=[len(segment.implicit) for segment in segments],
            members=[member.index for segment in segments for member in segment.explicit + segment.implicit],
        )

    def lists(self) -> Iterator[tuple[list[int], list[int]]]:
        """Each segment's explicit and implicit relevance list, with the focus first."""
        end = 0
        for explicit, implicit in zip(self.explicit, self.implicit, strict=True):
            start, middle, end = end, end + explicit, end + explicit + implicit
            yield self.members[start:middle], self.members[middle:end]

    def top_down(self) -> list[int]:
        """The segments from the root: each before its children, a left subtree before a right one."""
        children = {*self.left, *self.right}
        waiting = [segment for segment in range(len(self.type)) if segment not in children]
        order = []
        while waiting:
            order.append(segment := waiting.pop())
            if self.left[segment] >= 0:
                waiting += self.right[segment], self.left[segment]
        return order

    def depths(self) -> list[int]:
        """Each segment's depth; the root's is 0."""
        depths = [0] * len(self.type)
        for segment in self.top_down():
            if self.left[segment] >= 0:
                depths[self.left[segment]] = depths[self.right[segment]] = depths[segment] + 1
        return depths

    def opening(self, sentences: int) -> "Structure":
        """The tree without the segments that came after its first `sentences`."""
        kept = slice(2 * sentences - 1)
        right = self.right[kept]
        for segment in range(len(right)):
            while right[segment] >= kept.stop:
                right[segment] = self.left[right[segment]]
        columns = {name: getattr(self, name)[kept] for name in ("type", "left", "explicit", "implicit")}
        return replace(self, right=right, **columns)

    def referents(self) -> list[int]:
        """For each mention the noun or name that it stands for: itself, a pronoun's antecedent, or -1."""
        referents: list[int] = []
        for mention, (kind, antecedent) in enumerate(zip(self.kind, self.antecedent, strict=True)):
            pronominal = kind < NOMINAL[0]
            referents.append((referents[antecedent] if antecedent >= 0 else -1) if pronominal else mention)
        return referents


def to_table(keys: Sequence[int], structures: Sequence[Structure]) -> LayerTable:
    """The layer's table for these documents."""
    columns = {"doc": from_numpy(np.array(keys, dtype=np.int64))}
    for name in (field.name for field in fields(Structure)):
        lists = [getattr(structure, name) for structure in structures]
        flat = chain.from_iterable(lists)
        values = from_strings(list(flat)) if name in _TEXTS else from_numpy(np.fromiter(flat, np.int32))
        columns[name] = from_lists(values, list(map(len, lists)))
    return LayerTable(columns)


def structures(table: LayerTable) -> Iterator[Structure]:
    """The structure of each document in a table of the discourse layer, in the order of its `doc` column."""
    columns = []
    for name in (field.name for field in fields(Structure)):
        values, ends = to_lists(table[name])
        columns.append((values.to_pylist() if name in _TEXTS else to_numpy(values).tolist(), ends.tolist()))
    for row in range(len(table)):
        yield Structure(*(values[ends[row] : ends[row + 1]] for values, ends in columns))
