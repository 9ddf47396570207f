"""Reading uploaded files into one addition."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace

from estante.api.intake import UploadedFile, file_prefix
from estante.api.table_groups import TableGroup
from estante.errors import InputError
from estante.formats.document import Document, Retraction, Skipped
from estante.formats.readers import NO_ID, LocatedDocument, Source
from estante.formats.reading import read_sources
from estante.messages import Message
from estante.progress import Advance, track


class Reading:
    """One pass over files, for `add_batch`. A file is given whole or not at all, and never stops the rest."""

    def __init__(
        self,
        files: Sequence[UploadedFile],
        groups: Sequence[TableGroup],
        by_file: bool,
        workers: int | None = None,
    ) -> None:
        """With `by_file`, a table's name goes in front of its rows' ids."""
        self._files, self._by_file, self._workers = files, by_file, workers
        self._columns: dict[UploadedFile, dict[str, tuple[list[str], str] | None]] = {}
        self._encodings = {file: group.encoding for group in groups for file, _ in group.sheets}
        for group in groups:
            texts = list(filter(None, (group.title_column, group.text_column)))
            chosen = None if group.text_column is None else (texts, group.id_column or NO_ID)
            for file, sheet in group.sheets:
                self._columns.setdefault(file, {})[sheet] = chosen
        self._ids: set[str] = set()
        #: The names of the files that were given.
        self.taken: list[str] = []
        self.skipped: list[Skipped] = []
        #: The files that use an id of one before them, and so need an addition of their own.
        self.deferred: list[UploadedFile] = []
        #: The tables whose id column repeats a value, with that value.
        self.repeated: dict[UploadedFile, str] = {}

    def __iter__(self) -> Iterator[Document | Retraction]:
        with track("web.start.reading", len(self._files)) as advance:
            files = {file.path: file for file in self._files}
            sources = map(self._source, self._files)
            with closing(read_sources(sources, self.skipped, self._workers, lambda: advance(0))) as read:
                for source, located in read:
                    file, ids = files[source.path], set[str]()
                    try:
                        whole = yield from self._documents(file, located, ids, advance)
                    except InputError as error:
                        self.skipped.append(Skipped.because(file.name, error))
                        whole = False
                    if whole:
                        self._ids |= ids
                        if ids:
                            self.taken.append(file.name)
                    elif ids:
                        yield Retraction(len(ids))
                    advance(1)

    def _source(self, file: UploadedFile) -> Source | Skipped:
        sheets = self._columns.get(file, {})
        try:
            file.check_arrived()
        except InputError as error:
            return Skipped.because(file.name, error)
        if sheets and not any(sheets.values()):
            return Skipped(file.name, Message("web.intake.left-by-you"))
        source = Source(file.path, file.name, in_folder="/" in file.name, sheets=sheets, shown=file.name)
        return replace(source, encoding=self._encodings.get(file))

    def _documents(
        self, file: UploadedFile, located: Iterable[LocatedDocument], ids: set[str], advance: Advance
    ) -> Generator[Document, None, bool]:
        """A file's documents, whose ids join `ids`. It returns whether they were all of them."""
        sheets = self._columns.get(file, {})
        for document, line, _ in located:
            advance(0)  # where someone may stop a long table
            given = document.id
            if self._by_file and sheets and not given.startswith(f"{file.name}#"):
                document = replace(document, id=file_prefix(file.name) + given)
            if "\0" in given:  # the collection would refuse it, and the other files with it
                raise InputError(file.name, "web.start.null-id", line)
            if document.id in ids and not sheets:
                raise InputError(file.name, "web.start.repeated-id", line, id=given)
            if document.id in ids:
                self.repeated[file] = given
                return False
            if document.id in self._ids:
                self.deferred.append(file)
                return False
            ids.add(document.id)
            yield document
        return True
