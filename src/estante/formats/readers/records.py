"""Tables of documents, one a row: which column is the text, and which the id."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count, islice
from typing import Any

from estante.errors import InputError
from estante.formats import limits
from estante.formats.document import Document
from estante.formats.grid import PROSE_WORDS, Names, Table, cell_text, names_figures
from estante.formats.readers import NO_ID, ColumnError, LocatedDocument, Source
from estante.formats.tables import FILE_NAMES, ID_NAMES, SPREADSHEETS, read_tables
from estante.formats.text import source_name
from estante.progress import inform, warn

TEXT_NAMES = ("text", "texto", "textos", "texts")
OTHER_TEXT_NAMES: tuple[str, ...] = ("conteúdo", "content", "contents", "corpo", "body")
OTHER_TEXT_NAMES += ("full text", "texto completo", "inteiro teor")

_TOTAL = re.compile(r"(?:(?:sub|grand )?-?tota(?:l|is)(?: geral)?|soma):?", re.IGNORECASE)
_CREDIT = re.compile(r"(?:fonte|source):", re.IGNORECASE)

Sample = Sequence[dict[str, Any]]


def read_records(source: Source) -> Iterator[LocatedDocument]:
    """A CSV, TSV, JSON or JSON Lines file, or a workbook."""
    tables: Iterable[Table] = read_tables(source.path, column_names(source))
    guess = not source.in_folder
    if source.path.suffix.lower() in SPREADSHEETS:
        tables = list(tables)
        guess = guess and not any(_called(table, TEXT_NAMES + OTHER_TEXT_NAMES) for table in tables)
    return documents_in(tables, source, guess=guess)


def column_names(source: Source) -> Names:
    """The names by which the header of a table of documents is recognised."""
    text = [source.text_column] if source.text_column else []
    if not text or source.in_folder:
        text += [*TEXT_NAMES, *OTHER_TEXT_NAMES]
    return text, [source.id_column] if source.id_column and source.id_column != NO_ID else ID_NAMES


def documents_in(tables: Iterable[Table], source: Source, guess: bool = True) -> Iterator[LocatedDocument]:
    """The rows of every table that has a text column.

    Without `guess` that column must be named as one: a table that merely lies in a folder, or a sheet
    beside one that names it, is more often notes than documents.
    """
    refusals, read, numbers = [], False, count(1)
    for table in tables:
        top = list(islice(table.records, limits.HEADER_ROWS))
        sample = [record for _, record in top]
        try:
            id_column = _id_column(table, sample, source)
            text_column = find_text_column(table, sample if guess else (), source, id_column)
        except ColumnError as refusal:
            refusals.append(refusal)
            continue
        read = True
        for line, record in chain(top, table.records):
            text = text_in(table, table.value(record, text_column, line), line)
            id_ = cell_text(table.value(record, id_column, line)) if id_column else ""
            if (id_column and not id_ and not text.strip()) or (source.footers and _is_footer(record, text)):
                continue
            unnamed = f"{source.name}#{next(numbers)}"
            metadata = {key: value for key, value in record.items() if key not in (text_column, id_column)}
            yield LocatedDocument(Document(id_ or unnamed, text, metadata), line, table.sheet)
    if not read:
        raise refusals[0] if refusals else InputError(source_name(source.path), "formats.empty")
    for passed_over in refusals:
        warn("formats.sheet-left-out", source=passed_over.source, problem=passed_over.problem)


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


def find_text_column(table: Table, sample: Sample, source: Source, id_column: str | None = None) -> str:
    chosen = source.text_column
    if chosen and (table.column([chosen]) or not source.in_folder):
        return _named(table, chosen, source, "text")
    found = _called(table, TEXT_NAMES) or _called(table, OTHER_TEXT_NAMES)
    if chosen and len(found) != 1:
        raise _unclear(table, "formats.no-such-column", source, "text", chosen)
    if chosen:  # the tables of a folder need not be alike
        inform("formats.other-text-column", source=table.source, name=chosen, taken=found[0])
    if not found and sample:
        found = _prose_columns(table, sample, id_column)
        if len(found) == 1 and not _is_name(found[0], sample):
            raise _unclear(table, "formats.unclear-header", source, "text")
        if len(found) == 1:
            inform("formats.guessed-text-column", source=table.source, taken=found[0])
    if len(found) != 1:
        raise _unclear(table, "formats.unclear-text-column", source, "text")
    return found[0]


def _id_column(table: Table, sample: Sample, source: Source) -> str | None:
    if source.id_column == NO_ID:
        return None
    if source.id_column:
        return _named(table, source.id_column, source, "id")
    found = _called(table, ["id"]) or [
        column
        for column in _called(table, ID_NAMES) or _called(table, FILE_NAMES)
        if len({cell_text(record.get(column)) for record in sample}) == len(sample)
    ]
    if len(found) > 1:
        raise _unclear(table, "formats.unclear-id-column", source, "id")
    return found[0] if found else None


def _prose_columns(table: Table, sample: Sample, id_column: str | None) -> list[str]:
    """The columns of sentences, less those filled under half as often as another, which are remarks."""
    filled = {}
    for column in filter(None, table.header):
        cells = [cell for record in sample if isinstance(cell := record.get(column), str) and cell]
        prose = cells and sum(len(cell.split()) for cell in cells) >= PROSE_WORDS * len(cells)
        if column != id_column and (prose or len(table.header) == 1):
            filled[column] = len(cells)
    return [column for column, cells in filled.items() if 2 * cells >= max(filled.values())]


def _is_name(column: str, sample: Sample) -> bool:
    """A long heading, such as a form's question, might be the first document of a table with no header."""
    rows: list[list[Any]] = [list(sample[0]), *([record.get(key) for key in sample[0]] for record in sample)]
    return len(column.split()) < PROSE_WORDS or names_figures(rows)


def _called(table: Table, names: Sequence[str]) -> list[str]:
    return [column for name in names if (column := table.column([name])) is not None]


def _named(table: Table, name: str, source: Source, role: str) -> str:
    if (column := table.column([name])) is None:
        raise _unclear(table, "formats.no-such-column", source, role, name)
    return column


def _unclear(table: Table, code: str, source: Source, role: str, name: str = "") -> ColumnError:
    option = source.option.format(role)
    return ColumnError(table.source, code, role=role, columns=table.header, name=name, option=option)
