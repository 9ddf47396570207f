"""Texts as sequences of numbered words."""

from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np

from estante.text.analyser import analyser_for, form_of, stem_of
from estante.text.numbering import NumberedTokens, number_tokens
from estante.text.vectors import hashed


@dataclass(frozen=True, slots=True)
class Bags:
    """The words of some texts, end to end."""

    #: The distinct words in alphabetical order, so that a text's sums run alike in any batch.
    words: Sequence[str]
    stems: Sequence[str]
    #: For each word: its `hashed` key, and whether it is no function word, number or single letter.
    hashes: np.ndarray
    content: np.ndarray
    #: For each token: its word and its text.
    word: np.ndarray
    text: np.ndarray
    #: For each text, whether it has any letter or digit.
    filled: np.ndarray

    def __len__(self) -> int:
        return len(self.filled)

    def lengths(self) -> np.ndarray:
        """(texts,): how many tokens each has."""
        return np.diff(np.searchsorted(self.text, np.arange(len(self) + 1, dtype=self.text.dtype)))

    def places(self) -> np.ndarray:
        """(tokens,): the content words before each in its text."""
        content, lengths = self.content.take(self.word), self.lengths()
        before = np.cumsum(content, dtype=np.int32) - content
        firsts = (np.cumsum(lengths) - lengths)[lengths > 0]
        return np.asarray(before - np.repeat(before[firsts], lengths[lengths > 0]))

    def where(self, kept: np.ndarray) -> "Bags":
        """The same texts with only the tokens of a (tokens,) mask."""
        tokens = np.flatnonzero(kept)  # several times as quick as indexing by the mask
        return replace(self, word=self.word[tokens], text=self.text[tokens])

    def of_texts(self, kept: np.ndarray) -> "Bags":
        """Only the texts of a (texts,) mask, numbered anew. The words keep their numbers."""
        if kept.all():
            return self
        part = self.where(kept[self.text])
        return replace(part, text=(np.cumsum(kept, dtype=np.int32) - 1)[part.text], filled=self.filled[kept])

    def distinct(self, words: Iterable[int], count: int, avoiding: Container[str] = ()) -> list[str]:
        """The first `count` of these words that repeat no earlier stem, and have none of `avoiding`."""
        chosen: dict[str, str] = {}
        for word in words:
            if len(chosen) >= count:
                break
            if self.stems[word] not in avoiding:
                chosen.setdefault(self.stems[word], self.words[word])
        return list(chosen.values())

    def passages(self, words: int, most: int, shortest: int) -> tuple["Bags", np.ndarray]:
        """A text of n words cut into ``sqrt(n / words)`` equal passages, 2 to `most`; and each one's text."""
        lengths = self.lengths()
        cuts = np.clip(np.sqrt(lengths / words).round().astype(int), 2, most)
        cuts[lengths < shortest] = 1
        owners = np.repeat(np.arange(len(self)), cuts)
        place = np.arange(len(self.text)) - (np.cumsum(lengths) - lengths)[self.text]
        passage = (np.cumsum(cuts) - cuts)[self.text] + place * cuts[self.text] // lengths[self.text]
        return replace(self, text=passage, filled=self.filled[owners]), owners


def read_bags(texts: Sequence[str], language: str, *, every_word: bool = False) -> Bags:
    """Split texts. Function words, single letters and numbers are left out, unless `every_word` is set."""
    return bags_of(number_tokens(texts, language), analyser_for(language).stop_forms, every_word=every_word)


def bags_of(tokens: NumberedTokens, stop_forms: Container[str], *, every_word: bool = False) -> Bags:
    """The same from texts that are already split."""
    stems, forms = list(map(stem_of, tokens.vocabulary)), list(map(form_of, tokens.vocabulary))
    content = np.array([len(x) > 1 and x not in stop_forms and not x.isdigit() for x in forms], bool)
    kept = sorted(np.flatnonzero(content | every_word).tolist(), key=forms.__getitem__)
    renumbered = np.full(len(forms), -1, np.int32)
    renumbered[kept] = np.arange(len(kept))
    word = renumbered[tokens.numbers]
    text = np.repeat(np.arange(len(tokens.sizes), dtype=np.int32), tokens.sizes)
    words, stems = [forms[n] for n in kept], [stems[n] for n in kept]
    bags = Bags(words, stems, hashed(words), content[kept], word, text, tokens.sizes > 0)
    return bags if every_word else bags.where(word >= 0)


@dataclass(frozen=True, slots=True)
class Vocabulary:
    """A model's stems, a column each, with what it takes to find them under another stemmer."""

    language: str
    stems: Sequence[str]
    #: The words that each stem was seen as, between spaces; and the analyser's version that stemmed them.
    forms: Sequence[str]
    analyser: str | None

    @classmethod
    def of(cls, language: str, stems: Sequence[str], *seen: Bags) -> "Vocabulary":
        forms = dict.fromkeys(stems, "")
        for bags in seen:
            for word, stem in zip(bags.words, bags.stems, strict=True):
                if stem in forms:
                    forms[stem] += f" {word}"
        return cls(language, stems, [words[1:] for words in forms.values()], analyser_for(language).version)

    @classmethod
    def restore(cls, values: Mapping[str, Any]) -> "Vocabulary":
        return cls(*(values[field.name] for field in fields(cls)))

    def state(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def columns(self, bags: Bags) -> np.ndarray:
        """(words,): each word's column, or -1. A word that was seen keeps its own under any stemmer."""
        analyser = analyser_for(self.language)
        if self.analyser in (None, analyser.version):
            by_stem = {stem: column for column, stem in enumerate(self.stems)}
            return np.array([by_stem.get(stem, -1) for stem in bags.stems], np.int64)
        by_word = {word: column for column, words in enumerate(self.forms) for word in words.split()}
        by_stem = {stem_of(x): column for word, column in by_word.items() for x in analyser.tokens(word)}
        pairs = zip(bags.words, bags.stems, strict=True)
        return np.array([by_word.get(word, by_stem.get(stem, -1)) for word, stem in pairs], np.int64)
