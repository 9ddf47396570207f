"""What only Windows asks of files: in their names, in long paths, and while they are open."""

import os
import re
import shutil
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Protocol
from urllib.parse import quote
from weakref import WeakKeyDictionary

#: What Windows refuses in a name, and the names of its devices, which are reserved whatever their extension.
FORBIDDEN = re.compile(r'[<>:"/\\|?*\x00-\x1f\ud800-\udfff]')
RESERVED = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)\s*(\..*)?", re.IGNORECASE)
#: How long another thread or program, such as a virus scanner, has to let go of a file.
PATIENCE_SECONDS = 3.0

#: Windows's limit is 259 characters for a file and 247 for a folder, unless an administrator has lifted it.
_LONGEST_PATH = 247
_LITERAL, _LITERAL_SHARE = "\\\\?\\", "\\\\?\\UNC\\"
#: Windows's errors for deleting a file that is open, and for replacing one.
SHARING_VIOLATION, _ACCESS_DENIED = 32, 5


class Holder(Protocol):
    """Something in this process that keeps a file open."""

    def let_go(self) -> None:
        """Close the file, and go on without it."""


_holders: WeakKeyDictionary[Holder, Path] = WeakKeyDictionary()


def register(holder: Holder, path: Path) -> None:
    """For as long as `holder` lives, ask it to let go of `path` if that stands in the way of a change."""
    _holders[holder] = canonical(path)


def when_free(path: Path, change: Callable[[], object]) -> None:
    """Run `change`, which replaces or deletes `path`. Windows allows neither while the file is open."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        try:
            change()
            return
        except PermissionError as error:
            in_use = getattr(error, "winerror", None) in (SHARING_VIOLATION, _ACCESS_DENIED)
            if not in_use or time.monotonic() > deadline:
                raise
        for holder in filter(None, (reference() for reference in _holders.keyrefs())):
            if _holders[holder].is_relative_to(canonical(path)):
                holder.let_go()
        time.sleep(0.05)


def delete(path: Path) -> None:
    """Delete a file or a whole folder, if it is there. No link is followed."""
    is_folder = path.is_dir() and not path.is_symlink()
    when_free(path, lambda: shutil.rmtree(path) if is_folder else path.unlink(missing_ok=True))


def is_file(path: str | os.PathLike[str]) -> bool:
    """False where `Path.is_file` would raise for want of permission."""
    return os.path.isfile(path)  # noqa: PTH113


def is_locked(path: Path) -> bool:
    """Whether a program keeps others from writing to the file, as Excel does with one that it shows."""
    if sys.platform == "win32" and is_file(path):
        try:
            path.open("r+b").close()
        except PermissionError:
            return True
    return False


def refused_name(path: Path) -> str | None:
    """On Windows, the first name in `path` that no new file or folder may have."""
    names = path.parts[bool(path.anchor) :] if sys.platform == "win32" else ()
    return next((name for name in names if FORBIDDEN.search(name) or RESERVED.fullmatch(name)), None)


def literal(path: Path) -> Path:
    r"""The path as Windows takes it at any length, with any names: ``\\?\C:\…`` or ``\\?\UNC\server\…``."""
    if sys.platform != "win32" or str(path).startswith(_LITERAL):
        return path
    whole = os.path.normpath(Path.cwd() / path)  # `abspath` would turn "aux.txt" into the device
    return Path(_LITERAL_SHARE + whole[2:] if whole.startswith("\\\\") else _LITERAL + whole)


def canonical(path: Path) -> Path:
    """One spelling for each file, to compare paths by. Links stay where the drive cannot say their target."""
    try:
        return literal(path).resolve()
    except OSError:
        return literal(path.absolute())


def reachable(path: Path) -> Path:
    """`literal`, but only for a path that needs it, since messages show the path."""
    whole = literal(path)
    odd = any(RESERVED.fullmatch(name) or name.endswith((".", " ")) for name in whole.parts[1:])
    return whole if odd or len(str(whole)) > _LONGEST_PATH else path


def sqlite_uri(path: Path, query: str) -> str:
    """`Path.as_uri` would make a network path's server the URI's authority, which SQLite refuses."""
    return f"file:{quote(os.fsencode(path.absolute()), safe='')}?{query}"
