"""Tables of documents, one a row: which column is the text, and which the id."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, count, islice
from typing import Any, NamedTuple

from estante.errors import InputError
from estante.formats import limits
from estante.formats.document import Document, Layout, Origin
from estante.formats.grid import PROSE_WORDS, Names, Record, Table, cell_text, column_key, names_figures
from estante.formats.own_outputs import is_own_table
from estante.formats.readers import NO_ID, ColumnError, LocatedDocument, Source
from estante.formats.tables import FILE_NAMES, ID_NAMES, SPREADSHEETS, read_tables
from estante.formats.text import source_name
from estante.progress import inform, warn

TEXT_NAMES = ("text", "texto", "textos", "texts")
OTHER_TEXT_NAMES: tuple[str, ...] = ("conteúdo", "content", "contents", "corpo", "body")
OTHER_TEXT_NAMES += ("full text", "texto completo", "inteiro teor")

_TOTAL = re.compile(r"(?:(?:sub|grand )?-?tota(?:l|is)(?: geral)?|soma):?", re.IGNORECASE)
_LONGEST_TOTAL = 40
_LETTER = re.compile(r"[^\W\d_]")
_CREDIT = re.compile(r"(?:fonte|source):", re.IGNORECASE)

Sample = Sequence[dict[str, Any]]


class TextColumn(NamedTuple):
    """The column taken for the text, whether by its values alone, and whether another might have served."""

    column: str
    guessed: bool = False
    had_rivals: bool = False


def read_records(source: Source) -> Iterator[LocatedDocument]:
    """A CSV, TSV, JSON or JSON Lines file, or a workbook."""
    tables: Iterable[Table] = read_tables(source.path, column_names(source))
    if source.path.suffix.lower() not in SPREADSHEETS:
        return documents_in(tables, source, guess=not source.in_folder)
    tables = list(tables)
    return documents_in(tables, source, guess=may_guess(tables, source))


def may_guess(tables: Sequence[Table], source: Source) -> bool:
    """Whether a column that is not named as the text may be taken for it.

    A table that merely lies in a folder, or a sheet beside one that names its text, is more often notes.
    """
    return not source.in_folder and not any(_called(table, TEXT_NAMES + OTHER_TEXT_NAMES) for table in tables)


def column_names(source: Source) -> Names:
    """The names by which the header of a table of documents is recognised."""
    text = [source.text_column] if source.text_column else []
    if not text or source.in_folder:
        text += [*TEXT_NAMES, *OTHER_TEXT_NAMES]
    text += [columns[0] for columns in source.sheets.values() if columns and columns[0]]
    return text, [source.id_column] if source.id_column and source.id_column != NO_ID else ID_NAMES


def documents_in(tables: Iterable[Table], given: Source, guess: bool = True) -> Iterator[LocatedDocument]:
    """The rows of every table that has a text column. Without `guess`, some column must be named as one."""
    refusals, read, numbers = [], False, count(1)
    for table in tables:
        if (source := given.for_sheet(table.sheet)) is None:
            continue
        if given.in_folder and is_own_table(table.header):
            raise InputError(source_name(given.path), "formats.own-output")
        top = list(islice(table.records, limits.HEADER_ROWS))
        sample = [record for _, record in top]
        try:
            id_column = find_id_column(table, sample, source)
            text = choose_text_column(table, sample, source, id_column, guess)
        except ColumnError as refusal:
            refusals.append(refusal)
            continue
        read = True
        _announce(table, source, text, id_column)
        layout = table.layout or Layout(table.header, table.header)
        layout.text_column, layout.id_column = text.column, id_column
        yield from _rows(replace(table, records=chain(top, table.records)), layout, source, numbers)
    if not read:
        raise refusals[0] if refusals else InputError(source_name(given.path), "formats.empty")
    for passed_over in refusals:
        warn("formats.sheet-left-out", source=passed_over.source, problem=passed_over.problem)


def _rows(table: Table, layout: Layout, source: Source, numbers: Iterator[int]) -> Iterator[LocatedDocument]:
    (file, path, *_), sheet = source.origin(), table.sheet
    text_column, id_column, known = layout.text_column, layout.id_column, set(layout.keys)
    for position, (line, record) in enumerate(table.records, 2):
        text = text_in(table, table.value(record, text_column, line), line)
        id_cell = table.value(record, id_column, line) if id_column else None
        id_ = cell_text(id_cell) if id_column else ""
        if id_column and not (type(id_cell) is str or (type(id_cell) is int and abs(id_cell) < 2**63)):
            id_cell = id_
        if type(record) is Record:
            row, formats = record.row.number, record.row.formats
        else:
            row, formats = position, ()
            if not known.issuperset(record):  # JSON's later records may bring keys of their own
                layout.header = layout.keys = [*layout.keys, *(key for key in record if key not in known)]
                known.update(record)
        slight = len(text) < _LONGEST_TOTAL or text.isspace()
        if slight and (
            (id_column and not id_ and not text.strip()) or (source.on_disk and _is_footer(record, text))
        ):
            layout.other_rows[row] = [record.get(key) for key in layout.keys], formats
            continue
        unnamed = f"{source.name}#{next(numbers)}"
        metadata = dict(record)
        metadata.pop(text_column, None)
        if id_column:
            metadata.pop(id_column, None)
        origin = Origin(file, path, sheet, row, bool(id_), layout, formats, id_cell)
        yield LocatedDocument(Document(id_ or unnamed, text, metadata, None, origin), line, sheet)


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


def find_text_column(table: Table, sample: Sample, source: Source) -> str:
    """The text's column in a table that needs no ids."""
    text = choose_text_column(table, sample, source)
    _announce(table, source, text, None)
    return text.column


