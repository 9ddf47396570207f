"""A user's glossary or ontology: a list of terms, a table, SKOS or OWL."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from io import StringIO
from itertools import zip_longest
from pathlib import Path

from estante.errors import InputError
from estante.formats.delimited import read_grid
from estante.formats.grid import (
    Grid,
    cell_text,
    column_key,
    find_header,
    names_figures,
    recognised,
    under_header,
)
from estante.formats.kinds import RDF_SUFFIXES
from estante.formats.tables import SPREADSHEETS, read_grids
from estante.formats.text import StrPath, read_text, source_name
from estante.progress import warn
from estante.thesaurus.glossary.store import is_acronym
from estante.thesaurus.model import LONGEST_LABEL, Concept

MOST_CONCEPTS = 200_000

_HEADINGS = {
    "label": "term|termo|label|prefLabel|preferred term|termo preferido|descritor|descriptor|verbete|"
    "headword|keyword|palavra-chave|key term|termo-chave|entry|entrada|vocábulo|concept|conceito|"
    "terms|termos|descritores|verbetes|keywords|palavras-chave|"
    "expressão|expression|word|palavra|name|nome",
    "definition": "definition|definição|description|descrição|meaning|significado|acepção|conceito|nota",
    "alternatives": "synonyms|sinônimos|synonym|sinônimo|altLabel|alternatives|variantes|UP|UF|sigla|acronym",
    "broader": "broader|termo geral|termo genérico|TG|BT",
}
_COLUMNS = {field: names.split("|") for field, names in _HEADINGS.items()}
#: Headings of the columns that number the rows.
_NUMBERING = ("nº", "n", "no", "num", "número", "number", "id", "item", "código", "code", "ordem", "#")
#: Alone on a list's first line, these are likelier a term than a heading.
_ALSO_TERMS = ("name", "nome", "entrada", "expressão", "expression", "conceito")
_HEADING_WORDS = 4
_NUMBER = re.compile(r"[\d\s.,/ºª)-]*")
#: Two names: the second in brackets, or after a dash or a slash.
_PAIRS = re.compile(r"(.+?)\s*\(([^()]+)\)"), re.compile(r"(.+?)\s*(?: - |[–—/])\s*(.+)")
_TITLE = re.compile(r"(?:gloss[aá]r|vocabul[aá]r)(?:io|y)\b", re.IGNORECASE)
#: A line of more words than this is prose, and no term.
_TERM_WORDS = 12
_DOCUMENTS = (".docx", ".doc", ".odt", ".rtf", ".pdf")
_BULLET = re.compile(r"\s*(?:[-*•]|\d+[.)])\s+")
_DEFINED_AS = re.compile(r"\s*[:;\t=]\s*|\s+[-–—]\s+")
_RDF = re.compile(r"(?:\s|#.*)*+(?:<\?xml|<rdf:|<!DOCTYPE|<Ontology|@prefix|@base|PREFIX\s|<\w+:\S*>\s)")


def read_glossary(path: StrPath, language: str) -> list[Concept]:
    """A file's concepts. Of labels in several languages, those in `language` are taken."""
    source, suffix = source_name(path), Path(path).suffix.lower()
    text = None if suffix in (*SPREADSHEETS, ".csv", ".tsv") else _text(path)
    if text is not None and (_RDF.match(text) or suffix in RDF_SUFFIXES):
        from estante.thesaurus.glossary.ontology import read_concepts

        found = read_concepts(text, source, language)
    elif text is None:
        found = (concept for grid in read_grids(path, _COLUMNS.values()) for concept in _from_grid(grid))
    elif _has_header(text):
        found = _from_grid(read_grid(StringIO(text, newline=""), source, _COLUMNS.values()))
    else:
        found = iter(_from_lines(text))
    read = dict.fromkeys(_with_acronym(concept, language) for concept in found if not _is_divider(concept))
    concepts = [x for x in read if len(x.label) <= LONGEST_LABEL and not _NUMBER.fullmatch(x.label)]
    if concepts and (left := len(read) - len(concepts)):
        warn("glossary.left-out", n=left, most=LONGEST_LABEL)
    if not concepts:
        raise InputError(source, "thesaurus.no-terms")
    if len(concepts) > MOST_CONCEPTS:
        raise InputError(source, "thesaurus.large-glossary", terms=len(concepts), most=MOST_CONCEPTS)
    return concepts


def _text(path: StrPath) -> str:
    """A document that is mostly a table gives its rows, with tabs between their cells."""
    if (suffix := Path(path).suffix.lower()) not in _DOCUMENTS:
        return read_text(path)
    from estante.formats.readers.office_text import table_rows
    from estante.formats.sources import read_documents

    text = "\n".join(document.text for document in read_documents([path], skipped=[]))
    rows = table_rows(Path(path)) if text and suffix != ".pdf" else []
    table = "\n".join("\t".join(map(_tidy, row)) for row in rows)
    return table if 2 * len(table) > len(text) else text


def _is_divider(concept: Concept) -> bool:
    """Whether it is empty, or the letter above a section."""
    return not concept.label or (
        len(concept.label) == 1 and concept.label.isalpha() and not concept.definition
    )


