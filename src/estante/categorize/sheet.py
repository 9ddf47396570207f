"""A collection's labels as a table: Estante's own, or the user's sheets with the categories added."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from heapq import merge
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import Any

from estante.collection import Collection, StoredDocument
from estante.collection.label import Label
from estante.collection.scheme import LEVEL
from estante.collection.sheets import Sheets, StoredSheet
from estante.formats.document import Formats
from estante.formats.grid import cell_text
from estante.formats.readers.records import last_cell
from estante.formats.sheets import Formatted, Sheet
from estante.formats.table_writers import is_xlsx, write_sheets, write_table
from estante.formats.tables import is_label_column
from estante.formats.text import StrPath
from estante.formats.xlsx_writer import CELL_CHARACTERS, in_cells
from estante.messages import Message
from estante.text.duplicate_groups import StoredDuplicates
from estante.text.excerpts import excerpt

#: More tables than this, such as a folder of small JSON files, are given back as one.
MOST_SHEETS = 100

_SCORES = ("confidence", "runner_up", "runner_up_confidence", "words")
_BATCH = 1_000

_Labelled = Iterator[tuple[StoredDocument, Label]]


def write_labels(
    collection: Collection,
    path: StrPath | None,
    multi_label: bool,
    own_sheet: bool = False,
    keys: set[int] | None = None,
) -> None:
    """A row for each document. A workbook, or with `own_sheet` a CSV file, is the user's own table.

    With `keys`, only those documents, in a plain table.
    """
    workbook, suffix = is_xlsx(path), Path(path or "").suffix.lower()
    paths = [*collection.labels.names(), *collection.labels.statistics.counts()]
    table = _LabelTable(collection, multi_label or collection.labels.answers.has_several(), workbook, paths)
    if keys is not None:
        write_table(path, *table.plain(each for each in _everything(collection) if each[0].key in keys))
        return
    if not workbook and (not own_sheet or suffix == ".jsonl"):
        write_table(path, *table.plain(_everything(collection)))
        return
    stored = Sheets(collection.database).current()
    stored = stored if len(stored) <= MOST_SHEETS else []
    sheets = [table.own(sheet, name) for sheet, name in zip(stored, _sheet_names(stored), strict=True)]
    placed = {row.id for sheet in stored for row in sheet.rows}
    if not sheets or len(placed) < len(collection.documents):
        others = [id_ for id_ in collection.documents.ordered_ids() if id_ not in placed]
        sheets.append(Sheet("labels", *table.plain(_labelled(collection, others), others)))
    write_sheets(path, sheets)


def write_given_labels(
    collection: Collection, path: StrPath | None, names: Sequence[str], labels: Iterator[Label]
) -> None:
    """A plain table of labels that the collection does not hold. `names` are their categories' paths."""

    def labelled() -> _Labelled:
        while batch := {label.id: label for label in islice(labels, _BATCH)}:
            keys = collection.documents.keys_of(batch)
            yield from ((x, batch[x.id]) for x in collection.documents.by_keys(map(keys.__getitem__, batch)))

    write_table(path, *_LabelTable(collection, False, is_xlsx(path), names).plain(labelled()))


