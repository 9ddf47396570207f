"""A table of categories: its header, an entry for each row, and which row is whose parent."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import islice, pairwise, zip_longest
from typing import Any

from estante.categorize.categories.codes import code_key, is_code, parents_by_code, restored
from estante.categorize.categories.columns import (
    NAMING,
    Column,
    holds_paths,
    parent_column,
    settle_roles,
)
from estante.categorize.categories.descriptions import describe
from estante.categorize.categories.lines import divide, read_line
from estante.categorize.categories.nesting import nest_names
from estante.categorize.categories.tree import Entry, too_many
from estante.categorize.categories.vocabulary import FIELDS, is_title, phrases, role_of
from estante.errors import InputError
from estante.formats import limits
from estante.formats.grid import cell_text
from estante.formats.text import shorten, typed_key
from estante.progress import inform

#: What a parent column says of a category at the top.
_NO_PARENT = ("", "0", "-", "–", "—", "null", "none", "n/a")
_Rows = list[tuple[int, list[str]]]


def filled_rows(cells: Iterable[tuple[int, Sequence[Any]]], source: str) -> _Rows:
    """The rows as text, within the limit, and without those that are only rules."""
    rows = [
        (line, [cell if isinstance(cell, str) else cell_text(cell) for cell in row])
        for line, row in islice(cells, limits.SCHEME_LINES + 1)
    ]
    if len(rows) > limits.SCHEME_LINES:
        raise too_many(source)
    return [(line, row) for line, row in rows if re.search(r"\w", "".join(row))]


def find_heading_row(rows: _Rows) -> tuple[int, int]:
    """How many columns the header names, and its place; (0, 0) if there is none."""
    best, widest = (0, 0), 0
    for at, (_, row) in enumerate(rows[: limits.HEADER_ROWS]):
        cells = [cell.strip() for cell in row if cell.strip()]
        known = {cell: role for cell in cells if (role := role_of(cell))}
        if len(known) > best[0] and _is_header(cells, known, widest):
            best = len(known), at
        if best[0] > 1:
            break
        widest = max(widest, len(cells))
    return best


def _is_header(cells: Sequence[str], known: dict[str, str], widest_above: int) -> bool:
    """A category's words may happen to be "código" or "nota", but then in another case than its name."""
    roles, first = set(known.values()), role_of(cells[0], exactly=True)
    if first not in ("name", "code", "counter") and len({cell[0].islower() for cell in cells}) > 1:
        return False
    if "name" in roles and roles & set(FIELDS) and len(known) == len(cells):
        return True
    if len(cells) <= widest_above or not roles & {*NAMING, "description", "code"}:
        return False
    if first == "name":
        return widest_above < 2 or len(known) > 1
    if any(len(cell.split()) > 5 or is_code(cell) for cell in cells):
        return False
    return len(known) > 1 or ("name" in roles and not widest_above and not cells[0].islower())


def read_sheet(rows: _Rows, source: str, *, records: bool = False) -> list[Entry]:
    """The entries of a table, with or without a header. The first row of `records` is surely one."""
    recognised, at = (2, 0) if records else find_heading_row(rows)
    header = rows[at][1] if recognised else []
    body = [row for row in rows[at + 1 :] if row[1] != header] if recognised else _without_title(rows)
    if body and "path" not in map(role_of, header) and _is_total(body[-1][1]):
        body.pop()
    if recognised > 1 and not records and _ends_in_note(body):
        inform("schemes.footnote", source=source, note=shorten("".join(body.pop()[1]).strip(), 80))
    if not recognised and _runs_across(body):
        inform("schemes.across", source=source)
        body = [(body[0][0], list(cells)) for cells in zip_longest(*(row for _, row in body), fillvalue="")]
    lines = [line for line, _ in body]
    columns = [
        Column(heading.strip(), role_of(heading.strip()), cells, [cell.strip() for cell in cells])
        for heading, *cells in zip_longest(header, *(row for _, row in body), fillvalue="")
        if any(map(str.strip, cells))
    ]
    if not columns:
        return []
    settle_roles(columns, plain=recognised < 2)
    names = [column for column in columns if column.role in NAMING]
    codes = [column for column in columns if column.role == "code"]
    paths = next((column for column in names if holds_paths(column, names)), None)
    parent = None if paths else parent_column(columns, names, codes)
    if paths:
        own = _own_codes(codes).cells if codes else [""] * len(lines)
        entries = [Entry(*fields) for fields in zip(paths.cells, lines, own, strict=True)]
    elif len(names) > 1:
        entries = _by_levels(names, codes, lines)
    else:
        entries = _by_rows(columns, names[0], codes, lines, plain=recognised < 2)
    if parent:
        _link(entries, parent, source)
    for row, entry in enumerate(entries):
        for column in columns:
            if column.role in FIELDS and column.role != "code":
                entry.descriptions.append(describe(column.cells[row], column.role))
    if unused := [column.heading for column in columns if not column.role]:
        inform("schemes.unused-columns", source=source, names=unused[:10], n=len(unused))
    return _without_continuations(entries)


