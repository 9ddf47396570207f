"""An export's folder: its manifest, documents and analyses, and the way back into a collection."""

import json
import os
import sqlite3
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from estante.collection import Collection, StoredDocument
from estante.errors import InputError
from estante.formats.analysed.assembly import dump_words, load_words
from estante.formats.document import Document
from estante.formats.grid import column_key
from estante.formats.output import text_output
from estante.formats.readers.records import TEXT_NAMES
from estante.formats.sources import read_documents
from estante.formats.table_writers import write_table
from estante.formats.tables import read_labels
from estante.formats.text import StrPath
from estante.progress import track

MANIFEST, CORRECTIONS = "estante.json", "corrections.csv"
DOCUMENTS, ANALYSES = "documents.jsonl", "analyses.jsonl"
FORMAT = 2

#: The settings that cannot be derived again.
_SETTINGS = ("language", "categories", "glossary", "glossary_digest", "thesauri", "thesaurus_identifiers")
_MALFORMED = (ValueError, KeyError, TypeError, RecursionError, sqlite3.ProgrammingError)

_encode = json.JSONEncoder(ensure_ascii=False).encode


Manifest = Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class ExportPart:
    """One kind of people's work, as it travels in an export's manifest."""

    #: Its keys of the manifest.
    dump: Callable[[Collection], Manifest]
    #: Brings it in, in the import's transaction, given each exported document's id in the collection.
    restore: Callable[[Collection, Manifest, Mapping[str, str]], None]
    #: How many of a manifest's answers the collection does not have.
    lacking: Callable[[Collection, Manifest], int] = lambda collection, manifest: 0


def write_manifest(collection: Collection, folder: Path, files: Sequence[str] | None, **tables: Any) -> None:
    """Describe the export, with the rows of the `tables` that people filled. No `files` means unfinished."""
    settings = {name: value for name in _SETTINGS if (value := collection.database.setting(name)) is not None}
    manifest = {"format": FORMAT, "files": files, "settings": settings, **tables}
    with text_output(folder / MANIFEST) as stream:
        json.dump(manifest, stream, ensure_ascii=False, indent=1)


def write_documents(collection: Collection, path: StrPath) -> None:
    """The ids, texts and metadata, as JSON Lines or in the table format that the extension names."""
    names = _column_names(collection.documents.metadata_keys())
    if str(path) != "-" and Path(path).suffix.lower() != ".jsonl":
        rows = ([each.id, each.text, *map(each.metadata.get, names)] for each in _tracked(collection))
        write_table(path, ["id", "text", *names.values()], rows)
        return
    with text_output(path) as stream:
        for each in _tracked(collection):
            metadata = {names.get(key, key): value for key, value in each.metadata.items()}
            stream.write(_encode({"id": each.id, "text": each.text, **metadata}) + "\n")


def has_analyses(collection: Collection) -> bool:
    return bool(collection.database.value("SELECT 1 FROM documents WHERE analysis IS NOT NULL LIMIT 1"))


def write_analyses(collection: Collection, path: StrPath) -> None:
    sql = "SELECT id, analysis FROM documents WHERE shard = ? AND analysis IS NOT NULL ORDER BY position"
    with text_output(path) as stream:
        for shard in collection.documents.shards():
            for id_, analysis in collection.database.query(sql, [shard.number]):
                stream.write(_encode({"id": id_, **json.loads(analysis)}) + "\n")


def _column_names(keys: list[str]) -> dict[str, str]:
    """Each key's column: a name that would be read as the id or the text gets ``source`` before it."""
    names = {}
    for key in keys:
        name = f"source {key}" if column_key(key) in ("id", *TEXT_NAMES) else key
        while name != key and name in keys:
            name = f"source {name}"
        names[key] = name
    return names


def _tracked(collection: Collection) -> Iterator[StoredDocument]:
    with track("collection.exporting", len(collection.documents)) as advance:
        for shard in collection.documents.shards():
            yield from collection.documents.in_shard(shard.number)
            advance(shard.documents)


def is_export(path: StrPath) -> bool:
    return os.path.isfile(Path(path, MANIFEST))  # noqa: PTH113 (Path.is_file raises without permission)


class Export:
    """A folder that `export_collection` wrote."""

    def __init__(self, folder: Path) -> None:
        self._folder, path = folder, folder / MANIFEST
        try:
            self._manifest = json.loads(path.read_bytes())
            if self._manifest["format"] > FORMAT:
                raise InputError(path, "collection.newer-export")
            if self._manifest["files"] is None:
                raise InputError(folder, "collection.unfinished-export")
            self._files = set(self._manifest["files"])
            if self._manifest["format"] == 1:
                given = read_labels(folder / CORRECTIONS) if CORRECTIONS in self._files else {}
                self._manifest["corrections"] = [{"id": id_, "category": x} for id_, x in given.items()]
        except _MALFORMED as error:
            raise InputError(path, "collection.damaged-export") from error

    def documents(self) -> Iterator[Document]:
        """The documents in their order, with the analyses of those that came analysed."""
        analyses = self._analyses()
        id_, analysis = next(analyses, (None, None))
        for document in read_documents([self._folder / DOCUMENTS], skipped=[]):
            if document.id == id_:
                document = replace(document, analysis=analysis)
                id_, analysis = next(analyses, (None, None))
            yield document
        if id_ is not None:
            raise InputError(self._folder / ANALYSES, "collection.stray-analysis", id=id_, file=DOCUMENTS)

    def restore_work(self, collection: Collection, parts: Sequence[ExportPart]) -> None:
        """Bring in people's work and the settings. The collection's own stay."""
        database, ids = collection.database, {id_: id_ for id_, _ in collection.documents.ids()}
        try:
            with database.transaction():
                for name in _SETTINGS:
                    if name in self._manifest["settings"] and database.setting(name) is None:
                        database.set(name, self._manifest["settings"][name])
                for part in parts:
                    part.restore(collection, self._manifest, ids)
        except _MALFORMED as error:
            raise InputError(self._folder / MANIFEST, "collection.damaged-export") from error

    def _analyses(self) -> Iterator[tuple[str, str]]:
        if ANALYSES not in self._files:
            return
        with (self._folder / ANALYSES).open(encoding="utf-8") as lines:
            try:
                for line in lines:
                    yield json.loads(line)["id"], dump_words(load_words(line))
            except _MALFORMED as error:
                raise InputError(self._folder / ANALYSES, "collection.damaged-export") from error
