"""Tables of documents: a document from each row, and a report of what gave none."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, count, islice
from typing import Any

from estante.errors import InputError
from estante.formats import limits
from estante.formats.document import Document, Layout, Origin, report_gap
from estante.formats.grid import (
    Record,
    Table,
    cell_text,
)
from estante.formats.own_outputs import is_own_table
from estante.formats.readers import ColumnError, LocatedDocument, Source
from estante.formats.readers.columns import (
    announce,
    choose_text_column,
    column_names,
    find_id_column,
    may_guess,
)
from estante.formats.tables import (
    is_workbook,
    read_tables,
)
from estante.formats.text import source_name
from estante.messages import Message, abridged

_TOTAL = re.compile(r"(?:(?:sub|grand )?-?tota(?:l|is)(?: geral)?|soma):?", re.IGNORECASE)
_LONGEST_TOTAL = 40
_CREDIT = re.compile(r"(?:fonte|source):", re.IGNORECASE)
#: Between the cells of several text columns.
BETWEEN_COLUMNS = "\n\n"
_NAMED_CELLS = 20
_UNUSED_SHEET = re.compile(r"(?:sheet|plan|planilha|folha|hoja|feuil)? ?\d*", re.IGNORECASE)


def read_records(source: Source) -> Iterator[LocatedDocument]:
    """A CSV, TSV, JSON, JSON Lines or Parquet file, or a workbook."""
    names = column_names(source)
    tables: Iterable[Table] = read_tables(source.path, names, encoding=source.encoding, empty=True)
    if not is_workbook(source.path):
        return documents_in(tables, source, guess=not source.in_folder)
    tables = list(tables)
    return documents_in(tables, source, guess=may_guess(tables, source))


def documents_in(tables: Iterable[Table], given: Source, guess: bool = True) -> Iterator[LocatedDocument]:
    """The rows of every table that has a text column. Without `guess`, some column must be named as one."""
    refusals, blank, read, numbers = [], [], False, count(1)
    for table in tables:
        if (source := given.for_sheet(table.sheet)) is None:
            continue
        if given.in_folder and is_own_table(table.header):
            raise InputError(source_name(given.path), "formats.own-output")
        top = list(islice(table.records, limits.HEADER_ROWS))
        if table.sheet and not top:
            blank.append(table)
        if not table.header:
            continue
        sample = [record for _, record in top]
        try:
            id_column = find_id_column(table, sample, source)
            text = choose_text_column(table, sample, source, id_column, guess)
        except ColumnError as refusal:
            refusals.append((table, refusal))
            continue
        read = True
        announce(table, source, text, id_column)
        layout = table.layout or Layout(table.header, table.header)
        layout.text_column, layout.leading_columns, layout.id_column = text.column, text.leading, id_column
        yield from _rows(replace(table, records=chain(top, table.records)), layout, source, numbers)
        _report_faults(table, source)
    if not read:
        raise refusals[0][1] if refusals else InputError(source_name(given.path), "formats.empty")
    _report_sheets(given, refusals, blank)


def _report_sheets(source: Source, refusals: list[tuple[Table, ColumnError]], blank: list[Table]) -> None:
    """Name the sheets that gave no text, but for the empty ones that a new workbook comes with."""
    for table, refusal in refusals:
        if table not in blank:
            _report(source, Message("tables.sheet-left-out", sheet=table.sheet, problem=refusal.problem))
    for table in blank:
        if table.grid and table.grid.hidden:
            _report(source, Message("tables.hidden-sheet", sheet=table.sheet))
        elif table.header or not _UNUSED_SHEET.fullmatch(table.sheet):
            _report(source, Message("tables.empty-sheet", sheet=table.sheet))


def _report_faults(table: Table, source: Source) -> None:
    """Name the cells that hold an error or no value: first those of the text, which cost a document."""
    if not (table.grid and (layout := table.layout)):
        return
    texts = {layout.keys.index(column) for column in (*layout.leading_columns, layout.text_column)}
    groups: dict[str, list[str]] = {}
    for row in table.grid.faults.values():
        for index, (cell, error) in row.items():
            kind = ("error" if error else "uncomputed") + ("-text" if index in texts else "")
            groups.setdefault(kind, []).append(f"{cell} ({error})" if error else cell)
    for kind in sorted(groups, key=lambda kind: not kind.endswith("text")):
        cells = abridged(groups[kind], _NAMED_CELLS)
        _report(source, Message(f"tables.cells.{kind}", n=len(groups[kind]), cells=cells, sheet=table.sheet))


def _report(source: Source, gap: Message) -> None:
    report_gap(gap, source_name(source.path))


def _rows(table: Table, layout: Layout, source: Source, numbers: Iterator[int]) -> Iterator[LocatedDocument]:
    """The leading text columns stay in the metadata too, from which the user's sheet is made again."""
    (file, path, *_), sheet, name = source.origin(), table.sheet, source.name
    text_column, id_column, known = layout.text_column, layout.id_column, set(layout.keys)
    faults, copies = (table.grid.faults, table.grid.copies) if table.grid else ({}, {})
    leading, id_cell = layout.leading_columns, None
    for position, (line, record) in enumerate(table.records, 2):
        if leading:
            text = joined_text(table, record, (*leading, text_column), line)
        elif type(cell := record.get(text_column)) is str:
            text = cell
        else:
            text = text_in(table, table.value(record, text_column, line), line)
        id_ = ""
        if id_column:
            id_ = cell_text(id_cell := record.get(id_column) or table.value(record, id_column, line))
            if not (type(id_cell) is str or (type(id_cell) is int and abs(id_cell) < 2**63)):
                id_cell = id_
        if type(record) is Record:
            row, formats = record.row.number, record.row.formats
        else:
            row, formats = position, ()
            if not known.issuperset(record):  # JSON's later records may bring keys of their own
                layout.header = layout.keys = [*layout.keys, *(key for key in record if key not in known)]
                known.update(record)
        no_document = False
        if row in copies:  # a merged text is one document, and a merged id names only its first row
            copied = {layout.keys[index] for index in copies[row]}
            no_document = all(x in copied or not cell_text(record.get(x)) for x in (*leading, text_column))
            id_ = "" if id_column in copied else id_
        if len(text) > limits.RECORD_CHARACTERS:
            raise InputError(table.source, "formats.line-too-long", line, limit=limits.RECORD_CHARACTERS)
        if len(text) < _LONGEST_TOTAL or text.isspace():
            lost = not text.strip() and ((id_column and not id_) or _text_failed(layout, faults.get(row, {})))
            no_document = no_document or lost or (source.on_disk and _is_footer(record, text))
        if no_document:
            layout.other_rows[row] = [record.get(key) for key in layout.keys], formats
            continue
        number, metadata = next(numbers), record.copy()
        metadata.pop(text_column, None)
        if id_column and id_column not in leading:
            metadata.pop(id_column, None)
        origin = Origin(file, path, sheet, row, bool(id_), layout, formats, id_cell)
        yield LocatedDocument(Document(id_ or f"{name}#{number}", text, metadata, None, origin), line, sheet)


