"""From sentences of analysed words to documents with their text."""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from estante.errors import EstanteError
from estante.formats.document import Document

#: Of the words as `Document.analysis` keeps them.
FORMAT = 1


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


class UdSentence(NamedTuple):
    tokens: Sequence[UdWord]
    written: Sequence[SurfaceToken]


class NewDocument(NamedTuple):
    id: str | None


class NewParagraph:
    pass


Event = UdSentence | NewDocument | NewParagraph


class TokenRow(NamedTuple):
    """A row of the token table. `head` counts the words of the document."""

    sentence: int
    start: int
    end: int
    form: str
    lemma: str
    pos: str
    feats: str
    dep: str
    head: int


def dump_words(words: Sequence[TokenRow]) -> str:
    return json.dumps({"format": FORMAT, "words": words}, ensure_ascii=False, separators=(",", ":"))


def load_words(analysis: str) -> list[TokenRow]:
    stored = json.loads(analysis)
    if stored["format"] != FORMAT:
        raise EstanteError("formats.newer-analysis")
    return [TokenRow(*word) for word in stored["words"]]


def documents(events: Iterable[Event], name: str) -> Iterator[Document]:
    """Documents without an id are called `name`, then ``name#2`` and so on."""
    count, draft = 0, _Draft(None)
    for event in chain(events, [NewDocument(None)]):
        if isinstance(event, UdSentence):
            draft.add(event)
        elif isinstance(event, NewParagraph):
            draft.gap = "\n"
        else:
            if draft.words:
                count += 1
                id_ = draft.id or (name if count == 1 else f"{name}#{count}")
                yield Document(id_, "".join(draft.pieces), analysis=dump_words(draft.words))
            draft = _Draft(event.id)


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
        self.pieces: list[str] = []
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
                labels = (token.form, lemma, token.pos, token.feats, token.dep)
                self.words.append(TokenRow(number, at + start, at + end, *labels, first + token.head))
            self.pieces += [gap, text]
            self._length, self.gap = at + len(text), " " * space_after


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
