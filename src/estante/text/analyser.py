"""The analyser that the sorter, search, the concordance and term look-up share: from text to tokens.

Each word is one token, ``stem_form``: ``Eleições`` is ``eleica_eleições``. A stem's inflections are thus
neighbours in an index, and a single posting serves both the loose match and the exact one.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import accumulate, chain

import Stemmer

from estante.language.profile import irregular_forms, profile
from estante.text.numbers import join_numbers, with_signs
from estante.text.words import LONGEST_WORD, WORD, chunks, fold, letters, split

#: Raised whenever a text would get other tokens: a change here, in `words`, or in a profile's stems or stops.
VERSION = 2
_CACHED_CHUNKS = 500_000
#: A word that is its own form, as most are.
_PLAIN_LATIN = re.compile("[0-9a-zà-öø-ÿ]+")

#: No word has this sign, and FTS5 does not cut at it.
MARK = "\N{MIDDLE DOT}"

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
class LocatedTokens:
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
        tokens, last = self.tokens, len(self.tokens) - len(slots)
        places = [at for at, token in enumerate(tokens[: max(0, last + 1)]) if token in slots[0]]
        for step, slot in enumerate(slots[1:], 1):
            places = [at for at in places if tokens[at + step] in slot]
        return places


class Analyser:
    """A language's tokens, stems and stop words. Get it from `analyser_for`."""

    def __init__(self, language: str) -> None:
        self.language, self.profile = language, profile(language)
        #: What an index or a model records. Snowball's own releases change stems too.
        self.version = f"{VERSION} {language} snowball-{Stemmer.version()}"
        #: The forms of the stop words, with and without their accents.
        self.stop_forms = frozenset(
            letters(spelling) for word in self.profile.stop_words for spelling in (word, fold(word))
        )
        self._snowball = Stemmer.Stemmer(language, 0).stemWord
        self._irregular = irregular_forms(language)
        self._chunks: dict[bytes, Phrase] = {}

    def tokens(self, text: str) -> list[str]:
        """A token for each of a text's words."""
        known = self._chunks.get
        return list(chain.from_iterable([known(chunk) or self.of_chunk(chunk) for chunk in chunks(text)]))

    def of_chunk(self, chunk: bytes) -> Phrase:
        """The tokens in one of `words.chunks`. Each different chunk is split and stemmed once."""
        if (tokens := self._chunks.get(chunk)) is None:
            if chunk.isascii():
                tokens = (self._token(chunk[:LONGEST_WORD].decode()),)
            elif _PLAIN_LATIN.fullmatch(word := chunk.decode()):
                tokens = (self._token(word[:LONGEST_WORD]),)
            else:
                tokens = tuple(map(self._token, split(word)))
            if len(self._chunks) > _CACHED_CHUNKS:
                self._chunks.clear()
            if len(chunk) <= LONGEST_WORD:
                self._chunks[chunk] = tokens
        return tokens

    def locate(self, text: str) -> LocatedTokens:
        """`tokens`, with the characters of each."""
        return LocatedTokens(text, self.tokens(text), list(accumulate(map(len, WORD.split(text)))))

    def stem(self, word: str) -> str:
        """The key that a word's inflections share, however they are accented or capitalised."""
        folded = fold(word)
        return fold(self.profile.stem(self._irregular.get(folded, folded), self._snowball))

    def is_stop(self, token: str) -> bool:
        return form_of(token) in self.stop_forms

    def content(self, tokens: Iterable[str]) -> list[str]:
        """The tokens that are not stop words."""
        return [token for token in tokens if not self.is_stop(token)]

    def key(self, tokens: Iterable[str]) -> Phrase:
        """What a phrase's inflections share: the stems of its words, stop words apart."""
        return tuple(map(stem_of, self.content(tokens)))

    def term_key(self, term: str) -> str:
        """The same for a term as it is written: "Direitos do Trabalho" and "direito de trabalho" share it.

        A term of stop words alone keeps them.
        """
        tokens = self.tokens(term)
        return " ".join(self.key(tokens) or map(stem_of, tokens))

    def _token(self, form: str) -> str:
        """`stem`, without the calls that plain ASCII does not need: this runs for every distinct word."""
        folded = form if form.isascii() else fold(form)
        stem = self.profile.stem(self._irregular.get(folded, folded), self._snowball)
        if not (stem.isascii() and stem.isalnum()):
            stem = letters(fold(stem)) or form
        return f"{stem}_{form}"


class IndexAnalyser(Analyser):
    """The index's tokens. A number is one word, and each stem starts with the `mark`.

    That is empty for a collection's main language, and ``en·`` for English as another.
    """

    def __init__(self, language: str, mark: str) -> None:
        super().__init__(language)
        self.mark = mark

    def tokens(self, text: str) -> list[str]:
        return super().tokens(join_numbers(text))

    def locate(self, text: str) -> LocatedTokens:
        return replace(super().locate(join_numbers(text)), text=text)

    def marked(self, token: str) -> str:
        """One of the plain analyser's tokens of a text whose numbers were joined, as the index has it."""
        return self.mark + with_signs(token)

    def _token(self, form: str) -> str:
        return self.marked(super()._token(form))


@cache
def analysers_for(main: str, others: tuple[str, ...]) -> dict[str, IndexAnalyser]:
    """Each language's analyser for an index, such that no two give the same token."""
    return {code: IndexAnalyser(code, "" if code == main else code + MARK) for code in (main, *others)}


@cache
def analyser_for(language: str) -> Analyser:
    """The process's analyser for a language."""
    return Analyser(language)


@cache
def name_words(language: str) -> dict[str, frozenset[str]]:
    """The folded words that open, close or make up names, by their heading in ``names.txt``."""
    sections = profile(language).sections("names")
    return {heading: frozenset(map(fold, words)) for heading, words in sections.items()}
