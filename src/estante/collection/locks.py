"""One builder at a time for each derived part of a collection. A lock ends with its process."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from estante.errors import BusyError

WAIT_SECONDS = 5


class Locks:
    """A collection's locks. One that no other process can open needs none."""

    def __init__(self, collection: Path, *, shared: bool) -> None:
        self._collection, self._shared = collection, shared

    def names(self) -> set[str]:
        """Every lock that may be held."""
        return {lock.name for lock in self._collection.glob("locks/*")}

    @contextmanager
    def hold(self, name: str, *, wait: bool = True) -> Iterator[None]:
        """Hold the lock on `name`, waiting a little for a short build elsewhere to end."""
        if not self._shared:
            yield
            return
        from filelock import FileLock, Timeout

        lock = FileLock(self._collection / "locks" / name, timeout=WAIT_SECONDS if wait else 0)
        try:
            held = lock.acquire()
        except Timeout as error:
            raise BusyError("collection.busy", name=name, path=self._collection) from error
        with held:
            yield
