"""Removing documents so that no file of the collection keeps a trace of their text.

The deletion is one transaction, which also notes that the erasing is owed. Whoever next opens the
collection finishes it if the process is killed.
"""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass

from estante.collection.additions import Additions
from estante.collection.database import Database
from estante.collection.documents import Documents
from estante.collection.labels import Labels
from estante.collection.parts import Parts
from estante.collection.products import Locks
from estante.errors import BusyError, EstanteError
from estante.formats.filesystem import delete
from estante.formats.output import cause_of
from estante.progress import inform, log, track

_OWED = "erasing"
_LOCK = "removal"

#: Given the ids while their texts can be read, it returns work to do in the transaction that deletes them.
RemovalHook = Callable[[Collection[str]], Callable[[], None]]


@dataclass(frozen=True, slots=True)
class Eraser:
    database: Database
    documents: Documents
    labels: Labels
    additions: Additions
    parts: Parts
    locks: Locks

    @property
    def owed(self) -> bool:
        """Whether documents were deleted whose text may still be in a file."""
        return bool(self.database.setting(_OWED))

    def requested(self) -> list[str]:
        return [id_ for (id_,) in self.database.query("SELECT id FROM owed_removals")]

    def request(self, ids: Iterable[str], owed: bool) -> None:
        sql = "REPLACE INTO owed_removals VALUES (?)" if owed else "DELETE FROM owed_removals WHERE id = ?"
        with self.database.transaction() as connection:
            connection.executemany(sql, ([id_] for id_ in ids))

    def remove(self, ids: Iterable[str], hook: RemovalHook | None) -> int:
        """Delete these documents and erase them. If another command is building, nothing is changed."""
        self.database.check_writable()
        ids = list(ids)
        with self.locks.hold(_LOCK):
            with self._builders_kept_out():
                keys = self.documents.keys_of(ids)
                work = hook(keys) if hook else lambda: None
                with self.database.transaction():
                    work()
                    self.labels.forget(keys)
                    self.documents.delete(list(keys))
                    self.additions.erase(ids)
                    self.request(ids, owed=False)
                    self.database.set(_OWED, True)
            self._erase()
        return len(keys)

    def resume(self) -> None:
        """Finish an interrupted removal, unless it is still running. The collection is usable either way."""
        with suppress(BusyError), self.locks.hold(_LOCK, wait=False):
            try:
                if self.owed:
                    inform("collection.finishing-removal")
                    self._erase()
            except EstanteError as error:
                log.warning(error.message)

    @contextmanager
    def _builders_kept_out(self) -> Iterator[None]:
        with ExitStack() as stack:
            for name in sorted({*self.parts.layers(), *self.locks.names()} - {_LOCK}):
                stack.enter_context(self.locks.hold(name))
            yield

    def _erase(self) -> None:
        """The locks are listed afresh: a first build that had already read the text has one by now."""
        try:
            with self._builders_kept_out(), track("collection.erasing"):
                for product in list(self.database.path.parent.glob("derived/*")):
                    delete(product)
                for layer in self.parts.layers():
                    self._purge(layer)
                self.database.rewrite()
        except EstanteError as error:
            raise EstanteError("collection.not-erased", cause=error) from error
        except OSError as error:
            cause = f"{error.filename}: {cause_of(error)}" if error.filename else cause_of(error)
            raise EstanteError("collection.not-erased", cause=cause) from error
        self.database.set(_OWED, False)

    def _purge(self, layer: str) -> None:
        from estante.collection import parquet
        from estante.collection.table import purged

        for shard, part in self.parts.of_layer(layer).items():
            if part.revision < self.documents.shard(shard).revision and (data := self.parts.load(part)):
                remaining = purged(parquet.decode(data), self.documents.keys(shard))
                self.parts.save(part, parquet.encode(remaining))
        self.parts.sweep(layer)
