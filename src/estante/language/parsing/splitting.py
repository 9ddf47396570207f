"""From a passage to its words, each spelt for the parser and tied to its characters in the text."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import chain, groupby, pairwise
from math import inf
from typing import NamedTuple

from estante.language.characters import INVISIBLE
from estante.language.parsing.passages import Passage

#: A word's place in a list by falling frequency; infinite for a word that is not in it.
Rank = Callable[[str], float]
#: Shorter words in capitals, amid ordinary text, are taken for acronyms.
SHORTEST_WORD = 5
#: Gives the words of a string without spaces, each with the norm that the model has for it there, or 0.
Tokenizer = Callable[[str], Iterable[tuple[str, int]]]

# The cap keeps the tokenizer's regular expressions quick on a long string without spaces.
_CHUNK = re.compile(r"\S{1,200}(?:(?<=[^\W\d][-\xad])[ \t]*(?:\r\n|[\r\n])[ \t]*(?=[a-zà-ÿ])\S{1,200})?")
_BROKEN_WORD = re.compile(r"([\w\u0300-\u036f]+)[-\xad]\s+([\w\u0300-\u036f]+)")
# The models' tokenizers leave "direitos.(Incluído" and "title)—(A)" whole.
_GLUED = re.compile(r"(?<=[.,;:)—])(?=\()|(?=\([A-Z][a-z]{2})|(?<=[a-zà-ÿ]{3}[.;])(?=[A-Z][a-zà-ÿ])")
_ALREADY_PLAIN = re.compile("[!-~¡-¬®-ÿ]+")
_CHARACTER = re.compile(r".[\u0300-\u036f]*", re.DOTALL)
_INVISIBLE = re.compile(rf"[\s\x00-\x1f\x7f\ufffe{INVISIBLE}]")
_EMOJI_JOINER = re.compile(r"(?<=[\u2190-\u2bff\ufe0f\U0001f000-\U0001faff])\u200d")
#: A quick test that spares most passages the work of `_recased`.
_CAPITALS = re.compile(r"[A-ZÀ-Þ]{2}")
_NUMERAL = re.compile(r"[IVX]{2,}")
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "‐": "-", "‑": "-"})
_JOINERS = "\u200d\ufe0f\U0001f3fb\U0001f3fc\U0001f3fd\U0001f3fe\U0001f3ff"


class PassageTokens(NamedTuple):
    """A passage's words, as parallel lists."""

    #: As written, with composed accents and without a hyphen that only ended a line.
    forms: list[str]
    #: As the parser is to see them.
    shown: list[str]
    norms: list[int]
    starts: list[int]
    ends: list[int]


class Splitter:
    """Splits each distinct string between spaces once, and remembers the commonest."""

    def __init__(self, tokenizer: Tokenizer, rank: Rank) -> None:
        self._tokenizer, self._rank = tokenizer, rank
        self._pieces = lru_cache(maxsize=2**17)(self._split)

    def words(self, passage: Passage) -> PassageTokens | None:
        """The words of a passage, or None if it has only invisible characters."""
        found = [
            (form, norm, at + start, at + end)
            for chunk in _CHUNK.finditer(passage.text)
            for at in (passage.start + chunk.start(),)
            for form, norm, start, end in self._pieces(chunk[0])
        ]
        if not found:
            return None
        forms, norms, starts, ends = map(list, zip(*found, strict=True))
        shown = _recased(forms, self._rank) if _CAPITALS.search(passage.text) else forms
        return PassageTokens(forms, shown, norms, starts, ends)

    def _split(self, chunk: str) -> tuple[tuple[str, int, int, int], ...]:
        clean, spans = self._spelt(chunk)
        pieces: list[tuple[str, int, int, int]] = []
        done = 0
        for form, norm in chain.from_iterable(map(self._tokenizer, _GLUED.split(clean))):
            start, end = spans[done][0], spans[done + len(form) - 1][1]
            done += len(form)
            if pieces and (form[0] in _JOINERS or pieces[-1][0][-1] == "\u200d" or start < pieces[-1][3]):
                earlier, _, start, _ = pieces.pop()
                form, norm = earlier + form, 0
            pieces.append((form, norm, start, end))
        return tuple(pieces)

    def _spelt(self, chunk: str) -> tuple[str, list[tuple[int, int]]]:
        """The chunk in its plain spelling, and for each character of that its span in the chunk."""
        if _ALREADY_PLAIN.fullmatch(chunk):
            return chunk, list(pairwise(range(len(chunk) + 1)))
        if broken := _BROKEN_WORD.search(chunk):
            whole = unicodedata.normalize("NFC", broken[1] + broken[2]).lower()
            if self._rank(whole) < self._rank(f"{broken[1]}-{broken[2]}".lower()):
                chunk = f"{chunk[: broken.end(1)]} {chunk[broken.end(1) + 1 :]}"
        letters = [
            (letter, character.span())
            for character in _CHARACTER.finditer(chunk)
            for letter in unicodedata.normalize("NFC", character[0]).translate(_LIGATURES)
            if not _INVISIBLE.match(letter) or _EMOJI_JOINER.match(chunk, character.start())
        ]
        return "".join(letter for letter, _ in letters), [span for _, span in letters]


def _recased(words: Sequence[str], rank: Rank) -> list[str]:
    """The words, with each stretch in capitals in the usual case, which the parser was trained on."""
    result: list[str] = []
    for shouting, group in groupby(words, key=lambda word: word == word.upper()):
        run = list(group)
        if shouting and (len(run) == len(words) or _is_prose(run, rank)):
            for word in run:
                usual = _usual(word, rank)
                opens = not result or result[-1] in (".", "!", "?")
                result.append(usual[0].upper() + usual[1:] if opens else usual)
        else:
            result += run
    return result


def _is_prose(run: Sequence[str], rank: Rank) -> bool:
    """Whether the run has an ordinary word, which a string of acronyms lacks."""
    words = [word for word in run if word.isupper()]
    if len(words) == 1 and rank(words[0]) == inf:
        return False
    return any(len(word) >= SHORTEST_WORD and rank(word.lower()) < rank(word) for word in words)


def _usual(word: str, rank: Rank) -> str:
    if not word.isupper() or _NUMERAL.fullmatch(word):
        return word
    # The first spelling wins when the model knows none.
    unknown = word if len(word) < SHORTEST_WORD else word.lower() if "-" in word else word.title()
    return min(unknown, word.lower(), word.title(), word, key=rank)
