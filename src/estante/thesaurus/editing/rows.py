"""The rows of an edited workbook, or of any table with its columns."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from unicodedata import normalize

from estante.errors import InputError
from estante.formats.grid import Table, cell_text, column_key, listed
from estante.formats.tables import read_tables
from estante.formats.text import StrPath, source_name
from estante.messages import Message, locales
from estante.thesaurus.editing.sheets import ACCEPT, DELETE, LINK_COLUMNS, MARK, TERM_COLUMNS, Ref
from estante.thesaurus.model import RELATIONS

_COLUMNS = {name: (name,) for name in (*TERM_COLUMNS, *LINK_COLUMNS, "ref")} | {
    "term": ("term", "termo", "descriptor", "descritor", "preferred term", "termo preferido"),
    "delete": ("delete", "excluir", "apagar"),
    "merge into": ("merge into", "fundir em", "use"),
    "alternatives": (
        *("alternatives", "synonyms", "synonym", "UF", "used for", "altLabel"),
        *("outros rótulos", "sinônimos", "sinônimo", "UP", "usado para", "usado por"),
    ),
    "decision": ("decision", "decisão"),
    "related": ("related", "relacionado"),
    "relation": ("relation", "relação"),
    "definition": ("definition", "definição"),
    "note": ("note", "nota", "scope note", "SN", "nota de escopo", "nota explicativa", "NE"),
    "field": ("field", "campo"),
}
#: A relation's names in the standards. A term's row may have a column of each, which lists its links.
_STANDARD = {
    "broader": ("broader", "BT", "broader term", "TG", "termo geral", "termo genérico"),
    "narrower": ("narrower", "NT", "narrower term", "TE", "termo específico"),
    "related": ("RT", "related term", "related terms", "TR", "termo relacionado", "termos relacionados"),
}
#: What the workbook only shows.
_SHOWN = ("frequency", "offered definition", "status", "reason", "judges")
#: A table with one of these and no ``ref`` came from Estante: taking every row as typed would accept guesses.
_COMPUTED = ("related_label", "typicality", "offered definition", "status")
#: What people write for each value, beside the value itself and the page's words for a relation.
_SPELT = {
    "delete": {MARK: "yes y sim s true verdadeiro 1 delete excluir apagar", "": "no n nao false falso 0"},
    "decision": {
        ACCEPT: "aceitar aprovar approve ok yes sim",
        DELETE: "excluir apagar rejeitar reject no nao",
    },
    "relation": dict(zip(RELATIONS, ("", "uf up use", "", "", "parte", ""), strict=True)),
}


@dataclass(frozen=True, slots=True)
class Row:
    """A term's row, or a link's if it has the cell ``related``."""

    source: str
    line: int
    #: Only the columns that the sheet has.
    cells: Mapping[str, str]
    ref: Ref | None

    def held(self, column: str) -> bool:
        """Whether a cell is as it went out, or its column is gone."""
        return self.ref is not None and (column not in self.cells or self.was(column, self.cells[column]))

    def was(self, column: str, cell: str) -> bool:
        """Whether this is what a cell held when it went out."""
        columns = LINK_COLUMNS if "related" in self.cells else TERM_COLUMNS
        return self.ref is not None and self.ref.held(columns.index(column), cell)


def read_edited_rows(path: StrPath) -> tuple[list[Row], list[str]]:
    """The rows of every sheet that has a column ``term``, and a message for each with unknown columns."""
    rows: list[Row] = []
    unread: list[str] = []
    for table in _editable(path):
        columns, ties = _columns(table)
        known = {*columns.values(), *ties.values(), *_SHOWN}
        if unknown := [name for name in table.header if name and name not in known]:
            unread.append(Message("editing.unread-columns", source=table.source, columns=listed(unknown)))
        rows += _rows(table, columns, ties)
    return rows, unread


def several(cell: str) -> list[str]:
    """The labels that a cell lists."""
    return list(filter(None, map(str.strip, re.split(r"[;|\n]", cell))))


def _editable(path: StrPath) -> Iterator[Table]:
    found = False
    for table in read_tables(path, _COLUMNS.values()):
        if table.column(_COLUMNS["term"]):
            if not table.column(["ref"]) and any(table.column([name]) for name in _COMPUTED):
                raise InputError(table.source, "editing.an-export")
            found = True
            yield table
        elif table.column(["ref"]):
            raise InputError(table.source, "editing.no-term-column", header=listed(table.header))
    if not found:
        raise InputError(source_name(path), "editing.no-workbook")


def _columns(table: Table) -> tuple[dict[str, str], dict[str, str]]:
    """The headings of a sheet's own columns, and of those that list a term's links, by relation."""
    columns = {name: column for name, names in _COLUMNS.items() if (column := table.column(names))}
    ties = {name: column for name, names in _STANDARD.items() if (column := table.column(names))}
    if "relation" in columns and "related" in ties:
        columns.setdefault("related", ties["related"])
    own = (*(LINK_COLUMNS if "related" in columns else TERM_COLUMNS), "ref")
    return {name: columns[name] for name in own if name in columns}, {} if "related" in columns else ties


def _rows(table: Table, columns: Mapping[str, str], ties: Mapping[str, str]) -> Iterator[Row]:
    spelt = _spellings()
    faults = table.grid.faults if table.grid else {}
    for line, record in table.records:
        for at, fault in faults.get(line, {}).items():  # it would read as empty, and so clear a text
            if at < len(table.header) and table.header[at] in columns.values():
                raise InputError(table.source, "editing.faulty-cell", line, cell=fault.cell)
        cells = {name: normalize("NFC", cell_text(record.get(column))) for name, column in columns.items()}
        for name in spelt.keys() & cells.keys():
            if (value := spelt[name].get(column_key(cells[name]))) is None:
                known = listed(_SPELT[name])
                raise InputError(
                    table.source, "editing.bad-cell", line, cell=cells[name], column=name, known=known
                )
            cells[name] = value
        try:
            ref = Ref.read(cell) if (cell := cells.pop("ref", "")) else None
        except ValueError as error:
            raise InputError(table.source, "editing.bad-ref", line) from error
        if ref and len(ref.terms) != 1 + ("related" in cells):
            raise InputError(table.source, "editing.bad-ref", line)
        if ref or any(cells.values()):
            yield Row(table.source, line, cells, ref)
        for relation, column in ties.items():
            for other in several(normalize("NFC", cell_text(record.get(column)))):
                link = {"term": cells["term"], "relation": relation, "related": other}
                yield Row(table.source, line, link, None)


def _spellings() -> dict[str, dict[str, str]]:
    """For each column with a closed set of values, the value of each way to write one."""
    spelt = {
        name: {"": ""} | {word: value for value, words in values.items() for word in (value, *words.split())}
        for name, values in _SPELT.items()
    }
    for relation in RELATIONS:
        words = (Message(f"cli.relation.{relation}").translated(locale) for locale in locales())
        spelt["relation"] |= dict.fromkeys(map(column_key, (*words, *_STANDARD.get(relation, ()))), relation)
    return spelt
