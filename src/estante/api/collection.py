"""Opening a collection and putting documents in it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from estante.collection import Collection, Runner
from estante.errors import EstanteError
from estante.formats.document import Document, Skipped
from estante.messages import Message
from estante.progress import inform, log, track

StrPath = str | PathLike[str]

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
        _check_language(language, folder)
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
    from estante.formats.given import paths_and_documents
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

    changes = collection.documents.add(_tracked(documents()))
    if paths and not (changes.added or changes.replaced or changes.unchanged):
        reason = _describe(skipped) if skipped else Message("collection.name-a-source")
        raise EstanteError("collection.none-found", paths=list(map(str, paths)), reason=reason)
    if changes.replaced:
        inform("collection.replaced", n=changes.replaced)
    for export in exports:
        from estante.thesaurus.judging.store import Judgements

        export.restore_work(collection, Judgements(collection.database).restore)
    return Added(changes.added, changes.replaced, changes.unchanged, tuple(skipped))


def _check_language(code: str | None, folder: Path | None) -> None:
    from estante.language.models import Language, language_of, model_in

    if folder is not None:
        Language(code or language_of(model_in(folder)), folder).model()
    elif code is not None:
        Language(code)


def _tracked(documents: Iterable[Document]) -> Iterator[Document]:
    with track("collection.reading") as advance:
        for document in documents:
            yield document
            advance(1)


def _describe(skipped: Sequence[Skipped]) -> Message:
    """A line for each file. Each message holds the ones above it, so that all can be translated."""
    told = Message("collection.skipped", n=len(skipped))
    for file in skipped[:NAMED_SKIPS]:
        told = Message("collection.skipped-file", above=told, path=file.path, reason=file.reason)
    more = len(skipped) - NAMED_SKIPS
    return Message("collection.skipped-more", above=told, n=more) if more > 0 else told
