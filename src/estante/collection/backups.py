"""A backup: the collection's folder, as it is at one moment, in a ZIP file.

An export leaves out the trained sorter, the drafts and all that was built. A backup comes back as it was.
"""

import lzma
import shutil
import sqlite3
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, closing, suppress
from pathlib import Path, PurePosixPath, PureWindowsPath

from estante.collection import Collection
from estante.collection.database import BUSY_SECONDS, FILE_NAME, explaining
from estante.collection.exports import MANIFEST
from estante.errors import EstanteError
from estante.formats.output import BUILT_FOLDERS, replacing, temporary_path

#: Files on their way in, and what a build or SQLite has not finished with.
_TRANSIENT_FILES = ("derived/uploads/*", "*.partial", "*.partial/*", "*-journal", "*-wal", "*-shm")
_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, UnicodeDecodeError)


def write_backup(collection: Collection, path: Path) -> None:
    """Answers may be given meanwhile. Builds and removals are kept out, so that the files agree."""
    top = collection.path.resolve().name
    with ExitStack() as stack:
        for name in sorted({"removal", *collection.locks.names()}):
            stack.enter_context(collection.locks.hold(name))
        partial = stack.enter_context(replacing(path))
        archive = stack.enter_context(
            zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False)
        )
        stack.callback((copy := temporary_path(partial.parent, ".snapshot")).unlink, missing_ok=True)
        # The database goes last: a product may be older than its documents, but never newer.
        for file in _built_files(collection.path):
            with suppress(FileNotFoundError):
                source = _snapshot(file, copy) if file.suffix == ".sqlite" else file
                if source:
                    archive.write(source, f"{top}/{file.relative_to(collection.path).as_posix()}")
        copy.unlink(missing_ok=True)
        with (
            explaining(collection.database.path),
            collection.database.snapshot() as connection,
            closing(sqlite3.connect(copy)) as target,
        ):
            connection.backup(target)
        archive.write(copy, f"{top}/{FILE_NAME}")


def _built_files(folder: Path) -> Iterator[Path]:
    for name in BUILT_FOLDERS:
        for file in sorted((folder / name).rglob("*")):
            if file.is_file() and not any(map(file.relative_to(folder).match, _TRANSIENT_FILES)):
                yield file


def _snapshot(database: Path, copy: Path) -> Path | None:
    """None for a damaged file, which is built again when it is needed."""
    copy.unlink(missing_ok=True)
    try:
        with (
            closing(sqlite3.connect(database, BUSY_SECONDS)) as source,
            closing(sqlite3.connect(copy)) as target,
        ):
            source.backup(target)
    except sqlite3.Error:
        return None
    return copy


def unpack(path: Path, folder: Path) -> str:
    """Put a ZIP file's one collection, or else its one export, in a new folder. Returns its name, if any."""
    try:
        with zipfile.ZipFile(path) as archive:
            top = _top(archive)
            members = {
                name.relative_to(top): each
                for each in archive.infolist()
                if not each.is_dir() and (name := _name(each)).is_relative_to(top)
            }
            if sum(each.file_size for each in members.values()) > shutil.disk_usage(folder.parent).free:
                raise EstanteError("shelf.no-room")
            folder.mkdir(mode=0o700)
            for name, member in members.items():
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                with archive.open(member) as source, (folder / name).open("wb") as target:
                    shutil.copyfileobj(source, target)
    except _DAMAGE as error:
        raise EstanteError("shelf.damaged") from error
    return top.name


def check_whole(folder: Path) -> None:
    """Refuse an unpacked database that is damaged or is not a collection's: opening would make it one."""
    try:
        with closing(sqlite3.connect(folder / FILE_NAME)) as connection:
            connection.execute("SELECT id FROM documents LIMIT 1")
            (verdict,) = connection.execute("PRAGMA quick_check(1)").fetchone()
    except sqlite3.Error as error:
        raise EstanteError("shelf.damaged") from error
    if verdict != "ok":
        raise EstanteError("shelf.damaged")


def _name(member: zipfile.ZipInfo) -> PurePosixPath:
    name = PureWindowsPath(member.filename)  # it knows both separators, and drives
    if name.anchor or ".." in name.parts or any(":" in part for part in name.parts[1:]):
        raise EstanteError("shelf.other-file")
    return PurePosixPath(*name.parts)


def _top(archive: zipfile.ZipFile) -> PurePosixPath:
    names = list(map(_name, archive.infolist()))
    for mark in (FILE_NAME, MANIFEST):
        if len(found := [name.parent for name in names if name.name == mark]) == 1:
            return found[0]
        if found:
            raise EstanteError("shelf.several", count=len(found))
    raise EstanteError("shelf.other-file")
