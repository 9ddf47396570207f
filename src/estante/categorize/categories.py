"""The user's categories: one a line as `Name: word, word`, a two-column table, or Python values."""

import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from estante.collection.scheme import Category
from estante.errors import InputError
from estante.formats import limits
from estante.formats.grid import Cells, cell_text, find_header, recognised
from estante.formats.tables import CATEGORY_NAMES, SPREADSHEETS, read_grids
from estante.formats.text import StrPath, read_text, source_name, storable, typed_key

Categories = StrPath | Mapping[str, str | Iterable[str] | None] | Iterable[str | Category]
#: A category with the line that it came from, if any.
_Entry = tuple[int | None, Category]

_NAME_HEADS = (*CATEGORY_NAMES, "categorias", "categories", "temas", "topics", "nome", "name", "assunto")
_WORD_HEADS = (
    "palavras", "palavras-chave", "palavra-chave", "termos", "descrição", "exemplos",
    "words", "keywords", "terms", "description", "examples",
)  # fmt: skip
_TITLE = re.compile(
    r"\b(?:categorias|categories)\b"
    r"|^(?:lista de |list of )?(?:categoria|category|temas|topics|assuntos|subjects)$"
)
#: The quotes in which a spreadsheet saves a whole line, and Markdown's bold.
_WRAPPING = re.compile(r'^\s*"([^"]*:[^"]*)"\s*$|\*\*([^*]+)\*\*')
_BULLET = re.compile(r"^\s*(?:[•◦▪●·\uf0b7]\s*|(?:[-–—*+]|##+|\d{1,3}[.)])\s+)")
_COMMENT = re.compile(r"\s*(?:#(?:\s|$)|```)")
# A dash or an equals sign may be part of a name, so it divides only before a list.
_DIVIDERS = (re.compile(r":"), re.compile(r"[\t;]"), re.compile(r" [-–—=] (?=[^,]{1,200},)"))


def as_categories(value: Categories) -> list[Category]:
    """Categories from a path, a mapping of names to words, or a list of names, lines or `Category`."""
    if isinstance(value, str | os.PathLike):
        return read_categories(value)
    if isinstance(value, Mapping):
        return _from_mapping(value, "categories")
    entries = ((None, item if isinstance(item, Category) else _from_line(str(item))) for item in value)
    return _checked(entries, "categories")


def read_categories(path: StrPath) -> list[Category]:
    """The categories of a text or Word file, a table, or a JSON object of names and words."""
    extension, source = Path(path).suffix.lower(), source_name(path)
    if extension in (".csv", ".tsv", *SPREADSHEETS):
        sheets = (list(grid.rows) for grid in read_grids(path, (_NAME_HEADS, _WORD_HEADS)))
        return _checked(_from_rows(next(filter(None, sheets), [])), source)
    if extension == ".docx":
        from estante.formats.readers import Source
        from estante.formats.readers.docx import read_docx

        return parse_categories(next(read_docx(Source(Path(path), source))).document.text, source)
    if extension == ".json":
        return _from_json(read_text(path), source)
    return parse_categories(read_text(path), source)


def parse_categories(text: str, source: str = "categories") -> list[Category]:
    """The categories of a text with one a line. Bullets, blank lines, comments and a title are left out."""
    return _checked(_from_lines(storable(text)), source)


def _from_lines(text: str) -> Iterator[_Entry]:
    first = True
    for number, line in _logical_lines(text):
        category = _from_line(_BULLET.sub("", line))
        if not (first and _is_heading(category)):
            first = False
            yield number, category


def _logical_lines(text: str) -> Iterator[tuple[int, str]]:
    """Lines, with the words listed under a `Name:` (indented or bulleted) joined to it."""
    start, parts = 0, list[str]()
    for number, typed in enumerate(text.replace("\ufeff", "").splitlines(), 1):
        line = _WRAPPING.sub(r"\1\2", typed)
        if not re.search(r"\w", line) or _COMMENT.match(line):
            continue
        if parts and _continues(parts[0], line):
            parts.append(_BULLET.sub("", line))
            continue
        if parts:
            yield start, ",".join(parts)
        start, parts = number, [line]
    if parts:
        yield start, ",".join(parts)


