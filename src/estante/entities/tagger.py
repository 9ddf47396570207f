"""A trained tagger, from raw text to entities."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from estante.entities.decoding import decode
from estante.entities.features import TokenFeatures, describe
from estante.entities.lexicon import TaggerLexicon
from estante.entities.network import Network, Weights
from estante.entities.scheme import TagSet
from estante.entities.tokens import Tokens, passages, tokenise
from estante.formats.entities import Entity

#: A text is read in windows of this many words, whose margins only give context to the rest.
WINDOW, MARGIN = 96, 8
#: Roughly how many words are described together, and how many go through a network together.
GROUP, BATCH = 100_000, 4_000


@dataclass(frozen=True, slots=True)
class Tagger:
    """An ensemble of BiLSTM-CRF networks, with all that they read."""

    language: str
    scheme: TagSet
    lexicon: TaggerLexicon
    #: For each folded word, a bit for every word list that has it.
    classes: Mapping[str, int]
    networks: Sequence[Weights]

    def tag(self, texts: Sequence[str]) -> list[list[Entity]]:
        """Each text's names, in its order. No text's names depend on another text."""
        found: list[list[Entity]] = [[] for _ in texts]
        for group in _groups(texts):
            lengths = [len(tokens.starts) for _, tokens in group]
            features = describe([tokens.words for _, tokens in group], self.lexicon, self.classes)
            probabilities = np.split(self._probabilities(features, lengths), np.cumsum(lengths)[:-1])
            for (owner, tokens), own in zip(group, probabilities, strict=True):
                found[owner] += decode(texts[owner], tokens, own, self.scheme)
        return found

    def _probabilities(self, features: TokenFeatures, lengths: Sequence[int]) -> np.ndarray:
        """The networks' mean answer for each token."""
        networks = [Network(weights, self.scheme, self.lexicon) for weights in self.networks]
        probabilities = np.empty((sum(lengths), self.scheme.outputs), np.float32)
        for size, windows in _windows(lengths).items():
            for batch in np.array_split(np.array(windows), len(windows) * size // BATCH + 1):
                starts, firsts, lasts = batch.T
                positions = np.arange(size)[:, None] + starts
                inputs, kept = features[positions], (firsts <= positions) & (positions < lasts)
                answers = [network.probabilities(inputs)[kept] for network in networks]
                probabilities[positions[kept]] = np.mean(answers, axis=0)
        return probabilities


def _groups(texts: Iterable[str]) -> Iterator[list[tuple[int, Tokens]]]:
    """Passages, each with the number of its text."""
    group, words = list[tuple[int, Tokens]](), 0
    for owner, text in enumerate(texts):
        for offset, passage in passages(text):
            tokens = tokenise(passage, offset)
            if len(tokens.starts):
                group.append((owner, tokens))
                words += len(tokens.starts)
            if words >= GROUP:
                yield group
                group, words = [], 0
    if group:
        yield group


def _windows(lengths: Iterable[int]) -> dict[int, list[tuple[int, int, int]]]:
    """By size, so that none needs padding: each window's start, and the positions that it answers for."""
    windows = defaultdict(list)
    start = 0
    for length in lengths:
        size, end = min(length, WINDOW), start + length
        first = start
        while first < end:
            opening = min(max(first - MARGIN, start), end - size)
            last = end if opening + size == end else opening + size - MARGIN
            windows[size].append((opening, first, last))
            first = last
        start = end
    return windows
