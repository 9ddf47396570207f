"""The one way to ask whether something derived from the documents is built and fresh, and to build it."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

from estante.collection.documents import Shard
from estante.collection.locks import Locks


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
