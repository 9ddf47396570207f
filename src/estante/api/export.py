"""A collection's documents and people's work on them, in open formats."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path

from estante.api.manifest import ANALYSES, CORRECTIONS, DOCUMENTS, MANIFEST, write_manifest
from estante.categorize.sorting import Sorting, last_sorting
from estante.collection import Collection, StoredDocument
from estante.errors import EstanteError, UnknownNameError
from estante.formats.grid import column_key
from estante.formats.output import text_output
from estante.formats.readers.records import TEXT_NAMES
from estante.formats.table_writers import write_table
from estante.formats.text import StrPath
from estante.progress import track
from estante.thesaurus.judging.files import Study, write_study
from estante.thesaurus.judging.store import Judgements

_encode = json.JSONEncoder(ensure_ascii=False).encode


def export_collection(collection: Collection, folder: StrPath) -> list[Path]:
    """Write everything that cannot be derived, and the labels, to a folder that `add_documents` takes back.

    The folder is new, empty or an earlier export. Returns the files written.
    """
    folder = Path(folder)
    _check_outside(collection, folder)
    if folder.is_file() or (not (folder / MANIFEST).is_file() and any(folder.glob("[!.]*"))):
        raise EstanteError(f"{folder} already holds other files. Name a new or empty folder for the export.")
    ask = collection.database.value
    files = {
        DOCUMENTS: (_documents, True),
        ANALYSES: (_analyses, ask("SELECT 1 FROM documents WHERE analysis IS NOT NULL LIMIT 1")),
        "labels.csv": (_labels, collection.labels.sorting),
        CORRECTIONS: (_corrections, ask("SELECT 1 FROM corrections LIMIT 1")),
        "judgements.csv": (_judgements, ask("SELECT 1 FROM judgements LIMIT 1")),
    }
    written = [name for name, (_, present) in files.items() if present]
    write_manifest(collection, folder, None)
    for name, (write, present) in files.items():
        if present:
            write(collection, folder / name)
        else:
            (folder / name).unlink(missing_ok=True)
    write_manifest(collection, folder, written)
    return [folder / name for name in (*written, MANIFEST)]


def export_table(collection: Collection, path: StrPath | None, what: str = "documents") -> None:
    """Write the ``documents``, ``labels``, ``corrections`` or ``judgements`` as one table.

    The extension names the format. With None, documents are printed as JSON Lines and the rest as CSV.
    """
    if what not in TABLES:
        raise UnknownNameError("unknown.table", what, TABLES)
    if path is not None and str(path) != "-":
        _check_outside(collection, Path(path))
    TABLES[what](collection, "-" if path is None else path)


def _check_outside(collection: Collection, path: Path) -> None:
    """A copy of the text there would outlive `remove`."""
    if path.resolve().is_relative_to(collection.path.resolve()):
        raise EstanteError(f"{path} is inside the collection's own folder. Export to another place.")


def _documents(collection: Collection, path: StrPath) -> None:
    names = _column_names(collection.documents.metadata_keys())
    if str(path) != "-" and Path(path).suffix.lower() != ".jsonl":
        rows = ([each.id, each.text, *map(each.metadata.get, names)] for each in _tracked(collection))
        write_table(path, ["id", "text", *names.values()], rows)
        return
    with text_output(path) as stream:
        for each in _tracked(collection):
            metadata = {names.get(key, key): value for key, value in each.metadata.items()}
            stream.write(_encode({"id": each.id, "text": each.text, **metadata}) + "\n")


def _column_names(keys: list[str]) -> dict[str, str]:
    """Each key's column: a name that would be read as the id or the text gets ``source`` before it."""
    names = {}
    for key in keys:
        name, taken = key, column_key(key) in ("id", *TEXT_NAMES)
        while taken:
            name = f"source {name}"
            taken = name in keys
        names[key] = name
    return names


def _tracked(collection: Collection) -> Iterator[StoredDocument]:
    with track("Exporting", len(collection.documents)) as advance:
        for shard in collection.documents.shards():
            yield from collection.documents.in_shard(shard.number)
            advance(shard.documents)


def _analyses(collection: Collection, path: StrPath) -> None:
    sql = "SELECT id, analysis FROM documents WHERE shard = ? AND analysis IS NOT NULL ORDER BY position"
    with text_output(path) as stream:
        for shard in collection.documents.shards():
            for id_, analysis in collection.database.query(sql, [shard.number]):
                stream.write(_encode({"id": id_, **json.loads(analysis)}) + "\n")


def _labels(collection: Collection, path: StrPath) -> None:
    if collection.labels.sorting is None and not collection.labels.corrections():
        raise EstanteError(f"{collection.path} has no labels yet. Sort it with: estante categorize")
    (last_sorting(collection) or Sorting(collection, (), multi_label=False)).write(path)


def _corrections(collection: Collection, path: StrPath) -> None:
    write_table(path, ["id", "category"], collection.labels.corrections().items())


def _judgements(collection: Collection, path: StrPath) -> None:
    store = Judgements(collection.database)
    write_study(path, Study(store.proposals(), store.judgements()))


TABLES: dict[str, Callable[[Collection, StrPath], None]] = {
    "documents": _documents,
    "labels": _labels,
    "corrections": _corrections,
    "judgements": _judgements,
}
