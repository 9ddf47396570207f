"""A user's glossary or ontology: a list of terms, a table, SKOS or OWL."""

import re
from collections.abc import Iterator
from pathlib import Path

from estante.errors import InputError
from estante.formats.grid import Grid, cell_text, find_header, recognised, under_header
from estante.formats.tables import SPREADSHEETS, read_grids
from estante.formats.text import StrPath, read_text, source_name
from estante.thesaurus.model import Concept

MOST_CONCEPTS = 200_000
LONGEST_LABEL = 300

_HEADINGS = {
    "label": "term|termo|label|prefLabel|concept|conceito|descritor|terms|termos|name|nome",
    "definition": "definition|definição|description|descrição|meaning|significado|nota",
    "alternatives": "synonyms|sinônimos|synonym|sinônimo|altLabel|alternatives|variantes|UP|UF",
    "broader": "broader|termo geral|termo genérico|TG|BT",
}
_COLUMNS = {field: names.split("|") for field, names in _HEADINGS.items()}
_BULLET = re.compile(r"\s*(?:[-*•]|\d+[.)])\s+")
_DEFINED_AS = re.compile(r"\s*[:\t=]\s*|\s+[-–—]\s+")
_RDF_SUFFIXES = (".ttl", ".rdf", ".owl", ".nt", ".xml", ".jsonld")
_RDF = re.compile(r"(?:\s|#.*)*+(?:<\?xml|<rdf:|<!DOCTYPE|<Ontology|@prefix|@base|PREFIX\s|<\w+:\S*>\s)")


def read_glossary(path: StrPath, language: str) -> list[Concept]:
    """A file's concepts. Of labels in several languages, those in `language` are taken."""
    source, suffix = source_name(path), Path(path).suffix.lower()
    text = None if suffix in (*SPREADSHEETS, ".csv", ".tsv") else read_text(path)
    if text is not None and (_RDF.match(text) or suffix in _RDF_SUFFIXES):
        from estante.thesaurus.glossary.ontology import read_concepts

        found = read_concepts(text, source, language)
    elif text is None or _has_header(text):
        found = (concept for grid in read_grids(path, _COLUMNS.values()) for concept in _from_grid(grid))
    else:
        found = _from_lines(text)
    concepts = [concept for concept in dict.fromkeys(found) if 0 < len(concept.label) <= LONGEST_LABEL]
    if not concepts:
        raise InputError(source, "thesaurus.no-terms")
    if len(concepts) > MOST_CONCEPTS:
        raise InputError(source, "thesaurus.large-glossary", terms=len(concepts), most=MOST_CONCEPTS)
    return concepts


def _has_header(text: str) -> bool:
    cells = re.split(r"[\t;,|]", text.lstrip().partition("\n")[0])
    return len(cells) > 1 and recognised(cells, [_COLUMNS["label"]]) > 0


def _from_lines(text: str) -> Iterator[Concept]:
    """``term`` or ``term: definition`` on each line."""
    for line in map(str.strip, text.splitlines()):
        if line and not line.startswith("#"):
            bullet = _BULLET.match(line)
            label, *definition = _DEFINED_AS.split(line[bullet.end() if bullet else 0 :], maxsplit=1)
            yield Concept(_tidy(label), _tidy("".join(definition)))


def _from_grid(grid: Grid) -> Iterator[Concept]:
    """Named columns; without a header, the term and then its definition."""
    rows = list(grid.rows)
    cells = [row for _, row in rows]
    if not cells:
        return
    if not recognised(cells[find_header(cells, _COLUMNS.values())], [_COLUMNS["label"]]):
        yield from (Concept(_tidy(cell_text(x[0])), _tidy("".join(map(cell_text, x[1:2])))) for x in cells)
        return
    table = under_header(Grid(grid.source, iter(rows)), _COLUMNS.values())
    columns = [table.column(names) or "" for names in _COLUMNS.values()]
    for _, record in table.records:
        label, definition, alternatives, broader = (cell_text(record.get(column)) for column in columns)
        yield Concept(_tidy(label), _tidy(definition), _several(alternatives), _several(broader))


def _several(cell: str) -> tuple[str, ...]:
    return tuple(filter(None, map(_tidy, re.split(r"[;,|\n]", cell))))


def _tidy(text: str) -> str:
    return " ".join(text.split())
