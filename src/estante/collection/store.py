"""A collection: one folder that holds documents, people's work on them and what is derived."""

import shutil
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from tempfile import gettempdir
from typing import Self
from weakref import finalize

from estante.collection.database import FILE_NAME, Database
from estante.collection.documents import Documents
from estante.collection.erasure import Eraser, RemovalHook
from estante.collection.labels import Labels
from estante.collection.layers import Layers
from estante.collection.parts import Parts
from estante.collection.products import Locks
from estante.collection.runner import Runner
from estante.errors import EstanteError
from estante.formats.output import temporary_path
from estante.formats.text import StrPath


class Collection:
    """An open collection. Get one from `estante.open_collection`, and use it in one thread at a time."""

    def __init__(self, path: StrPath | None = None, *, create: bool = False, runner: Runner | None = None):
        with ExitStack() as stack:
            self.temporary = path is None
            self.path = temporary_path(Path(gettempdir()), "collection") if path is None else Path(path)
            if self.temporary:
                stack.callback(finalize(self, shutil.rmtree, self.path, ignore_errors=True))
                self.path.mkdir(mode=0o700)
            elif not (self.path / FILE_NAME).is_file():
                _make_folder(self.path, create)
            self.database = Database(self.path / FILE_NAME, durable=not self.temporary)
            stack.callback(self.database.close)
            runner = runner or Runner()
            stack.callback(runner.close)
            self.locks = Locks(self.path, shared=not self.temporary)
            self.documents = Documents(self.database)
            self.layers = Layers(Parts(self.database), self.documents, runner, self.locks)
            self.labels = Labels(self.database)
            self._eraser = Eraser(self.database, self.documents, self.labels, self.layers.parts, self.locks)
            #: Whether the collection was found in the middle of a removal.
            self.found_removing = self._eraser.owed
            if self.found_removing:
                self._eraser.resume()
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

        Its `Product` builds it again when it is stale, damaged or gone: `remove` deletes them all.
        """
        (self.path / "derived").mkdir(exist_ok=True)
        return self.path / "derived" / name

    def remove(self, ids: Iterable[str], hook: RemovalHook | None = None) -> int:
        """Remove documents, and erase their text from every layer and from the database file."""
        return self._eraser.remove(ids, hook)


def _make_folder(path: Path, create: bool) -> None:
    if not create:
        raise EstanteError("collection.absent", path=path)
    # The file is looked for last: another process may have made the collection a moment ago.
    if path.is_file() or (any(path.glob("[!.]*")) and not (path / FILE_NAME).is_file()):
        raise EstanteError("collection.folder-in-use", path=path)
    path.mkdir(parents=True, exist_ok=True)
