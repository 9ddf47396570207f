"""Which column of a table of documents is the text, and which the id."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from estante.formats.grid import (
    PROSE_WORDS,
    Names,
    Table,
    cell_text,
    column_key,
    names_figures,
    recognised,
)
from estante.formats.own_outputs import is_own_table
from estante.formats.readers import NO_ID, ColumnError, Source
from estante.formats.tables import (
    CATEGORY_NAMES,
    FILE_NAMES,
    ID_NAMES,
)
from estante.progress import inform

TEXT_NAMES = ("text", "texto", "textos", "texts")
OTHER_TEXT_NAMES: tuple[str, ...] = ("conteúdo", "content", "contents", "corpo", "body")
OTHER_TEXT_NAMES += ("full text", "texto completo", "inteiro teor")
_LETTER = re.compile(r"[^\W\d_]")

#: Often a remark, so these count only over a column of sentences.
PROSE_NAMES: tuple[str, ...] = ("descrição", "description", "ementa", "relato", "resumo", "abstract")
PROSE_NAMES += ("summary", "mensagem", "message", "comentário", "comment", "manifestação", "reclamação")
PROSE_NAMES += ("narrative",)
#: The mean words of a column that holds documents wherever its table lies.
_LONG_TEXT = 8
#: What a scheme, a glossary or a data dictionary describes, one to a row.
_DEFINED: tuple[str, ...] = (*CATEGORY_NAMES, "termo", "term", "campo", "field", "variável", "variable")
_DEFINED += ("coluna", "column", "atributo", "attribute", "nome do campo", "nome da variável")

Sample = Sequence[dict[str, Any]]


class TextColumn(NamedTuple):
    """The column taken for the text, whether by its values alone, and whether another might have served."""

    column: str
    guessed: bool = False
    had_rivals: bool = False
    #: The columns that the user put before it, such as a title.
    leading: tuple[str, ...] = ()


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


def find_text_columns(table: Table, sample: Sample, source: Source) -> tuple[str, ...]:
    """The text's columns in a table that needs no ids."""
    text = choose_text_column(table, sample, source)
    announce(table, source, text, None)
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


def announce(table: Table, source: Source, text: TextColumn, id_column: str | None) -> None:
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
