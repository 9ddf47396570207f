"""Reading a table of examples, which names the collection's documents or brings texts of its own."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from os import fspath
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from estante.collection import Collection
from estante.errors import InputError
from estante.formats.grid import Record, Table, cell_text, column_key, listed
from estante.formats.readers import Source
from estante.formats.readers.columns import OTHER_TEXT_NAMES, PROSE_NAMES, TEXT_NAMES, choose_text_column
from estante.formats.tables import LABEL_COLUMNS, Row, labels_by_id, read_tables
from estante.formats.text import StrPath, source_name
from estante.progress import inform, warn
from estante.text.words import has_words, normalise

#: The texts that one file may bring.
MAX_TEXTS = 50_000
#: The rows that show what a table is.
_SAMPLE = 200
#: The letters from the start of a cell that are looked for in its document, since it may be an excerpt.
_OPENING = 60
_TEXT_NAMES = (*TEXT_NAMES, *OTHER_TEXT_NAMES)
_EITHER_NAMES = ("documento", "document", "doc")
#: With the columns of Estante's own labels table.
_REMARK_NAMES: tuple[str, ...] = ("words", "runner up", "categories", "note", "notes", "remark", "remarks")
_REMARK_NAMES += ("reason", "nota", "notas", "obs", "observação", "observações", "justificativa", "motivo")
#: From so many characters, a column's usual cell is no remark.
_LONG_REMARK = 80


class TextRow(NamedTuple):
    text: str
    category: str
    file: str
    line: int


@dataclass(frozen=True, slots=True)
class ExampleRows:
    """Examples with their categories as typed."""

    source: str
    by_id: Mapping[str, str]
    texts: Sequence[TextRow] = ()

    @property
    def labelled(self) -> bool:
        return bool(self.texts) or any(self.by_id.values())


def read_examples(collection: Collection, path: StrPath, called: str = "") -> ExampleRows:
    """The labelled rows of every sheet that has a category column, with an id or a text column.

    An upload is `called` otherwise than its file on disk.
    """
    named, texts, unusable, usable = list[Row](), list[TextRow](), list[Table](), False
    for table in read_tables(path, [*LABEL_COLUMNS.values(), (*_TEXT_NAMES, *PROSE_NAMES)]):
        ids, category = (table.column(LABEL_COLUMNS[name]) for name in ("id", "category"))
        if category is None:
            unusable.append(table)
            continue
        records = [(line, x) for line, x in table.records if cell_text(table.value(x, category, line))]
        sample = [record for _, record in records[:: len(records) // _SAMPLE + 1]]
        text = _text_column(table, sample, path, ids, category)
        if ids is None and text is None:
            unusable.append(table)
            continue
        usable, rows = True, []
        for line, record in records:
            cells = {"id": ids and table.value(record, ids, line), "text": record.get(text or "")}
            cells["category"] = table.value(record, category, line)
            rows.append(Row({name: cell_text(cell) for name, cell in cells.items()}, line, table.source))
        foreign = text is not None and not _names_documents(collection, rows, text)
        known = {} if foreign else collection.documents.keys_of(row["id"] for row in rows)
        brings = foreign or (
            text is not None and _is_called(text, (*_TEXT_NAMES, *PROSE_NAMES)) and bool(known)
        )
        own = [row for row in rows if brings and row["id"] not in known and has_words(row["text"])]
        lines = {row.line for row in own}
        if not foreign:
            named += [row for row in rows if row.line not in lines]
        elif empty := [row.line for row in rows if row.line not in lines]:
            warn("learning.empty-examples", source=called or table.source, n=len(empty), row=empty[0])
        if own:
            inform("learning.texts-taken", source=called or table.source, n=len(own), column=text)
        file = called or Path(path).name
        if table.sheet and table.source != source_name(path):
            file += f", {table.sheet}"
        # A person looks for the spreadsheet's row, which is not the line once a cell has a line break.
        numbers = {line: x.row.number for line, x in records if isinstance(x, Record)}
        texts += [TextRow(row["text"], row["category"], file, numbers.get(row.line, row.line)) for row in own]
    if not usable:
        if not unusable:
            raise InputError(source_name(path), "formats.empty-table", wanted=listed(LABEL_COLUMNS))
        raise InputError(unusable[0].source, "learning.no-example-columns", header=listed(unusable[0].header))
    if len(texts) > MAX_TEXTS:
        raise InputError(source_name(path), "learning.too-many-examples", n=len(texts), limit=MAX_TEXTS)
    return ExampleRows(called or fspath(path), labels_by_id((row, row["category"]) for row in named), texts)


def _text_column(
    table: Table, sample: Sequence[dict[str, Any]], path: StrPath, ids: str | None, category: str
) -> str | None:
    """Found as among documents. Failing any other, a column such as "documento" may hold texts, not ids."""
    others = [name for name in table.header if name not in (ids, category)]
    for header in filter(None, [others, [ids] if ids and _is_called(ids, _EITHER_NAMES) else []]):
        with suppress(InputError):
            found = choose_text_column(
                replace(table, header=header), sample, Source(Path(path), Path(path).name)
            )
            cells = [cell_text(record.get(found.column)) for record in sample]
            # A lone column is always chosen, though it may hold years or file names.
            wordy = sum(len(cell.split()) > 2 for cell in cells)
            if _is_called(found.column, _TEXT_NAMES) or 2 * wordy > len(cells):
                return found.column
    return None


def _names_documents(collection: Collection, rows: Sequence[Row], column: str) -> bool:
    """Whether a table's ids are the collection's. Last year's table may well have been numbered alike.

    They are if its text `column` has those documents' texts or metadata, or else mere remarks.
    """
    sample = rows[:: len(rows) // _SAMPLE + 1]
    known = [
        (row["text"], collection.documents[row["id"]]) for row in sample if row["id"] in collection.documents
    ]
    if not any(row["id"] for row in sample):
        return False
    filled = [(cell, document) for cell, document in known if has_words(cell)]
    same = sum(
        cell in x.metadata.values() or _letters(cell)[:_OPENING] in _letters(x.text) for cell, x in filled
    )
    if known and 2 * same >= len(filled):
        return True
    if _is_called(column, _TEXT_NAMES):
        return False
    # Remarks are called so, or are few, repetitive, or much shorter than the documents.
    distinct = {"".join(filter(str.isalpha, row["text"])) for row in sample} - {""}
    usual = min(median(len(document.text) for _, document in known) / 3, _LONG_REMARK) if known else 0
    short = median(len(row["text"]) for row in sample) < usual and not _is_called(column, PROSE_NAMES)
    remarks = _is_called(column, _REMARK_NAMES) or 2 * len(distinct) < len(sample) or short
    if remarks and not _is_called(column, _REMARK_NAMES):
        inform("learning.column-ignored", source=sample[0].source, column=column)
    return remarks


def _is_called(column: str, names: Sequence[str]) -> bool:
    return column_key(column) in map(column_key, names)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, normalise(text[:20_000])))
