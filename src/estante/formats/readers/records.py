"""Tables of documents, one a row: which column is the text, and which the id."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, count, islice
from typing import Any, NamedTuple

from estante.errors import InputError
from estante.formats import limits
from estante.formats.document import Document, Layout, Origin, report_gap
from estante.formats.grid import (
    PROSE_WORDS,
    Names,
    Record,
    Table,
    cell_text,
    column_key,
    names_figures,
    recognised,
)
from estante.formats.own_outputs import is_own_table
from estante.formats.readers import NO_ID, ColumnError, LocatedDocument, Source
from estante.formats.tables import (
    CATEGORY_NAMES,
    FILE_NAMES,
    ID_NAMES,
    is_workbook,
    read_tables,
)
from estante.formats.text import source_name
from estante.messages import Message
from estante.progress import inform

TEXT_NAMES = ("text", "texto", "textos", "texts")
OTHER_TEXT_NAMES: tuple[str, ...] = ("conteúdo", "content", "contents", "corpo", "body")
OTHER_TEXT_NAMES += ("full text", "texto completo", "inteiro teor")

_TOTAL = re.compile(r"(?:(?:sub|grand )?-?tota(?:l|is)(?: geral)?|soma):?", re.IGNORECASE)
_LONGEST_TOTAL = 40
_LETTER = re.compile(r"[^\W\d_]")
_CREDIT = re.compile(r"(?:fonte|source):", re.IGNORECASE)

#: Often a remark, so these count only over a column of sentences.
PROSE_NAMES: tuple[str, ...] = (
    "descrição",
    "description",
    "ementa",
    "relato",
    "resumo",
    "abstract",
    "summary",
)
PROSE_NAMES += ("mensagem", "message", "comentário", "comment", "manifestação", "reclamação", "narrative")
#: Between the cells of several text columns.
BETWEEN_COLUMNS = "\n\n"
#: The mean words of a column that holds documents wherever its table lies.
_LONG_TEXT = 8
#: What a scheme, a glossary or a data dictionary describes, one to a row.
_DEFINED: tuple[str, ...] = (*CATEGORY_NAMES, "termo", "term", "campo", "field", "variável", "variable")
_DEFINED += ("coluna", "column", "atributo", "attribute", "nome do campo", "nome da variável")
_NAMED_CELLS = 20
_UNUSED_SHEET = re.compile(r"(?:sheet|plan|planilha|folha|hoja|feuil)? ?\d*", re.IGNORECASE)

Sample = Sequence[dict[str, Any]]


class TextColumn(NamedTuple):
    """The column taken for the text, whether by its values alone, and whether another might have served."""

    column: str
    guessed: bool = False
    had_rivals: bool = False
    #: The columns that the user put before it, such as a title.
    leading: tuple[str, ...] = ()


def read_records(source: Source) -> Iterator[LocatedDocument]:
    """A CSV, TSV, JSON, JSON Lines or Parquet file, or a workbook."""
    tables: Iterable[Table] = read_tables(
        source.path, column_names(source), False, source.encoding, empty=True
    )
    if not is_workbook(source.path):
        return documents_in(tables, source, guess=not source.in_folder)
    tables = list(tables)
    return documents_in(tables, source, guess=may_guess(tables, source))


def may_guess(tables: Sequence[Table], source: Source) -> bool:
    """Whether a column that is not named as the text may be taken for it.

    A table that merely lies in a folder, or a sheet beside one that names its text, is more often notes.
    """
    return not source.in_folder and not any(_called(table, TEXT_NAMES + OTHER_TEXT_NAMES) for table in tables)


def as_columns(chosen: str | Sequence[str] | None) -> tuple[str, ...]:
    """The text columns that a user chose, in order."""
    return tuple(
        filter(None, [chosen] if isinstance(chosen, str) else map(str, () if chosen is None else chosen))
    )


def column_names(source: Source) -> Names:
    """The names by which the header of a table of documents is recognised."""
    text = list(as_columns(source.text_column))
    if not text or source.in_folder:
        text += [*TEXT_NAMES, *OTHER_TEXT_NAMES]
    text += [name for columns in source.sheets.values() if columns for name in as_columns(columns[0])]
    return text, [source.id_column] if source.id_column and source.id_column != NO_ID else ID_NAMES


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
        _announce(table, source, text, id_column)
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
        cells = groups[kind][:_NAMED_CELLS] + ["…"] * (len(groups[kind]) > _NAMED_CELLS)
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


def find_text_columns(table: Table, sample: Sample, source: Source) -> tuple[str, ...]:
    """The text's columns in a table that needs no ids."""
    text = choose_text_column(table, sample, source)
    _announce(table, source, text, None)
    return *text.leading, text.column


