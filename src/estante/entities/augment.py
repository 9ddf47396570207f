"""Variations of the training text, so that the tagger learns no one typist's habits."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from estante.entities.examples import GoldSpan, TrainingText
from estante.entities.tokens import GLUED, LINE, PARAGRAPH, SPACE, TaggerTokens

#: The probabilities that a name gives way to another of its kind, and that it is put in capitals.
SWAP, NAME_IN_CAPITALS = 0.5, 0.08
#: The share of the text that is put in capitals, in stretches of about this many words.
TEXT_IN_CAPITALS, STRETCH = 0.05, 25
#: The probabilities that a document is wrapped like a printed page, and that its punctuation is spaced out.
WRAP, SPACED = 0.2, 0.08


class Augmenter:
    """Gives another variation of an example each time that it is called."""

    def __init__(self, examples: Iterable[TrainingText], random: np.random.Generator) -> None:
        self._random = random
        names: dict[object, dict[tuple[str, ...], TaggerTokens]] = defaultdict(dict)
        for each in examples:
            for span in each.spans:
                words = TaggerTokens(
                    each.words.forms[span.start : span.end], each.words.gaps[span.start : span.end]
                )
                names[_kind(each, span)][tuple(words.forms)] = words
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
