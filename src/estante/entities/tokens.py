"""A light tokeniser: words, numbers, addresses and single marks, with what stands between them."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np

from estante.language.characters import INVISIBLE, UNSEEN

#: What comes before a token. The first token of a text follows a paragraph break.
GLUED, SPACE, LINE, PARAGRAPH = range(4)
#: A longer text is tagged in passages of at most this many characters, which bounds the memory.
PASSAGE = 200_000

_LETTERS = rf"[^\W_]++(?:[\u0300-\u036f]++[^\W_]*+|(?:{UNSEEN.pattern})++[^\W_]++)*+"
_TOKEN = re.compile(
    r"((?:https?://|www\.)[^\s<>\"]{0,500}[\w/]"
    r"|\w[\w.+-]{0,63}+@\w[\w.-]{0,200}\w"
    r"|\d++(?:[.,]\d++)++(?!\w)"
    rf"|{_LETTERS}|[^\s{INVISIBLE}])"
)
_SPACE = re.compile(r"\s")
# A form feed is only a space: a page may end within a name.
BREAK = re.compile(r"\r\n?|[\n\v\x85\u2028\u2029]")
_PLAIN = {ord(mark): '"' for mark in "“”„«»"} | {ord(mark): "'" for mark in "‘’´`"}
_PLAIN |= {ord(mark): "-" for mark in "‐‑–—"}


@dataclass(frozen=True, slots=True)
class TaggerTokens:
    """All that the network sees of a text."""

    #: With composed accents and plain quotes and dashes.
    forms: list[str]
    #: For each word, one of GLUED, SPACE, LINE and PARAGRAPH.
    gaps: np.ndarray


@dataclass(frozen=True, slots=True)
class Tokens:
    """A text's words, and where each lies in the text as given."""

    words: TaggerTokens
    starts: np.ndarray
    ends: np.ndarray


def tokenise(text: str, offset: int = 0) -> Tokens:
    """Invisible characters neither split a word nor count as a gap. The text starts at `offset`."""
    pieces = _TOKEN.split(text)
    edges = offset + np.cumsum(np.fromiter(map(len, pieces), np.int64, len(pieces)))
    written, between = pieces[1::2], pieces[:-1:2]
    plain = {word: _plain(word) for word in set(written)}
    kinds = {gap: _gap(gap) for gap in set(between)}
    gaps = np.fromiter(map(kinds.__getitem__, between), np.int8, len(between))
    gaps[:1] = PARAGRAPH
    return Tokens(TaggerTokens(list(map(plain.__getitem__, written)), gaps), edges[:-1:2], edges[1::2])


def passages(text: str) -> Iterator[tuple[int, str]]:
    """The text in stretches of at most `PASSAGE` characters, each with its offset."""
    start = 0
    while len(text) - start > PASSAGE:
        cuts = (text.rfind(mark, start + PASSAGE // 2, start + PASSAGE) for mark in (".\n", ". ", "\n", " "))
        end = next(chain((cut + 1 for cut in cuts if cut > 0), [start + PASSAGE]))
        yield start, text[start:end]
        start = end
    yield start, text[start:]


def _plain(word: str) -> str:
    if word.isascii() and word != "`":
        return word
    return unicodedata.normalize("NFC", UNSEEN.sub("", word).translate(_PLAIN))


def _gap(between: str) -> int:
    return min(SPACE + len(BREAK.findall(between)), PARAGRAPH) if _SPACE.search(between) else GLUED
