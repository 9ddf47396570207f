"""From the files and folders that a user names to one stream of documents."""

import os
import sqlite3
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from estante.errors import InputError
from estante.formats.document import Document, Retraction, Skipped
from estante.formats.filesystem import is_file, literal, reachable
from estante.formats.output import COLLECTION_FILE
from estante.formats.own_outputs import own_files
from estante.formats.readers import NO_ID, ColumnError, LocatedDocument, Source
from estante.formats.readers.containers import is_litter
from estante.formats.reading import read_sources
from estante.formats.text import STDIN, StrPath, source_name, storable, unreadable
from estante.messages import Message
from estante.progress import inform

_REPEATED = ("formats.repeated-name", "formats.repeated-id", "collection.sources-share-id")
_NAMED = 20
_HELD_IDS = 2**17


def read_documents(
    sources: Iterable[StrPath],
    *,
    text_column: str | Sequence[str] | None = None,
    id_column: str | None = None,
    encoding: str | None = None,
    skipped: list[Skipped],
) -> Iterator[Document]:
    """Stream the documents of files, folders and ``-``, in the order given.

    Where there are several files, one that gives no document is added to `skipped` and the rest go on.
    """
    found = read_files(sources, text_column, id_column, skipped, encoding=encoding, retracting=False)
    return (document for document in found if isinstance(document, Document))


def read_files(
    sources: Iterable[StrPath],
    text_column: str | Sequence[str] | None,
    id_column: str | None,
    skipped: list[Skipped],
    *,
    encoding: str | None = None,
    workers: int | None = None,
    retracting: bool = True,
    rename: Callable[[Source, Iterator[LocatedDocument]], Iterator[LocatedDocument]] | None = None,
) -> Iterator[Document | Retraction]:
    """`read_documents` for whoever can take rows back: it skips a folder's half-broken file too.

    `rename` may give a file's documents other ids, before repeated ones are looked for.
    """
    named = {os.path.realpath(source): Path(source) for source in sources}
    paths = list(named.values())
    for path in (path for path in paths if str(path) != STDIN):
        _check(path)
    own: list[Path] = []
    options = Source(Path(), "", text_column, id_column, encoding=encoding)
    files = (file for path in paths for file in _files(path, options, own))
    with closing(SeenIds()) as ids, closing(read_sources(files, skipped, workers)) as read:
        for source, located in read:
            count = 0
            try:
                for document in ids.distinct(rename(source, located) if rename else located, source):
                    count += 1
                    yield document
            except InputError as error:
                unclear = isinstance(error, ColumnError)
                if count or error.code in _REPEATED:  # part of a file must not pass for the whole
                    goes_on = retracting and source.in_folder and not unclear
                else:
                    goes_on = source.in_folder or (len(paths) > 1 and not unclear)
                if not goes_on:
                    raise
                ids.forget()
                skipped.append(Skipped.because(source.called, error))
                if count:
                    yield Retraction(count)
    if own := [file for file in own if os.path.realpath(file) not in named]:
        inform("formats.own-outputs", n=len(own), paths=[source_name(file) for file in own[:_NAMED]])


def _files(path: Path, options: Source, own: list[Path]) -> Iterator[Source | Skipped]:
    in_folder = str(path) != STDIN and path.is_dir()
    for file in _walk(path, own, set()) if in_folder else [path]:
        if isinstance(file, Skipped):
            yield file
            continue
        name = storable(file.relative_to(path if in_folder else file.parent).as_posix())
        # Accents are composed, as people type them, though macOS stores them apart.
        name = "stdin" if str(file) == STDIN else unicodedata.normalize("NFC", name)
        source = replace(options, path=file, name=name, in_folder=in_folder)
        if in_folder and (far := reachable(file)) != file:
            source = replace(source, path=far, shown=source_name(file))
        yield source


def _check(path: Path) -> None:
    try:
        path.stat()
    except OSError as error:
        raise unreadable(path, error) from error
    if is_file(path / COLLECTION_FILE):
        raise InputError(path, "formats.is-collection")


def _walk(folder: Path, own: list[Path], visited: set[Path]) -> Iterator[Path | Skipped]:
    """The files under a folder in order of name, entering each real folder once. Estante's go to `own`."""
    if (real := literal(folder).resolve()) in visited:
        return
    visited.add(real)
    try:
        entries = {entry.name: (entry.is_dir(), entry.is_file()) for entry in literal(folder).iterdir()}
    except OSError as error:
        yield Skipped.because(source_name(folder), unreadable(folder, error))
        return
    if COLLECTION_FILE in entries:
        own.append(folder)
        return
    is_own = own_files(literal(folder))
    for name, (is_dir, is_regular) in sorted(entries.items()):
        if is_litter(name):
            continue
        if is_dir:
            yield from _walk(folder / name, own, visited)
        elif is_regular and is_own(name):
            own.append(folder / name)
        elif is_regular:
            yield folder / name
        else:
            yield Skipped(source_name(folder / name), Message("formats.special-file"))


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
