"""Reading uploaded files into the collection."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from estante.api.collection import Added
from estante.collection import Collection
from estante.collection.documents import Documents
from estante.errors import EstanteError, InputError
from estante.formats.document import Document, Skipped
from estante.formats.grid import cell_text
from estante.formats.readers import ColumnError, Source, reader_for
from estante.formats.readers.records import column_names, read_records
from estante.formats.tables import read_tables
from estante.progress import track
from estante.web.builds import BUILDS
from estante.web.uploads import Incoming, Question


class Intake:
    """One job's reading. A file is taken whole or not at all, and never stops the others."""

    def __init__(
        self, questions: dict[str, Question], text_column: str | None = None, id_column: str | None = None
    ) -> None:
        self._questions, self._columns = questions, (text_column, id_column)
        self._ids: set[str] = set()
        self._skipped: list[Skipped] = []

    def add(
        self, collection: Collection, files: Sequence[Incoming], skipped: Sequence[Skipped] = ()
    ) -> Added:
        """Add the files, delete them and bring the index up to date. Unclear tables become questions."""
        try:
            changes = collection.documents.add(self._documents(files, collection.documents))
        finally:
            for file in files:
                if file.path.name not in self._questions:
                    file.path.unlink(missing_ok=True)
        with suppress(EstanteError):  # the documents are in; a search will say what stands in its way
            BUILDS["index"].make(collection, "")
        return Added(changes.added, changes.replaced, changes.unchanged, (*skipped, *self._skipped))

    def _documents(self, files: Sequence[Incoming], held: Documents) -> Iterator[Document]:
        with track("Reading", len(files)) as advance:
            for file in sorted(files, key=lambda file: file.name.split("/")):
                source = Source(file.path, file.name, *self._columns, in_folder="/" in file.name)
                try:
                    yield from self._checked(source, held)
                except InputError as error:
                    self._set_aside(file, source, error)
                advance(1)

    def _set_aside(self, file: Incoming, source: Source, error: InputError) -> None:
        if isinstance(error, ColumnError) and reader_for(source) is read_records:
            with suppress(InputError):
                self._questions[file.path.name] = Question(file, _columns(source), error.problem)
                return
        place = "" if error.line is None else f"line {error.line}: "
        self._skipped.append(Skipped(file.name, place + error.problem))

    def _checked(self, source: Source, held: Documents) -> Iterator[Document]:
        """A file of many documents is read to its end before any of them is given."""
        if not source.path.is_file():
            raise InputError(source.name, "it did not arrive. Send it again.")
        first, ids = None, set[str]()
        for document, line in _read(source):
            if document.id in ids or document.id in self._ids:
                raise ColumnError(source.name, f"the id {document.id!r} is repeated.", line)
            if "\0" in document.id:  # the collection would refuse it, half-way through the upload
                raise InputError(source.name, "an id holds a null character.", line)
            if _clashes(document, source, held):
                raise ColumnError(source.name, f"the id {document.id!r} is another document's.", line)
            first = first or document
            ids.add(document.id)
        if first is None:
            raise InputError(source.name, "it is empty.")
        self._ids |= ids
        return iter([first]) if len(ids) == 1 else (document for document, _ in _read(source))


def _clashes(document: Document, source: Source, held: Documents) -> bool:
    """Two spreadsheets often number their rows alike, so a row replaces a text only when someone says so."""
    guessed = source.id_column is None and not document.id.startswith(source.name)
    tabular = guessed and reader_for(source) is read_records
    return tabular and document.id in held and held[document.id].text != document.text


def _read(source: Source) -> Iterator[tuple[Document, int | None]]:
    return ((found.document, found.line) for found in reader_for(source)(source))


def _columns(source: Source) -> dict[str, str]:
    columns: dict[str, str] = {}
    for table in read_tables(source.path, column_names(source)):
        first = next((record for _, record in table.records), {})
        columns |= {name: cell_text(first.get(name))[:80] for name in table.header if name}
    return columns
