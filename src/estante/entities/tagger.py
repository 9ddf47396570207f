"""A trained tagger, from raw text to entities."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from estante.entities.boundaries import laid_out
from estante.entities.decoding import Decoder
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
    #: The folded words whose full stop ends no sentence. None in a tagger of format 1 or 2, whose names
    #: end only with their paragraph.
    abbreviations: frozenset[str] | None

    def tag(self, texts: Sequence[str], *, plain: bool = False) -> list[list[Entity]]:
        """Each text's names, in its order, by the main tags or any `plain` ones. No text affects another."""
        found: list[list[Entity]] = [[] for _ in texts]
        for group in _groups(texts):
            owners, parts = zip(*group, strict=True)
            if self.abbreviations is not None:
                parts = tuple(laid_out(texts[owner], tokens) for owner, tokens in group)
            words, lengths = [tokens.words for tokens in parts], [len(tokens.starts) for tokens in parts]
            probabilities = self._probabilities(describe(words, self.lexicon, self.classes), lengths)
            decoder = Decoder(words, probabilities, self.scheme, self.abbreviations)
            owner_of = np.repeat(owners, lengths).tolist()
            starts = np.concatenate([tokens.starts for tokens in parts]).tolist()
            ends = np.concatenate([tokens.ends for tokens in parts]).tolist()
            spans = decoder.plain_names() if plain and self.scheme.plain else decoder.names()
            for first, last, label, gender, number in spans:
                owner, start, end = owner_of[first], starts[first], ends[last - 1]
                found[owner].append(Entity(start, end, texts[owner][start:end], (label,), gender, number))
        return found

    def _probabilities(self, features: TokenFeatures, lengths: Sequence[int]) -> np.ndarray:
        """The networks' mean answer for each token."""
        networks = [Network(weights, self.scheme, self.lexicon) for weights in self.networks]
        probabilities = np.empty((sum(lengths), self.scheme.outputs), np.float32)
        for size, windows in windows_of(lengths).items():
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


def windows_of(lengths: Iterable[int]) -> dict[int, list[tuple[int, int, int]]]:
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
