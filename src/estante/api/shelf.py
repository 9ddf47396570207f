"""The shelf: one person's collections. Most are in one folder; others are kept elsewhere, and listed."""

import hashlib
import json
import os
import shutil
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

from filelock import FileLock

from estante.api.collection import open_collection
from estante.collection import backups, folders
from estante.collection.backups import write_backup as write_backup
from estante.collection.exports import Export
from estante.collection.folders import Glance
from estante.collection.folders import foreign_files as foreign_files
from estante.collection.folders import is_collection as is_collection
from estante.errors import EstanteError
from estante.formats.filesystem import FORBIDDEN, RESERVED, when_free
from estante.formats.output import replacing, temporary_path
from estante.messages import Message

LONGEST_NAME = 60


@dataclass(frozen=True, slots=True)
class Shelved:
    """One line of the list."""

    path: Path
    #: Whether it is outside the shelf's own folder.
    elsewhere: bool
    #: None if it is not there now, as on a drive that is unplugged.
    glance: Glance | None

    @property
    def name(self) -> str:
        return self.path.name or str(self.path)

    @property
    def key(self) -> str:
        return key_of(self.path)


def key_of(path: Path) -> str:
    """What a page names a collection by, so that no request can name a folder that is not listed."""
    return hashlib.sha256(os.fsencode(path)).hexdigest()[:16]


