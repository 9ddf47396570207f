"""The one way to ask whether something derived from the documents is built and fresh, and to build it."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from estante.collection.documents import Shard
from estante.errors import BusyError


@dataclass(frozen=True, slots=True)
class BuildStatus:
    """How far a product is from today's documents."""

    #: Whether one is stored that this release can use, however old its documents.
    built: bool
    #: The shards that building would have to work on.
    backlog: Sequence[Shard] = ()

    @property
    def fresh(self) -> bool:
        return self.built and not self.backlog

    @property
    def characters(self) -> int:
        """The text that building would have to work on."""
        return sum(shard.characters for shard in self.backlog)


WAIT_SECONDS = 5


class Locks:
    """One builder at a time. A lock ends with its process, and an unshared collection needs none."""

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


class Product(ABC):
    """A layer, an index, a thesaurus or a sorting of one collection. Products of one `name` share a lock."""

    def __init__(self, name: str, locks: Locks) -> None:
        self.name, self._locks = name, locks

    @abstractmethod
    def status(self) -> BuildStatus:
        """Look, at once: nothing is computed, fetched or changed."""

    def build(self) -> None:
        """Make it fresh, doing only the work that it lacks. `BusyError` if another process is at it."""
        if (status := self.status()).fresh:
            return
        for product in self._inputs(status):
            product.build()
        with self._locks.hold(self.name):
            if not (status := self.status()).fresh:  # another process may have just built it
                self._update(status)

    def _inputs(self, status: BuildStatus) -> "Sequence[Product]":
        """The products to build first, under their own locks."""
        return ()

    @abstractmethod
    def _update(self, status: BuildStatus) -> None:
        """Do the work, holding the lock. A kill must leave `status` truthful."""
