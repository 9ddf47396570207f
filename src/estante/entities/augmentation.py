"""Variations of the training text, so that the tagger learns no one typist's habits and no list of names."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass

import numpy as np

from estante.entities.examples import TargetText
from estante.entities.tokens import GLUED, LINE, SPACE, TaggerTokens


@dataclass(frozen=True, slots=True)
class Augmentation:
    """Probabilities and shares."""

    #: That a name gives way to another of its kind, and that it is put in capitals.
    swap: float = 0.5
    name_in_capitals: float = 0.08
    #: The shares of the text that are put in capitals and in lower case, in stretches of about so many words.
    capitals: float = 0.05
    lower_case: float = 0.01
    stretch: int = 25
    #: That a document's sentences run on in one line, and that its paragraphs look like wrapped lines.
    run_on: float = 0.5
    no_paragraphs: float = 0.15
    #: That it is wrapped like a printed page, the share of its spaces that then end a line.
    wrap: float = 0.2
    line_ends: float = 0.09
    #: That its punctuation is spaced out.
    spaced: float = 0.08


class Augmenter:
    """Varies a text anew at each call."""

    def __init__(self, texts: Iterable[TargetText], random: np.random.Generator, rates: Augmentation) -> None:
        self._random, self._rates = random, rates
        names: dict[Hashable, dict[tuple[str, ...], tuple[TargetText, int, int]]] = defaultdict(dict)
        for each in texts:
            for start, end, kind in each.mentions:
                names[kind][tuple(each.words.forms[start:end])] = each, start, end
        self._names = {kind: list(distinct.values()) for kind, distinct in names.items()}

    def __call__(self, original: TargetText) -> TargetText:
        varied = self._swapped(original)
        words = TaggerTokens(self._recased(varied), self._respaced(varied.words))
        return TargetText(words, varied.targets, varied.mentions, varied.foreign)

    def _swapped(self, each: TargetText) -> TargetText:
        """Mention replacement (Dai and Adel, 2020). The new name brings its own targets."""
        forms: list[str] = []
        gaps, targets, mentions, done = [], [], [], 0
        draws = self._random.random((len(each.mentions), 2)).tolist()
        for (start, end, kind), (swap, choice) in zip(each.mentions, draws, strict=True):
            place = len(forms) + start - done
            if swap < self._rates.swap:
                other, first, last = self._names[kind][int(choice * len(self._names[kind]))]
                forms += each.words.forms[done:start] + other.words.forms[first:last]
                gaps += [
                    each.words.gaps[done : start + 1],
                    np.minimum(other.words.gaps[first + 1 : last], SPACE),
                ]
                targets += [each.targets[done:start], other.targets[first:last]]
                start, end, done = first, last, end
            mentions.append((place, place + end - start, kind))
        words = TaggerTokens(forms + each.words.forms[done:], np.concatenate([*gaps, each.words.gaps[done:]]))
        return TargetText(words, np.concatenate([*targets, each.targets[done:]]), mentions, each.foreign)

    def _recased(self, each: TargetText) -> list[str]:
        random, rates, forms = self._random, self._rates, list(each.words.forms)
        for start, end, _ in each.mentions:
            if random.random() < rates.name_in_capitals:
                forms[start:end] = map(str.upper, forms[start:end])
        for case, share in ((str.upper, rates.capitals), (str.lower, rates.lower_case)):
            for start in np.flatnonzero(random.random(len(forms)) < share / rates.stretch).tolist():
                end = start + int(random.integers(2, 2 * rates.stretch))
                forms[start:end] = map(case, forms[start:end])
        return forms

    def _respaced(self, words: TaggerTokens) -> np.ndarray:
        random, rates, gaps = self._random, self._rates, words.gaps.copy()
        breaks = np.flatnonzero(gaps[1:] >= LINE) + 1
        if random.random() < rates.no_paragraphs:
            gaps[breaks] = LINE
        if random.random() < rates.run_on:
            gaps[[place for place in breaks if words.forms[place - 1] in ".!?"]] = SPACE
        if random.random() < rates.wrap:
            gaps[(gaps == SPACE) & (random.random(len(gaps)) < rates.line_ends)] = LINE
        if random.random() < rates.spaced:
            gaps[gaps == GLUED] = SPACE
        return gaps
