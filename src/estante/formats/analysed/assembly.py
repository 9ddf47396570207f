"""From sentences of analysed words to documents with their text."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from estante.formats.analysed.stored import TokenRow, dump_words
from estante.formats.document import Document


class UdWord(NamedTuple):
    """A word with UD labels. `head` counts the sentence's words from 0, and is a root's own index."""

    form: str
    lemma: str
    pos: str
    feats: str
    dep: str
    head: int


class SurfaceToken(NamedTuple):
    """What stands in the text for the next `size` words."""

    text: str
    size: int = 1
    space_after: bool = True


@dataclass(frozen=True, slots=True)
class UdSentence:
    tokens: Sequence[UdWord]
    written: Sequence[SurfaceToken]


@dataclass(frozen=True, slots=True)
class NewDocument:
    id: str | None


class NewParagraph:
    pass


Event = UdSentence | NewDocument | NewParagraph


def documents(events: Iterable[Event], name: str) -> Iterator[Document]:
    """Documents without an id are called `name`, then ``name#2`` and so on."""
    count, draft = 1, _Draft(None)
    for event in events:
        if isinstance(event, UdSentence):
            draft.add(event)
        elif isinstance(event, NewParagraph):
            draft.gap = "\n"
        else:
            if draft.words:
                yield draft.document(name, count)
                count += 1
            draft = _Draft(event.id)
    if draft.words:
        yield draft.document(name, count)


def in_cycle(heads: Sequence[int]) -> list[int]:
    """One word of each circle of links. A word that heads itself is a root."""
    visited_from = [-1] * len(heads)
    found = []
    for first in range(len(heads)):
        word = first
        while visited_from[word] < 0:
            visited_from[word] = first
            word = heads[word]
        if visited_from[word] == first and heads[word] != word:
            found.append(word)
    return found


class _Draft:
    def __init__(self, id: str | None) -> None:
        self.id, self.gap = id, ""
        self.words: list[TokenRow] = []
        self._text: list[str] = []
        self._length = 0

    def add(self, sentence: UdSentence) -> None:
        first = len(self.words)
        number = self.words[-1].sentence + 1 if self.words else 0
        for text, size, space_after in sentence.written:
            gap = self.gap if self.words else ""
            at = self._length + len(gap)
            done = len(self.words) - first
            tokens = sentence.tokens[done : done + size]
            for token, (start, end) in zip(tokens, _spans(text, tokens), strict=True):
                lemma = token.lemma if token.pos == "PROPN" else token.lemma.lower()
                place = (number, at + start, at + end)
                self.words.append(
                    TokenRow(*place, token.form, lemma, token.pos, token.feats, token.dep, first + token.head)
                )
            self._text += [gap, text]
            self._length, self.gap = at + len(text), " " * space_after

    def document(self, name: str, count: int) -> Document:
        id = self.id or (name if count == 1 else f"{name}#{count}")
        return Document(id, "".join(self._text), analysis=dump_words(self.words))


def _spans(text: str, tokens: Sequence[UdWord]) -> list[tuple[int, int]]:
    """Where each part lies in a written word: later parts are looked for, and the first has the rest."""
    spans = []
    end = len(text)
    for token in reversed(tokens[1:]):
        start = text.rfind(token.form, 1, end)
        if start < 0:
            return [(0, len(text))] * len(tokens)
        spans.append((start, start + len(token.form)))
        end = len(text[:start].removesuffix("-")) or start
    return [(0, end), *reversed(spans)]
