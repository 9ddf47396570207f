"""Files on their way into the collection.

The browser announces names and sizes, sends the files that are wanted, and asks for them to be read. A file
lies in the collection under a number until then, and is deleted afterwards. Its name is only ever an id.
"""

import re
import secrets
import shutil
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import BinaryIO

from estante import EstanteError, InputError, Skipped
from estante.api.intake import ColumnQuestion, UploadedFile, screen_file
from estante.api.page import MIB

#: The most for one upload. A single file may have `FILE_BYTES`.
UPLOAD_BYTES, UPLOAD_FILES = 4096 * MIB, 100_000
#: An upload that was abandoned for this long is deleted when the next one begins.
ABANDONED_SECONDS = 3600


@dataclass(slots=True)
class Upload:
    """The files of one drop, by their places in the browser's list."""

    id: str
    wanted: dict[int, UploadedFile] = field(default_factory=dict)
    skipped: list[Skipped] = field(default_factory=list)
    touched: float = field(default_factory=time.monotonic)


class Uploads:
    """The uploads in progress, in a folder that `Collection.remove` erases too."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._open: dict[str, Upload] = {}
        self.questions: dict[str, ColumnQuestion] = {}

    def begin(self, files: Iterable[tuple[str, int]]) -> Upload:
        """Choose the files worth sending."""
        for old in list(self._open.values()):
            if time.monotonic() - old.touched > ABANDONED_SECONDS:
                for file in self.close(old.id).wanted.values():
                    file.path.unlink(missing_ok=True)
        upload = Upload(secrets.token_hex(8))
        for place, (given, size) in enumerate(files):
            if isinstance(name := screen_file(given, size), Skipped):
                upload.skipped.append(name)
            elif name is not None:
                upload.wanted[place] = UploadedFile(name, size, self._path(name))
        if len(upload.wanted) > UPLOAD_FILES or sum(x.size for x in upload.wanted.values()) > UPLOAD_BYTES:
            raise EstanteError("web.start.too-many", files=UPLOAD_FILES, size=UPLOAD_BYTES // MIB)
        self._open[upload.id] = upload
        return upload

    def expected(self, upload_id: str, place: int) -> UploadedFile:
        """One of the files that an upload announced."""
        if (upload := self._open.get(upload_id)) is None or place not in upload.wanted:
            raise EstanteError("web.start.interrupted")
        upload.touched = time.monotonic()
        return upload.wanted[place]

    def close(self, upload_id: str) -> Upload:
        """Take no more files for an upload."""
        if (upload := self._open.pop(upload_id, None)) is None:
            raise EstanteError("web.start.interrupted")
        return upload

    @contextmanager
    def as_file(self, name: str, stream: BinaryIO) -> Iterator[Path]:
        """A form's small file on disk, for the readers that go by the extension."""
        path = self._path(name)
        try:
            with path.open("wb") as copy:
                shutil.copyfileobj(stream, copy)
            yield path
        except InputError as error:
            raise InputError(name, error.problem, error.line) from error
        finally:
            path.unlink(missing_ok=True)

    def clear(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)

    def _path(self, name: str) -> Path:
        """Of a name, only a plain extension reaches the disk."""
        plain = re.fullmatch(r"\.[\w-]{1,9}", extension := PurePosixPath(name).suffix.lower())
        self._folder.mkdir(parents=True, exist_ok=True)
        return self._folder / f"{secrets.token_hex(8)}{extension if plain else '.txt'}"
