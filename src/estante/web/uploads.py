"""Files on their way into the collection, kept on disk so that a reload or a restart loses none in silence.

The browser announces names and sizes, sends the files that are wanted, and asks for them to be read. A file
lies in the collection under a number until then, and is deleted afterwards. Its name is only ever an id.

An upload's bytes, and its question, which quotes them, are in ``derived/uploads``, which a removal erases.
Its list of names is in ``uploads``, which outlasts that and a kill, and so can say what never went in.
"""

import logging
import re
import secrets
import shutil
import time
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, field, replace
from io import BytesIO
from pathlib import Path, PurePosixPath
from typing import BinaryIO

from pydantic import TypeAdapter, ValidationError

from estante import EstanteError, InputError, Skipped
from estante.api.intake import UploadedFile, screen_file
from estante.api.messages import Message, log
from estante.api.page import MIB, storable
from estante.api.table_groups import TableGroup

#: The most for one upload. A single file may have `FILE_BYTES`.
UPLOAD_BYTES, UPLOAD_FILES = 4096 * MIB, 100_000
#: An upload that has received nothing for this long was abandoned.
ABANDONED_SECONDS = 3600


@dataclass(frozen=True, slots=True)
class ClashQuestion:
    """Ids that the collection gives to unrelated texts, with one example."""

    count: int
    answers: int
    id: str
    old: str
    new: str
    #: What is proposed for keeping both.
    prefix: str
    #: Whether the tables share ids among themselves, so that each needs its own name in front.
    by_file: bool
    #: The `prefix` and `by_file` under which the ids clashed.
    tried: tuple[str, bool]
    #: Whether the new text is in the collection already, under the proposed `prefix`.
    seen_before: bool


@dataclass(slots=True)
class Upload:
    """Files that go in together, and what has been asked and answered about them."""

    files: list[UploadedFile]
    tables: list[TableGroup] = field(default_factory=list)
    #: A file's name, and a value that its id column repeats.
    repeated: tuple[str, str] | None = None
    clash: ClashQuestion | None = None
    #: The files that were sent with these, use their ids, and went in first.
    follows: list[str] = field(default_factory=list)
    id: str = field(default_factory=lambda: f"{time.time_ns():x}{secrets.token_hex(4)}")

    def of(self, files: Iterable[UploadedFile]) -> "Upload":
        """Some of the files as an upload of their own, with the columns chosen for them."""
        kept = dict.fromkeys(files)
        tables = (replace(each, sheets=[x for x in each.sheets if x[0] in kept]) for each in self.tables)
        return Upload(list(kept), [table for table in tables if table.sheets])


@dataclass(slots=True)
class Arrival:
    """An upload that is being sent: its files by their places in the browser's list."""

    upload: Upload
    wanted: dict[int, UploadedFile]
    skipped: list[Skipped]
    touched: float = field(default_factory=time.monotonic)


@dataclass(frozen=True, slots=True)
class Note:
    """What outlasts an upload's bytes: each file's name and size, and whether it awaited an answer."""

    files: list[tuple[str, int]]
    asking: bool = False
    #: Once its addition has begun: the number of the one before, or 0.
    after: int | None = None


_UPLOAD, _NOTE = TypeAdapter(Upload), TypeAdapter(Note)