def _text_failed(layout: Layout, faults: Iterable[int]) -> bool:
    return any(layout.keys[index] == layout.text_column for index in faults if index < len(layout.keys))


def joined_text(table: Table, record: dict[str, Any], columns: Sequence[str], line: int) -> str:
    """The cells of the text columns that are not blank, each a paragraph. A record may lack some of them."""
    if len(columns) == 1 or record.keys().isdisjoint(columns):
        return text_in(table, table.value(record, columns[-1], line), line)
    return BETWEEN_COLUMNS.join(filter(str.strip, (text_in(table, record.get(x), line) for x in columns)))


def last_cell(document: Any, leading: Sequence[str]) -> str:
    """A document's text without the cells that `joined_text` put before its last column's."""
    text: str = document.text
    for value in map(document.metadata.get, leading):
        cell = value if isinstance(value, str) else cell_text(value)
        if cell.strip() and f"{text}{BETWEEN_COLUMNS}".startswith(cell + BETWEEN_COLUMNS):
            text = text[len(cell + BETWEEN_COLUMNS) :]
    return text


def _is_footer(record: dict[str, Any], text: str) -> bool:
    """A row that opens with "Total" or "Fonte:" and has no text of its own."""
    if text.strip() and not _TOTAL.fullmatch(text.strip()):
        return False
    opening, *rest = [*filter(None, map(cell_text, record.values())), ""]
    if text.strip():  # alone on its row, it is more likely an answer
        return opening == text.strip() and any(rest)
    return bool(_TOTAL.fullmatch(opening) or _CREDIT.match(opening))


def text_in(table: Table, value: Any, line: int) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, list) and all(isinstance(paragraph, str) for paragraph in value):
        return "\n\n".join(value)
    if isinstance(value, list | dict | bytes):
        raise InputError(table.source, "formats.text-not-string", line)
    return cell_text(value)
