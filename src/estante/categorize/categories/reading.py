"""A scheme from a file of any kind, from text or from Python values."""

import io
import json
import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from estante.categorize.categories.outline import read_outline
from estante.categorize.categories.sheets import filled_rows, find_heading_row, read_sheet
from estante.categorize.categories.tree import Entry, build_scheme
from estante.categorize.categories.values import read_values
from estante.categorize.categories.vocabulary import FIELDS, phrases, role_of
from estante.collection.scheme import Category
from estante.errors import InputError
from estante.formats import delimited
from estante.formats.kinds import RDF_SUFFIXES
from estante.formats.tables import SPREADSHEETS, read_grids
from estante.formats.text import StrPath, read_text, source_name, storable
from estante.progress import inform, log

Categories = StrPath | Mapping[str, Any] | Iterable[str | Category | Mapping[str, Any]]


def as_categories(value: Categories, language: str | None = None) -> list[Category]:
    """A scheme from a path, a mapping of names to words or to children, or a list of lines or `Category`."""
    if isinstance(value, str | os.PathLike):
        return read_categories(value, language)
    return build_scheme(read_values(value, "categories"), "categories")


def read_categories(path: StrPath, language: str | None = None) -> list[Category]:
    """The scheme in a text or Word file, a table, JSON or SKOS, with each parent before its children.

    `language` is that of the documents, and chooses among the labels of SKOS.
    """
    extension, source = Path(path).suffix.lower(), source_name(path)
    entries: Iterable[Entry]
    if extension in (".csv", ".tsv", *SPREADSHEETS):
        entries = _from_workbook(path, source)
    elif extension == ".docx":
        from estante.categorize.categories.word import read_word

        text, rows = read_word(Path(path))
        if not rows:
            return parse_categories(text, source)
        entries = read_sheet(filled_rows(enumerate(rows, 1), source), source)
    elif extension in RDF_SUFFIXES:
        from estante.categorize.categories.skos import read_skos

        entries = read_skos(read_text(path), source, language)
    elif extension in (".json", ".jsonl"):
        entries = _from_json(read_text(path), source, lines=extension == ".jsonl")
    else:
        return parse_categories(read_text(path), source)
    return build_scheme(entries, source)


def parse_categories(text: str, source: str = "categories") -> list[Category]:
    """The scheme in a text: a category a line, as a list, paths or an outline; or a table that was pasted."""
    text = storable(text)
    if _is_table(text):
        grid = delimited.read_grid(io.StringIO(text, newline=""), source, _headings())
        return build_scheme(read_sheet(filled_rows(grid.rows, source), source), source)
    entries, notices = read_outline(text, source)
    scheme = build_scheme(entries, source)
    for notice in notices:
        log.info(notice)
    return scheme


def _headings() -> list[tuple[str, ...]]:
    """Those of names and those of anything else, by which a table's separator is chosen."""
    groups = (("name", "path", "rank"), ("parent", *FIELDS))
    return [tuple(heading for role in roles for heading in phrases(role)) for roles in groups]


def _is_table(text: str) -> bool:
    """Whether a text opens with a header of more than names and words."""
    lines = (line for line in text[:2000].splitlines()[:5] if ":" not in line)
    for cells in (re.split(r"[\t;|]", line.strip()) for line in lines):
        roles = [role_of(cell.strip()) for cell in cells]
        if len(roles) > 1 and find_heading_row([(0, cells)])[0] > 1 and roles[:2] != ["name", "words"]:
            return True
    return False


def _from_workbook(path: StrPath, source: str) -> list[Entry]:
    """The first sheet that has a header, or else the first with anything in it."""
    sheets = [(grid, filled_rows(grid.rows, source)) for grid in read_grids(path, _headings())]
    if not (sheets := [sheet for sheet in sheets if sheet[1]]):
        return []
    grid, rows = next((sheet for sheet in sheets if find_heading_row(sheet[1])[0]), sheets[0])
    if len(sheets) > 1:
        inform("schemes.one-sheet", source=source, sheet=grid.sheet)
    return read_sheet(rows, grid.source)


def _from_json(text: str, source: str, *, lines: bool) -> Iterable[Entry]:
    try:
        value = [json.loads(line) for line in text.split("\n") if line.strip()] if lines else json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(
            source, "categorize.bad-json", None if lines else getattr(error, "lineno", None)
        ) from error
    if not isinstance(value, dict | list):
        raise InputError(source, "categorize.bad-json")
    return read_values(value, source)
