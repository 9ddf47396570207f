"""A collection: one folder that holds documents, people's work on them and what is derived."""

import os
import shutil
from collections.abc import Iterable
from contextlib import AbstractContextManager, ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

from estante.collection.database import FILE_NAME, Database
from estante.collection.documents import Documents
from estante.collection.labels import Labels
from estante.collection.layers import Layers
from estante.collection.locks import building
from estante.collection.runner import Runner
from estante.errors import BusyError, EstanteError


class Collection:
    """An open collection. Get one from `estante.open_collection`, and use it in one thread at a time."""

    def __init__(
        self,
        path: str | os.PathLike[str] | None = None,
        *,
        create: bool = False,
        runner: Runner | None = None,
    ) -> None:
        with ExitStack() as stack:
            self.temporary = path is None
            self.path = Path(
                stack.enter_context(TemporaryDirectory(prefix="estante-")) if path is None else path
            )
            if not self.temporary and not (self.path / FILE_NAME).is_file():
                _found(self.path, create)
            self.database = Database(self.path / FILE_NAME, durable=not self.temporary)
            stack.callback(self.database.close)
            runner = runner or Runner()
            stack.callback(runner.close)
            self.documents = Documents(self.database)
            self.layers = Layers(self.database, self.documents, runner)
            self.labels = Labels(self.database)
            self._stack = stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Stop the workers and let go of the files; a temporary collection is deleted."""
        self._stack.close()

    def derived(self, name: str) -> Path:
        """Where to keep a product of the whole collection, such as an index.

        Its owner notes the `documents.revision` that it was made from and rebuilds it when it is stale,
        damaged or gone: `remove` deletes them all.
        """
        (self.path / "derived").mkdir(exist_ok=True)
        return self.path / "derived" / name

    def building(self, name: str) -> AbstractContextManager[None]:
        """Be the only process that builds `name`, or raise `BusyError`."""
        return building(self.path, name)

    def remove(self, ids: Iterable[str]) -> int:
        """Remove documents, and erase their text from every layer and from the database file."""
        keys = self.documents.keys_of(ids)
        with ExitStack() as locks:
            for name in sorted(
                {*self.layers.parts.layers(), *(lock.name for lock in self.path.glob("locks/*"))}
            ):
                locks.enter_context(self.building(name))
            with self.database.transaction():
                self.labels.forget(keys)
                self.documents.delete(list(keys))
            self._erase()
        return len(keys)

    def _erase(self) -> None:
        """Leave no trace of any text that is no longer a document. Running it again finishes a killed run."""
        from estante.collection import parquet

        shutil.rmtree(self.derived(""))
        parts = self.layers.parts
        revisions = {shard.number: shard.revision for shard in self.documents.shards()}
        for layer in parts.layers():
            for shard, part in parts.of_layer(layer).items():
                if part.revision < revisions[shard] and (data := parts.load(part)) is not None:
                    parts.save(
                        part, parquet.encode(parquet.only(parquet.decode(data), self.documents.keys(shard)))
                    )
            parts.sweep(layer)
        self.database.query("VACUUM")
        if self.database.value("PRAGMA wal_checkpoint(TRUNCATE)"):
            raise BusyError(
                f"The documents are removed, but another program is reading {self.path}, so their text may "
                "still be in its log. Close that program and remove them again."
            )


def _found(path: Path, create: bool) -> None:
    if not create:
        raise EstanteError(
            f"{path} is not a collection. Make one with: estante add SOURCE --collection {path}"
        )
    if path.is_file() or any(not entry.name.startswith((".", FILE_NAME)) for entry in path.glob("*")):
        raise EstanteError(
            f"{path} already holds other files. Name a new or empty folder for the collection."
        )
    path.mkdir(parents=True, exist_ok=True)
