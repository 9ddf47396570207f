"""People's edits of the list of names, kept in the collection's database: no rebuild touches them."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any, Literal

from estante.collection import Collection
from estante.collection.database import Database
from estante.collection.exports import ExportPart, Manifest
from estante.errors import EstanteError
from estante.text.traces import only_in

ACTIONS = ("merge", "split", "rename", "hide", "unhide")
Action = Literal["merge", "split", "rename", "hide", "unhide"]
_MANIFEST_KEY = "name_edits"


@dataclass(frozen=True, slots=True)
class NameEdit:
    """One change that someone made to the list of names."""

    #: What `undo_name_edit` takes.
    number: int
    #: ``merge``, ``split``, ``rename``, ``hide`` or ``unhide``.
    action: str
    #: A writing of each name that it is about; for a split, the name and then the writings taken from it.
    names: tuple[str, ...]
    #: The heading and the kind that it gives, if any.
    heading: str | None
    kind: str | None
    #: In UTC.
    time: str


class NameEdits:
    """The edits in force, oldest first."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[NameEdit]:
        rows = self._database.query(
            "SELECT number, action, names, heading, kind, time FROM name_edits ORDER BY 1"
        )
        return [
            NameEdit(number, action, tuple(json.loads(names)), *rest) for number, action, names, *rest in rows
        ]

    def add(
        self, action: Action, names: Sequence[str], heading: str | None = None, kind: str | None = None
    ) -> NameEdit:
        sql = (
            "INSERT INTO name_edits (action, names, heading, kind) VALUES (?, ?, ?, ?) RETURNING number, time"
        )
        with self._database.transaction():
            ((number, time),) = self._database.query(sql, [action, json.dumps(list(names)), heading, kind])
        return NameEdit(number, action, tuple(names), heading, kind, time)

    def remove(self, number: int) -> None:
        with self._database.transaction() as connection:
            connection.execute("DELETE FROM name_edits WHERE number = ?", [number])

    def writings(self) -> set[str]:
        """All the text in the edits that may have come from a document."""
        return {text for edit in self.all() for text in (*edit.names, edit.heading) if text}

    def forget(self, writings: set[str]) -> None:
        """Take these writings out of the edits. An edit that is left with nothing to say goes."""
        for edit in self.all():
            names = [name for name in edit.names if name not in writings]
            heading = None if {edit.heading, edit.names[0]} & writings else edit.heading
            void = len(names) < (2 if edit.action in ("merge", "split") else 1)
            void |= edit.action == "split" and edit.names[0] in writings
            if void or (edit.action == "rename" and not heading and not edit.kind):
                self.remove(edit.number)
            elif (tuple(names), heading) != (edit.names, edit.heading):
                sql = "UPDATE name_edits SET names = ?, heading = ? WHERE number = ?"
                self._database.query(sql, [json.dumps(names), heading, edit.number])

    def lacking(self, records: Iterable[Mapping[str, Any]]) -> list[NameEdit]:
        """Those of an export's edits that are not here."""
        here = {replace(edit, number=0) for edit in self.all()}
        return [edit for edit in map(_exported, records) if edit not in here]


def withdrawal(collection: Collection, ids: Iterable[str]) -> Callable[[], None]:
    """Read the texts now, and return the work for the removal's transaction."""
    edits = NameEdits(collection.database)
    return partial(edits.forget, only_in(collection, set(ids), edits.writings()))


def _exported(record: Mapping[str, Any]) -> NameEdit:
    try:
        edit = NameEdit(**{**record, "number": 0, "names": tuple(record["names"])})
        texts = (*edit.names, edit.time, edit.heading or "", edit.kind or "")
        if edit.action in ACTIONS and edit.names and all(isinstance(text, str) for text in texts):
            return edit
    except (KeyError, TypeError):
        pass
    raise EstanteError("names.bad-export")


def _dump(collection: Collection) -> Manifest:
    edits = NameEdits(collection.database).all()
    return {_MANIFEST_KEY: list(map(asdict, edits))} if edits else {}


def _restore(collection: Collection, manifest: Manifest, ids: Mapping[str, str]) -> None:
    for edit in NameEdits(collection.database).lacking(manifest.get(_MANIFEST_KEY, ())):
        row = [edit.action, json.dumps(edit.names), edit.heading, edit.kind, edit.time]
        collection.database.query("INSERT INTO name_edits VALUES (NULL, ?, ?, ?, ?, ?)", row)


PART = ExportPart(
    _dump,
    _restore,
    lambda collection, manifest: len(NameEdits(collection.database).lacking(manifest.get(_MANIFEST_KEY, ()))),
)