class Shelf:
    """Its list is read afresh each time: folders are also copied in and renamed by hand."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self._file = self.folder / ".estante" / "shelf.json"
        self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)

    def collections(self) -> list[Shelved]:
        """The last changed first."""
        found = list(map(self._shelved, self._paths()))
        return sorted(found, key=lambda each: -each.glance.changed.timestamp() if each.glance else 0)

    def find(self, key: str) -> Shelved:
        for path in self._paths():
            if key_of(path) == key:
                return self._shelved(path)
        raise EstanteError("shelf.not-listed")

    def create(self, name: str) -> Path:
        path = self._vacant(self.folder, name)
        with self._arriving() as draft:
            open_collection(draft, create=True).close()
            return self._settle(draft, path)

    def demo(self) -> Path:
        """The demo collection, which is made and sorted the first time."""
        from estante.api.demo import fill_with_demo

        with FileLock(self._file.with_name("demo.lock")):
            for path, notes in self._read().items():
                if notes.get("demo") and is_collection(Path(path)):
                    return Path(path)
            with self._arriving() as draft:
                with open_collection(draft, create=True, workers=1) as collection:
                    fill_with_demo(collection)
                return self._settle(draft, self._numbered(Message("shelf.demo-name")), demo=True)

    def restore(self, backup: Path, name: str) -> Path:
        """A new collection from a backup or a zipped export. `name` serves if the file holds none."""
        with self._arriving() as unpacked, self._arriving() as imported:
            name, draft = backups.unpack(backup, unpacked) or name, unpacked
            if is_collection(unpacked):
                backups.check_whole(unpacked)
                open_collection(unpacked, workers=1).close()  # refuses a newer format
            else:
                _import(Export(unpacked), draft := imported, name)
            return self._settle(draft, self._numbered(name))

    def include(self, folder: Path) -> Path:
        """List a collection that is kept elsewhere."""
        if not is_collection(folder := folder.resolve()):
            raise EstanteError("collection.absent", path=folder)
        if folder not in self._paths():
            self.note(folder, listed=True)
        return folder

    def exclude(self, path: Path) -> None:
        """Take a collection that is kept elsewhere off the list, and leave its folder alone."""
        self.note(path, listed=False)

    def check_name(self, path: Path, name: str) -> Path:
        """Where `rename` would put the collection."""
        if path.parent != self.folder and foreign_files(path):
            raise EstanteError("shelf.shared-folder", path=path)
        return self._vacant(path.parent, name, but=path)

    def rename(self, path: Path, name: str) -> Path:
        with self._editing() as notes:
            folders.rename_collection(path, target := self.check_name(path, name))
            moved = notes.pop(str(path), {})
            _retire(notes, target)
            notes[str(target)] = moved
        return target

    def delete(self, path: Path) -> None:
        folders.delete_collection(path)
        with self._editing() as notes:
            _retire(notes, path)

    def notes(self) -> dict[Path, dict[str, Any]]:
        """What is remembered of each collection. That of a deleted one stays, under a path that is none's."""
        return {Path(path): notes for path, notes in self._read().items()}

    def note(self, path: Path, **values: Any) -> None:
        with self._editing() as notes:
            notes.setdefault(str(path), {}).update(values)

    def _paths(self) -> list[Path]:
        own = [each for each in self.folder.glob("[!.]*") if is_collection(each)]
        listed = [path for path, notes in self.notes().items() if notes.get("listed")]
        return list(dict.fromkeys([*(each.resolve() for each in own), *listed]))

    def _shelved(self, path: Path) -> Shelved:
        return Shelved(path, path.parent != self.folder, folders.glance(path))

    def _vacant(self, parent: Path, name: str, but: Path | None = None) -> Path:
        name = unicodedata.normalize("NFC", " ".join(name.split()))
        if not name or len(name) > LONGEST_NAME:
            raise EstanteError("shelf.name-length", longest=LONGEST_NAME)
        # Windows's rules hold everywhere, since collections travel.
        if FORBIDDEN.search(name) or name != name.strip("."):
            raise EstanteError("shelf.name-characters")
        if RESERVED.fullmatch(name):
            raise EstanteError("shelf.name-reserved", name=name)
        if folded(name) in {folded(each.name) for each in parent.iterdir() if each != but}:
            raise EstanteError("shelf.name-taken", name=name)
        return parent / name

    def _numbered(self, name: str) -> Path:
        """A path for what must not be refused for its name."""
        name = FORBIDDEN.sub("-", name)[: LONGEST_NAME - 8].strip(". ") or "Estante"
        name = f"_{name}" if RESERVED.fullmatch(name) else name
        taken = {folded(each.name) for each in self.folder.iterdir()}
        names = (name if number == 1 else f"{name} ({number})" for number in count(1))
        return self.folder / next(each for each in names if folded(each) not in taken)

    @contextmanager
    def _arriving(self) -> Iterator[Path]:
        """A hidden path, so that half a collection is never listed."""
        try:
            yield (draft := temporary_path(self.folder, ".new"))
        finally:
            shutil.rmtree(draft, ignore_errors=True)

    def _settle(self, draft: Path, path: Path, **values: Any) -> Path:
        with self._editing() as notes:
            when_free(draft, lambda: draft.rename(path))
            _retire(notes, path)
            notes[str(path)] = values
        return path

    def _read(self) -> dict[str, dict[str, Any]]:
        with FileLock(self._file.with_suffix(".lock"), is_singleton=True):
            try:
                return dict(json.loads(self._file.read_bytes())["collections"])
            except (FileNotFoundError, ValueError, KeyError, TypeError):  # it holds nothing precious
                return {}

    @contextmanager
    def _editing(self) -> Iterator[dict[str, dict[str, Any]]]:
        with FileLock(self._file.with_suffix(".lock"), is_singleton=True):
            yield (notes := self._read())
            with replacing(self._file) as draft:
                draft.write_text(json.dumps({"format": 1, "collections": notes}, indent=1))


def folded(name: str) -> str:
    """Names that differ only so are one folder on Windows and macOS."""
    return unicodedata.normalize("NFC", " ".join(name.split())).casefold()


def _import(export: Export, folder: Path, name: str) -> None:
    """The addition is known by `name`: the export's own folder is a temporary one."""
    from estante.api.adding import add_batch
    from estante.api.export_parts import PARTS

    with open_collection(folder, create=True, workers=1) as collection:
        finish = partial(export.restore_work, collection, PARTS, "")
        add_batch(collection, export.documents(), sources=[name], finish=finish)


def _retire(notes: dict[str, dict[str, Any]], path: Path) -> None:
    """A collection that takes another's path is not its heir."""
    if old := notes.pop(str(path), None):
        notes[f"gone-{os.urandom(4).hex()}"] = old | {"listed": False, "demo": False}
