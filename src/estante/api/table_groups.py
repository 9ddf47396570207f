"""The tables among uploaded files, gathered by their columns so that each kind is asked about once."""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial

from estante.api.intake import UploadedFile
from estante.errors import InputError
from estante.formats.document import Skipped
from estante.formats.grid import PROSE_WORDS
from estante.formats.isolation import Readers
from estante.formats.own_outputs import is_own_table
from estante.formats.preview import SheetPreview, preview
from estante.formats.text import NAMED_ENCODINGS
from estante.progress import track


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
