"""Reading the index. FTS5 holds the words in their places, for phrases; packed postings are for ranking."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence, Set
from copy import copy
from functools import lru_cache
from typing import TYPE_CHECKING, Any, cast
from zlib import crc32

from estante.collection.derived import value
from estante.language.models import Language
from estante.search.session import Connections
from estante.text.analyser import MARK, Phrase, analyser_for, analysers_for, form_of, stem_of, written
from estante.text.words import fold

if TYPE_CHECKING:
    from estante.search.streams import TokenStream

#: The shards whose postings of one token share a row: few rows to read, and little to write again.
BLOCK = 16

#: The tokens that may stand at each place of a phrase.
Slots = Sequence[frozenset[str]]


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
        self.language, self.analyser = language, analyser_for(language.code)
        self.documents, length, self.last_key = connection.execute("SELECT * FROM totals").fetchall()[0]
        #: A document's length is the number of its words that are not stop words.
        self.mean_length: float = length / self.documents if length else 1.0
        #: What was worked out from the index, by who keeps it. It lasts until the index changes.
        self.memo: dict[Any, Any] = {}
        self._forms: dict[str, dict[str, int]] = {}
        self._holding = lru_cache(maxsize=16)(self._find)
        self._blocks = value(connection, f"SELECT json_group_array(DISTINCT shard / {BLOCK}) FROM shards")
        #: The index as each language sees it, the main one first.
        self.views = {language.code: self}
        for code in language.others:
            self.views[code] = copy(self)
            self.views[code].analyser = analysers_for(language.code, language.others)[code]

    def view_of(self, text: str) -> "Index":
        """The view that has a document's words."""
        return self.views[self.language.codes([text])[0]]

    def is_stop(self, token: str) -> bool:
        """Whether a token of any of the languages is one of that language's stop words."""
        code, marked, _ = token.partition(MARK)
        return self.views[code if marked else self.language.code].analyser.is_stop(token)

    def elsewhere(self, phrase: Phrase) -> "list[tuple[Index, Phrase]]":
        """The same words in each other view."""
        others = (view for view in self.views.values() if view is not self)
        return [(view, tuple(view.analyser.tokens(written(phrase)))) for view in others]

    def forms(self, stem: str) -> dict[str, int]:
        """The tokens that have this stem, with their occurrences."""
        sql = "SELECT token, occurrences FROM vocabulary WHERE token > ?1 || '_' AND token < ?1 || '`'"
        if stem not in self._forms:
            self._forms[stem] = dict(self.connection.execute(f"{sql} AND occurrences > 0", [stem]))
        return self._forms[stem]

    def inflections(self, token: str) -> dict[str, int]:
        """The tokens that a word finds. A stop word finds only itself, and no other word finds one."""
        forms, is_stop = self.forms(stem_of(token)), self.analyser.is_stop
        if is_stop(token):
            return {other: forms[other] for other in _alike(token, forms)}
        return {other: count for other, count in forms.items() if not is_stop(other)}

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
        forms = self.inflections(token)
        return [token] if token in forms else _alike(token, forms)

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
        """Those keys, and maybe more: FTS5 matches a place by one token, or by all of a stem's."""
        if not all(slots):
            return set()
        places = (f'"{min(slot)}"' if len(slot) == 1 else f'"{stem_of(min(slot))}_"*' for slot in slots)
        sql = "SELECT json_group_array(rowid) FROM texts WHERE texts MATCH ?"
        return set(json.loads(value(self.connection, sql, " + ".join(places))))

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
        if keys and any(1 < len(slot) < len(self.forms(stem_of(min(slot)))) for slot in slots):
            # FTS5 matched by stems, so the tokens' own positions must tell.
            among, listed = "doc IN (SELECT value FROM json_each(?))", json.dumps(list(keys))
            sql = f"SELECT doc, offset - ? FROM places WHERE term = ? AND {among}"
            starts = (
                {start for token in slot for start in self.connection.execute(sql, [step, token, listed])}
                for step, slot in enumerate(slots)
            )
            return {key for key, _ in set.intersection(*starts)}
        return keys


def checked(blob: object, crc: int) -> bytes:
    """A stored blob, if it is whole."""
    if not isinstance(blob, bytes) or crc32(blob) != crc:
        raise sqlite3.DatabaseError("part of the index fails its checksum")
    return blob


def _alike(token: str, others: Iterable[str]) -> list[str]:
    plain = fold(form_of(token))
    return [other for other in others if fold(form_of(other)) == plain]
