"""Reading files that were handed over one by one: which tables to ask about, and what can go in."""

import unicodedata
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from pathlib import Path, PurePosixPath

from estante.collection import Collection
from estante.collection.documents import SHARD_DOCUMENTS
from estante.collection.identity import Clash
from estante.errors import InputError
from estante.formats.document import Document, Retraction, Skipped
from estante.formats.grid import PROSE_WORDS
from estante.formats.isolation import Readers
from estante.formats.limits import FILE_BYTES, MIB
from estante.formats.own_outputs import is_own_table
from estante.formats.preview import SheetPreview, preview
from estante.formats.readers import NO_ID, READERS, LocatedDocument, Source
from estante.formats.readers.containers import is_litter
from estante.formats.reading import read_sources
from estante.formats.tables import is_unicode_text
from estante.formats.text import NAMED_ENCODINGS, storable
from estante.messages import Message
from estante.progress import Advance, track

_PREFIXES, _KEPT_PREFIXES = "upload_prefixes", 1000


@dataclass(frozen=True, slots=True)
class UploadedFile:
    """A file's name and size as they were announced, and where its bytes go."""

    name: str
    size: int
    path: Path

    @property
    def is_table(self) -> bool:
        by_name = READERS.get(self.path.suffix, "").endswith(":read_records")
        return by_name or (self.path.suffix == ".txt" and is_unicode_text(self.path))

    def check_arrived(self) -> None:
        if not self.path.is_file() or self.path.stat().st_size != self.size:
            raise InputError(self.name, "web.start.not-arrived")


@dataclass(slots=True)
class TableGroup:
    """Sheets with the same columns, which are asked about once. The `rows` are the first sheet's."""

    columns: list[str]
    rows: list[list[str]]
    #: None leaves the sheets out.
    text_column: str | None
    id_column: str | None
    sheets: list[tuple[UploadedFile, str]] = field(default_factory=list)
    #: The column that goes before the text's.
    title_column: str | None = None
    #: The encodings that may be named for them, none for a workbook's sheets, and the one that was.
    encodings: tuple[str, ...] = ()
    encoding: str | None = None

    @property
    def wordiest(self) -> str:
        return max(self.columns, key=self._words)

    @property
    def doubtful(self) -> bool:
        """Whether the text's column holds no prose though another does."""
        taken = self.text_column
        return taken is not None and self._words(taken) < PROSE_WORDS <= self._words(self.wordiest)

    def _words(self, column: str) -> float:
        place = self.columns.index(column)
        return sum(len(row[place].split()) for row in self.rows) / max(len(self.rows), 1)


def screen_file(name: str, size: int) -> str | Skipped | None:
    """The id of a file worth sending, or why it is not. A folder's litter is passed over: None."""
    path = PurePosixPath(name := unicodedata.normalize("NFC", storable(name)))
    if any(map(is_litter, path.parts[1:])):
        return None
    if path.suffix and path.suffix.lower() not in READERS:  # without one, the content tells
        return Skipped(name, Message("formats.unread-kind", extension=path.suffix))
    if size > FILE_BYTES:
        return Skipped(name, Message("formats.too-large", limit=FILE_BYTES // MIB))
    return name


def group_tables(
    files: Sequence[UploadedFile], encoding: str | None = None
) -> tuple[list[TableGroup], list[Skipped]]:
    """The files' sheets by their columns, each group with a proposal; and the files that cannot be read."""
    groups: dict[tuple[str, ...], TableGroup] = {}
    skipped = []
    with track("web.intake.looking", len(files)) as advance, closing(Readers(1)) as readers:
        for file in files:
            try:
                file.check_arrived()
                sheets = [
                    sheet for sheet in _previews(file, encoding, readers, lambda: advance(0)) if sheet.rows
                ]
                if not sheets:
                    raise InputError(file.name, "formats.empty")
                if "/" in file.name and any(is_own_table(sheet.columns) for sheet in sheets):
                    raise InputError(file.name, "formats.own-output")
            except InputError as error:
                skipped.append(Skipped.because(file.name, error))
                sheets = []
            for sheet in sheets:
                proposal = TableGroup(sheet.columns, sheet.rows, sheet.text_column, sheet.id_column)
                if sheet.encoded:
                    proposal.encodings, proposal.encoding = NAMED_ENCODINGS, encoding
                group = groups.setdefault(tuple(sheet.columns), proposal)
                group.sheets.append((file, sheet.sheet))
                if not any(each.text_column for each in sheets):
                    group.text_column = group.text_column or group.wordiest
                if group.id_column == group.text_column:
                    group.id_column = None
            advance(1)
    return list(groups.values()), skipped


def in_encoding(group: TableGroup, encoding: str | None) -> list[TableGroup]:
    """A group as it reads in another encoding; None has it recognised. Columns that remain stay chosen."""
    if encoding == group.encoding:
        return [group]
    groups, unread = group_tables(list(dict.fromkeys(file for file, _ in group.sheets)), encoding)
    if unread:
        raise InputError(unread[0].path, unread[0].reason)
    return [
        replace(group, rows=each.rows, sheets=sheets, encoding=encoding)
        if each.columns == group.columns
        else replace(each, sheets=sheets)
        for each in groups
        if (sheets := [sheet for sheet in each.sheets if sheet in group.sheets])
    ]


def _previews(
    file: UploadedFile, encoding: str | None, readers: Readers, waiting: Callable[[], None]
) -> list[SheetPreview]:
    """Notices are left for when the file is read."""
    found = readers.submit(file.path, partial(preview, encoding=encoding), file.path, file.name).results(
        waiting
    )
    return [each for each in found if isinstance(each, SheetPreview)]


def count_labelled(collection: Collection) -> int:
    """How many of the last addition's documents have a category."""
    ids, count = iter(collection.additions.ids()), 0
    while batch := list(islice(ids, SHARD_DOCUMENTS)):
        count += sum(label.category is not None for label in collection.labels.of(batch).values())
    return count


def earlier_prefix(collection: Collection, clash: Clash) -> str | None:
    """A prefix from `note_prefixes` under which a clashing text was kept: its file is being sent again."""
    for prefix in reversed(collection.database.setting(_PREFIXES, [])):
        if (id_ := prefix + clash.id) in collection.documents:
            text = " ".join(collection.documents[id_].text.split())
            if clash.new and clash.new.strip("…") in text:
                return str(prefix)
    return None


def note_prefixes(collection: Collection, prefixes: Iterable[str]) -> None:
    known = dict.fromkeys([*collection.database.setting(_PREFIXES, []), *prefixes])
    collection.database.set(_PREFIXES, list(known)[-_KEPT_PREFIXES:])


def file_prefix(name: str) -> str:
    """What tells one table's ids from another's: ``2024/fev/`` for ``2024/fev.csv``."""
    return f"{name.rpartition('.')[0]}/"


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
