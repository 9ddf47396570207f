"""Writing a file whole or not at all. Temporary names hold the process, to clear up after a kill."""

import errno
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import TextIO
from zlib import crc32

from estante.errors import EstanteError
from estante.formats.filesystem import SHARING_VIOLATION, is_file, reachable, refused_name, when_free
from estante.messages import Message

#: SQLite names a temporary database's side files after it.
_MARK = re.compile(
    r"\.estante-(?P<machine>[0-9a-f]{8})-(?P<process>[0-9]{1,9})-[0-9a-f]{8}\.partial(-journal|-wal|-shm)?$"
)

#: A folder that holds this file is one of Estante's own collections.
COLLECTION_FILE = "estante.sqlite"
#: Where a collection keeps what it builds, all of which a removal erases.
BUILT_FOLDERS = ("derived", "layers")

_used: set[Path] = set()


def is_stdout(path: str | os.PathLike[str] | None) -> bool:
    """No path, and ``-``, stand for the standard output."""
    return path is None or str(path) == "-"


def check_outside(
    path: str | os.PathLike[str] | None, collection: Path | None = None, but: tuple[str, ...] = ()
) -> None:
    """Refuse an output in any collection's folder, or in that of a `collection` that is yet to be made.

    A copy of the text there would outlive `remove`. The subfolders in `but` are allowed.
    """
    if path is None or is_stdout(path):
        return
    target = Path(os.path.realpath(path))
    future = collection and Path(os.path.realpath(collection))
    for folder in (target, *target.parents):
        is_collection = folder == future or is_file(folder / COLLECTION_FILE)
        if is_collection and not any(target.parent.is_relative_to(folder / name) for name in but):
            raise EstanteError("formats.inside-collection", path=path, collection=folder)


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Give a temporary path to write to, which takes the place of `path` if the block succeeds."""
    target = Path(path)
    if name := refused_name(target):
        raise EstanteError("formats.refused-name", path=path, name=name)
    if target.exists() and not target.is_file():
        raise EstanteError("formats.not-a-file", path=target)
    check_outside(target, but=BUILT_FOLDERS)
    target = reachable(target.resolve())
    partial = reachable(temporary_path(target.parent, f".{target.name[:48]}"))
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        partial.touch(mode=target.stat().st_mode if target.exists() else 0o666)
    except OSError as error:
        raise EstanteError("formats.cannot-write", path=path, cause=cause_of(error)) from error
    try:
        yield partial
        with partial.open("ab") as written:
            os.fsync(written.fileno())
        when_free(target, lambda: partial.replace(target))
    except OSError as error:
        if error.filename not in (None, str(partial)):
            raise
        raise EstanteError("formats.cannot-write", path=path, cause=cause_of(error)) from error
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def text_output(path: str | os.PathLike[str] | None, encoding: str = "utf-8") -> Iterator[TextIO]:
    """Open `path` for text, to be replaced whole; None or ``-`` is the standard output."""
    if path is None or is_stdout(path):
        yield sys.stdout
        return
    with replacing(path) as partial, partial.open("w", encoding=encoding, newline="") as stream:
        yield stream


def cause_of(error: OSError) -> str:
    """The system's reason, which Python gives in English alone: the common ones are in the catalogue."""
    if getattr(error, "winerror", None) == SHARING_VIOLATION:
        return Message("formats.errno.in-use")
    name = errno.errorcode.get(error.errno or 0, "").lower()
    known = name in ("enoent", "eacces", "eisdir", "enospc")
    return Message(f"formats.errno.{name}") if known else error.strerror or str(error)


def temporary_path(folder: Path, name: str) -> Path:
    """An unused path in `folder`. The first time, what dead processes left there is deleted."""
    if folder not in _used:
        _used.add(folder)
        _clear(folder, own=False)
    return folder / f"{name}.estante-{_machine()}-{os.getpid()}-{os.urandom(4).hex()}.partial"


@contextmanager
def temporary_folder(name: str) -> Iterator[Path]:
    """A private folder among the system's temporary files, for as long as the block."""
    (folder := temporary_path(Path(tempfile.gettempdir()), name)).mkdir(mode=0o700)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def clear_own() -> None:
    """Delete this process's temporary files and folders, when it must end without unwinding."""
    for folder in list(_used):
        _clear(folder, own=True)


def _clear(folder: Path, *, own: bool) -> None:
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            mark = _MARK.search(entry.name)
            process = int(mark["process"]) if mark and mark["machine"] == _machine() else None
            if process is not None and (process == os.getpid() if own else _has_ended(process)):
                with suppress(OSError):
                    (shutil.rmtree if entry.is_dir(follow_symlinks=False) else os.unlink)(entry.path)


def _has_ended(process: int) -> bool:
    import psutil

    return not psutil.pid_exists(process)


@cache
def _machine() -> str:
    """Where process numbers mean what they mean here: other hosts and containers may share a folder."""
    place = os.uname().nodename if os.name == "posix" else os.environ.get("COMPUTERNAME", "")
    with suppress(OSError):
        place += str(Path("/proc/self/ns/pid").readlink())
    return f"{crc32(os.fsencode(place)):08x}"
