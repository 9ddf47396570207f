"""Temporary files and folders that name their process, so that a later one can clear up after a kill."""

import os
import re
import shutil
from contextlib import suppress
from functools import cache
from pathlib import Path
from zlib import crc32

_MARK = re.compile(r"\.estante-(?P<machine>[0-9a-f]{8})-(?P<process>[0-9]{1,9})-[0-9a-f]{8}\.partial$")

_used: set[Path] = set()


def temporary_path(folder: Path, name: str) -> Path:
    """An unused path in `folder`. The first time, what dead processes left there is deleted."""
    if folder not in _used:
        _used.add(folder)
        _clear(folder, own=False)
    return folder / f"{name}.estante-{_machine()}-{os.getpid()}-{os.urandom(4).hex()}.partial"


def clear_own() -> None:
    """Delete this process's temporary files and folders, when it must end without unwinding."""
    for folder in list(_used):
        _clear(folder, own=True)


def _clear(folder: Path, *, own: bool) -> None:
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            mark = _MARK.search(entry.name)
            if mark is None or mark["machine"] != _machine():
                continue
            process = int(mark["process"])
            if process == os.getpid() if own else _has_ended(process):
                with suppress(OSError):
                    (shutil.rmtree if entry.is_dir(follow_symlinks=False) else os.unlink)(entry.path)


def _has_ended(process: int) -> bool:
    if os.name != "posix":  # on Windows, signal 0 is Ctrl-C
        return False
    try:
        os.kill(process, 0)
    except OSError as error:
        return isinstance(error, ProcessLookupError)
    return False


@cache
def _machine() -> str:
    """Where process numbers mean what they mean here: other hosts and containers may share a folder."""
    place = os.uname().nodename if os.name == "posix" else ""
    with suppress(OSError):
        place += str(Path("/proc/self/ns/pid").readlink())
    return f"{crc32(os.fsencode(place)):08x}"
