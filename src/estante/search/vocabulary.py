"""The tokens of one language of an index that a typed word stands for, in each way of matching."""

import json
import re
import sqlite3
from collections.abc import Iterable
from functools import lru_cache

from estante.errors import EstanteError
from estante.search.connections import Connections
from estante.text.analyser import MARK, IndexAnalyser, form_of, stem_of
from estante.text.inflection import lexicon
from estante.text.words import fold

#: The most different words that a prefix may stand for.
MAX_COMPLETIONS = 2_000
_CACHED_WORDS = 20_000
_ORDINALS = "ºª"
_LAST = "\U0010ffff"


def plain(form: str) -> str:
    """What spellings that differ only in accents, or in a decimal sign, share."""
    return fold(form).replace(",", ".")


def plain_key(token: str) -> str:
    """The vocabulary's column `plain`: that, after the mark of a language other than the main one."""
    return token[: token.find(MARK) + 1] + plain(form_of(token))


class Vocabulary:
    """Look-ups are cached, since the index does not change while it is open."""

    def __init__(self, connection: sqlite3.Connection | Connections, analyser: IndexAnalyser) -> None:
        self._connection, self._analyser = connection, analyser
        self.lexicon = lexicon(analyser.language)
        cached = lru_cache(_CACHED_WORDS)
        self.of_stem, self.loose = cached(self._of_stem), cached(self._loose)
        self.inflected, self.quoted = cached(self._inflected), cached(self._quoted)

    def spelt(self, forms: Iterable[str]) -> dict[str, int]:
        """The tokens that have the letters of any of these forms, with their occurrences."""
        keys = json.dumps([self._analyser.mark + plain(form) for form in forms])
        sql = "SELECT token, occurrences FROM vocabulary WHERE plain IN (SELECT value FROM json_each(?))"
        return dict(self._connection.execute(f"{sql} AND occurrences > 0", [keys]))

    def starting(self, token: str) -> frozenset[str]:
        """The words that start with this one, with at least its accents."""
        typed = form_of(token)
        sql = "SELECT token FROM vocabulary WHERE plain BETWEEN ?1 AND ?1 || ?2 AND occurrences > 0"
        rows = self._connection.execute(sql, [plain_key(token), _LAST])
        own = (other for (other,) in rows if self._is_own(other))
        found = frozenset(other for other in own if _has_accents(form_of(other), typed))
        if len(found) > MAX_COMPLETIONS:
            raise EstanteError("query.wide-prefix", prefix=typed, words=len(found), most=MAX_COMPLETIONS)
        return found

    def of_length(self, shortest: int, longest: int) -> list[str]:
        """The `plain` spellings that have about so many letters."""
        mark = self._analyser.mark
        sql = "SELECT json_group_array(plain) FROM vocabulary WHERE length(plain) BETWEEN ? AND ?"
        [(listed,)] = self._connection.execute(sql, [len(mark) + shortest, len(mark) + longest])
        return [key.removeprefix(mark) for key in json.loads(listed) if self._is_own(key)]

    def exact(self, token: str) -> list[str]:
        """The word as typed or, if the collection never has it so, with other accents."""
        forms, typed = self.of_stem(stem_of(token)), plain_key(token)
        if token in forms:
            return [token]
        is_stop = self._analyser.is_stop
        return [other for other in forms if plain_key(other) == typed and is_stop(token) >= is_stop(other)]

    def _is_own(self, key: str) -> bool:
        return key[: key.find(MARK) + 1] == self._analyser.mark

    def _of_stem(self, stem: str) -> dict[str, int]:
        """The tokens that have this stem, with their occurrences."""
        sql = "SELECT token, occurrences FROM vocabulary WHERE token > ?1 || '_' AND token < ?1 || '`'"
        return dict(self._connection.execute(f"{sql} AND occurrences > 0", [stem]))

    def _quoted(self, token: str) -> frozenset[str]:
        """This form, with at least the accents that were typed."""
        if (typed := form_of(token))[0].isdigit():
            return frozenset(self._number(typed))
        return frozenset(other for other in self.spelt([typed]) if _has_accents(form_of(other), typed))

    def _number(self, typed: str) -> dict[str, int]:
        """A number's other writings: "5" may be the ordinal "5º", and "3,5" is "3,50"."""
        if typed.isdigit():
            found = self.spelt([typed, *(typed + sign for sign in _ORDINALS)])
            return {x: count for x, count in found.items() if form_of(x).rstrip(_ORDINALS) == typed}
        tenths = re.fullmatch(r"([0-9]+[.,][0-9])0?", typed)
        return self.spelt([tenths[1], f"{tenths[1]}0"] if tenths else [typed])

    def _inflected(self, token: str) -> dict[str, int]:
        """The word's inflections. A language that has no lexicon goes by stems."""
        word, finds = form_of(token), self.lexicon.finds
        if not self.lexicon:
            return self.of_stem(stem_of(token))
        if word[0].isdigit():
            return self._number(word)
        return {
            x: count for x, count in self.spelt(self.lexicon.forms(word)).items() if finds(word, form_of(x))
        }

    def _loose(self, token: str) -> dict[str, int]:
        """Its inflections and the words of its stem. A stop word finds, and is found by, itself alone."""
        is_stop = self._analyser.is_stop
        if is_stop(token):
            return self.spelt([form_of(token)])
        found = self.of_stem(stem_of(token)) | self.inflected(token)
        return {other: count for other, count in found.items() if not is_stop(other)}


def _has_accents(form: str, typed: str) -> bool:
    """Whether a form has every accent of a typed word whose letters it starts with."""
    return typed.isascii() or all(a == b or b.isascii() for a, b in zip(form, typed, strict=False))
