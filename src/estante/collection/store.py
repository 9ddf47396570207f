"""A collection: one folder that holds documents, people's work on them and what is derived."""

import errno
import os
import shutil
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from tempfile import gettempdir
from typing import Self
from weakref import finalize

from estante.collection.additions import Additions
from estante.collection.database import FILE_NAME, Database
from estante.collection.documents import Documents
from estante.collection.erasure import Eraser, RemovalHook
from estante.collection.labels import Labels
from estante.collection.layers import Layers
from estante.collection.parts import Parts
from estante.collection.products import Locks
from estante.collection.runner import Runner
from estante.errors import EstanteError
from estante.formats.filesystem import refused_name
from estante.formats.output import cause_of, temporary_path
from estante.formats.text import StrPath


class Collection:
    """An open collection. Get one from `estante.open_collection`, and use it in one thread at a time."""

    def __init__(self, path: StrPath | None = None, *, create: bool = False, runner: Runner | None = None):
        with ExitStack() as stack:
            self.temporary = path is None
            self.path = self._private_folder(stack) if path is None else Path(path)
            if not self.temporary and not _holds_collection(self.path):
                _make_folder(self.path, create)
            #: Whether its folder cannot be written to. What must be built is then kept until it closes.
            self.read_only = not _is_writable(self.path)
            self._workspace = self._private_folder(stack) if self.read_only else self.path
            scratch = self._workspace if self.read_only else None
            self.database = Database(self.path / FILE_NAME, durable=not self.temporary, scratch=scratch)
            stack.callback(self.database.close)
            runner = runner or Runner()
            stack.callback(runner.close)
            self.locks = Locks(self.path, shared=not (self.temporary or self.read_only))
            self.documents = Documents(self.database)
            self.layers = Layers(Parts(self.database, self._workspace), self.documents, runner, self.locks)
            self.labels = Labels(self.database)
            self.additions = Additions(self.database, self.documents)
            self._eraser = Eraser(
                self.database, self.documents, self.labels, self.additions, self.layers.parts, self.locks
            )
            #: Whether the collection was found in the middle of a removal.
            self.found_removing = self._eraser.owed
            if self.found_removing and not self.read_only:
                self._eraser.resume()
            self._stack = stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Stop the workers and let go of the files; a temporary collection is deleted."""
        self._stack.close()

    def derived(self, name: str, *, to_write: bool = True) -> Path:
        """Where to keep a product of the whole collection, such as an index.

        Its `Product` builds it again when it is stale, damaged or gone: `remove` deletes them all.
        In a read-only collection, a file that may be written is a temporary copy.
        """
        stored, own = self.path / "derived" / name, self._workspace / "derived" / name
        own.parent.mkdir(exist_ok=True)
        if self.read_only and not own.exists() and stored.is_file():
            if not to_write and not stored.with_name(f"{name}-journal").exists():
                return stored
            for file in stored.parent.glob(f"{name}*"):
                shutil.copyfile(file, own.with_name(file.name))
        return own

    def remove(self, ids: Iterable[str], hook: RemovalHook | None = None) -> int:
        """Remove documents, and erase their text from every layer and from the database file."""
        return self._eraser.remove(ids, hook)

    def owed_removals(self) -> list[str]:
        """The ids whose removal was asked for and is not done yet."""
        return self._eraser.requested()

    def owe_removal(self, ids: Iterable[str], *, owed: bool = True) -> None:
        """Note at once that these documents are to be removed, or no longer are."""
        self._eraser.request(ids, owed)

    def _private_folder(self, stack: ExitStack) -> Path:
        folder = temporary_path(Path(gettempdir()), "collection")
        stack.callback(finalize(self, shutil.rmtree, folder, ignore_errors=True))
        folder.mkdir(mode=0o700)
        return folder


def _holds_collection(path: Path) -> bool:
    try:
        return (path / FILE_NAME).is_file()
    except PermissionError as error:
        raise EstanteError("collection.private", path=path) from error


def _is_writable(path: Path) -> bool:
    database = path / FILE_NAME
    if database.exists() and not os.access(database, os.R_OK):
        raise EstanteError("collection.private", path=path)
    if database.exists() and not os.access(database, os.W_OK):
        return False
    if os.name != "nt":
        return os.access(path, os.W_OK)
    try:  # Windows calls every folder writable
        (probe := temporary_path(path, ".probe")).touch()
        probe.unlink()
    except OSError:
        return False
    return True


def _make_folder(path: Path, create: bool) -> None:
    if not create:
        raise EstanteError("collection.absent", path=path)
    if name := refused_name(path):
        raise EstanteError("formats.refused-name", path=path, name=name)
    # The file is looked for last: another process may have made the collection a moment ago.
    if path.is_file() or (any(path.glob("[!.]*")) and not (path / FILE_NAME).is_file()):
        raise EstanteError("collection.folder-in-use", path=path)
    try:
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not os.access(path, os.W_OK):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    except OSError as error:
        raise EstanteError("collection.cannot-write", path=path, cause=cause_of(error)) from error
