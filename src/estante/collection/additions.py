"""Adding documents whole or not at all, taking the last addition back, and the files that were left out."""

import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from estante.collection.database import Database
from estante.collection.documents import Changes, Documents
from estante.collection.set_aside import SetAside
from estante.collection.sheets import Sheets
from estante.collection.staging import Stage, staging
from estante.errors import EstanteError
from estante.formats.document import Document, Retraction, Skipped
from estante.messages import Message

#: `copied` does not check an addition of fewer documents.
_MIN_CHECKED = 10
#: The documents that taking an addition back would displace, given its boundary.
_DISPLACED = (
    "SELECT id FROM documents WHERE position > ?1 UNION ALL SELECT id FROM earlier_versions WHERE unrelated"
)


@dataclass(frozen=True, slots=True)
class Addition:
    """An addition that can be taken back. Doing so would set aside the `answers` on its documents."""

    number: int
    #: In UTC.
    time: str
    sources: tuple[str, ...]
    added: int
    replaced: int
    answers: int


@dataclass(frozen=True, slots=True)
class Undone:
    """The documents that an undoing took out and restored, and the answers set aside and brought back."""

    removed: int
    restored: int
    set_aside: int
    brought_back: int


class Additions:
    """The record of what came into a collection."""

    def __init__(self, database: Database, documents: Documents) -> None:
        self._database, self._documents = database, documents
        self._aside, self._sheets = SetAside(database), Sheets(database)

    def add(
        self,
        documents: Iterable[Document | Retraction],
        *,
        sources: Sequence[str] = (),
        prefix: str = "",
        replace: bool = False,
        advance: Callable[[int], object] = lambda n: None,
        finish: Callable[[], None] = lambda: None,
    ) -> Changes:
        """Read and compare with no lock held, then store in one transaction, which also runs `finish`."""
        from estante.collection.identity import Planner  # most commands only read

        if "\0" in prefix:
            raise EstanteError("collection.null-in-id", id=prefix)
        with staging(self._database, prefix) as stage:
            stage.fill(documents, advance)
            planner = Planner(stage, sources)
            with self._database.snapshot():
                planned_at = self._state()
                planner.plan(replace=replace)
            with self._database.transaction():
                if self._state() != planned_at:  # another process changed the documents meanwhile
                    planner.plan(replace=replace)
                changes = self._commit(stage, sources)
                finish()
        return changes

    def last(self) -> Addition | None:
        """The addition that `undo` would take back."""
        sql = "SELECT number, time, sources, added, replaced, boundary FROM additions WHERE boundary NOT NULL"
        for number, time, sources, added, replaced, boundary in self._database.query(sql):
            answers = self._aside.count_on(_DISPLACED, [boundary])
            return Addition(number, time, tuple(json.loads(sources)), added, replaced, answers)
        return None

    def ids(self) -> list[str]:
        """The documents that the last addition brought or replaced."""
        new = "SELECT id FROM documents WHERE position > (SELECT max(boundary) FROM additions)"
        return [id_ for (id_,) in self._database.query(f"{new} UNION ALL SELECT id FROM earlier_versions")]

    def copied(self, added: int) -> tuple[str, str] | None:
        """If most of the documents just `added` were here under other ids, the two ids of one.

        It reads every digest, so an addition that is small, or small beside the collection, is not checked.
        """
        from estante.collection.unnamed import DISTINCTIVE

        if not (added >= _MIN_CHECKED and 0 < len(self._documents) - added <= 100 * added):
            return None
        query, boundary = self._database.query, self._database.value("SELECT max(boundary) FROM additions")
        sql = "SELECT digest, id FROM documents WHERE position > ? AND characters >= ? LIMIT 100"
        new = dict(query(sql, [boundary, DISTINCTIVE]))
        sql = (
            f"SELECT digest, id FROM documents WHERE position <= ? AND digest IN ({','.join('?' * len(new))})"
        )
        old = dict(query(sql, [boundary, *new]))
        return next((new[x], old[x]) for x in old) if 2 * len(old) > len(new) else None

    def undo(self, number: int | None = None) -> Undone:
        """Take back the last addition, if it is the one of this `number`."""
        query = self._database.query
        with self._database.transaction():
            rows = query("SELECT number, boundary, sheets FROM additions WHERE boundary NOT NULL")
            if not rows or number not in (None, rows[0][0]):
                raise EstanteError("collection.nothing-to-undo")
            _, boundary, sheets = rows[0]
            set_aside = self._aside.take(_DISPLACED, [boundary])
            query("INSERT OR IGNORE INTO taken_back SELECT id FROM documents WHERE position > ?", [boundary])
            removed = self._documents.delete_where("position > ?", [boundary])
            self._documents.rewrite("SELECT * FROM earlier_versions")
            back = self._aside.bring_back("SELECT id FROM earlier_versions WHERE text NOT NULL")
            self._sheets.take_back(sheets)
            restored = self._database.value("SELECT count(*) FROM earlier_versions")
            self._close()
        return Undone(removed, restored, set_aside, back)

    def _close(self) -> None:
        """Make the last addition final, in the caller's transaction, and drop the texts that it replaced."""
        self._database.query("UPDATE additions SET boundary = NULL WHERE boundary NOT NULL")
        self._database.query("DELETE FROM earlier_versions")

    def erase(self, ids: Sequence[str]) -> None:
        """Forget these ids, and all that an undoing would bring back, in the caller's transaction."""
        listed = "SELECT value FROM json_each(?1)", [json.dumps(list(ids))]
        self._aside.erase(*listed)
        self._sheets.forget(ids)
        self._database.query(f"DELETE FROM left_out WHERE path IN ({listed[0]})", listed[1])
        for table in ("additions", "earlier_versions", "taken_back"):
            self._database.query(f"DELETE FROM {table}")

    def departed(self, ids: Sequence[str]) -> set[str]:
        """Those of these ids whose documents were taken back, and of which something is left to erase."""
        gone = "SELECT id FROM taken_back UNION SELECT id FROM set_aside"
        gone += " INTERSECT SELECT value FROM json_each(?)"
        return {id_ for (id_,) in self._database.query(gone, [json.dumps(list(ids))])}

    def left_out(self) -> list[Skipped]:
        """The files that gave no document, and that nobody has dismissed."""
        rows = self._database.query("SELECT path, reason FROM left_out ORDER BY rowid")
        return [Skipped(path, json.loads(reason, object_hook=_as_message)) for path, reason in rows]

    def leave_out(self, skipped: Iterable[Skipped]) -> None:
        rows = [(file.path, json.dumps(_as_data(file.reason), default=str)) for file in skipped]
        with self._database.transaction() as connection:
            connection.executemany("REPLACE INTO left_out VALUES (?, ?)", rows)

    def dismiss(self, paths: Iterable[str] | None = None) -> None:
        """Forget these left-out files, or all."""
        sql = "DELETE FROM left_out WHERE ?1 IS NULL OR path IN (SELECT value FROM json_each(?1))"
        self._database.query(sql, [None if paths is None else json.dumps(list(paths))])

    def _state(self) -> tuple[Any, ...]:
        return self._documents.revision, *self._database.query(
            "SELECT count(*), count(boundary) FROM additions"
        )

    def _commit(self, stage: Stage, sources: Sequence[str]) -> Changes:
        from estante.collection.identity import UNRELATED

        query, changes = self._database.query, Changes.of(stage)
        if changes.added or changes.replaced:  # sending the same again leaves the last addition as it is
            self._close()
            query(
                "INSERT INTO additions (sources, added, replaced, sheets, boundary) "
                "SELECT ?, ?, ?, ?, coalesce(max(position), 0) FROM documents",
                [json.dumps(list(sources)), changes.added, changes.replaced, self._sheets.newest()],
            )
            query(
                "INSERT INTO earlier_versions SELECT id, fate = 'unrelated', characters, digest, metadata, "
                "analysis, iif(fate = 'metadata', NULL, text) FROM plan JOIN documents USING (id) "
                "WHERE fate NOT IN ('new', 'same')"
            )
            changes.set_aside = self._aside.take(UNRELATED)
            self._documents.store(stage)
            changes.brought_back = self._aside.bring_back(
                "SELECT id FROM plan WHERE fate NOT IN ('same', 'metadata')"
            )
        stage.record_layouts(self._sheets)
        return changes


def _as_data(value: Any) -> Any:
    """A message as JSON, so that it can be said later in any language."""
    value = getattr(value, "message", value)
    if isinstance(value, Message):
        return {"$code": value.code, **{name: _as_data(each) for name, each in value.values.items()}}
    return list(map(_as_data, value)) if isinstance(value, list | tuple) else value


def _as_message(data: dict[str, Any]) -> Any:
    return Message(data.pop("$code"), **data) if "$code" in data else data
