"""Annotated text as the network learns from it: words, the names that lie on them, and their variations."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from estante.entities import crf
from estante.entities.scheme import GENDERS, NUMBERS, TagSet
from estante.entities.tokens import GLUED, LINE, PARAGRAPH, SPACE, TaggerTokens, tokenise
from estante.formats.entities import AnnotatedText, Entity
from estante.formats.entities.model import required_text

#: The probabilities that a name gives way to another of its kind, and that it is put in capitals.
SWAP, NAME_IN_CAPITALS = 0.5, 0.08
#: The share of the text that is put in capitals, in stretches of about this many words.
TEXT_IN_CAPITALS, STRETCH = 0.05, 25
#: The probabilities that a document is wrapped like a printed page, and that its punctuation is spaced out.
WRAP, SPACED = 0.2, 0.08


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


class Augmenter:
    """Varies an example anew at each call, so that the tagger learns no one typist's habits."""

    def __init__(self, examples: Iterable[TrainingText], random: np.random.Generator) -> None:
        self._random = random
        names: dict[object, dict[tuple[str, ...], TaggerTokens]] = defaultdict(dict)
        for each in examples:
            for span in each.spans:
                forms, gaps = each.words.forms[span.start : span.end], each.words.gaps[span.start : span.end]
                names[_kind(each, span)][tuple(forms)] = TaggerTokens(forms, gaps)
        self._names = {kind: list(distinct.values()) for kind, distinct in names.items()}

    def __call__(self, original: TrainingText) -> TrainingText:
        varied = self._swapped(original)
        return replace(varied, words=TaggerTokens(self._recased(varied), self._respaced(varied.words.gaps)))

    def _swapped(self, each: TrainingText) -> TrainingText:
        """Mention replacement (Dai and Adel, 2020)."""
        forms, gaps = list(each.words.forms), each.words.gaps.tolist()
        spans, shift = [], 0
        for span, draw in zip(each.spans, self._random.random(len(each.spans)), strict=True):
            start, end = span.start + shift, span.end + shift
            if span.category and draw < SWAP:
                others = self._names[_kind(each, span)]
                other = others[self._random.integers(len(others))]
                forms[start:end], gaps[start + 1 : end] = other.forms, other.gaps[1:]
                shift += start + len(other.forms) - end
            spans.append(replace(span, start=start, end=span.end + shift))
        return replace(each, words=TaggerTokens(forms, np.array(gaps, np.int8)), spans=spans)

    def _recased(self, each: TrainingText) -> list[str]:
        random, forms = self._random, list(each.words.forms)
        stretches = [(span.start, span.end) for span in each.spans if random.random() < NAME_IN_CAPITALS]
        for start in np.flatnonzero(random.random(len(forms)) < TEXT_IN_CAPITALS / STRETCH).tolist():
            stretches.append((start, start + int(random.integers(2, 2 * STRETCH))))
        for start, end in stretches:
            forms[start:end] = map(str.upper, forms[start:end])
        return forms

    def _respaced(self, gaps: np.ndarray) -> np.ndarray:
        random, gaps = self._random, gaps.copy()
        if random.random() < 0.4:
            gaps[1:][gaps[1:] >= LINE] = random.choice([LINE, PARAGRAPH])
        if random.random() < WRAP:
            gaps[(gaps == SPACE) & (random.random(len(gaps)) < 0.09)] = LINE
        if random.random() < SPACED:
            gaps[gaps == GLUED] = SPACE
        return gaps


def _kind(each: TrainingText, span: GoldSpan) -> object:
    return each.foreign, span.category, span.type, span.morphology
