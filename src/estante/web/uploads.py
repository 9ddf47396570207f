"""Files on their way into the collection.

The browser announces names and sizes, sends the files that are wanted, and asks for them to be read. A file
lies in the collection under a number until then, and is deleted afterwards. Its name is only ever an id.
"""

import secrets
import shutil
import time
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import BinaryIO

from estante.errors import EstanteError, InputError
from estante.formats.document import Skipped
from estante.formats.limits import FILE_BYTES, MIB
from estante.formats.readers import READERS
from estante.formats.text import storable

#: The most for one upload. A single file may have `FILE_BYTES`.
UPLOAD_BYTES, UPLOAD_FILES = 4096 * MIB, 100_000
#: An upload that was abandoned for this long is deleted when the next one begins.
ABANDONED_SECONDS = 3600


@dataclass(frozen=True, slots=True)
class Incoming:
    """A file as the browser announced it, and where its bytes go."""

    name: str
    size: int
    path: Path


@dataclass(slots=True)
class Upload:
    """The files of one drop, by their places in the browser's list."""

    id: str
    wanted: dict[int, Incoming] = field(default_factory=dict)
    skipped: list[Skipped] = field(default_factory=list)
    touched: float = field(default_factory=time.monotonic)


@dataclass(frozen=True, slots=True)
class Question:
    """A table that waits for someone to say which column holds the text."""

    file: Incoming
    #: Each column's name, with its first value.
    columns: dict[str, str]
    problem: str

    @property
    def likeliest(self) -> str:
        """The column whose first value has most words."""
        return max(self.columns, key=lambda name: len(self.columns[name].split()), default="")


class Uploads:
    """The uploads in progress, in a folder that `Collection.remove` erases too."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._open: dict[str, Upload] = {}
        self.questions: dict[str, Question] = {}

    def begin(self, files: Iterable[tuple[str, int]]) -> Upload:
        """Choose the files worth sending. A folder's hidden ones are passed over in silence."""
        for old in list(self._open.values()):
            if time.monotonic() - old.touched > ABANDONED_SECONDS:
                for file in self.close(old.id).wanted.values():
                    file.path.unlink(missing_ok=True)
        upload = Upload(secrets.token_hex(8))
        for place, (given, size) in enumerate(files):
            name = unicodedata.normalize("NFC", storable(given))
            parts, extension = PurePosixPath(name).parts, PurePosixPath(name).suffix.lower()
            if any(part.startswith((".", "~$")) and part != ".." for part in parts[1:]):
                continue
            if extension not in READERS:
                upload.skipped.append(Skipped(name, "Estante does not read this kind of file."))
            elif size > FILE_BYTES:
                upload.skipped.append(Skipped(name, f"it is larger than {FILE_BYTES // MIB} MiB."))
            else:
                upload.wanted[place] = Incoming(name, size, self._path(extension))
        if len(upload.wanted) > UPLOAD_FILES or sum(x.size for x in upload.wanted.values()) > UPLOAD_BYTES:
            raise EstanteError(
                f"One upload holds at most {UPLOAD_FILES} files and {UPLOAD_BYTES // MIB} MiB. "
                "Send it in parts."
            )
        self._open[upload.id] = upload
        return upload

    def expected(self, upload_id: str, place: int) -> Incoming:
        """One of the files that an upload announced."""
        if (upload := self._open.get(upload_id)) is None or place not in upload.wanted:
            raise _interrupted()
        upload.touched = time.monotonic()
        return upload.wanted[place]

    def close(self, upload_id: str) -> Upload:
        """Take no more files for an upload."""
        if (upload := self._open.pop(upload_id, None)) is None:
            raise _interrupted()
        return upload

    @contextmanager
    def as_file(self, name: str, stream: BinaryIO) -> Iterator[Path]:
        """A form's small file on disk, for the readers that go by the extension."""
        extension = PurePosixPath(name).suffix
        path = self._path(extension if extension[1:].isalnum() and len(extension) < 10 else ".txt")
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

    def _path(self, extension: str) -> Path:
        self._folder.mkdir(parents=True, exist_ok=True)
        return self._folder / f"{secrets.token_hex(8)}{extension}"


def _interrupted() -> EstanteError:
    return EstanteError("The upload was interrupted. Send the files again.")