def _continues(head: str, line: str) -> bool:
    opens_list = ":" in head and head.rstrip().endswith((":", ","))
    if ":" in line or not opens_list or _is_heading(_from_line(head)):
        return False
    indented = len(line) - len(line.lstrip()) > len(head) - len(head.lstrip())
    return indented or bool(_BULLET.match(line) and not _BULLET.match(head))


def _is_heading(category: Category) -> bool:
    if category.words:
        return recognised([category.name, category.words[0]], (_NAME_HEADS, _WORD_HEADS)) == 2
    return _TITLE.search(typed_key(category.name)) is not None


def _from_line(line: str) -> Category:
    line = line.strip()
    for divider in _DIVIDERS:
        if found := divider.search(line):
            return Category(line[: found.start()].strip(), _words([line[found.end() :]]))
    return Category(line)


def _words(cells: Iterable[Any]) -> tuple[str, ...]:
    parts = (part for cell in cells for part in re.split(r"[,;|\t\r\n]", cell_text(cell)))
    words = (" ".join(part.split()).strip('"“”') for part in parts)
    return tuple(dict.fromkeys(word for word in words if re.search(r"\w", word)))


def _from_rows(rows: Sequence[Cells]) -> Iterator[_Entry]:
    top = [cells for _, cells in rows[: limits.HEADER_ROWS]]
    index = find_header(top, (_NAME_HEADS, _WORD_HEADS)) if top else 0
    if top and recognised(top[index], (_NAME_HEADS, _WORD_HEADS)) == 2:
        return _under_header(top[index], rows[index + 1 :])
    return _without_header(rows)


def _under_header(header: Sequence[Any], rows: Sequence[Cells]) -> Iterator[_Entry]:
    """The words are in the columns headed as such, and in those that have no heading."""
    name_at = next(at for at, cell in enumerate(header) if recognised([cell], [_NAME_HEADS]))
    heads = {at: re.sub(r"\d", "", cell_text(cell)) for at, cell in enumerate(header) if cell != ""}
    other = {at for at, head in heads.items() if not recognised([head], [_WORD_HEADS])}
    for line, cells in rows:
        name = cell_text(cells[name_at]) if name_at < len(cells) else ""
        yield line, Category(name, _words(cell for at, cell in enumerate(cells) if at not in other))


def _without_header(rows: Sequence[Cells]) -> Iterator[_Entry]:
    first = True
    for line, cells in rows:
        name, *rest = filter(None, map(cell_text, cells))
        start = _from_line(name)
        category = Category(start.name, _words([*start.words, *rest]))
        if not (first and (_is_heading(category) or recognised([name], [_NAME_HEADS]))):
            first = False
            yield line, category


def _from_mapping(mapping: Mapping[str, Any], source: str) -> list[Category]:
    listed = (
        (name, words if isinstance(words, Iterable) and not isinstance(words, str) else [words])
        for name, words in mapping.items()
    )
    return _checked(((None, Category(str(name), _words(words))) for name, words in listed), source)


def _from_json(text: str, source: str) -> list[Category]:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(source, "categorize.bad-json", getattr(error, "lineno", None)) from error
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return _checked(((None, _from_line(item)) for item in value), source)
    if not isinstance(value, dict):
        raise InputError(source, "categorize.bad-json")
    return _from_mapping(value, source)


def _checked(entries: Iterable[_Entry], source: str) -> list[Category]:
    seen: dict[str, _Entry] = {}
    for line, category in entries:
        key = typed_key(category.name)
        if not key:
            raise InputError(source, "categorize.nameless", line)
        if key in seen:
            first_line, first = seen[key]
            code = "categorize.repeated" if first_line is None else "categorize.repeated-line"
            raise InputError(source, code, line, name=category.name, first=first.name, first_line=first_line)
        if len(seen) == limits.CATEGORIES:
            raise InputError(source, "categorize.too-many", line, limit=limits.CATEGORIES)
        seen[key] = line, category
    categories = [category for _, category in seen.values()]
    if not categories:
        raise InputError(source, "categorize.no-category")
    if len(categories) == 1:
        raise InputError(source, "categorize.one-category", name=categories[0].name[:80])
    return categories
