"""A collection's folder as a whole: looking at it, renaming it and deleting it, none of which opens it."""

import sqlite3
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from estante.collection.database import FILE_NAME
from estante.errors import BusyError, EstanteError
from estante.formats.filesystem import delete, is_file, when_free
from estante.formats.output import BUILT_FOLDERS

#: All that Estante puts in the folder. The database is last, so that a deletion cut short leaves it whole.
_OWN = (*BUILT_FOLDERS, "uploads", "locks", f"{FILE_NAME}-shm", f"{FILE_NAME}-wal", FILE_NAME)
#: What file managers leave in any folder that they show.
_LITTER = ("desktop.ini", "Thumbs.db", ".DS_Store", ".directory")
_WAIT_SECONDS = 1


@dataclass(frozen=True, slots=True)
class Glance:
    """What a list of collections says of one."""

    #: None if the database cannot be read just now.
    documents: int | None
    changed: datetime


def is_collection(folder: Path) -> bool:
    return is_file(folder / FILE_NAME)


def glance(folder: Path) -> Glance | None:
    """None if there is no collection. Opening one would migrate it, which a mere list must not do."""
    if not is_collection(folder):
        return None
    changed, documents = 0.0, None
    for name in (FILE_NAME, f"{FILE_NAME}-wal"):
        with suppress(OSError):
            if (status := (folder / name).stat()).st_size:
                changed = max(changed, status.st_mtime)
    with suppress(sqlite3.Error), closing(sqlite3.connect(folder / FILE_NAME, _WAIT_SECONDS)) as connection:
        (documents,) = connection.execute("SELECT count(*) FROM documents").fetchone()
    return Glance(documents, datetime.fromtimestamp(changed))


def foreign_files(folder: Path) -> list[str]:
    """The names of what someone else has put in a collection's folder."""
    return sorted(each.name for each in folder.iterdir() if not _is_own(each))


def rename_collection(folder: Path, target: Path) -> None:
    """Give the folder another path, unless some program has the collection open."""
    _check_unused(folder)
    when_free(folder, lambda: folder.rename(target))


def delete_collection(folder: Path) -> None:
    """Delete Estante's own files, and the folder if it holds no others. No link is followed."""
    _check_unused(folder)
    _forget_layers(folder / FILE_NAME)
    others = [each for each in folder.iterdir() if _is_own(each) and each.name not in _OWN]
    for path in (*others, *(folder / name for name in _OWN)):
        delete(path)
    with suppress(OSError):
        folder.rmdir()


def _forget_layers(database: Path) -> None:
    """So that a deletion cut short leaves no record of a file that is gone, which would pass for damage."""
    if not database.is_symlink():
        with suppress(sqlite3.Error), closing(sqlite3.connect(database, isolation_level=None)) as connection:
            connection.execute("DELETE FROM parts")


def _is_own(path: Path) -> bool:
    return path.name in _OWN + _LITTER or path.match("*.estante-*.partial")


def _check_unused(folder: Path) -> None:
    """In WAL mode even an idle connection keeps another from having the file to itself."""
    if not is_collection(folder):
        raise EstanteError("collection.absent", path=folder)
    try:
        with closing(sqlite3.connect(folder / FILE_NAME, _WAIT_SECONDS, isolation_level=None)) as connection:
            connection.execute("PRAGMA locking_mode = EXCLUSIVE")
            connection.execute("BEGIN EXCLUSIVE")
    except sqlite3.Error as error:  # a damaged collection can still be deleted
        if error.sqlite_errorcode & 0xFF == sqlite3.SQLITE_BUSY:
            raise BusyError("shelf.in-use", path=folder) from error
