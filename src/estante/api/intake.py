"""Reading files that were handed over one by one, and asking about a table whose columns are unclear."""

import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from logging import LogRecord
from pathlib import Path, PurePosixPath

from estante.api.builds import build
from estante.api.collection import Added
from estante.collection import Collection
from estante.errors import EstanteError, InputError
from estante.formats.document import Document, Skipped
from estante.formats.grid import cell_text
from estante.formats.limits import FILE_BYTES, MIB
from estante.formats.readers import NO_ID, READERS, ColumnError, Source, reader_for
from estante.formats.readers.records import column_names, read_records
from estante.formats.tables import read_tables
from estante.formats.text import storable
from estante.messages import Message
from estante.progress import log, track


@dataclass(frozen=True, slots=True)
class UploadedFile:
    """A file's name and size as they were announced, and where its bytes go."""

    name: str
    size: int
    path: Path


@dataclass(frozen=True, slots=True)
class ColumnQuestion:
    """A table that waits for someone to say which column holds the text."""

    file: UploadedFile
    #: Each column's name, with its first value.
    columns: dict[str, str]
    problem: Message

    @property
    def likeliest(self) -> str:
        """The column whose first value has most words."""
        return max(self.columns, key=lambda name: len(self.columns[name].split()), default="")


def screen_file(name: str, size: int) -> str | Skipped | None:
    """The id of a file worth sending, or why it is not. A folder's hidden files are passed over: None."""
    path = PurePosixPath(name := unicodedata.normalize("NFC", storable(name)))
    if any(part.startswith((".", "~$")) and part != ".." for part in path.parts[1:]):
        return None
    if path.suffix.lower() not in READERS:
        return Skipped(name, Message("formats.unread-kind", extension=path.suffix))
    if size > FILE_BYTES:
        return Skipped(name, Message("formats.too-large", limit=FILE_BYTES // MIB))
    return name


class Intake:
    """One reading. A file is taken whole or not at all, and never stops the others."""

    def __init__(
        self,
        questions: dict[str, ColumnQuestion],
        text_column: str | None = None,
        id_column: str | None = None,
    ) -> None:
        """Given a text column and none for the id, rows go by their numbers."""
        self._questions = questions
        self._columns = text_column, NO_ID if text_column and not id_column else id_column
        self._ids: set[str] = set()
        self._skipped: list[Skipped] = []

    def add(
        self, collection: Collection, files: Sequence[UploadedFile], skipped: Sequence[Skipped] = ()
    ) -> Added:
        """Add the files, delete them and bring the index up to date. Unclear tables become questions."""
        try:
            changes = collection.documents.add(self._documents(files, collection))
        finally:
            for file in files:
                if file.path.name not in self._questions:
                    file.path.unlink(missing_ok=True)
        with suppress(EstanteError):  # the documents are in; a search will say what stands in its way
            build(collection, "index")
        return Added(changes.added, changes.replaced, changes.unchanged, (*skipped, *self._skipped))

    def _documents(self, files: Sequence[UploadedFile], collection: Collection) -> Iterator[Document]:
        with track("web.start.reading", len(files)) as advance:
            for file in sorted(files, key=lambda file: file.name.split("/")):
                source = Source(file.path, file.name, *self._columns, in_folder="/" in file.name)
                log.addFilter(naming := partial(_name_in_notice, file))
                try:
                    yield from self._checked(source, collection)
                except InputError as error:
                    self._set_aside(file, source, error)
                finally:
                    log.removeFilter(naming)
                advance(1)

    def _set_aside(self, file: UploadedFile, source: Source, error: InputError) -> None:
        if isinstance(error, ColumnError) and reader_for(source) is read_records:
            with suppress(InputError):
                self._questions[file.path.name] = ColumnQuestion(file, _columns(source), error.problem)
                return
        self._skipped.append(Skipped.because(file.name, error))

    def _checked(self, source: Source, collection: Collection) -> Iterator[Document]:
        """A file of many documents is read to its end before any of them is given."""
        if not source.path.is_file():
            raise InputError(source.name, "web.start.not-arrived")
        first, ids, read = None, set[str](), reader_for(source)
        for document, line, *_ in read(source):
            if document.id in ids or document.id in self._ids:
                raise ColumnError(source.name, "web.start.repeated-id", line, id=document.id)
            if "\0" in document.id:  # the collection would refuse it, half-way through the upload
                raise InputError(source.name, "web.start.null-id", line)
            if read is read_records and _clashes(document, source, collection):
                raise ColumnError(source.name, "web.start.taken-id", line, id=document.id)
            first = first or document
            ids.add(document.id)
        if first is None:
            raise InputError(source.name, "formats.empty")
        self._ids |= ids
        return iter([first]) if len(ids) == 1 else (each.document for each in read(source))


def _name_in_notice(file: UploadedFile, record: LogRecord) -> bool:
    """A reader knows a file by where it lies, and its owner by its name."""

    def named(value: object) -> object:
        if isinstance(value, Message):
            return Message(value.code, **{place: named(each) for place, each in value.values.items()})
        return file.name if str(value) == str(file.path) else value

    record.msg = named(record.msg)
    return True


def _clashes(row: Document, source: Source, collection: Collection) -> bool:
    """Two spreadsheets often number their rows alike, so a row replaces a text only when someone says so."""
    guessed = source.id_column is None and not row.id.startswith(source.name)
    return guessed and row.id in collection.documents and collection.documents[row.id].text != row.text


def _columns(source: Source) -> dict[str, str]:
    columns: dict[str, str] = {}
    for table in read_tables(source.path, column_names(source)):
        first = next((record for _, record in table.records), {})
        columns |= {name: cell_text(first.get(name))[:80] for name in table.header if name}
    return columns
