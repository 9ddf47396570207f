"""What a folder holds, in a form that is equal for two runs that did the same.

A state has a part for each thing that must change all at once: a collection's documents with all of people's
work, its labels, each thesaurus, each output and each export. Times and random identifiers are left out.
"""

import hashlib
import re
import sqlite3
import tempfile
import zipfile
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import estante
from estante.api.shelf import Shelf
from estante.collection import Collection, backups
from estante.collection.database import FILE_NAME
from estante.collection.exports import is_export
from estante.web.site import Site

State = dict[str, frozenset[str]]
NONE = frozenset[str]()

#: The part that is compared only once a run has ended: what is built a shard at a time, and notes.
REST = "rest"
#: A word that only a document to be removed has.
SECRET = "zarabatanazinha"

_STEPWISE = ("parts", "left_out")
_BOOKKEEPING = re.compile(r"identity|sorting.*|recognised|languages.*|erasing|exports|.*_edition|thesaur.*")
#: Each document's place in its table. Reading a table again gives it a new number, and changes nothing else.
_PLACES = (
    "SELECT max(sheet), id, file, name, layout, row FROM sheet_rows JOIN sheets USING (sheet) GROUP BY id"
)
_RANDOM = re.compile(r"""(?<=["'-])[0-9a-f]{8,64}\b|\d{4}-\d\d-\d\d[ T][\d:.]+""")


def read_state(folder: Path) -> State:
    """Opening finishes what a kill left owed, so this changes the folder. It raises on any damage."""
    state: State = {}
    collections = [folder / "collection"] if (folder / "collection" / FILE_NAME).exists() else []
    if (folder / "shelf").exists():
        collections += [each.path for each in Shelf(folder / "shelf").collections()]
        state["work"] = frozenset(f"{path.name} is listed" for path in collections)
    for path in collections:
        for name, rows in _collection(path).items():
            # A shelf's collections share parts, so that a renamed one is never both or neither.
            state[name] = state.get(name, NONE) | {f"{path.name}: {row}" for row in rows}
    for path in (folder / "out").glob("[!.]*"):
        if rows := frozenset(_output(path)):
            state[f"out/{path.name}"] = rows
    return {name: rows for name, rows in state.items() if rows}


def list_files(folder: Path) -> Counter[str]:
    """A lock is never deleted, and an index's journal is part of it until it is next written."""
    files = (path for path in folder.rglob("*") if path.is_file() or path.suffix == ".partial")
    own = (x for x in files if not x.match("locks/*") and not x.match("derived/*.sqlite-journal"))
    return Counter(_RANDOM.sub("*", str(path.relative_to(folder))) for path in own)


def _collection(path: Path) -> dict[str, set[str]]:
    estante.open_collection(path, workers=1).close()
    (site := Site(path, 1)).resume()
    for file in path.rglob("*.sqlite"):
        with closing(sqlite3.connect(file)) as connection:
            verdicts = connection.execute("PRAGMA integrity_check").fetchall()
            if verdicts != [("ok",)] or connection.execute("PRAGMA foreign_key_check").fetchall():
                raise ValueError(f"{file} is damaged: {verdicts}")
    with site.connect() as collection:
        parts = collection.layers.parts
        if not all(parts.load(part) for layer in parts.layers() for part in parts.of_layer(layer).values()):
            raise ValueError("A layer's file is damaged.")
        found = _tables(collection)
        # An uploaded file is added, asked about or listed as left out, but never forgotten.
        named = [file.name for upload in site.uploads.questions() for file in upload.files]
        named += [file.path for file in collection.additions.left_out()]
        named += [x for (x,) in collection.database.query("SELECT value FROM additions, json_each(sources)")]
    found["work"] |= {f"file {name}" for name in named}
    if any(SECRET.encode() in file.read_bytes() for file in path.rglob("*") if file.is_file()):
        found["work"].add(f"a file holds {SECRET}")
    return found | {x.name: {_digest(x.read_bytes())} for x in path.glob("derived/thesaurus-*.sqlite")}


def _tables(collection: Collection) -> dict[str, set[str]]:
    query, parts = collection.database.query, {"work": set[str](), "labels": set[str](), REST: set[str]()}
    names = {str(id_): name for id_, name in query("SELECT id, name FROM categories")}

    def plain(table: str, row: tuple[object, ...]) -> str:
        if table == "documents":
            return f"{table} {row[:3]} {_digest(repr(row).encode())}"
        shown = re.sub(r"\d{7,}", lambda number: names.get(number[0], number[0]), f"{table} {row}")
        return _RANDOM.sub("*", shown)

    for (table,) in query("SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'"):
        rows, part = query(f"SELECT * FROM {table}"), REST if table in _STEPWISE else "work"
        if table == "labels":
            run = (collection.labels.sorting or {}).get("run")
            rows, part = [row[1:] for row in rows if row[0] == run], "labels"
        elif table in ("sheets", "sheet_rows"):
            rows = [row[1:] for row in query(_PLACES)] if table == "sheets" else []
        elif table == "settings":
            parts[REST] |= {plain(table, row) for row in rows if row[0].startswith("thesaur")}
            rows = [row for row in rows if not _BOOKKEEPING.fullmatch(row[0])]
        parts[part] |= {plain(table, row) for row in rows}
    return parts


def _output(path: Path) -> Iterator[str]:
    """An export or a backup is what it brings back."""
    if path.suffix == ".zip" or is_export(path):
        with tempfile.TemporaryDirectory() as scratch:
            restored = Path(scratch, "restored")
            if path.is_file():
                backups.unpack(path, restored)
            else:
                with estante.open_collection(restored, create=True, workers=1) as collection:
                    estante.add_documents(collection, path)
            rows = set().union(*_collection(restored).values())
        yield from (row.replace(str(path), "") for row in rows)
    elif path.suffix in (".xlsx", ".model"):
        with zipfile.ZipFile(path) as archive:
            for name in archive.namelist():
                yield f"{name} {_digest(archive.read(name))}"
    elif path.is_file():
        yield _digest(path.read_bytes())


def _digest(data: bytes) -> str:
    return hashlib.sha256(_RANDOM.sub("*", data.decode("latin-1")).encode()).hexdigest()[:16]
