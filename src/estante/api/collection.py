"""Opening a collection and putting documents in it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from tempfile import gettempdir

from estante.api.manifest import Export, is_export
from estante.collection import Collection, Runner
from estante.collection.database import explaining
from estante.errors import EstanteError
from estante.formats.document import Document, Skipped
from estante.language.models import Language, language_of, model_in
from estante.progress import log, track

Source = str | PathLike[str]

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
            log.warning("%s", _describe(self.skipped))


def open_collection(
    path: Source | None = None,
    *,
    create: bool = False,
    language: str | None = None,
    language_model: Source | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
) -> Collection:
    """Open the collection in a folder, or a temporary one. Use it in a ``with`` block.

    A `language` (``pt`` or ``en``) or a `language_model` (a spaCy model's folder) is remembered by the
    collection. Long work runs on `workers` processes, every core by default, or on a Dask `scheduler`.
    """
    folder = None if language_model is None else Path(language_model).resolve()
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
    collection: Collection,
    sources: Source | Iterable[Source | Document],
    *,
    text_column: str | None = None,
    id_column: str | None = None,
) -> Added:
    """Add files, folders or `Document`s. An id that is there already replaces its document if it changed.

    A folder that `export_collection` wrote brings its corrections and judgements too.
    """
    skipped: list[Skipped] = []
    exports: list[Export] = []

    def unpacked() -> Iterator[Source | Document]:
        for source in _several(sources):
            if isinstance(source, Document) or not is_export(source):
                yield source
            else:
                exports.append(Export(Path(source)))
                yield from exports[-1].documents()

    changes = collection.documents.add(
        read_sources(unpacked(), skipped, text_column=text_column, id_column=id_column)
    )
    if changes.replaced:
        log.info("Documents replaced by new versions with the same id: %d.", changes.replaced)
    for export in exports:
        export.restore_work(collection)
    return Added(changes.added, changes.replaced, changes.unchanged, tuple(skipped))


def read_sources(
    sources: Source | Iterable[Source | Document],
    skipped: list[Skipped],
    *,
    text_column: str | None = None,
    id_column: str | None = None,
) -> Iterator[Document]:
    """Stream the given `Document`s, then those of the files and folders; finding none is an error."""
    from estante.formats.sources import read_documents

    def documents() -> Iterator[Document]:
        for source in _several(sources):
            if isinstance(source, Document):
                yield source
            else:
                paths.append(source)
        yield from read_documents(paths, text_column=text_column, id_column=id_column, skipped=skipped)

    paths: list[Source] = []
    found = False
    # The reader keeps the ids that it has seen in a temporary database.
    with track("Reading") as advance, explaining(Path(gettempdir())):
        for document in documents():
            found = True
            yield document
            advance(1)
    if paths and not found:
        reason = _describe(skipped) if skipped else "Name a folder or file that holds some."
        raise EstanteError(f"No document was found in {', '.join(map(str, paths))}. {reason}")


def _several(sources: Source | Iterable[Source | Document]) -> Iterable[Source | Document]:
    return [sources] if isinstance(sources, str | PathLike) else sources


def _describe(skipped: Iterable[Skipped]) -> str:
    lines = [f"  {file.path}: {file.reason}" for file in skipped]
    more = [f"  and {len(lines) - NAMED_SKIPS} more (`estante add --json` lists all)"] * (
        len(lines) > NAMED_SKIPS
    )
    count = "1 file was" if len(lines) == 1 else f"{len(lines)} files were"
    return "\n".join([f"{count} skipped:", *lines[:NAMED_SKIPS], *more])