def _without_title(rows: _Rows) -> _Rows:
    """A title fills one cell, and says that it is one or stands above rows that all have a code."""
    widths = [sum(map(bool, map(str.strip, row))) for _, row in rows]
    firsts = [next(filter(None, map(str.strip, row)), "") for _, row in rows]
    start = next((at for at, width in enumerate(widths) if width > 1), 0)
    if 0 < start < 4 and all(map(is_code, firsts[start:])):
        return rows[start:]
    return rows[1:] if rows and widths[0] == 1 and is_title(firsts[0]) and not divide(firsts[0])[1] else rows


def _is_total(row: Sequence[str]) -> bool:
    first, *others = [cell.strip() for cell in row if cell.strip()] or [""]
    return typed_key(first) in phrases("total") and bool(others) and all(map(is_code, others))


def _ends_in_note(rows: _Rows) -> bool:
    """Whether the last row stands apart and is like "Source: ...", in a column with no other colon."""
    if len(rows) < 3 or rows[-1][0] == rows[-2][0] + 1:
        return False
    (at, cell), *others = [(at, cell) for at, cell in enumerate(rows[-1][1]) if cell.strip()]
    return not others and ": " in cell and not any(":" in "".join(row[at : at + 1]) for _, row in rows[:-1])


def _runs_across(rows: _Rows) -> bool:
    """Whether capitalised names are side by side in the first row, each above its words in lower case."""
    if len(rows) < 2:
        return False
    names = [cell.strip() for cell in rows[0][1]]
    words = [cell.strip() for _, row in rows[1:] for cell in row if cell.strip()]
    named = len(names) > 2 and all(name[:1].isupper() for name in names)
    return named and 5 * sum(word[0].islower() for word in words) >= 4 * len(words)


def _by_levels(names: list[Column], codes: Sequence[Column], lines: Sequence[int]) -> list[Entry]:
    """A column for each level. Empty cells at a row's start are those above, as merged cells leave them."""
    if all(column.role == "level" and re.search(r"\d", column.heading) for column in names):
        names.sort(key=lambda column: int(re.findall(r"\d+", column.heading)[0]))
    elif all(all(column.cells) for column in names):
        names.sort(key=lambda column: len(set(column.cells)))
    merged = [not any(a == b != "" for a, b in pairwise(column.cells)) for column in names]
    level_codes = [restored(column.cells) for column in codes]
    paired = len(codes) == len(names)
    entries: list[Entry] = []
    path: list[Entry | None] = [None] * len(names)
    for row, line in enumerate(lines):
        entry, parent = None, None
        for level, column in enumerate(names):
            if name := column.cells[row]:
                code = level_codes[level][row] if paired else None
                entry = parent = path[level] = Entry(name, line, code, parent=parent, implied=True)
            elif entry is None and merged[level]:
                parent = path[level] or parent
            else:
                path[level] = None
        entry = entry or Entry("", line)
        entry.implied = False
        entry.code = entry.code or next((cells[row] for cells in reversed(level_codes) if cells[row]), None)
        entries.append(entry)
    if not any(entry.parent for entry in entries):
        _adopt(entries)
    return entries


