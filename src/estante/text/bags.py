"""Texts as sequences of numbered content words."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from estante.text.analyser import analyser_for, form_of, stem_of
from estante.text.numbering import number_tokens
from estante.text.words import is_number

#: A text of n times this many content words is cut into about the root of n passages.
PASSAGE_WORDS, MOST_PASSAGES = 20, 4
#: A text with fewer content words than this stays whole.
SHORTEST = 6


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
    tokens, analyser = number_tokens(texts, language), analyser_for(language)
    content = sorted(
        (form, stem_of(token), number)
        for number, token in enumerate(tokens.vocabulary)
        if len(form := form_of(token)) > 1 and form not in analyser.stop_forms and not is_number(form)
    )
    renumbered = np.full(len(tokens.vocabulary), -1, np.int32)
    renumbered[[number for _, _, number in content]] = np.arange(len(content))
    word = renumbered[tokens.numbers]
    owner = np.repeat(np.arange(len(texts), dtype=np.int32), tokens.sizes)[word >= 0]
    words, stems = [form for form, _, _ in content], [stem for _, stem, _ in content]
    return Bags(words, stems, word[word >= 0], owner, _places(owner), tokens.sizes > 0)


def _places(text: np.ndarray) -> np.ndarray:
    lengths = np.bincount(text)
    return np.asarray(np.arange(len(text)) - np.repeat(np.cumsum(lengths) - lengths, lengths))
