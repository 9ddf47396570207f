"""The file that marks a folder as an export, and the way from such a folder back into a collection."""

import json
import os
import sqlite3
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from estante.collection import Collection
from estante.errors import InputError
from estante.formats.document import Document
from estante.formats.output import text_output

MANIFEST, DOCUMENTS, ANALYSES, CORRECTIONS = (
    "estante.json",
    "documents.jsonl",
    "analyses.jsonl",
    "corrections.csv",
)
FORMAT = 1

#: The settings that cannot be derived again, and the columns of the tables that people filled.
_SETTINGS = ("language", "categories", "glossary", "glossary_digest", "thesauri", "thesaurus_identifiers")
_TABLES = {
    "proposals": ("term", "related", "method", "rank", "term_label", "related_label"),
    "judgements": ("judge", "term", "related", "verdict", "rank", "comment", "time"),
}
_MALFORMED = (ValueError, KeyError, TypeError, RecursionError, sqlite3.ProgrammingError)
_DAMAGED = "it is damaged, or was not written by `estante export`. Export the collection again."


def write_manifest(collection: Collection, folder: Path, files: Sequence[str] | None) -> None:
    """Describe the export in `folder`. Without `files` it is marked as unfinished."""
    database = collection.database
    manifest: dict[str, Any] = {"format": FORMAT, "files": files}
    if files is not None:
        manifest["settings"] = {
            name: value for name in _SETTINGS if (value := database.setting(name)) is not None
        }
        for table, columns in _TABLES.items():
            rows = database.query(f"SELECT {', '.join(columns)} FROM {table} ORDER BY 1, 2, 3")
            manifest[table] = [dict(zip(columns, row, strict=True)) for row in rows]
    with text_output(folder / MANIFEST) as stream:
        json.dump(manifest, stream, ensure_ascii=False, indent=1)


def is_export(path: str | os.PathLike[str]) -> bool:
    return os.path.isfile(Path(path, MANIFEST))  # noqa: PTH113 (Path.is_file raises without permission)


class Export:
    """A folder that `export_collection` wrote."""

    def __init__(self, folder: Path) -> None:
        self._folder, path = folder, folder / MANIFEST
        try:
            self._manifest = json.loads(path.read_bytes())
            if self._manifest["format"] > FORMAT:
                raise InputError(path, "it was written by a newer Estante. Upgrade Estante to read it.")
            if self._manifest["files"] is None:
                raise InputError(folder, "its export was interrupted. Export the collection again.")
            self._files = set(self._manifest["files"])
        except _MALFORMED as error:
            raise InputError(path, _DAMAGED) from error

    def documents(self) -> Iterator[Document]:
        """The documents in their order, with the analyses of those that came analysed."""
        from estante.formats.sources import read_documents

        analyses = self._analyses()
        id_, analysis = next(analyses, (None, None))
        for document in read_documents([self._folder / DOCUMENTS], skipped=[]):
            if document.id == id_:
                yield replace(document, analysis=analysis)
                id_, analysis = next(analyses, (None, None))
            else:
                yield document
        if id_ is not None:
            problem = f"{id_!r} is not in {DOCUMENTS} in the same order. Export the collection again."
            raise InputError(self._folder / ANALYSES, problem)

    def restore_work(self, collection: Collection) -> None:
        """Bring in the settings, corrections and judgements. Those that the collection already has stay."""
        from estante.formats.labels import read_labels

        database = collection.database
        if CORRECTIONS in self._files:
            given = read_labels(self._folder / CORRECTIONS)
            fresh = collection.documents.keys_of(given).keys() - collection.labels.corrections().keys()
            collection.labels.correct({id_: name for id_, name in given.items() if id_ in fresh})
        try:
            with database.transaction() as connection:
                for name in _SETTINGS:
                    if name in self._manifest["settings"] and database.setting(name) is None:
                        database.set(name, self._manifest["settings"][name])
                for table, columns in _TABLES.items():
                    values = ", ".join(f":{column}" for column in columns)
                    sql = f"INSERT OR IGNORE INTO {table} ({', '.join(columns)}) VALUES ({values})"
                    connection.executemany(sql, self._manifest[table])
        except _MALFORMED as error:
            raise InputError(self._folder / MANIFEST, _DAMAGED) from error

    def _analyses(self) -> Iterator[tuple[str, str]]:
        from estante.formats.analysed.stored import dump_words, load_words

        if ANALYSES not in self._files:
            return
        with (self._folder / ANALYSES).open(encoding="utf-8") as lines:
            try:
                for line in lines:
                    yield json.loads(line)["id"], dump_words(load_words(line))
            except _MALFORMED as error:
                raise InputError(self._folder / ANALYSES, _DAMAGED) from error
