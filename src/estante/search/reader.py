"""Reading the index. FTS5 holds the words in their places, for phrases; packed postings are for ranking."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence, Set
from copy import copy
from functools import cache, lru_cache
from itertools import product
from math import prod
from typing import TYPE_CHECKING, Any, cast
from zlib import crc32

from estante.collection.derived import value
from estante.language.models import Language
from estante.search.connections import Connections
from estante.search.patterns import Pattern, Slots
from estante.search.vocabulary import Vocabulary
from estante.text.analyser import MARK, Phrase, analyser_for, analysers_for, written

if TYPE_CHECKING:
    from estante.search.streams import TokenStream

#: The shards whose postings of one token share a row: few rows to read, and little to write again.
BLOCK = 16

#: The most phrases that FTS5 is asked for at once. With more ways to fill the slots, the streams are read.
MAX_PHRASES = 24


def analysis_version(language: Language) -> str:
    """Changes whenever a document would get other tokens."""
    versions = [analyser_for(each.code).version for each in language.each()]
    return " ".join([*versions, language.mixture.version] if language.mixture else versions)


class Index:
    """An open index, as its main language sees it. It names documents by their keys.

    No two languages share a token, so what one of the `views` looks up is only in its own documents.
    """

    def __init__(self, connection: sqlite3.Connection | Connections, language: Language) -> None:
        self.connection = cast("sqlite3.Connection", connection)
        analysers = analysers_for(language.code, language.others)
        self.language, self.analyser = language, analysers[language.code]
        self.vocabulary = Vocabulary(connection, self.analyser)
        self.documents, length, self.last_key = connection.execute("SELECT * FROM totals").fetchall()[0]
        #: A document's length is the number of its words that are not stop words.
        self.mean_length: float = length / self.documents if length else 1.0
        #: What was worked out from the index, by who keeps it. It lasts until the index changes.
        self.memo: dict[Any, Any] = {}
        self._holding = lru_cache(maxsize=16)(self._find)
        self._blocks = value(
            self.connection, f"SELECT json_group_array(DISTINCT shard / {BLOCK}) FROM shards"
        )
        #: The index as each language sees it, the main one first.
        self.views = {language.code: self}
        for code in language.others:
            self.views[code] = copy(self)
            self.views[code].analyser = analysers[code]
            self.views[code].vocabulary = Vocabulary(connection, analysers[code])

    def view_of(self, text: str) -> "Index":
        """The view that has a document's words."""
        return self.views[self.language.codes([text])[0]]

    def is_stop(self, token: str) -> bool:
        """Whether a token of any of the languages is one of that language's stop words."""
        code, marked, _ = token.partition(MARK)
        return self.views[code if marked else self.language.code].analyser.is_stop(token)

    def stop_forms(self) -> frozenset[str]:
        """The forms that are stop words in any of the languages."""
        return frozenset[str]().union(*(view.analyser.stop_forms for view in self.views.values()))

    def elsewhere(self, phrase: Phrase) -> "list[tuple[Index, Phrase]]":
        """The same words in each other view."""
        others = (view for view in self.views.values() if view is not self)
        return [(view, tuple(view.analyser.tokens(written(phrase)))) for view in others]

    def forms(self, stem: str) -> dict[str, int]:
        """The tokens that have this stem, with their occurrences."""
        return self.vocabulary.of_stem(stem)

    def inflections(self, token: str) -> dict[str, int]:
        """The tokens that a plain word finds, with their occurrences."""
        return self.vocabulary.loose(token)

    def frequencies(self, stems: Iterable[str]) -> dict[str, int]:
        """How many documents have each of these stems."""
        total = "SELECT total(documents) FROM vocabulary WHERE token > value || '_' AND token < value || '`'"
        sql = f"SELECT value, ({total}) FROM json_each(?)"
        return {stem: int(count) for stem, count in self.connection.execute(sql, [json.dumps(list(stems))])}

    def numbers(self, tokens: Iterable[str]) -> list[int]:
        """The number, from 1, of each of these tokens of the vocabulary."""
        return self._looked_up("number", "token", tokens)

    def tokens(self, numbers: Iterable[int]) -> list[str]:
        return self._looked_up("token", "number", numbers)

    def occurrences(self, numbers: Iterable[int]) -> list[int]:
        return self._looked_up("occurrences", "number", numbers)

    def _looked_up(self, column: str, by: str, given: Iterable[object]) -> list[Any]:
        wanted = list(given)
        sql = f"SELECT json_group_array({column}) FROM json_each(?) CROSS JOIN vocabulary ON {by} = value"
        found: list[Any] = json.loads(value(self.connection, sql, json.dumps(wanted, ensure_ascii=False)))
        if len(found) != len(wanted):
            raise sqlite3.DatabaseError("the vocabulary has lost some tokens")
        return found

    def exact(self, token: str) -> list[str]:
        """The word as typed or, if the collection never has it so, with other accents."""
        return self.vocabulary.exact(token)

    def slots(self, phrase: Phrase) -> Slots:
        """A phrase with each of its words in any inflection."""
        return [frozenset(self.inflections(token)) for token in phrase]

    def postings(self, token: str) -> tuple[Sequence[int], Sequence[int]]:
        """The keys of the documents that have a token, and their packed counts. A stop word has none."""
        blocks = "block IN (SELECT value FROM json_each(?))"
        sql = f"SELECT entries, crc FROM postings WHERE {blocks} AND token = ?"
        rows = self.connection.execute(sql, [self._blocks, token])
        numbers = memoryview(b"".join(checked(*row) for row in rows)).cast("I")
        return numbers[::2], numbers[1::2]

    def holding(self, slots: Slots) -> Set[int]:
        """The keys of the documents that have a phrase."""
        return self._holding(tuple(slots))

    def perhaps_holding(self, slots: Slots) -> set[int]:
        """Those keys, and maybe more if there are many ways to fill the slots."""
        sql = "SELECT json_group_array(rowid) FROM texts WHERE texts MATCH ?"
        return set(json.loads(value(self.connection, sql, _expression(slots)))) if all(slots) else set()

    def occurs(self, slots: Slots) -> bool:
        """Whether `perhaps_holding` would give any."""
        return bool(
            value(self.connection, "SELECT 1 FROM texts WHERE texts MATCH ? LIMIT 1", _expression(slots))
        )

    def keys(self) -> set[int]:
        """The keys of all the documents."""
        rows = self.connection.execute("SELECT keys, keys_crc FROM streams")
        return set(memoryview(b"".join(checked(*row) for row in rows)).cast("I"))

    def scanned(self, pattern: Pattern, among: Set[int]) -> set[int]:
        """Those of some documents whose running words have a pattern."""
        found: set[int] = set()
        numbers = cache(self.numbers)
        for _, stream in self.streams(among) if among else ():
            found.update(stream.keys[stream.find(pattern, numbers)[0]].tolist())
        return found

    def stream(self, shard: int) -> "TokenStream | None":
        """A shard's running words, if it has been indexed."""
        from estante.search.streams import TokenStream

        sql = "SELECT keys, keys_crc, packed, crc FROM streams WHERE shard = ?"
        row = self.connection.execute(sql, [shard]).fetchone()
        return TokenStream.unpacked(checked(*row[:2]), checked(*row[2:])) if row else None

    def streams(self, keys: Set[int] | None) -> "Iterator[tuple[int, TokenStream]]":
        """The shards that have any of these documents, or any at all, with their running words."""
        sql = "SELECT shard, keys, keys_crc FROM streams ORDER BY 1"
        for shard, *row in self.connection.execute(sql).fetchall():
            held = memoryview(checked(*row)).cast("I")
            wanted = len(held) and (keys is None or not keys.isdisjoint(held))
            if wanted and (stream := self.stream(shard)):
                yield shard, stream

    def _find(self, slots: Slots) -> set[int]:
        keys = self.perhaps_holding(slots)
        return keys if _is_listed(slots) else self.scanned(Pattern((), ((slots,),)), keys)


def checked(blob: object, crc: int) -> bytes:
    """A stored blob, if it is whole."""
    if not isinstance(blob, bytes) or crc32(blob) != crc:
        raise sqlite3.DatabaseError("part of the index fails its checksum")
    return blob


def _is_listed(slots: Slots) -> bool:
    return len(slots) == 1 or prod(map(len, slots)) <= MAX_PHRASES


def _expression(slots: Slots) -> str:
    """For FTS5: each way to fill the slots or, if they are many, a token of each slot anywhere."""
    if _is_listed(slots):
        return " OR ".join(f'"{" ".join(phrase)}"' for phrase in product(*slots))
    return " AND ".join(f"({_expression([slot])})" for slot in dict.fromkeys(slots))
