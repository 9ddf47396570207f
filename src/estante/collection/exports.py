"""An export's folder: its manifest, documents and analyses, and the way back into a collection."""

import json
import os
import shutil
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from estante.collection import Collection, StoredDocument
from estante.collection.staging import digester
from estante.errors import EstanteError, InputError
from estante.formats.analysed.assembly import dump_words, load_words
from estante.formats.document import Document
from estante.formats.filesystem import is_file
from estante.formats.grid import column_key
from estante.formats.output import cause_of, temporary_path, text_output
from estante.formats.readers.columns import TEXT_NAMES
from estante.formats.table_writers import write_table
from estante.formats.tables import read_labels
from estante.formats.text import StrPath, unreadable
from estante.progress import track

MANIFEST, CORRECTIONS = "estante.json", "corrections.csv"
DOCUMENTS, ANALYSES = "documents.jsonl", "analyses.jsonl"
FORMAT = 3
#: Holds a finished export while its files move, one by one, into the places of the earlier one's.
_NEXT = ".estante-next"
#: How many of its exports a collection remembers.
_REMEMBERED = 1_000

#: The settings that cannot be derived again.
_SETTINGS = ("language", "glossary", "glossary_digest", "thesauri", "thesaurus_identifiers")
_MALFORMED = (ValueError, KeyError, TypeError, AttributeError, RecursionError, sqlite3.ProgrammingError)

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


@contextmanager
def replacing_export(collection: Collection, folder: Path, names: Iterable[str]) -> Iterator[Path]:
    """Give a folder to write an export in, which takes the place of the `names` in `folder` all at once."""
    partial = temporary_path(folder, ".export")
    try:
        _settle(folder, names)
        partial.mkdir(parents=True)
        yield partial
        _remember(collection, "exports", Export(partial).manifest["export"])
        partial.rename(folder / _NEXT)
        _settle(folder, names)
    except OSError as error:
        raise EstanteError("formats.cannot-write", path=folder, cause=cause_of(error)) from error
    finally:
        shutil.rmtree(partial, ignore_errors=True)


def _settle(folder: Path, names: Iterable[str]) -> None:
    """Move a finished export into place, its manifest last. A kill leaves it readable, and to be moved."""
    if (folder / _NEXT / MANIFEST).is_file():
        written = Export(folder).manifest["files"]
        for name in (*names, MANIFEST):
            if (folder / _NEXT / name).exists():
                (folder / _NEXT / name).replace(folder / name)
            elif name not in written:
                (folder / name).unlink(missing_ok=True)
    shutil.rmtree(folder / _NEXT, ignore_errors=True)


def _remember(collection: Collection, setting: str, export: str | None) -> None:
    if export and not collection.read_only:
        with collection.database.transaction():
            known = dict.fromkeys([*collection.database.setting(setting, []), export])
            collection.database.set(setting, list(known)[-_REMEMBERED:])


def write_manifest(collection: Collection, folder: Path, files: Sequence[str], **work: Any) -> None:
    """Describe the export, with people's `work`."""
    setting = collection.database.setting
    settings = {name: value for name in _SETTINGS if (value := setting(name)) is not None}
    names = {"collection": setting("identity"), "export": os.urandom(8).hex()}
    manifest = {"format": FORMAT, **names, "files": files, "settings": settings, **work}
    with text_output(folder / MANIFEST) as stream:
        json.dump(manifest, stream, ensure_ascii=False, indent=1)


def write_documents(collection: Collection, path: StrPath, keys: set[int] | None = None) -> None:
    """The ids, texts and metadata, as JSON Lines or in the table format that the extension names.

    With `keys`, only those documents.
    """
    documents = (each for each in _tracked(collection) if keys is None or each.key in keys)
    names = column_names(collection.documents.metadata_keys())
    if str(path) != "-" and Path(path).suffix.lower() != ".jsonl":
        rows = ([each.id, each.text, *map(each.metadata.get, names)] for each in documents)
        write_table(path, ["id", "text", *names.values()], rows)
        return
    with text_output(path) as stream:
        for each in documents:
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


