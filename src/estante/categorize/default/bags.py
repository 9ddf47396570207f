"""Texts as sequences of numbered content words."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import count

import numpy as np

from estante.language.words import fold, lower, stems, stop_words

#: A text of n times this many content words is cut into about the root of n passages.
PASSAGE_WORDS, MOST_PASSAGES = 20, 4
#: A text with fewer content words than this stays whole.
SHORTEST = 6

# `words.split` in two quicker steps: signs beyond ASCII by a pattern, the others by a table of bytes.
_WIDE_SIGNS = re.compile(r"[^\x00-\x7fà-öø-ÿ\w]")
_SIGNS = bytes(code if code > 127 or chr(code).isalnum() else 32 for code in range(256))


@dataclass(frozen=True, slots=True)
class Bags:
    """The content words of some texts, end to end."""

    #: The distinct words in alphabetical order, so that a text's sums run alike in any batch.
    words: Sequence[str]
    stems: Sequence[str]
    #: For each token: its word, its text, and its place among that text's content words.
    word: np.ndarray
    text: np.ndarray
    place: np.ndarray
    #: For each text, whether it has any letter or digit.
    filled: np.ndarray

    def __len__(self) -> int:
        return len(self.filled)

    def distinct(self, words: Iterable[int], count: int, avoiding: Container[str] = ()) -> list[str]:
        """The first `count` of these words that repeat no earlier stem, and have none of `avoiding`."""
        chosen: dict[str, str] = {}
        for word in words:
            if len(chosen) >= count:
                break
            if self.stems[word] not in avoiding:
                chosen.setdefault(self.stems[word], self.words[word])
        return list(chosen.values())

    def passages(self) -> tuple["Bags", np.ndarray]:
        """The texts cut into a few equal passages, and the text that each passage is from."""
        lengths = np.bincount(self.text, minlength=len(self))
        cuts = np.clip(np.sqrt(lengths / PASSAGE_WORDS).round().astype(int), 2, MOST_PASSAGES)
        cuts[lengths < SHORTEST] = 1
        owners = np.repeat(np.arange(len(self)), cuts)
        passage = (np.cumsum(cuts) - cuts)[self.text] + self.place * cuts[self.text] // lengths[self.text]
        return replace(self, text=passage, place=_places(passage), filled=self.filled[owners]), owners


def read_bags(texts: Sequence[str], language: str) -> Bags:
    """Split texts, leaving out function words, single letters and numbers."""
    numbers: defaultdict[bytes, int] = defaultdict(count().__next__)
    tokens: list[int] = []
    ends = [0]
    for text in texts:
        plain = text.lower() if text.isascii() else _WIDE_SIGNS.sub(" ", lower(text))
        tokens += map(numbers.__getitem__, plain.encode().translate(_SIGNS).split())
        ends.append(len(tokens))

    stop = _stop_words(language)
    spelt = [word.decode() for word in numbers]
    content = sorted(
        (word, number)
        for number, word in enumerate(spelt)
        if len(word) > 1 and word not in stop and not word.isdigit()
    )
    renumbered = np.full(len(spelt), -1, np.int32)
    renumbered[[number for _, number in content]] = np.arange(len(content))
    word = renumbered[np.array(tokens, np.int32)]
    lengths = np.diff(ends)
    owner = np.repeat(np.arange(len(texts), dtype=np.int32), lengths)[word >= 0]
    words = [word for word, _ in content]
    return Bags(words, stems(words, language), word[word >= 0], owner, _places(owner), lengths > 0)


def _places(text: np.ndarray) -> np.ndarray:
    lengths = np.bincount(text)
    return np.asarray(np.arange(len(text)) - np.repeat(np.cumsum(lengths) - lengths, lengths))


@cache
def _stop_words(language: str) -> frozenset[str]:
    return stop_words(language) | {fold(word) for word in stop_words(language)}
