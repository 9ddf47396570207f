"""One builder at a time for each derived part of a collection. A lock ends with its process."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from estante.errors import BusyError

WAIT_SECONDS = 5


@contextmanager
def building(folder: Path, name: str) -> Iterator[None]:
    """Hold the collection's lock on `name`, waiting a little for a short build elsewhere to end."""
    from filelock import FileLock, Timeout

    lock = FileLock(folder / "locks" / name, timeout=WAIT_SECONDS)
    try:
        lock.acquire()
    except Timeout as error:
        raise BusyError(
            f"Another command is building the {name} of {folder}. Run this one again when it has finished."
        ) from error
    try:
        yield
    finally:
        lock.release()