def column_names(keys: list[str]) -> dict[str, str]:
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
    return any(is_file(Path(path, within, MANIFEST)) for within in ("", _NEXT))


class Export:
    """A folder that `export_collection` wrote."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        #: The ids of the documents read so far.
        self._ids: list[str] = []
        with self._checking(MANIFEST):
            self.manifest = manifest = json.loads(self._file(MANIFEST).read_bytes())
            if manifest["format"] > FORMAT:
                raise InputError(folder / MANIFEST, "collection.newer-export")
            if manifest["files"] is None:
                raise InputError(folder, "collection.unfinished-export")
            self._files = set(manifest["files"])
            manifest["labels"] = self._file("labels.csv") if "labels.csv" in self._files else None
            if manifest["format"] == 1:
                given = read_labels(folder / CORRECTIONS) if CORRECTIONS in self._files else {}
                manifest["corrections"] = [{"id": id_, "category": name} for id_, name in given.items()]

    def documents(self, prefix: str = "") -> Iterator[Document]:
        """The documents in their order, exactly as written, with the analyses of those that came analysed."""
        analyses = self._analyses()
        id_, analysis = next(analyses, (None, None))
        with (
            self._checking(DOCUMENTS),
            self._file(DOCUMENTS).open(encoding="utf-8-sig", newline="\n") as lines,
        ):
            for row in map(json.loads, filter(str.strip, lines)):
                document = Document(str(row.pop("id")), row.pop("text"), row)
                if document.id == id_:
                    document = replace(document, analysis=analysis)
                    id_, analysis = next(analyses, (None, None))
                self._ids.append(document.id)
                yield replace(document, id=prefix + document.id) if prefix else document
        if id_ is not None:
            raise InputError(self._folder / ANALYSES, "collection.stray-analysis", id=id_, file=DOCUMENTS)

    def restore_work(self, collection: Collection, parts: Sequence[ExportPart], prefix: str) -> None:
        """Bring in the settings, and people's work on the documents read. The collection's own stay."""
        database, ids = collection.database, {id_: prefix + id_ for id_ in self._ids}
        with self._checking(MANIFEST), database.transaction():
            for name in _SETTINGS:
                if name in self.manifest["settings"] and database.setting(name) is None:
                    database.set(name, self.manifest["settings"][name])
            for part in parts:
                part.restore(collection, self.manifest, ids)
            _remember(collection, "imports", self.manifest.get("export"))

    def check_replaceable(self, collection: Collection, parts: Sequence[ExportPart]) -> None:
        """Refuse unless the collection wrote this export, or is its heir and holds all that it does.

        A copy of a collection has its identity, but does not know the exports made since it was copied.
        """
        setting, export = collection.database.setting, self.manifest.get("export")
        if export in setting("exports", []):
            return
        owner = self.manifest.get("collection")  # format 1 names none
        if owner not in (None, setting("identity")) and export not in setting("imports", []):
            raise EstanteError("collection.export-of-another", path=self._folder)
        digest, held = digester(), "SELECT 1 FROM documents WHERE id = ? AND digest = ?"
        documents = sum(
            not collection.database.value(held, [each.id, digest(each.text, each.analysis)])
            for each in self.documents()
        )
        with self._checking(MANIFEST):
            answers = sum(part.lacking(collection, self.manifest) for part in parts)
        if documents or answers:
            raise EstanteError(
                "collection.export-has-more", path=self._folder, documents=documents, answers=answers
            )

    def _file(self, name: str) -> Path:
        waiting = self._folder / _NEXT / name
        return waiting if waiting.exists() else self._folder / name

    @contextmanager
    def _checking(self, name: str) -> Iterator[None]:
        try:
            yield
        except _MALFORMED as error:
            raise InputError(self._folder / name, "collection.damaged-export") from error
        except OSError as error:
            raise unreadable(self._folder / name, error) from error

    def _analyses(self) -> Iterator[tuple[str, str]]:
        if ANALYSES in self._files:
            with self._checking(ANALYSES), self._file(ANALYSES).open(encoding="utf-8") as lines:
                for line in lines:
                    yield json.loads(line)["id"], dump_words(load_words(line))