def choose_text_column(
    table: Table, sample: Sample, source: Source, id_column: str | None = None, guess: bool = True
) -> TextColumn:
    """The columns that the user chose; else the one named as the text; else the main one of sentences.

    Over values such as "PDF" a name yields to a column of sentences, unless it is ``text`` itself.
    """
    chosen = as_columns(source.text_column)
    present = [name for name in chosen if _column(table, name, source) or not source.in_folder]
    if present:
        *leading, last = dict.fromkeys(_named(table, name, source, "text") for name in present)
        return TextColumn(last, leading=tuple(leading))
    prose = _prose_columns(table, sample, id_column)
    first, second = _called(table, TEXT_NAMES), _called(table, OTHER_TEXT_NAMES)
    rivalled = any(not _is_repetitive(_filled(name, sample)) for name in prose if name not in first + second)
    kept = [x for x in first + second if x == "text" or not (rivalled and _holds_codes(_filled(x, sample)))]
    found = [x for x in kept if x in first] or [x for x in kept if not _holds_kinds(_filled(x, sample))]
    if chosen and len(found) != 1:
        raise _unclear(table, "formats.no-such-column", source, "text", chosen[0])
    main = [] if found else _main_prose(prose, sample)
    guessed = not found and bool(guess or first or second or _holds_documents(table, main, sample))
    if guessed:
        found = main
        if len(found) == 1 and not _is_name(found[0], sample):
            raise _unclear(table, "formats.unclear-header", source, "text")
    if len(found) != 1:
        raise _unclear(table, "formats.unclear-text-column", source, "text")
    return TextColumn(found[0], guessed, len({*first, *second, *prose, *found}) > 1)


def _main_prose(prose: list[str], sample: Sample) -> list[str]:
    """Among columns of sentences, one with twice the words of any other, or with the name of a text."""
    words = {column: sum(len(x.split()) for x in set(_filled(column, sample))) for column in prose}
    longest = [column for column in prose if 2 * words[column] > max(words.values())]
    named = [column for column in longest if _is_prose_name(column)]
    return named if len(named) == 1 else longest


def _is_prose_name(column: str) -> bool:
    return any(column_key(name) in column_key(column) for name in PROSE_NAMES)


def _holds_documents(table: Table, main: list[str], sample: Sample) -> bool:
    """Whether a table that nobody named has a column of long texts, and is no page of notes or glossary."""
    if len(main) != 1 or not (cells := _filled(main[0], sample)):
        return False
    named = _is_prose_name(main[0])
    for column in table.header:
        if recognised([column], [_DEFINED]) and len(set(_filled(column, sample))) == len(sample):
            return named and recognised(table.header, [["id"]]) > 0
    long = sum(len(cell.split()) for cell in cells) >= _LONG_TEXT * len(cells)
    return named or (long and len(cells) > 1 and len(table.header) > 1)


def _announce(table: Table, source: Source, text: TextColumn, id_column: str | None) -> None:
    """Say which columns were taken, wherever others might have been."""
    where = {"source": table.source, "taken": text.column}
    # The tables of a folder need not be alike.
    if missing := [name for name in as_columns(source.text_column) if not _column(table, name, source)]:
        inform("formats.other-text-column", name=missing[0], **where)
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


def _column(table: Table, name: str, source: Source) -> str | None:
    """A column with no name, or with another's, may be chosen by its key, as a preview shows it."""
    is_key = table.layout is not None and name in table.layout.keys
    return name if is_key and (source.sheets or name not in table.header) else table.column([name])


def _named(table: Table, name: str, source: Source, role: str) -> str:
    if (column := _column(table, name, source)) is None:
        raise _unclear(table, "formats.no-such-column", source, role, name)
    return column


def _unclear(table: Table, code: str, source: Source, role: str, name: str = "") -> ColumnError:
    option = source.option.format(role)
    return ColumnError(table.source, code, role=role, columns=table.header, name=name, option=option)
