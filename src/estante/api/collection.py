"""Opening a collection, putting documents in it and taking them out for good."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from estante.collection import Collection, Runner
from estante.collection.additions import Addition, Undone
from estante.errors import BusyError, EstanteError
from estante.formats.document import Document, Retraction, Skipped
from estante.formats.text import StrPath, check_encoding, open_text, storable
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


def open_collection(
    path: StrPath | None = None,
    *,
    create: bool = False,
    language: str | None = None,
    language_model: StrPath | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    finish_removals: bool = True,
) -> Collection:
    """Open the collection in a folder, or a temporary one. Use it in a ``with`` block.

    A `language` (``pt`` or ``en``) has every document read in it, and ``auto`` each in its own, as at first.
    The collection remembers that, and a `language_model` (a spaCy model's folder).
    Long work runs on `workers` processes, every core by default, or on a Dask `scheduler`.
    A removal that was asked for and never done is done now, unless `finish_removals` is false.
    """
    folder = None if language_model is None else Path(language_model).resolve()
    forget, language = language == "auto", None if language == "auto" else language
    if folder is not None or language is not None:
        from estante.language.models import Language, language_of, model_in

        if folder is not None:
            Language(language or language_of(model_in(folder)), folder).model()
        elif language is not None:
            Language(language)
    collection = Collection(path, create=create, runner=Runner(workers, scheduler))
    if (forget or language is not None) and language != collection.database.setting("language"):
        collection.database.set("language", language)
    if folder is not None:
        for name in ("language_model", f"language_model/{language_of(model_in(folder))}"):
            collection.database.set(name, str(folder))
    if finish_removals:
        _try_to_finish_removals(collection)
    return collection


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
            from estante.api.export import PARTS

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
    undone = collection.additions.undo(number)
    _after_change(collection, undone.set_aside, undone.brought_back)
    return undone


def _after_change(collection: Collection, set_aside: int, brought_back: int) -> None:
    from estante.api.arrivals import label_new_documents

    if set_aside:
        warn("collection.answers-set-aside", n=set_aside)
    if brought_back:
        inform("collection.answers-brought-back", n=brought_back)
    label_new_documents(collection)


def remove_documents(collection: Collection, ids: str | Iterable[str]) -> int:
    """Remove documents with their labels and answers, and erase their text from every file.

    An id that is no document's is an error, and nothing is then removed. Returns how many were.
    """
    return _remove(collection, _checked(collection, ids))


def owe_removal(collection: Collection, ids: str | Iterable[str]) -> None:
    """Note a removal at once, for `finish_removals` or whoever next opens the collection to do."""
    collection.owe_removal(_checked(collection, ids))


def cancel_removal(collection: Collection, ids: Iterable[str]) -> None:
    """Keep documents whose removal is still owed."""
    collection.owe_removal(ids, owed=False)


def finish_removals(collection: Collection) -> int:
    """Do the removals that are owed, and count the documents."""
    owed = collection.owed_removals()
    return _remove(collection, owed) if owed else 0


def _try_to_finish_removals(collection: Collection) -> None:
    """The collection opens either way, and the removal stays owed."""
    if not collection.read_only and collection.owed_removals():
        collection.found_removing = True
        inform("collection.finishing-removal")
        try:
            with suppress(BusyError):
                finish_removals(collection)
        except EstanteError as error:
            log.warning(error.message)


def _checked(collection: Collection, ids: str | Iterable[str]) -> list[str]:
    wanted = list(dict.fromkeys([ids] if isinstance(ids, str) else ids))
    known = collection.documents.keys_of(wanted).keys() | collection.additions.departed(wanted)
    absent = [id_ for id_ in wanted if id_ not in known]
    rerun = collection.found_removing and not known
    if absent and not rerun:
        code = "collection.no-such-ids" if len(absent) > 1 else "collection.no-such-id"
        raise EstanteError(code, path=collection.path, id=absent[0], more=len(absent) - 1)
    return wanted


def _remove(collection: Collection, ids: Sequence[str]) -> int:
    from estante.thesaurus.judging.erasure import withdrawal

    return collection.remove(ids, partial(withdrawal, collection))


def read_ids(path: StrPath) -> list[str]:
    """The ids in a table's ``id`` column, such as a labels file's, or in a .txt file with one a line."""
    from estante.formats.tables import FILE_NAMES, ID_NAMES, read_rows

    if str(path).lower().endswith((".txt", "-")):
        with open_text(path) as lines:
            return [line.strip() for line in lines if line.strip()]
    return [row["id"] for row in read_rows(path, {"id": (*ID_NAMES, *FILE_NAMES)}) if row["id"]]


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