def _with_acronym(concept: Concept, language: str) -> Concept:
    """A phrase and its acronym, either way round, are one entry: "Sistema Único de Saúde (SUS)".

    The second of them may have been taken for the start of the definition.
    """
    label = concept.label[: LONGEST_LABEL + 1]
    readings = [(found.groups(), concept.definition) for x in _PAIRS if (found := x.fullmatch(label))]
    opening, *rest = _DEFINED_AS.split(concept.definition, maxsplit=1)
    readings.append(((label, opening[:LONGEST_LABEL].rstrip(".")), "".join(rest)))
    for pair, definition in readings:
        for phrase, short in (pair, pair[::-1]):
            if is_acronym(short, phrase, language):
                others = tuple(dict.fromkeys([short, *concept.alternatives]))
                return replace(concept, label=phrase, definition=definition, alternatives=others)
    return concept


def _has_header(text: str) -> bool:
    """Whether the first line names a column, or one under a title names two."""
    names = [_COLUMNS["label"], _COLUMNS["definition"]]
    lines = [re.split(r"[\t;,|]", line) for line in text.lstrip().split("\n", 4)[:4]]
    return any(len(cells) > 1 and recognised(cells, names) > (at > 0) for at, cells in enumerate(lines))


def _from_lines(text: str) -> list[Concept]:
    """``term`` or ``term: definition`` on each line, under any title and heading; or one line of terms."""
    lines = [line for line in map(str.strip, text.splitlines()) if line and not line.startswith("#")]
    if len(lines) == 1 and not _DEFINED_AS.search(listed := lines[0].replace(";", ",")):
        return [Concept(label) for label in _several(listed)]
    concepts: list[Concept] = []
    ended = True
    for line in lines:
        bullet = _BULLET.match(line)
        label, *rest = map(_tidy, _DEFINED_AS.split(line[bullet.end() if bullet else 0 :], maxsplit=1))
        definition = "".join(rest)
        if concepts and not bullet and _goes_on(concepts[-1], label, defined=bool(definition), ended=ended):
            concepts[-1] = replace(concepts[-1], definition=_tidy(f"{concepts[-1].definition} {line}"))
        elif concepts or not _is_heading(label, definition):
            concepts.append(Concept(label, definition))
        ended = line.endswith((".", ";"))
    return concepts


def _goes_on(entry: Concept, start: str, *, defined: bool, ended: bool) -> bool:
    """Whether a line with this start is the definition of the entry above, or the rest of it."""
    words = len(start.split())
    sentence = start.endswith(".") and not defined
    return not ended and (sentence or words > _TERM_WORDS if entry.definition else sentence and words > 2)


def _is_heading(label: str, definition: str) -> bool:
    named = recognised([label], [_COLUMNS["label"]])
    if definition:
        return bool(named and recognised([definition], [_COLUMNS["definition"]]))
    return bool(_TITLE.match(label) or (named and not recognised([label], [_ALSO_TERMS])))


def _from_grid(grid: Grid) -> Iterator[Concept]:
    """Named columns. Where none is named for the terms, they are in the first that holds words."""
    rows = list(grid.rows)
    cells = [row for _, row in rows]
    if not cells:
        return
    top = find_header(cells, _COLUMNS.values())
    if not recognised(cells[top], _COLUMNS.values()) or _is_entry(cells[top]):
        headed = len(cells) > 1 and (names_figures(cells[top:]) or recognised(cells[top][:1], [_NUMBERING]))
        body = cells[top + 1 :] if headed else cells
        worded = [at for at, column in enumerate(zip_longest(*body)) if _holds_words(column)][:2]
        for row in body if worded else ():
            label, *rest = (_tidy(cell_text(row[at])) if at < len(row) else "" for at in worded)
            yield Concept(label, "".join(rest))
        return
    table = under_header(Grid(grid.source, iter(rows)), _COLUMNS.values())
    records = [record for _, record in table.records]
    columns: list[str] = []
    for names in _COLUMNS.values():  # "Conceito" heads the terms, or their definitions if those have a column
        free = [name for name in names if column_key(name) not in map(column_key, columns)]
        columns.append(table.column(free) or "")
    others = (x for x in table.header if x not in columns and not recognised([x], [_NUMBERING]))
    columns[0] = columns[0] or next((x for x in others if _holds_words([y.get(x) for y in records])), "")
    if not columns[0]:  # a list of acronyms
        columns[0], columns[2] = columns[2], ""
    for record in records:
        label, definition, alternatives, broader = (cell_text(record.get(x) if x else "") for x in columns)
        yield Concept(_tidy(label), _tidy(definition), _several(alternatives), _several(broader))


def _is_entry(row: Sequence[object]) -> bool:
    """Whether a row that has a heading's word is an entry for that word: "nota", and a sentence."""
    return recognised(row, _COLUMNS.values()) == 1 and any(
        len(cell_text(x).split()) > _HEADING_WORDS for x in row
    )


def _holds_words(column: Sequence[object]) -> bool:
    filled = list(filter(None, map(cell_text, column)))
    return 2 * sum(not _NUMBER.fullmatch(cell) for cell in filled) > len(filled)


def _several(cell: str) -> tuple[str, ...]:
    return tuple(filter(None, map(_tidy, re.split(r"[;,|\n]", cell))))


def _tidy(text: str) -> str:
    return " ".join(text.split())