class Uploads:
    """The uploads of one collection. Nothing is written until there is one."""

    def __init__(self, collection: Path) -> None:
        self._folder, self._notes = collection / "derived" / "uploads", collection / "uploads"
        self._arriving: dict[str, Arrival] = {}
        #: The uploads that this server is receiving or adding.
        self._active: set[str] = set()

    def begin(self, files: list[tuple[str, int]]) -> Arrival:
        """Choose the files worth sending."""
        arrival = Arrival(Upload([]), {}, [])
        for place, (given, size) in enumerate(files):
            if isinstance(name := screen_file(given, size), Skipped):
                arrival.skipped.append(name)
            elif name is not None:
                arrival.wanted[place] = UploadedFile(name, size, self._path(name))
        wanted = arrival.upload.files = sorted(arrival.wanted.values(), key=lambda x: x.name.split("/"))
        if len(wanted) > UPLOAD_FILES or sum(file.size for file in wanted) > UPLOAD_BYTES:
            raise EstanteError("web.start.too-many", files=UPLOAD_FILES, size=UPLOAD_BYTES // MIB)
        self._active.add(arrival.upload.id)
        self._note(arrival.upload.id, Note([(storable(name), size) for name, size in files]))
        self._arriving[arrival.upload.id] = arrival
        return arrival

    def expected(self, upload_id: str, place: int) -> UploadedFile:
        """One of the files that an upload announced."""
        if (arrival := self._arriving.get(upload_id)) is None or place not in arrival.wanted:
            raise EstanteError("web.start.interrupted")
        arrival.touched = time.monotonic()
        self._folder.mkdir(parents=True, exist_ok=True)
        return arrival.wanted[place]

    def close(self, upload_id: str) -> Arrival:
        """Take no more files for an upload."""
        if (arrival := self._arriving.pop(upload_id, None)) is None:
            raise EstanteError("web.start.interrupted")
        return arrival

    def hold(self, upload: Upload, after: int | None = None) -> Upload:
        """Note that these files are this server's to add."""
        self._active.add(upload.id)
        self._note(upload.id, Note([(file.name, file.size) for file in upload.files], after=after))
        return upload

    def ask(self, upload: Upload) -> None:
        """Keep an upload until someone answers its question."""
        _write(self._folder / f"{upload.id}.json", _UPLOAD.dump_json(upload))
        self._note(upload.id, Note([(file.name, file.size) for file in upload.files], asking=True))
        self._active.discard(upload.id)

    def questions(self) -> list[Upload]:
        """The uploads that await an answer, oldest first."""
        return list(filter(None, (self.question(path.stem) for path in sorted(self._notes.glob("*.json")))))

    def question(self, upload_id: str) -> Upload | None:
        """An upload that awaits an answer. Its files are looked for here, as the folder may have moved."""
        if not upload_id.isalnum():
            return None
        try:
            upload = _UPLOAD.validate_json((self._folder / f"{upload_id}.json").read_bytes())
        except (OSError, ValidationError):
            return None
        here = {file: replace(file, path=self._folder / file.path.name) for file in upload.files}
        upload.files = list(here.values())
        for table in upload.tables:
            table.sheets = [(here[file], sheet) for file, sheet in table.sheets]
        return upload

    def claim(self, upload: Upload) -> bool:
        """Take a question away to act on its answer. Of two clicks, only the first gets it."""
        self._active.add(upload.id)
        try:
            (self._folder / f"{upload.id}.json").unlink()
        except FileNotFoundError:
            return False
        self.hold(upload)
        return True

    def lost(self) -> dict[str, Note]:
        """The uploads that nobody is sending, adding or being asked about."""
        for upload_id, arrival in list(self._arriving.items()):
            if time.monotonic() - arrival.touched > ABANDONED_SECONDS:
                self._arriving.pop(upload_id, None)
                self.discard(arrival.upload.files)
                self._active.discard(upload_id)
        notes = {}
        for path in sorted(self._notes.glob("*.json")):
            if path.stem not in self._active and self.question(path.stem) is None:
                with suppress(FileNotFoundError, ValidationError):  # just ended, or emptied by a power cut
                    notes[path.stem] = _NOTE.validate_json(path.read_bytes())
        return notes

    def forget(self, upload_id: str, files: Iterable[UploadedFile] = ()) -> None:
        """End an upload, and delete these of its files."""
        (self._notes / f"{upload_id}.json").unlink(missing_ok=True)
        self._active.discard(upload_id)
        self.discard(files)

    def discard(self, files: Iterable[UploadedFile]) -> None:
        for file in files:
            with suppress(OSError):  # Windows, while it is still being received; the next start sweeps it
                file.path.unlink()

    def release(self, upload: Upload) -> None:
        """Stop working on an upload. If it was not ended or asked about, it is `lost` from now on."""
        if (self._notes / f"{upload.id}.json").exists() and self.question(upload.id) is None:
            self.discard(upload.files)
        self._active.discard(upload.id)

    @contextmanager
    def as_file(self, name: str, stream: BinaryIO) -> Iterator[Path]:
        """A form's small file on disk, for the readers that go by the extension.

        Errors and warnings call it `name`, as its sender does.
        """
        path = self._path(name, ".txt")
        self._folder.mkdir(parents=True, exist_ok=True)

        def rename(record: logging.LogRecord) -> bool:
            record.msg = _renamed(record.msg, path, name)
            return True

        log.addFilter(rename)
        try:
            with path.open("wb") as copy:
                shutil.copyfileobj(stream, copy)
            yield path
        except InputError as error:
            raise InputError(name, error.problem, error.line) from error
        finally:
            log.removeFilter(rename)
            path.unlink(missing_ok=True)

    def for_later(self, name: str, stream: BinaryIO) -> AbstractContextManager[Path]:
        """`as_file` for a job, which runs after the request has closed the stream."""
        return self.as_file(name, BytesIO(stream.read()))

    def sweep(self) -> None:
        """Delete what a stopped server left: the bytes that no question needs, and unfinished notes."""
        asked = self.questions()
        needed = {upload.id for upload in asked} | {x.path.stem for upload in asked for x in upload.files}
        unneeded = [path for path in self._folder.glob("*") if path.stem not in needed]
        for path in (*unneeded, *self._notes.glob("*.part")):
            with suppress(OSError):
                path.unlink()

    def _note(self, upload_id: str, note: Note) -> None:
        _write(self._notes / f"{upload_id}.json", _NOTE.dump_json(note))

    def _path(self, name: str, default: str = "") -> Path:
        """Of a name, only a plain extension reaches the disk."""
        plain = re.fullmatch(r"\.[\w-]{1,9}", extension := PurePosixPath(name).suffix.lower())
        return self._folder / f"{secrets.token_hex(8)}{extension if plain else default}"


def _write(path: Path, content: bytes) -> None:
    """A kill leaves the old content or the new."""
    path.parent.mkdir(parents=True, exist_ok=True)
    (draft := path.with_suffix(".part")).write_bytes(content)
    draft.replace(path)


def _renamed(value: object, path: Path, name: str) -> object:
    """A message, or one of its values, with `name` wherever it names `path`."""
    if isinstance(value, Message):
        return Message(value.code, **{key: _renamed(each, path, name) for key, each in value.values.items()})
    if isinstance(value, str | Path) and path.name in str(value):
        return str(value).replace(str(path), name).replace(path.name, name)
    return value
