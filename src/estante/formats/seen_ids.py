"""Refusing an id that two documents of one addition share, and saying where both are."""

import sqlite3
from collections.abc import Iterable, Iterator

from estante.formats.document import Document
from estante.formats.readers import NO_ID, ColumnError, LocatedDocument, Source
from estante.formats.text import source_name
from estante.messages import Message

_HELD_IDS = 2**17


class SeenIds:
    """Where each id was first seen, kept past `_HELD_IDS` in a temporary database to bound memory."""

    def __init__(self) -> None:
        self._database = sqlite3.connect("", check_same_thread=False)
        self._database.execute("CREATE TABLE seen (id TEXT PRIMARY KEY, place INT, line INT) WITHOUT ROWID")
        self._held: dict[str, tuple[int, int | None]] = {}
        self._places: list[str] = []
        #: The first place of the source being read.
        self._start = 0

    def distinct(self, located: Iterable[LocatedDocument], source: Source) -> Iterator[Document]:
        """One source's documents, up to one whose id was seen before."""
        current, file, execute = None, source_name(source.path), self._database.execute
        held, place = self._held, len(self._places)
        self._start = place
        for document, line, sheet in located:
            if sheet != current:
                current = sheet
                self._places.append(Message("formats.sheet", source=file, sheet=sheet) if sheet else file)
                place = len(self._places) - 1
            if (first := held.get(document.id)) is not None:
                raise self._repeated(document, line, source, *first)
            if len(held) < _HELD_IDS and not self._database.total_changes:
                held[document.id] = place, line
            elif not execute(
                "INSERT OR IGNORE INTO seen VALUES (?, ?, ?)", (document.id, place, line)
            ).rowcount:
                [first] = execute("SELECT place, line FROM seen WHERE id = ?", [document.id])
                raise self._repeated(document, line, source, *first)
            yield document

    def forget(self) -> None:
        """Free the ids of the last source."""
        self._database.execute("DELETE FROM seen WHERE place >= ?", [self._start])
        while self._held and next(reversed(self._held.values()))[0] >= self._start:
            self._held.popitem()

    def _repeated(
        self, document: Document, line: int | None, source: Source, place: int, at: int | None
    ) -> ColumnError:
        first = Message("formats.line", source=self._places[place], line=at) if at else self._places[place]
        code = "formats.repeated-name" if document.id.startswith(source.name) else "formats.repeated-id"
        if place < len(self._places) - 1 and code == "formats.repeated-id":  # another file or sheet
            code = "collection.sources-share-id"
        values = {"id": document.id, "first": first, "option": source.option.format("id"), "none": NO_ID}
        return ColumnError(self._places[-1], code, line, columns=document.metadata, **values)

    def close(self) -> None:
        self._database.close()
