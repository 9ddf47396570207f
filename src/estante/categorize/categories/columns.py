"""What each column of a table of categories holds, where its heading leaves that open."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from estante.categorize.categories.codes import is_code, restored
from estante.categorize.categories.descriptions import is_sentence
from estante.categorize.categories.tree import split_path
from estante.formats.text import typed_key

NAMING = ("name", "path", "rank", "level", "children")


@dataclass(eq=False, slots=True)
class Column:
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


def settle_roles(columns: Sequence[Column], *, plain: bool) -> None:
    """Decide by their cells what the headings leave open. A `plain` sheet has names, then words."""
    for column in columns:
        if _is_of_codes(column, columns):
            column.role = "code"
        elif column.role == "depth" and not all(map(str.isdecimal, column.filled)):
            column.role = ""
    if not any(column.role in NAMING for column in columns):
        roles = ("description", "", "definition", "words")
        next((each for role in roles for each in columns if each.role == role), columns[0]).role = "name"
    for at, column in enumerate(columns):
        if column.role:
            continue
        last = max(place for place, each in enumerate(columns) if each.role in NAMING)
        prose = 2 * sum(map(is_sentence, set(column.filled))) > len(column.filled)
        if not prose and at <= last + 1 and _is_level(column, columns, before=at < last):
            column.role = "level"
        elif not column.heading or (plain and at > last and not column.holds_codes):
            column.role = "description"
        elif prose and not any(other.role == "definition" for other in columns):
            column.role = "definition"
    _drop_synonyms([column for column in columns if column.role in ("name", "rank")])


def _is_of_codes(column: Column, columns: Sequence[Column]) -> bool:
    """Numbers that do more than count the rows, or figures where names were expected, beside real names."""
    if column.role == "counter":
        return column.filled != [str(row + 1) for row in range(len(column.filled))]
    if column.role not in ("name", "rank", "level") and (column.heading or column is not columns[0]):
        return False
    if not column.holds_codes or all(re.fullmatch(r"(?:19|20)\d\d", cell) for cell in column.filled):
        return False
    texts = [each for each in columns if each.role in (*NAMING, "description", "") and not each.holds_codes]
    return bool(texts) and (texts[0].role in NAMING or not all(cell[0].islower() for cell in texts[0].filled))


def _is_level(column: Column, columns: Sequence[Column], *, before: bool) -> bool:
    """Whether a column of no known heading is needed to name the rows, or to tell them apart."""
    paths = list(zip(*(each.cells for each in columns if each.role in NAMING), strict=True))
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


def _drop_synonyms(names: Sequence[Column]) -> None:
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


def holds_paths(column: Column, names: Sequence[Column]) -> bool:
    """Whether a column has whole paths, so that the other columns of names only repeat it."""
    paths = [split_path(cell) for cell in column.cells]
    if column.role == "path":
        return len(names) == 1 or any(len(path) > 1 for path in paths)
    others = (other for other in names if other is not column)
    return any(len(path) > 1 for path in paths) and any(
        all(cell in path for cell, path in zip(other.cells, paths, strict=True) if cell) for other in others
    )


def parent_column(columns: Sequence[Column], names: list[Column], codes: Sequence[Column]) -> Column | None:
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
