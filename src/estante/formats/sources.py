"""From the files and folders that a user names to one stream of documents."""

import os
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from estante.errors import InputError
from estante.formats.document import Document, Retraction, Skipped
from estante.formats.filesystem import canonical, is_file, literal, reachable
from estante.formats.output import COLLECTION_FILE
from estante.formats.own_outputs import own_files
from estante.formats.readers import ColumnError, LocatedDocument, Source
from estante.formats.readers.containers import is_litter
from estante.formats.reading import read_sources
from estante.formats.seen_ids import SeenIds
from estante.formats.text import STDIN, StrPath, source_name, storable, unreadable
from estante.messages import Message
from estante.progress import inform

_REPEATED = ("formats.repeated-name", "formats.repeated-id", "collection.sources-share-id")
_NAMED = 20


def read_documents(
    sources: Iterable[StrPath],
    *,
    text_column: str | Sequence[str] | None = None,
    id_column: str | None = None,
    encoding: str | None = None,
    skipped: list[Skipped],
) -> list[Document]:
    """The documents of `read_files` that are not retracted, for sources that fit in memory."""
    documents: list[Document] = []
    for found in read_files(sources, text_column, id_column, skipped, encoding=encoding):
        if isinstance(found, Retraction):
            del documents[-found.count :]
        else:
            documents.append(found)
    return documents


def read_files(
    sources: Iterable[StrPath],
    text_column: str | Sequence[str] | None,
    id_column: str | None,
    skipped: list[Skipped],
    *,
    encoding: str | None = None,
    workers: int | None = None,
    rename: Callable[[Source, Iterator[LocatedDocument]], Iterator[LocatedDocument]] | None = None,
) -> Iterator[Document | Retraction]:
    """Stream the documents of files, folders and ``-``, in the order given.

    Where there are several files, one that gives no document is added to `skipped` and the rest go on. So is
    a folder's half-broken file, whose documents are then retracted.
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
                    goes_on = source.in_folder and not unclear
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
    if (real := canonical(folder)) in visited:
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
