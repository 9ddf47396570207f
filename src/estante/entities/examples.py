"""Annotated text as the network learns from it: words, and names that lie on them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from estante.entities import crf
from estante.entities.scheme import GENDERS, NUMBERS, TagSet
from estante.entities.tokens import TaggerTokens, tokenise
from estante.formats.entities import AnnotatedText, Entity
from estante.formats.entities.model import required_text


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


def example(document: AnnotatedText, *, morphology: bool = False) -> TrainingText:
    """A name that splits a word takes all of it; of two that overlap, the earlier or else longer stays."""
    tokens = tokenise(required_text(document))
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


def targets(each: TrainingText, scheme: TagSet) -> np.ndarray:
    """For each word, the numbers of its tag, type, gender and number, or `crf.OPEN`."""
    wanted = np.full((len(each.words.forms), 4), crf.OPEN, np.int16)
    wanted[:, 0] = 0
    for span in each.spans:
        rows = wanted[span.start : span.end]
        if span.category is None:
            rows[:, 0] = crf.OPEN
            continue
        category = scheme.categories.index(span.category)
        roles = [crf.BEGIN, *[crf.INSIDE] * (len(rows) - 2), crf.END] if len(rows) > 1 else [crf.SINGLE]
        rows[:, 0] = [crf.tag(category, role) for role in roles]
        if span.type:
            rows[:, 1] = scheme.types.index((span.category, span.type))
        if span.morphology:
            rows[0, 2:] = GENDERS.index(span.morphology[0]), NUMBERS.index(span.morphology[1])
    return wanted
