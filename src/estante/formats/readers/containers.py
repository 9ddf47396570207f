"""The files inside an archive, a message or a PDF, as private copies that are read like any other file."""

import re
import shutil
import unicodedata
from dataclasses import replace
from itertools import count
from pathlib import Path, PurePosixPath

from estante.errors import InputError
from estante.formats import limits
from estante.formats.document import Skipped
from estante.formats.readers import NO_ID, InnerFile, Source
from estante.formats.text import storable
from estante.messages import Message

_LITTER = ("thumbs.db", "ehthumbs.db", "desktop.ini", "__macosx", "$recycle.bin", "icon\r")
_EXTENSION = re.compile(r"\.[a-z0-9-]{1,9}")
_CONTROLS = re.compile(r"[\x00-\x1f]+")


def is_litter(name: str) -> bool:
    """Whether a file or folder of this name is hidden, or is left by the system or by Office."""
    return (name.startswith((".", "~$")) and name not in (".", "..")) or name.lower() in _LITTER


def room_for(source: Source) -> int:
    """The bytes that a file may unpack to, at all its levels together."""
    return limits.unpacked_bytes(source.path.stat().st_size) if source.room is None else source.room


def check_room(source: Source, files: int, size: int) -> None:
    """Refuse a file that holds too much. Each inner file counts for something, even if it is empty."""
    if source.depth >= limits.CONTAINER_LEVELS:
        raise InputError(source.path, "reading.too-deep", limit=limits.CONTAINER_LEVELS)
    if size + files * limits.INNER_FILE_BYTES > room_for(source):
        raise InputError(source.path, "reading.unpacks-too-large", times=limits.EXPANSION)


class Unpacker:
    """Writes one file's inner files into a folder, under numbers: their own names never reach the disk."""

    def __init__(self, source: Source, folder: Path) -> None:
        self._source, self._folder = source, folder
        self._names: set[str] = set()
        self._bytes = 0

    def take(self, inner: InnerFile) -> Source | Skipped:
        """The copy to read, or why there is none."""
        outer = self._source
        parent = inner.parent or outer.name
        name = self._distinct(parent, inner.name)
        shown = outer.called + name.removeprefix(outer.name)
        if isinstance(inner.content, Message):
            return Skipped(shown, inner.content)
        self._bytes += len(inner.content) if isinstance(inner.content, bytes) else 0
        try:
            check_room(outer, len(self._names), self._bytes)
        except InputError as error:
            return Skipped.because(shown, error)
        extension = PurePosixPath(name).suffix.lower()
        path = self._folder / f"{len(self._names)}{extension if _EXTENSION.fullmatch(extension) else ''}"
        self._folder.mkdir(exist_ok=True)
        with path.open("wb") as copy:
            if isinstance(inner.content, bytes):
                copy.write(inner.content)
            else:
                try:
                    shutil.copyfileobj(inner.content, copy)
                except Exception as error:  # each way of packing has errors of its own
                    return Skipped(shown, Message("reading.not-unpacked", cause=type(error).__name__))
        # The tables of an archive are like a folder's. Those attached here and there may all count from 1.
        id_column = NO_ID if isinstance(inner.content, bytes) else outer.id_column
        inherited = {**outer.inherited, **inner.metadata, "parent": parent}
        inside = replace(outer, path=path, name=name, shown=shown, id_column=id_column, inherited=inherited)
        return replace(inside, in_folder=True, sheets={}, depth=outer.depth + 1)

    def _distinct(self, parent: str, given: str) -> str:
        own = PurePosixPath(unicodedata.normalize("NFC", _CONTROLS.sub(" ", storable(given))).strip() or "_")
        name, numbers = f"{parent}/{own}", count(2)
        while name in self._names:
            name = f"{parent}/{str(own).removesuffix(own.suffix)} ({next(numbers)}){own.suffix}"
        self._names.add(name)
        return name
