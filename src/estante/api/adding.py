"""Putting documents in a collection, and taking the last addition back."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from estante.api.removal import finish_removals
from estante.collection import Collection
from estante.collection.additions import Addition, Undone
from estante.errors import EstanteError
from estante.formats.document import Document, Retraction, Skipped
from estante.formats.text import check_encoding, storable
from estante.messages import Message
from estante.progress import inform, log, track, warn

#: Skipped files beyond this many reasons, or this many for one reason, are only counted.
NAMED_SKIPS, NAMED_ALIKE = 50, 20


@dataclass(frozen=True, slots=True)
class Added:
    """What an addition did."""

    added: int
    replaced: int
    unchanged: int
    skipped: tuple[Skipped, ...]
    #: The answers that left with a text that an unrelated one replaced, and those that returned with theirs.
    set_aside: int = 0
    brought_back: int = 0
    #: The files that were added, but some of whose pages, sheets or cells gave no text.
    incomplete: tuple[Skipped, ...] = ()

    def warn_of_skipped(self) -> None:
        """Name and count what gave no text, on the ``estante`` logger."""
        for heading, files in (("collection.skipped", self.skipped), ("reading.incomplete", self.incomplete)):
            if files:
                log.warning(_describe(files, heading))


def add_documents(
    collection: Collection,
    sources: Any,
    *,
    text_column: str | Sequence[str] | None = None,
    id_column: str | None = None,
    encoding: str | None = None,
    prefix: str = "",
    replace: bool = False,
) -> Added:
    """Add files, folders, `Document`s, texts, dicts, or a data frame or column: all of them or none.

    An edit of a document replaces it and keeps its answers. An unrelated text under a known id raises
    `IdClashError`: put a `prefix` before the new ids to keep both, or `replace` the old and set its answers
    aside. The prefix ``auto`` is each file's own path. Rows without ids are known by their text.
    Strings are paths unless they read as prose. A folder that `export_collection` wrote brings people's
    work too. Several `text_column`s are joined in order.
    `encoding` names that of text files, such as ``cp850``, where it is not recognised.
    """
    from estante.collection.exports import Export, is_export
    from estante.collection.prefixes import AUTO, folder_prefix, named_by_file
    from estante.formats.frames import paths_and_documents
    from estante.formats.sources import read_files

    encoding = check_encoding(encoding) if encoding else None
    skipped: list[Skipped] = []
    exports: list[tuple[Export, str]] = []
    names: list[str] = []
    by_file, prefix = prefix == AUTO, "" if prefix == AUTO else prefix
    rename, workers = named_by_file if by_file else None, collection.layers.runner.workers

    def documents() -> Iterator[Document | Retraction]:
        paths, count = [], 0
        for source in paths_and_documents(sources, text_column, id_column):
            if isinstance(source, Document):
                yield source
                continue
            names.append(storable(os.fspath(source)))
            if is_export(source):
                export, front = Export(Path(source)), folder_prefix(source) if by_file else ""
                exports.append((export, prefix + front))
                yield from export.documents(front)
            else:
                paths.append(source)
        for found in read_files(
            paths, text_column, id_column, skipped, encoding=encoding, workers=workers, rename=rename
        ):
            count += 1 if isinstance(found, Document) else -found.count
            yield found
        if paths and not count and not exports:
            reason = _describe(skipped) if skipped else Message("collection.name-a-source")
            raise EstanteError("collection.none-found", paths=names, reason=reason)

    def restore_work() -> None:
        for export, front in exports:
            from estante.api.export_parts import PARTS

            export.restore_work(collection, PARTS, front)
        if exports:
            from estante.api.categories import warn_of_stranded

            warn_of_stranded(collection)

    return add_batch(
        collection,
        documents(),
        sources=names,
        prefix=prefix,
        replace=replace,
        skipped=skipped,
        finish=restore_work,
    )


def add_batch(
    collection: Collection,
    documents: Iterable[Document | Retraction],
    *,
    sources: Sequence[str] = (),
    prefix: str = "",
    replace: bool = False,
    skipped: Sequence[Skipped] = (),
    finish: Callable[[], None] = lambda: None,
) -> Added:
    """`add_documents`, for whoever reads the files. `sources` and `skipped` may fill up as they are read."""
    from estante.formats.scans.queue import reading_scans

    last_key = collection.labels.last_key()

    def record() -> None:
        finish()
        if adopted := collection.labels.answers.adopt_outside(after=last_key):
            inform("learning.examples-arrived", n=adopted)
        collection.additions.dismiss(sources)
        collection.additions.leave_out(skipped)

    finish_removals(collection)  # else one might fall on the next text to have its id
    scans = reading_scans(collection.derived("scans"), collection.layers.runner.workers)
    with scans, track("collection.reading") as advance:
        changes = collection.additions.add(
            documents, sources=sources, prefix=prefix, replace=replace, advance=advance, finish=record
        )
    if changes.added and not prefix and (copy := collection.additions.copied(changes.added)):
        warn("collection.added-twice", new=copy[0], old=copy[1])
    if changes.replaced:
        inform("collection.replaced", n=changes.replaced)
    _after_change(collection, changes.set_aside, changes.brought_back)
    counts = changes.added, changes.replaced, changes.unchanged
    whole, in_part = (tuple(file for file in skipped if file.in_part is kind) for kind in (False, True))
    return Added(*counts, whole, changes.set_aside, changes.brought_back, in_part)


def last_addition(collection: Collection) -> Addition | None:
    """The addition that `undo_addition` would take back. There is none after an undoing or a removal."""
    return collection.additions.last()


def undo_addition(collection: Collection, number: int | None = None) -> Undone:
    """Take back the last addition that changed anything; with a `number`, only if it is that one.

    Its new documents go, and what it replaced comes back with its answers. Answers about the texts that go
    are set aside, and return if those texts are added again. Nothing is erased: `remove_documents` does that.
    """
    finish_removals(collection)
    try:
        undone = collection.additions.undo(number)
    except EstanteError as error:
        if error.code == "collection.nothing-to-undo":  # an undoing that was killed may still owe labels
            _after_change(collection, 0, 0)
        raise
    _after_change(collection, undone.set_aside, undone.brought_back)
    return undone


def _after_change(collection: Collection, set_aside: int, brought_back: int) -> None:
    from estante.api.arrivals import label_new_documents

    if set_aside:
        warn("collection.answers-set-aside", n=set_aside)
    if brought_back:
        inform("collection.answers-brought-back", n=brought_back)
    label_new_documents(collection)


def _describe(skipped: Sequence[Skipped], heading: str = "collection.skipped") -> Message:
    """A line for each reason. Each message holds the ones above it, so that all can be translated."""
    paths: dict[Message, list[str]] = {}
    for file in skipped:
        paths.setdefault(file.reason.values["gaps"] if file.in_part else file.reason, []).append(file.path)
    told, more = Message(heading, n=len(skipped)), len(skipped)
    for reason, alike in list(paths.items())[:NAMED_SKIPS]:
        named: Any = alike[:NAMED_ALIKE]
        if len(alike) > NAMED_ALIKE:
            named = Message("reading.and-others", paths=named, n=len(alike) - NAMED_ALIKE)
        told = Message("collection.skipped-file", above=told, path=named, reason=reason)
        more -= len(alike)
    return Message("collection.skipped-more", above=told, n=more) if more else told