class _LabelTable:
    """The columns that Estante gives each document, and their place among the user's."""

    def __init__(
        self, collection: Collection, multi_label: bool, workbook: bool, paths: Sequence[str]
    ) -> None:
        self._collection, self._multi_label, self._workbook = collection, multi_label, workbook
        depth = max((path.count(LEVEL) + 1 for path in paths if path), default=1)
        self._levels = [f"level {number}" for number in range(1, depth + 1) if depth > 1]
        self._scores = [*_SCORES, *["categories"] * multi_label]
        self._excerpt = ["excerpt"] * workbook
        self._note = cache(_note)
        self._groups = StoredDuplicates(collection).read().by_key()
        self._group = ["duplicate group"] * bool(self._groups)

    def plain(
        self, labelled: _Labelled, ids: Sequence[str] | None = None
    ) -> tuple[list[str], Iterator[list[Any]]]:
        """Estante's columns, then the metadata. Given the `ids`, the texts too if they fit in cells."""
        keys = self._collection.documents.metadata_keys()
        whole = ids is not None and not self._overflow(ids)
        own = ["id", "category", *self._scores, *self._excerpt]
        taken = [*own, *["text"] * whole]
        header = own + [f"source {x}" if x.lower() in taken or is_label_column(x) else x for x in keys]
        header += [*_unless_taken([*self._levels, "note"], header), *["text"] * whole]
        header += _unless_taken(self._group, header)

        def rows() -> Iterator[list[Any]]:
            for document, label in labelled:
                row = [label.id, label.category, *self._scored(label)]
                if self._workbook:
                    row.append(excerpt(document.text))
                row += map(document.metadata.get, keys)
                row += self._levelled(label)
                row.append(self._note(label.reason, label.flag))
                yield [*row, *[document.text] * whole, *self._grouped(document)]

        return header, rows()

    def own(self, sheet: StoredSheet, name: str) -> Sheet:
        """The user's columns, then Estante's. Theirs is renamed only if it has a name of ours."""
        layout = sheet.layout
        has_ids = layout.id_column == "id" and all(cell_text(row.id_cell) == row.id for row in sheet.rows)
        taken = [*["id"] * (not has_ids), "category", *self._scores, *self._excerpt]
        theirs = [
            _source_name(cell, layout.keys) if cell_text(cell) in taken else cell for cell in layout.header
        ]
        *levels, note = _unless_taken([*self._levels, "note"], theirs)
        more = self._overflow([row.id for row in sheet.rows])
        header = [*theirs, "category", *levels, *self._scores, note, *["id"] * (not has_ids), *self._excerpt]
        header += [f"{layout.text_column} ({number + 2})" for number in range(more)]
        text_at = layout.keys.index(layout.text_column)
        id_at = layout.keys.index(layout.id_column) if layout.id_column else None
        continued = Message("formats.note.continued", column=header[-more])
        header += _unless_taken(self._group, theirs)

        def documents() -> Iterator[tuple[int, list[Any]]]:
            labelled = _labelled(self._collection, [row.id for row in sheet.rows])
            places = {row.id: row for row in sheet.rows}
            for document, label in labelled:
                place, cells = places[document.id], list(map(document.metadata.get, layout.keys))
                text = last_cell(document, layout.leading_columns)
                cells[text_at], *rest = in_cells(text) if more else [text]
                if id_at is not None and id_at != text_at:
                    cells[id_at] = place.id_cell
                row = [*_formatted(cells, place.formats), label.category, *self._levelled(label)]
                row += self._scored(label)
                row.append(self._note(label.reason, label.flag) or (continued if rest else None))
                if not has_ids:
                    row.append(document.id)
                if self._workbook:
                    row.append(excerpt(document.text))
                yield place.row, [*row, *rest, *[None] * (more - len(rest)), *self._grouped(document)]

        others = [
            (number, header if cells == layout.header else _formatted(cells, formats))
            for number, (cells, formats) in sorted(layout.other_rows.items())
        ]
        titles = [other for other in others if other[0] < layout.header_row]
        body = (
            documents() if sheet.superseded else merge(documents(), others[len(titles) :], key=lambda x: x[0])
        )
        rows = (cells for _, cells in body) if sheet.superseded else _in_place(body, layout.header_row)
        above = list(_in_place([*titles, (layout.header_row, [])], 0))[:-1]
        return Sheet(name, header, rows, above, layout.margin)

    def _overflow(self, ids: Iterable[str]) -> int:
        """How many further cells of a workbook the longest of these texts needs."""
        long = self._collection.documents.longer_than(CELL_CHARACTERS // 2)
        texts = (self._collection.documents[id_].text for id_ in long.intersection(ids) if self._workbook)
        return max((len(in_cells(text)) - 1 for text in texts), default=0)

    def _scored(self, label: Label) -> list[Any]:
        cells = [label.confidence, label.runner_up, label.runner_up_confidence, ", ".join(label.words)]
        return (
            [*cells, "; ".join(filter(None, [label.category, *label.also]))] if self._multi_label else cells
        )

    def _grouped(self, document: StoredDocument) -> list[int | None]:
        return [self._groups.get(document.key)] if self._groups else []

    def _levelled(self, label: Label) -> list[str | None]:
        if not self._levels:
            return []
        return [*label.levels, *[None] * (len(self._levels) - len(label.levels))]


def _note(reason: str | None, flag: str | None) -> str | None:
    """Why a document has no category, or why its category needs a look."""
    if reason:
        return str(Message(f"formats.note.{reason}"))
    return flag and str(Message(f"findings.note.{flag}"))


def _everything(collection: Collection) -> _Labelled:
    for shard in collection.documents.shards():
        yield from _with_labels(collection, collection.documents.in_shard(shard.number))


def _labelled(collection: Collection, ids: Iterable[str]) -> _Labelled:
    """In the order of `ids`."""
    remaining = iter(ids)
    while batch := list(islice(remaining, _BATCH)):
        keys = collection.documents.keys_of(batch)
        yield from _with_labels(collection, collection.documents.by_keys(keys[x] for x in batch if x in keys))


def _with_labels(collection: Collection, documents: Sequence[StoredDocument]) -> _Labelled:
    labels = collection.labels.of([document.id for document in documents])
    return ((document, labels[document.id]) for document in documents)


def _in_place(rows: Iterable[tuple[int, Sequence[Any]]], last: int) -> Iterator[Sequence[Any]]:
    """Numbered rows that follow row `last`, with an empty one for each number that is missing."""
    for number, cells in rows:
        if number > last + 1:
            yield from [()] * (number - last - 1)
        last = number
        yield cells


def _formatted(cells: Sequence[Any], formats: Formats) -> list[Any]:
    row = list(cells)
    for column, code in formats:
        if column < len(row):
            row[column] = Formatted(row[column], code)
    return row


def _sheet_names(sheets: Sequence[StoredSheet]) -> list[str]:
    """A sheet's own name, after its file's if another has the same."""
    counts = Counter(sheet.name for sheet in sheets)
    stems = (PurePosixPath(sheet.file).stem for sheet in sheets)
    return [
        x.name if x.name and counts[x.name] == 1 else f"{stem} {x.name}".strip()
        for x, stem in zip(sheets, stems, strict=True)
    ]


def _source_name(name: str, others: Sequence[str]) -> str:
    """A name for a column of the source that no reader will take for one of Estante's."""
    renamed = f"source {name.strip()}"
    return _source_name(renamed, others) if renamed in others else renamed


def _unless_taken(names: Iterable[str], theirs: Sequence[Any]) -> list[str]:
    """Names for Estante's columns that no program counts on: where the user has one too, theirs stays."""
    return [_unless_taken([f"category {name}"], theirs)[0] if name in theirs else name for name in names]