def choose_text_column(
    table: Table, sample: Sample, source: Source, id_column: str | None = None, guess: bool = True
) -> TextColumn:
    """The column that the user chose; else the one named as the text; else the only one of sentences.

    Over values such as "PDF" a name yields to a column of sentences, unless it is ``text`` itself.
    """
    chosen = source.text_column
    if chosen and (table.column([chosen]) or not source.in_folder):
        return TextColumn(_named(table, chosen, source, "text"))
    prose = _prose_columns(table, sample, id_column)
    first, second = _called(table, TEXT_NAMES), _called(table, OTHER_TEXT_NAMES)
    rivalled = any(not _is_repetitive(_filled(name, sample)) for name in prose if name not in first + second)
    kept = [x for x in first + second if x == "text" or not (rivalled and _holds_codes(_filled(x, sample)))]
    found = [x for x in kept if x in first] or [x for x in kept if not _holds_kinds(_filled(x, sample))]
    if chosen and len(found) != 1:
        raise _unclear(table, "formats.no-such-column", source, "text", chosen)
    guessed = not found and bool(guess or first or second)
    if guessed:
        found = prose
        if len(found) == 1 and not _is_name(found[0], sample):
            raise _unclear(table, "formats.unclear-header", source, "text")
    if len(found) != 1:
        raise _unclear(table, "formats.unclear-text-column", source, "text")
    return TextColumn(found[0], guessed, len({*first, *second, *prose, *found}) > 1)


def _announce(table: Table, source: Source, text: TextColumn, id_column: str | None) -> None:
    """Say which columns were taken, wherever others might have been."""
    chosen, where = source.text_column, {"source": table.source, "taken": text.column}
    if chosen and not table.column([chosen]):  # the tables of a folder need not be alike
        inform("formats.other-text-column", name=chosen, **where)
    elif text.guessed:
        inform("formats.guessed-text-column", **where)
    elif text.had_rivals and (table.layout or text.column != "text"):  # in JSON that name leaves no choice
        inform("formats.took-text-column", option=source.option.format("text"), **where)
    if id_column and not source.id_column and column_key(id_column) != "id":
        option = source.option.format("id")
        inform("formats.took-id-column", source=table.source, taken=id_column, option=option)


def _filled(column: str, sample: Sample) -> list[str]:
    return [cell for record in sample if (cell := cell_text(record.get(column)))]


def _is_repetitive(cells: Sequence[str]) -> bool:
    return 2 * len(set(cells)) <= len(cells)


def _holds_kinds(cells: Sequence[str]) -> bool:
    """Whether a column says "PDF" or the like over and over, and so is no text even for want of another."""
    return len(cells) > 2 and _is_repetitive(cells) and all(len(cell.split()) == 1 for cell in cells)


def _holds_codes(cells: Sequence[str]) -> bool:
    """Whether a column is empty, or holds no text but a kind, a link or a figure."""
    longest = max((len(cell.split(maxsplit=PROSE_WORDS)) for cell in cells), default=0)
    return longest <= 1 or (longest < PROSE_WORDS and _is_repetitive(cells))


def find_id_column(table: Table, sample: Sample, source: Source) -> str | None:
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
    added = is_own_table(table.header) and "category" in table.header[2:]  # a sheet back with its categories
    for column in filter(None, table.header[: table.header.index("category")] if added else table.header):
        cells = [cell for record in sample if isinstance(cell := record.get(column), str) and cell]
        prose = cells and sum(len(cell.split()) for cell in cells) >= PROSE_WORDS * len(cells)
        prose = prose and any(map(_LETTER.search, cells))  # "1 234 567 890" is a figure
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
