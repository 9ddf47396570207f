"""Opening a collection, putting documents in it and taking them out for good."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from estante.collection import Collection, Runner
from estante.errors import EstanteError
from estante.formats.document import Document, Skipped
from estante.formats.text import StrPath, open_text
from estante.messages import Message
from estante.progress import inform, log, track

#: Skipped files beyond this many are only counted.
NAMED_SKIPS = 50


@dataclass(frozen=True, slots=True)
class Added:
    """What an addition did."""

    added: int
    replaced: int
    unchanged: int
    skipped: tuple[Skipped, ...]

    def warn_of_skipped(self) -> None:
        """Name and count the files that gave no document, on the ``estante`` logger."""
        if self.skipped:
            log.warning(_describe(self.skipped))


def open_collection(
    path: StrPath | None = None,
    *,
    create: bool = False,
    language: str | None = None,
    language_model: StrPath | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
) -> Collection:
    """Open the collection in a folder, or a temporary one. Use it in a ``with`` block.

    A `language` (``pt`` or ``en``) or a `language_model` (a spaCy model's folder) is remembered by the
    collection. Long work runs on `workers` processes, every core by default, or on a Dask `scheduler`.
    """
    folder = None if language_model is None else Path(language_model).resolve()
    if folder is not None or language is not None:
        from estante.language.models import Language, language_of, model_in

        if folder is not None:
            Language(language or language_of(model_in(folder)), folder).model()
        elif language is not None:
            Language(language)
    collection = Collection(path, create=create, runner=Runner(workers, scheduler))
    if language is not None and language != collection.database.setting("language"):
        collection.database.set("language", language)
    if folder is not None:
        collection.database.set("language_model", str(folder))
    return collection


def add_documents(
    collection: Collection, sources: Any, *, text_column: str | None = None, id_column: str | None = None
) -> Added:
    """Add files, folders, `Document`s, texts, dicts, or a pandas, Polars or Arrow frame or column.

    An id that is there already replaces its document if it changed. Strings are paths unless they read as
    prose. A folder that `export_collection` wrote brings its corrections and judgements too.
    """
    from estante.collection.exports import Export, is_export
    from estante.formats.frames import paths_and_documents
    from estante.formats.sources import read_documents

    skipped: list[Skipped] = []
    exports: list[Export] = []
    paths: list[StrPath] = []

    def documents() -> Iterator[Document]:
        for source in paths_and_documents(sources, text_column, id_column):
            if isinstance(source, Document):
                yield source
            elif is_export(source):
                exports.append(Export(Path(source)))
                yield from exports[-1].documents()
            else:
                paths.append(source)
        yield from read_documents(paths, text_column=text_column, id_column=id_column, skipped=skipped)

    with track("collection.reading") as advance:
        changes = collection.documents.add(documents(), advance)
    if paths and not (changes.added or changes.replaced or changes.unchanged):
        reason = _describe(skipped) if skipped else Message("collection.name-a-source")
        raise EstanteError("collection.none-found", paths=list(map(str, paths)), reason=reason)
    if changes.replaced:
        inform("collection.replaced", n=changes.replaced)
    for export in exports:
        from estante.api.export import PARTS

        export.restore_work(collection, PARTS)
    return Added(changes.added, changes.replaced, changes.unchanged, tuple(skipped))


def remove_documents(collection: Collection, ids: str | Iterable[str]) -> int:
    """Remove documents with their labels and corrections, and erase their text from every file.

    An id that is no document's is an error, and nothing is then removed. Returns how many were.
    """
    from estante.thesaurus.judging.erasure import withdrawal

    wanted = list(dict.fromkeys([ids] if isinstance(ids, str) else ids))
    known = collection.documents.keys_of(wanted)
    absent = [id_ for id_ in wanted if id_ not in known]
    rerun = collection.found_removing and not known
    if absent and not rerun:
        code = "collection.no-such-ids" if len(absent) > 1 else "collection.no-such-id"
        raise EstanteError(code, path=collection.path, id=absent[0], more=len(absent) - 1)
    return collection.remove(known, partial(withdrawal, collection))


def read_ids(path: StrPath) -> list[str]:
    """The ids in a table's ``id`` column, such as a labels file's, or in a .txt file with one a line."""
    from estante.formats.tables import FILE_NAMES, ID_NAMES, read_rows

    if str(path).lower().endswith((".txt", "-")):
        with open_text(path) as lines:
            return [line.strip() for line in lines if line.strip()]
    return [row["id"] for row in read_rows(path, {"id": (*ID_NAMES, *FILE_NAMES)}) if row["id"]]


def _describe(skipped: Sequence[Skipped]) -> Message:
    """A line for each file. Each message holds the ones above it, so that all can be translated."""
    told = Message("collection.skipped", n=len(skipped))
    for file in skipped[:NAMED_SKIPS]:
        told = Message("collection.skipped-file", above=told, path=file.path, reason=file.reason)
    more = len(skipped) - NAMED_SKIPS
    return Message("collection.skipped-more", above=told, n=more) if more > 0 else told