def _by_rows(
    columns: Sequence[Column], names: Column, codes: Sequence[Column], lines: Sequence[int], *, plain: bool
) -> list[Entry]:
    """One column of names, nested by a column of depths, by codes, or as the lines of an outline."""
    entries = [Entry(name, line) for name, line in zip(names.cells, lines, strict=True)]
    depths = next(([int(cell or 0) for cell in c.cells] for c in columns if c.role == "depth"), None)
    ranks = [column for column in codes if role_of(column.heading) != "code"]
    if len(ranks) > 1:  # a column of codes for each level
        filled = [[at for at, column in enumerate(ranks) if column.cells[row]] for row in range(len(lines))]
        depths = [max(levels, default=len(ranks)) for levels in filled]
        for row, (entry, levels) in enumerate(zip(entries, filled, strict=True)):
            entry.code = ranks[levels[-1]].cells[row] if levels else None
    elif codes:
        for entry, code in zip(entries, restored(_own_codes(codes).cells), strict=True):
            entry.code = code.rstrip(".")
    if depths:
        above: list[tuple[int, Entry]] = []
        for depth, entry in zip(depths, entries, strict=True):
            while above and above[-1][0] >= depth:
                above.pop()
            entry.parent = above[-1][1] if above else None
            above.append((depth, entry))
    elif codes:
        _adopt(entries)
    elif not any(column.role == "parent" for column in columns):
        outlined = nest_names([read_line(name, line) for name, line in zip(names.typed, lines, strict=True)])
        entries = outlined if any(entry.parent for entry in outlined) else entries
    if plain:
        usual = 2 * sum(":" in entry.name for entry in entries) >= len(entries)
        for entry in entries:
            name, rest = divide(entry.name)
            if usual or "," in rest or ":" not in entry.name:
                entry.name, entry.descriptions = name, [describe(rest)]
    return entries


def _own_codes(codes: Sequence[Column]) -> Column:
    """Of a row's number and its code, the code."""
    return max(codes, key=lambda column: not all(map(str.isdecimal, column.cells)))


def _adopt(entries: Sequence[Entry]) -> None:
    """Nest by codes. The letter of a section holds the numbers below it."""
    parents, section = parents_by_code(entries), None
    for entry in entries:
        if (entry.code or "").isalpha():
            section = entry if is_code(entry.code or "") else None
        else:
            entry.parent = parents.get(entry, section if entry.code else None)


def _link(entries: Sequence[Entry], parents: Column, source: str) -> None:
    """Give each row the parent that it names by code or by name: of two with one name, the nearest above."""
    by_code = {code_key(entry.code): entry for entry in reversed(entries) if entry.code}
    by_name = defaultdict(list)
    for entry in entries:
        by_name[typed_key(entry.name)].append(entry)
    above: dict[str, Entry] = {}
    for entry, cell in zip(entries, parents.cells, strict=True):
        key, code = typed_key(cell), restored([cell])[0]
        named = above.get(key) or next((other for other in by_name[key] if other is not entry), None)
        parent = by_code.get(code_key(code)) or named if key else None
        if parent is None and key not in _NO_PARENT:
            if by_code and is_code(code):
                raise InputError(source, "schemes.unknown-parent", entry.line, name=entry.name, parent=cell)
            parent = Entry(cell, entry.line, implied=True)
        entry.parent = None if parent is entry else parent
        above[typed_key(entry.name)] = entry


def _without_continuations(entries: Sequence[Entry]) -> list[Entry]:
    """A row with no name and no code goes on describing the one above, as under a merged cell."""
    kept: list[Entry] = []
    for entry in entries:
        if entry.name or entry.code or not kept:
            kept.append(entry)
        else:
            kept[-1].descriptions += entry.descriptions
    return kept
