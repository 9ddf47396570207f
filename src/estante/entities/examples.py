"""Annotated text as the network learns from it: words, the names that lie on them, and their targets."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from estante.entities import crf
from estante.entities.boundaries import laid_out
from estante.entities.scheme import GENDERS, NUMBERS, TagSet
from estante.entities.tokens import TaggerTokens, tokenise
from estante.formats.entities import AnnotatedText, Entity
from estante.formats.entities.model import required_text

#: The columns of the targets: one for each of `TagSet.parts`, then a row of a teacher's distributions.
TAG, TYPE, GENDER, NUMBER, PLAIN_TAG, TEACHER = range(6)


@dataclass(frozen=True, slots=True)
class GoldSpan:
    """A name on the words ``[start:end]``. Without a category, their tags are left open."""

    start: int
    end: int
    category: str | None = None
    type: str | None = None
    #: Gender and number; None when the annotation does not deal with them.
    morphology: tuple[str | None, str | None] | None = None


@dataclass(frozen=True, slots=True)
class TrainingText:
    """A document's words with their names."""

    words: TaggerTokens
    #: In the order of the text, none overlapping another.
    spans: Sequence[GoldSpan]
    #: Whether it was annotated under other guidelines than the tagger should follow.
    foreign: bool = False


@dataclass(frozen=True, slots=True)
class TargetText:
    """A document's words with what the network should answer."""

    words: TaggerTokens
    #: (words, 6): the numbers in the columns `TAG` to `TEACHER`, or `crf.OPEN`.
    targets: np.ndarray
    #: The stretches ``[start:end]`` that may give way to another of the same kind, in order.
    mentions: Sequence[tuple[int, int, Hashable]]
    foreign: bool = False


def example(document: AnnotatedText, *, morphology: bool = False, layout: bool = True) -> TrainingText:
    """A name that splits a word takes all of it; of two that overlap, the earlier or else longer stays.

    Without `layout`, wrapped lines are not told from other lines.
    """
    text = required_text(document)
    tokens = laid_out(text, tokenise(text)) if layout else tokenise(text)
    omitted = [Entity(start, end, "") for start, end in document.omitted]
    spans: list[GoldSpan] = []
    for entity in sorted([*omitted, *document.one_reading()], key=lambda each: (each.start, -each.end)):
        start = int(np.searchsorted(tokens.ends, entity.start, side="right"))
        end = int(np.searchsorted(tokens.starts, entity.end))
        if (spans[-1].end if spans else 0) <= start < end:
            forms = (entity.gender, entity.number) if morphology else None
            spans.append(GoldSpan(start, end, entity.category, entity.type, forms))
    return TrainingText(tokens.words, spans)


def scheme_of(examples: Iterable[TrainingText]) -> TagSet:
    """The labels that the examples use."""
    named = [(span.category, span) for each in examples for span in each.spans if span.category]
    return TagSet(
        tuple(sorted({category for category, _ in named})),
        tuple(sorted({(category, span.type) for category, span in named if span.type})),
        any(span.morphology for _, span in named),
    )


def with_targets(each: TrainingText, scheme: TagSet) -> TargetText:
    """The spans as the scheme's main tags, types, genders and numbers."""
    targets = np.full((len(each.words.forms), TEACHER + 1), crf.OPEN, np.int32)
    targets[:, TAG] = 0
    mentions: list[tuple[int, int, Hashable]] = []
    for span in each.spans:
        rows = targets[span.start : span.end]
        if span.category is None:
            rows[:, TAG] = crf.OPEN
            continue
        category = scheme.categories.index(span.category)
        roles = [crf.BEGIN, *[crf.INSIDE] * (len(rows) - 2), crf.END] if len(rows) > 1 else [crf.SINGLE]
        rows[:, TAG] = [crf.tag(category, role) for role in roles]
        if span.type:
            rows[:, TYPE] = scheme.types.index((span.category, span.type))
        if span.morphology:
            rows[:, [GENDER, NUMBER]] = GENDERS.index(span.morphology[0]), NUMBERS.index(span.morphology[1])
        mentions.append((span.start, span.end, (each.foreign, span.category, span.type, span.morphology)))
    return TargetText(each.words, targets, mentions, each.foreign)


def distributions(targets: np.ndarray, scheme: TagSet, teacher: np.ndarray | None = None) -> np.ndarray:
    """(..., outputs) for (..., 6) targets: in each part the annotation, else the teacher's row, else 0."""
    dense = np.zeros((*targets.shape[:-1], scheme.outputs), np.float32)
    if teacher is not None:
        taught = targets[..., TEACHER] != crf.OPEN
        dense[taught] = teacher[targets[taught, TEACHER]]
    for column, part in enumerate(scheme.parts):
        marked = targets[..., column] != crf.OPEN
        dense[marked, part] = targets[marked, column, None] == np.arange(part.stop - part.start)
    return dense
