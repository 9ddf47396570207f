"""Laying people's edits over the grouping. They are replayed in order, so undoing one is leaving it out."""

import sqlite3
from collections import defaultdict
from collections.abc import Sequence
from hashlib import sha256
from typing import Any, NamedTuple

from estante.entities.categories import PERSON
from estante.entities.name_lists import NameLists
from estante.entities.names.edits import NameEdit
from estante.entities.names.entries import aggregate_entries
from estante.entities.names.index import search_words
from estante.entities.names.keys import listed_form

#: Starts the entry of a writing that was split from others with the same key. No key has it.
_APART = "\x1f"


class _Label(NamedTuple):
    name: str | None = None
    category: str | None = None
    hidden: bool = False


class _Row(NamedTuple):
    variant: int
    key: str
    shown: str
    context: str
    mentions: int
    root: str


def apply_edits(connection: sqlite3.Connection, edits: Sequence[NameEdit], lists: NameLists) -> None:
    """Bring the entries up to date with the variants and the edits, writing only what changes."""
    digest, query = sha256(repr(edits).encode()).hexdigest(), connection.execute
    if query("SELECT 1 FROM replayed WHERE digest = ?", [digest]).fetchone():
        return
    with connection:
        query("DELETE FROM replayed")  # the first write waits for any other
        replay = Replay(connection, edits, lists)
        earlier = dict(query("SELECT variant, root FROM variants WHERE entry != root"))
        moves = ((entry, variant) for variant, entry in (earlier | replay.moved).items())
        connection.executemany("UPDATE variants SET entry = ?1 WHERE variant = ?2 AND entry != ?1", moves)
        labels = {(entry, *label, search_words(label.name or "")) for entry, label in replay.labels.items()}
        changed = labels.symmetric_difference(query("SELECT * FROM labels"))
        connection.executemany("INSERT INTO stale VALUES (?)", (row[:1] for row in changed))
        query("DELETE FROM labels")
        connection.executemany("INSERT INTO labels VALUES (?, ?, ?, ?, ?)", labels)
        aggregate_entries(connection, lists)
        query("INSERT INTO replayed VALUES (?)", [digest])


class Replay:
    """Where the edits put the variants that they move, and what they say of entries.

    An edit whose writings no document has does nothing until one does.
    """

    def __init__(self, connection: sqlite3.Connection, edits: Sequence[NameEdit], lists: NameLists) -> None:
        self._connection, self._lists = connection, lists
        self.moved: dict[int, str] = {}
        self.labels: dict[str, _Label] = {}
        self._arrived: dict[str, list[_Row]] = defaultdict(list)
        for edit in edits:
            found = list(dict.fromkeys(filter(None, map(self.entry_of, edit.names))))
            if edit.action == "split":
                self._split(self.entry_of(edit.names[0]), edit.names[1:])
            elif edit.action == "merge" and found:
                for other in found[1:]:
                    self._move(self._members(other), found[0])
                    self.labels.pop(other, None)
                self._label(found[:1], name=self.labels.get(found[0], _Label()).name or edit.heading)
            elif edit.action == "rename":
                self._label(found, name=edit.heading, category=edit.kind)
            else:
                self._label(found, hidden=edit.action == "hide")

    def entry_of(self, writing: str) -> str | None:
        """The entry that a writing stands for by itself, else the one that has most of its mentions.

        When the last document with that very writing is gone, it is found by its key.
        """

        def rank(row: _Row) -> tuple[bool, bool, int, str]:
            return self._entry(row) in (row.key, _APART + writing), not row.context, row.mentions, row.root

        keys = (listed_form(writing, category, self._lists)[1] for category in (None, PERSON))
        rows = self._rows("shown = ?", writing) or [row for key in keys for row in self._rows("key = ?", key)]
        return self._entry(max(rows, key=rank)) if rows else None

    def _split(self, entry: str | None, writings: Sequence[str]) -> None:
        """The writings go where their key would be by itself, so that they join others of their like."""
        members = self._members(entry) if entry else []
        if leaving := sorted(
            (x for x in members if x.shown in writings), key=lambda x: writings.index(x.shown)
        ):
            first = leaving[0]
            if entry and (label := self.labels.get(entry)) and label.name in writings:
                self.labels[entry] = label._replace(name=None)
            self._move(leaving, _APART + first.shown if first.key == entry else first.key)

    def _label(self, entries: Sequence[str], **said: Any) -> None:
        given = {field: value for field, value in said.items() if value is not None}
        for entry in entries:
            self.labels[entry] = self.labels.get(entry, _Label())._replace(**given)

    def _entry(self, row: _Row) -> str:
        return self.moved.get(row.variant, row.root)

    def _members(self, entry: str) -> list[_Row]:
        own = self._rows("entry = ?1 AND root = ?1", entry) + self._rows("entry != root AND root = ?", entry)
        return [row for row in dict.fromkeys(own + self._arrived[entry]) if self._entry(row) == entry]

    def _move(self, rows: list[_Row], entry: str) -> None:
        self.moved |= {row.variant: entry for row in rows}
        self._arrived[entry] += rows

    def _rows(self, condition: str, value: str) -> list[_Row]:
        sql = f"SELECT {', '.join(_Row._fields)} FROM variants WHERE {condition}"
        return list(map(_Row._make, self._connection.execute(sql, [value])))
