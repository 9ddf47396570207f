"""Text as the index holds it.

Each word is one token, ``stem_form``: ``Eleições`` is ``eleica_eleições``. A stem's inflections are thus
neighbours in the index, and a single posting serves both the loose match and the exact one.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, chain, filterfalse

from estante.language.words import fold, lower, stems, stop_words

#: A longer run of letters is known by its first this many.
LONGEST_WORD = 64
_REMEMBERED = 500_000

# Combining accents and soft hyphens lie inside a word.
_WORD = re.compile(r"([^\W_]+(?:[\u0300-\u036f\xad]+[^\W_]*)*)")
_NOT_WORD = re.compile(r"[\W_]+")

#: The tokens of words that follow one another.
Phrase = tuple[str, ...]


def stem_of(token: str) -> str:
    return token.partition("_")[0]


def form_of(token: str) -> str:
    return token.partition("_")[2]


def written(tokens: Iterable[str]) -> str:
    """The tokens' forms between spaces."""
    return " ".join(map(form_of, tokens))


@dataclass(frozen=True, slots=True)
class Words:
    """A text's tokens, and where each stands in it."""

    text: str
    tokens: list[str]
    _bounds: list[int]

    def span(self, first: int, count: int = 1) -> tuple[int, int]:
        """The characters of `count` words from the `first`."""
        return self._bounds[2 * first], self._bounds[2 * (first + count) - 1]

    def covering(self, start: int, end: int) -> tuple[int, int]:
        """The first of the words that these characters touch, and their number."""
        first = bisect_right(self._bounds, start) // 2
        return first, min((bisect_left(self._bounds, end) + 1) // 2, len(self.tokens)) - first

    def find(self, slots: Sequence[frozenset[str]]) -> list[int]:
        """The places at which consecutive tokens fill `slots`, each of them a set of tokens."""
        tokens = self.tokens
        places = [
            at for at, token in enumerate(tokens[: max(0, len(tokens) - len(slots) + 1)]) if token in slots[0]
        ]
        for step, slot in enumerate(slots[1:], 1):
            places = [at for at in places if tokens[at + step] in slot]
        return places


class _Known(dict[str, Phrase]):
    """The tokens of each piece of text between spaces. Each different word is stemmed once."""

    def __init__(self, language: str) -> None:
        self._language = language

    def __missing__(self, piece: str) -> Phrase:
        if len(self) > _REMEMBERED:
            self.clear()
        words = _WORD.findall(piece)
        if words == [piece]:
            tokens: Phrase = (_token(piece, self._language),)
        else:
            tokens = tuple(chain.from_iterable(map(self.__getitem__, words)))
        if len(piece) <= LONGEST_WORD:
            self[piece] = tokens
        return tokens


def _token(word: str, language: str) -> str:
    form = _NOT_WORD.sub("", lower(word))[:LONGEST_WORD]
    (stem,) = stems([form], language)
    return f"{_NOT_WORD.sub('', stem) or form}_{form}"


class _Stops:
    """The tokens of the stop words, with and without their accents: told by form, so none is stemmed."""

    def __init__(self, language: str) -> None:
        words = {*stop_words(language), *map(fold, stop_words(language))}
        self._forms = frozenset(_NOT_WORD.sub("", word) for word in words)

    def __contains__(self, token: str) -> bool:
        return form_of(token) in self._forms


class Tokeniser:
    """Turns text into tokens."""

    def __init__(self, language: str) -> None:
        self.language = language
        self._known = _Known(language)
        self.stops = _Stops(language)

    def tokens(self, text: str) -> list[str]:
        return self._of(text.split())

    def words(self, text: str) -> Words:
        parts = _WORD.split(text)
        return Words(text, self._of(parts[1::2]), list(accumulate(map(len, parts))))

    def content(self, tokens: Sequence[str]) -> list[str]:
        """The tokens that are not stop words."""
        return list(filterfalse(self.stops.__contains__, tokens))

    def key(self, tokens: Sequence[str]) -> tuple[str, ...]:
        """What a term's inflections share: the stems of its words, stop words apart."""
        return tuple(map(stem_of, self.content(tokens)))

    def _of(self, pieces: list[str]) -> list[str]:
        return list(chain.from_iterable(map(self._known.__getitem__, pieces)))


@cache
def tokeniser(language: str) -> Tokeniser:
    """The process's tokeniser for a language."""
    return Tokeniser(language)
