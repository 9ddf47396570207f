"""A table of categories: which column holds what, and which row is whose parent."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby, islice, pairwise, zip_longest
from typing import Any

from estante.categorize.categories.codes import code_key, is_code, parents_by_code, restored
from estante.categorize.categories.descriptions import describe, is_sentence
from estante.categorize.categories.lines import divide, read_line
from estante.categorize.categories.outline import nest_names
from estante.categorize.categories.tree import Entry, split_path, too_many
from estante.categorize.categories.vocabulary import FIELDS, is_title, phrases, role_of
from estante.errors import InputError
from estante.formats import limits
from estante.formats.grid import cell_text
from estante.formats.text import typed_key
from estante.progress import inform

_NAMING = ("name", "path", "rank", "level", "children")
#: What a parent column says of a category at the top.
_NO_PARENT = ("", "0", "-", "–", "—", "null", "none", "n/a")
_Rows = list[tuple[int, list[str]]]


@dataclass(eq=False, slots=True)
class _Column:
    heading: str
    role: str
    #: With any indentation.
    typed: Sequence[str]
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return list(filter(None, self.cells))

    @property
    def holds_codes(self) -> bool:
        return all(map(is_code, restored(self.filled)))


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
    if len(cells) <= widest_above or not roles & {*_NAMING, "description", "code"}:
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
        inform("schemes.footnote", source=source, note="".join(body.pop()[1]).strip()[:80])
    if not recognised and _runs_across(body):
        inform("schemes.across", source=source)
        body = [(body[0][0], list(cells)) for cells in zip_longest(*(row for _, row in body), fillvalue="")]
    lines = [line for line, _ in body]
    columns = [
        _Column(heading.strip(), role_of(heading.strip()), cells, [cell.strip() for cell in cells])
        for heading, *cells in zip_longest(header, *(row for _, row in body), fillvalue="")
        if any(map(str.strip, cells))
    ]
    if not columns:
        return []
    _settle_roles(columns, plain=recognised < 2)
    names = [column for column in columns if column.role in _NAMING]
    codes = [column for column in columns if column.role == "code"]
    paths = next((column for column in names if _holds_paths(column, names)), None)
    parent = None if paths else _parent_column(columns, names, codes)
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


def _settle_roles(columns: Sequence[_Column], *, plain: bool) -> None:
    """Decide by their cells what the headings leave open. A `plain` sheet has names, then words."""
    for column in columns:
        if _is_of_codes(column, columns):
            column.role = "code"
        elif column.role == "depth" and not all(map(str.isdecimal, column.filled)):
            column.role = ""
    if not any(column.role in _NAMING for column in columns):
        roles = ("description", "", "definition", "words")
        next((each for role in roles for each in columns if each.role == role), columns[0]).role = "name"
    for at, column in enumerate(columns):
        if column.role:
            continue
        last = max(place for place, each in enumerate(columns) if each.role in _NAMING)
        prose = 2 * sum(map(is_sentence, set(column.filled))) > len(column.filled)
        if not prose and at <= last + 1 and _is_level(column, columns, before=at < last):
            column.role = "level"
        elif not column.heading or (plain and at > last and not column.holds_codes):
            column.role = "description"
        elif prose and not any(other.role == "definition" for other in columns):
            column.role = "definition"
    _drop_synonyms([column for column in columns if column.role in ("name", "rank")])


def _is_of_codes(column: _Column, columns: Sequence[_Column]) -> bool:
    """Numbers that do more than count the rows, or figures where names were expected, beside real names."""
    if column.role == "counter":
        return column.filled != [str(row + 1) for row in range(len(column.filled))]
    if column.role not in ("name", "rank", "level") and (column.heading or column is not columns[0]):
        return False
    if not column.holds_codes or all(re.fullmatch(r"(?:19|20)\d\d", cell) for cell in column.filled):
        return False
    texts = [each for each in columns if each.role in (*_NAMING, "description", "") and not each.holds_codes]
    return bool(texts) and (
        texts[0].role in _NAMING or not all(cell[0].islower() for cell in texts[0].filled)
    )


def _is_level(column: _Column, columns: Sequence[_Column], *, before: bool) -> bool:
    """Whether a column of no known heading is needed to name the rows, or to tell them apart."""
    paths = list(zip(*(each.cells for each in columns if each.role in _NAMING), strict=True))
    named = [path for path in paths if any(path)]
    if column.holds_codes or any(cell[0].islower() for cell in column.filled):
        return False
    if before:
        runs = sum(1 for _ in groupby(column.filled))
        sorted_by_it = 1 < runs == len(set(column.filled)) <= len(paths) / 2
        worded = any(each.role == "words" for each in columns)  # a list with a column of, say, who keeps each
        return len(set(named)) < len(named) or len(named) < len(paths) or (sorted_by_it and not worded)
    grouped = 3 * len(set(named)) <= 2 * len(named) and len(set(column.filled)) > 1
    return grouped or any(cell and not any(path) for cell, path in zip(column.cells, paths, strict=True))


def _drop_synonyms(names: Sequence[_Column]) -> None:
    """Two columns that both differ in every row are no two levels: the first of names is kept."""
    distinct = [column for column in names if len(set(column.filled)) == len(column.cells)]
    kept = next((column for column in distinct if column.role == "name"), None)
    for column in distinct:
        if (
            kept
            and column is not kept
            and not typed_key(column.heading).startswith("sub")
            and names.index(column) > names.index(kept)
        ):
            column.role = ""


def _holds_paths(column: _Column, names: Sequence[_Column]) -> bool:
    """Whether a column has whole paths, so that the other columns of names only repeat it."""
    paths = [split_path(cell) for cell in column.cells]
    if column.role == "path":
        return len(names) == 1 or any(len(path) > 1 for path in paths)
    others = (other for other in names if other is not column)
    return any(len(path) > 1 for path in paths) and any(
        all(cell in path for cell, path in zip(other.cells, paths, strict=True) if cell) for other in others
    )


def _parent_column(
    columns: Sequence[_Column], names: list[_Column], codes: Sequence[_Column]
) -> _Column | None:
    """The column that refers to other rows. One that only names groups joins `names` as a level."""
    stated = [column for column in columns if column.role == "parent"]
    if stated:
        parent = next((column for column in stated if column.holds_codes and codes), stated[0])
    elif len(names) == 2 and names[0].role != "level":
        parent = names[0]
    else:
        return None
    wanted = set(map(typed_key, parent.filled))
    pairs = [
        (typed_key(above), typed_key(name)) for above, name in zip(parent.cells, names[-1].cells, strict=True)
    ]
    if not stated:
        return names.pop(0) if any(not above and name in wanted for above, name in pairs) else None
    by_code = any(wanted & set(map(typed_key, column.cells)) for column in codes) or (
        codes and parent.holds_codes
    )
    if by_code or len(names) > 1 or any(name in wanted and name != above for above, name in pairs):
        return parent
    names.insert(0, parent)
    return None


def _by_levels(names: list[_Column], codes: Sequence[_Column], lines: Sequence[int]) -> list[Entry]:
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
    columns: Sequence[_Column], names: _Column, codes: Sequence[_Column], lines: Sequence[int], *, plain: bool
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


def _own_codes(codes: Sequence[_Column]) -> _Column:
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


def _link(entries: Sequence[Entry], parents: _Column, source: str) -> None:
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
