"""What people said of documents' categories: examples, and corrections with their history.

An answer hangs on a document's id, so it outlasts an edit of the text, and on categories' ids.
"""

import json
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from hashlib import sha256
from typing import Any, NamedTuple

from estante.collection.categories import CategoryTree
from estante.collection.database import AMONG, Database

#: The ids of the categories, the main one first; empty for "none of them".
Answer = tuple[int, ...]
#: Each table's rows of id, answer and time, oldest first.
AnswerRows = Mapping[str, Sequence[Sequence[Any]]]

_ORDER = {"corrections": "number", "examples": "id"}
#: One that has become a document's example waits here, in case that document's addition is undone.
_OUTSIDE = "outside_examples WHERE document IS NULL OR document NOT IN (SELECT id FROM examples)"


class OutsideExample(NamedTuple):
    """A labelled text that is no document of the collection, with the file and line that it came from."""

    text: str
    answer: Answer
    source: str
    line: int | None
    #: Whether a person has since corrected or confirmed it.
    checked: bool = False
    #: Given when it is stored.
    number: int = 0


class Answers:
    """Reads and writes people's answers, inside the caller's transaction if there is one."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def latest(self) -> dict[str, Answer]:
        """Each document's last correction, or else its example."""
        return self._mapping("SELECT id, categories FROM answers")

    def in_force(self, tree: CategoryTree) -> dict[int, Answer]:
        """The `latest` answers that are not stranded, by their documents' keys."""
        rows = self._database.query("SELECT key, categories FROM answers JOIN documents USING (id)")
        return {key: answer for key, stored in rows if tree.holds(answer := decode(stored))}

    def of(self, document_id: str) -> Answer | None:
        """One document's `latest` answer."""
        if last := self.last(document_id):
            return last[2]
        return self._mapping("SELECT id, categories FROM examples WHERE id = ?", document_id).get(document_id)

    def corrections(self) -> dict[str, Answer]:
        return self._mapping("SELECT id, categories FROM corrections ORDER BY number")

    def examples(self) -> dict[str, Answer]:
        return self._mapping("SELECT id, categories FROM examples")

    def tally(self) -> Counter[int]:
        """How many of the `latest` answers and `outside` examples name each category."""
        counts = Counter[int]()
        both = f"SELECT categories FROM answers UNION ALL SELECT categories FROM {_OUTSIDE}"
        sql = f"SELECT categories, count(*) FROM ({both}) GROUP BY 1"
        for answer, count in self._database.query(sql):
            counts.update(dict.fromkeys(decode(answer), count))
        return counts

    def count_corrected(self) -> int:
        return int(self._database.value("SELECT count(DISTINCT id) FROM corrections"))

    def has_several(self) -> bool:
        """Whether any of the `latest` answers names more than one category."""
        return bool(self._database.value("SELECT 1 FROM answers WHERE instr(categories, ',') LIMIT 1"))

    def mark(self) -> list[int]:
        """The corrections' last number and their count, for `since`."""
        return list(self._database.query("SELECT coalesce(max(number), 0), count(*) FROM corrections")[0])

    def since(self, mark: Sequence[int]) -> int:
        """How many corrections were made or taken back after a `mark`."""
        sql = "SELECT total(number > ?1) + abs(?2 - total(number <= ?1)) FROM corrections"
        return int(self._database.value(sql, list(mark)))

    def last(self, document_id: str | None = None) -> tuple[int, str, Answer] | None:
        """The number, document and answer of the last correction, or of that document's last."""
        which = "?1 IS NULL" if document_id is None else "id = ?1"
        sql = f"SELECT number, id, categories FROM corrections WHERE {which} ORDER BY number DESC LIMIT 1"
        rows = self._database.query(sql, [document_id])
        return next(((number, id_, decode(answer)) for number, id_, answer in rows), None)

    def correct(self, document_id: str, answer: Answer) -> int:
        """Record a correction and return its number. To say the same again records nothing."""
        if (last := self.last(document_id)) and last[2] == answer:
            return last[0]
        sql = "INSERT INTO corrections (id, categories) VALUES (?, ?) RETURNING number"
        return int(self._database.value(sql, [document_id, json.dumps(answer)]))

    def undo(self, document_id: str | None = None, number: int | None = None) -> str | None:
        """Delete the `last` correction, if it has that `number`, and return its document's id."""
        last = "SELECT max(number) FROM corrections WHERE ?1 IS NULL OR id = ?1"
        sql = (
            f"DELETE FROM corrections WHERE number = ({last}) AND number = coalesce(?2, number) RETURNING id"
        )
        undone: str | None = self._database.value(sql, [document_id, number])
        return undone

    def add_examples(self, examples: Mapping[str, Answer], *, replace: bool = False) -> None:
        """Each takes the place of its own document's example; with `replace`, all the others go too."""
        if replace:
            self._database.query("DELETE FROM examples")
            self._database.query("DELETE FROM outside_examples")
        sql = "REPLACE INTO examples (id, categories) SELECT key, value FROM json_each(?)"
        self._database.query(sql, [json.dumps({id_: json.dumps(answer) for id_, answer in examples.items()})])

    def outside(self) -> list[OutsideExample]:
        """The examples that are no documents, in an order that depends on their texts alone."""
        sql = f"SELECT text, categories, source, line, checked, number FROM {_OUTSIDE} ORDER BY digest"
        return [OutsideExample(text, decode(x), *rest) for text, x, *rest in self._database.query(sql)]

    def add_outside(self, examples: Iterable[OutsideExample], *, overrule: bool = True) -> None:
        """Each takes the place of one with the same text, or without `overrule` yields to it."""
        verb = "REPLACE" if overrule else "INSERT OR IGNORE"
        sql = f"{verb} INTO outside_examples VALUES (NULL, ?, ?, ?, ?, ?, ?, NULL)"
        for text, answer, source, line, checked, _ in examples:
            self._database.query(sql, [text_digest(text), text, json.dumps(answer), source, line, checked])

    def count_outside(self) -> int:
        return int(self._database.value(f"SELECT count(*) FROM {_OUTSIDE}"))

    def adopt_outside(self, after: int) -> int:
        """Make an outside example that of each document with its text and a key `after` this; count them.

        They taught the model, so they must not score it.
        """
        query = self._database.query
        if not (answers := dict(query("SELECT digest, categories FROM outside_examples"))):
            return 0
        adopted = 0
        with self._database.transaction() as connection:
            for id_, text in connection.execute("SELECT id, text FROM documents WHERE key > ?", [after]):
                if answer := answers.get(digest := text_digest(text)):
                    insert = "INSERT OR IGNORE INTO examples (id, categories) VALUES (?, ?) RETURNING 1"
                    adopted += len(query(insert, [id_, answer]))
                    query("UPDATE outside_examples SET document = ? WHERE digest = ?", [id_, digest])
        return adopted

    def correct_outside(self, number: int, answer: Answer) -> bool:
        """Give an outside example this answer, or with none delete it. Returns whether it was there."""
        change = (
            "UPDATE outside_examples SET categories = ?2, checked = 1"
            if answer
            else "DELETE FROM outside_examples"
        )
        values = [number, json.dumps(answer)] if answer else [number]
        return bool(self._database.query(f"{change} WHERE number = ?1 RETURNING 1", values))

    def delete_outside(self, ids: Iterable[str]) -> None:
        """Delete the outside examples that have the text of one of these documents, or had before an edit."""
        if self._database.value("SELECT 1 FROM outside_examples LIMIT 1"):
            listed = [json.dumps(list(ids))]
            held = f"document {AMONG} AND document IN (SELECT id FROM examples)"
            self._database.query(f"DELETE FROM outside_examples WHERE {held}", listed)
            for (text,) in self._database.query(f"SELECT text FROM documents WHERE id {AMONG}", listed):
                self._database.query("DELETE FROM outside_examples WHERE digest = ?", [text_digest(text)])

    def rows(self) -> AnswerRows:
        """All the answers, as JSON values."""
        rows = {}
        for table, order in _ORDER.items():
            found = self._database.query(f"SELECT id, categories, time FROM {table} ORDER BY {order}")
            rows[table] = [[id_, decode(answer), time] for id_, answer, time in found]
        return rows

    def delete(self, ids: Iterable[str]) -> None:
        listed = [json.dumps(list(ids))]
        for table in _ORDER:
            self._database.query(f"DELETE FROM {table} WHERE id {AMONG}", listed)

    def attach(self, rows: AnswerRows) -> None:
        """Bring in `rows`, but for documents that are absent or have answers of their own."""
        answered = self.latest()
        for table in _ORDER:
            values = "id, ?, coalesce(?, CURRENT_TIMESTAMP) FROM documents WHERE id = ?"
            sql = f"INSERT OR IGNORE INTO {table} (id, categories, time) SELECT {values}"
            for id_, answer, time in rows[table]:
                if id_ not in answered:
                    self._database.query(sql, [json.dumps(list(map(int, answer))), time, id_])

    def _mapping(self, sql: str, *values: str) -> dict[str, Answer]:
        return {id_: decode(answer) for id_, answer in self._database.query(sql, values)}


def text_digest(text: str) -> bytes:
    """The same for texts that differ only in case or spacing."""
    return sha256(" ".join(unicodedata.normalize("NFC", text).casefold().split()).encode()).digest()[:16]


@lru_cache(maxsize=4096)
def decode(stored: str) -> Answer:
    return tuple(json.loads(stored))
