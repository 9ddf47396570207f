"""The categories crossed with the documents' columns."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from estante.api.filters import Filters, allowed_keys, why_nothing_passes
from estante.collection import Collection
from estante.collection.filters import NO_CATEGORY
from estante.collection.scheme import LEVEL
from estante.errors import EstanteError
from estante.formats.grid import distinct_names
from estante.formats.output import check_outside, text_output
from estante.formats.sheets import Sheet
from estante.formats.table_writers import WRITERS, check_table_path, write_sheets, write_table
from estante.formats.text import StrPath
from estante.messages import SOURCE_LOCALE, Message
from estante.reports.plots import inline_svg, save_figure
from estante.reports.report import Report, Section, as_sheet
from estante.tabulation import sections
from estante.tabulation.charts import SIGNS, chart_of
from estante.tabulation.column_reader import ColumnReader
from estante.tabulation.columns import Columns
from estante.tabulation.conditions import format_where
from estante.tabulation.groups import Group, Grouping, by_category, by_column, key_mask
from estante.tabulation.narrowing import asked_of, column_and_unit, narrowed_where
from estante.tabulation.table import Crosstab, cross

_ENDINGS = (*WRITERS, ".json", ".html")
_FIGURES = ("count", "share", "category_share", "expected", "residual", "p_value", "stands_out")
_STANDS_OUT = {1: "more", -1: "fewer", 0: None}


@dataclass(frozen=True, slots=True)
class TableCell:
    """The documents of one category that have one value in each column of the table."""

    category: str
    values: tuple[str, ...]
    count: int
    #: Of the documents with these values, and of the category's; None if there are none.
    share: float | None
    category_share: float | None
    #: The count if category and values had nothing to do with each other, and the adjusted residual from it.
    expected: float
    residual: float
    #: Of Fisher's exact test, adjusted by Holm's method for all the cells of the table.
    p_value: float
    #: ``more`` or ``fewer`` if `p_value` is at most 0.05.
    stands_out: str | None
    #: What finds exactly these documents, in a search, a concordance or an export.
    filters: Filters

    @property
    def options(self) -> str:
        """`filters` as the options of a command."""
        return f"{_option('--category', self.filters.category or NO_CATEGORY)} {_options(self.filters)}"


class Tabulation:
    """A row for each category, and a column for each combination of values. Get one from `tabulate`."""

    def __init__(self, table: Crosstab, within: Filters, allowed: np.ndarray) -> None:
        self._table, self._within, self._allowed = table, within, allowed
        #: The documents counted, and the names of the rows and of the columns.
        self.documents: int = table.total
        self.categories: list[str] = [group.name for group in table.categories.groups]
        self.columns: list[str] = list(map(sections.name_of, table.columns))
        #: The documents in each cell, row and column. One with several labels or values is in several.
        self.counts: list[list[int]] = table.counts.tolist()
        self.row_totals: list[int] = table.row_totals.tolist()
        self.column_totals: list[int] = table.column_totals.tolist()
        self.title: Message = Message("tabulation.title", by=sections.subject(table))
        #: What a reader must know: unreadable values, several labels, lists.
        self.notes: list[Message] = table.notes

    @cached_property
    def parts(self) -> "list[Tabulation]":
        """The table by each of its columns alone."""
        if len(self._table.by) == 1:
            return [self]
        alone = (cross(self._table.categories, [each], self._allowed) for each in self._table.by)
        return [Tabulation(table, self._within, self._allowed) for table in alone]

    def cell(self, row: int, column: int) -> TableCell:
        """The cell at a place among `categories` and `columns`."""
        values = tuple(group.name for group in self._table.columns[column])
        figures: Any = self._figures(row, column)
        return TableCell(self.categories[row], values, *figures, filters=self.filters(row, column))  # type: ignore[misc]

    def cells(self) -> Iterator[TableCell]:
        """Every cell, row by row, empty ones too."""
        return (self.cell(*place) for place in np.ndindex(self._table.counts.shape))

    def standing_out(self) -> list[TableCell]:
        """The cells that chance does not explain, the surest first."""
        return [self.cell(*place) for place in self._table.standing_out()]

    def filters(self, row: int | None = None, column: int | None = None) -> Filters:
        """What finds the documents of a cell, of a row or of a column."""
        where = dict(self._within.where) if column is None else self._where(self._table.columns[column])
        category = self._within.category if row is None else self._table.categories.groups[row].wanted[0]
        return replace(self._within, category=category, where=where)

    def shown(self, columns: int) -> tuple[list[int], list[int]]:
        """The rows that have documents, and up to this many of the largest columns, in the table's order."""
        return sorted(self._table.largest_rows()), self._table.largest_columns(columns)

    def mark(self, row: int, column: int) -> str:
        """▲ or ▼ for a cell that stands out."""
        return SIGNS[self._table.marks[row, column]]

    def plot(self) -> str:
        """The plot by its first column, as SVG."""
        return chart_of(self.parts[0]._table)[0].rendered(inline_svg) or ""

    @property
    def caption(self) -> str:
        """What `plot` shows."""
        return chart_of(self.parts[0]._table)[1]

    def write_plot(self, path: StrPath) -> None:
        """Write the plot by its first column as .png or .svg."""
        chart_of(self.parts[0]._table)[0].rendered(lambda drawing: save_figure(drawing, path))

    def standing_note(self, shown: int) -> Message:
        """How many cells stand out and what that means, above a list of the first `shown`."""
        return sections.standing_note(int(np.count_nonzero(self._table.marks)), shown)

    def to_dict(self) -> dict[str, Any]:
        """The table as JSON values, the same in every language but for the notes."""
        by = [{"column": x.name, "unit": x.unit, "values": _names(x.groups)} for x in self._table.by]
        keys = ("category", "values", *_FIGURES, "filter")
        cells = [
            dict(zip(keys, (category, values, *figures, found_by), strict=True))
            for category, values, figures, found_by in self._records()
        ]
        rows, notes = _names(self._table.categories.groups), [Message("tabulation.estimates"), *self.notes]
        return {"documents": self.documents, "categories": rows, "by": by, "cells": cells, "notes": notes}

    def write(self, path: StrPath | None) -> None:
        """Write .xlsx (counts, shares, cells), .csv, .tsv or .jsonl (a row for each cell), .json or .html.

        With None, print the cells as CSV.
        """
        check_output(path)
        if (ending := Path(path or "").suffix.lower()) == ".xlsx":
            write_sheets(path, self._sheets())
        elif path and ending == ".json":
            with text_output(path) as stream:
                json.dump(self.to_dict(), stream, ensure_ascii=False, indent=1)
        elif path and ending == ".html":
            laid_out = [
                *sections.laid_out(self._tables()),
                replace(sections.counts_section(self._table), only=None),
            ]
            notes = self._table.categories.notes
            Report(self.title, Message("tabulation.estimates"), laid_out, warnings=notes).write_page(path)
        else:
            write_table(path, *self._long())

    def _tables(self) -> list[Crosstab]:
        return [part._table for part in self.parts] + [self._table] * (len(self.parts) > 1)

    def _sheets(self) -> list[Sheet]:
        sheets, table = [], self._table
        for each in [table, *self._tables()[:-1]]:
            by = "" if each is table else f" by {each.by[0].name}"
            laid_out = (
                sections.counts_section(each, f"counts{by}"),
                sections.shares_section(each, f"shares{by}"),
            )
            sheets += [as_sheet(section, SOURCE_LOCALE) for section in laid_out]
        standing = sections.standing_section(table, only="workbook")
        notes = [[note] for note in (Message("tabulation.estimates"), *self.notes, standing.note)]
        header, rows = self._long()
        filled = Sheet("cells", header, (row for row in rows if row[len(table.by) + 1] or row[-2]))
        return [*sheets, as_sheet(standing, SOURCE_LOCALE), filled, Sheet("notes", ["note"], notes)]

    def _long(self) -> tuple[list[str], Iterator[list[Any]]]:
        header = distinct_names(["category", *(each.name for each in self._table.by), *_FIGURES, "filter"])
        return header, (
            [category, *values, *figures, found_by] for category, values, figures, found_by in self._records()
        )

    def _records(self) -> Iterator[tuple[str, list[str], tuple[Any, ...], str]]:
        """Each cell's names in English, its figures, and the options that find its documents."""
        columns = [
            (_names(each), _options(self.filters(None, at))) for at, each in enumerate(self._table.columns)
        ]
        for row, group in enumerate(self._table.categories.groups):
            [name], category = _names([group]), _option("--category", group.wanted[0])
            for column, (values, options) in enumerate(columns):
                yield name, values, self._figures(row, column), f"{category} {options}"

    def _figures(self, row: int, column: int) -> tuple[Any, ...]:
        table, count = self._table, self.counts[row][column]
        totals = self.column_totals[column], self.row_totals[row]
        shares = (round(count / total, 6) if total else None for total in totals)
        fit = (round(each.item(row, column), 3) for each in (table.expected, table.residuals))
        p_value = float(f"{table.p_values.item(row, column):.3g}")
        return count, *shares, *fit, p_value, _STANDS_OUT[table.marks.item(row, column)]

    def _where(self, groups: Sequence[Group]) -> dict[str, Any]:
        where = dict(self._within.where)
        for grouping, group in zip(self._table.by, groups, strict=True):
            where = narrowed_where(where, grouping, group)
        return where


def tabulate(
    collection: Collection,
    by: str | Sequence[str],
    *,
    level: int | None = None,
    within: Filters | None = None,
) -> Tabulation:
    """Count the documents of each category, as corrected, by one or more of their columns.

    Each of `by` is a column's name, and may end in ``:month``, ``:quarter``, ``:year``, ``:range`` or
    ``:value``; otherwise dates go by a period that suits them, and many numbers by ranges. `level` 1 is the
    top of the scheme, and None its leaves. `within` chooses the documents, and says how columns are spelt.
    """
    within, columns = Filters() if within is None else within, Columns(collection)
    allowed = allowed_mask(collection, within)
    if not (asked := [by] if isinstance(by, str) else list(by)):
        raise EstanteError("tabulation.no-column", known=columns.names())
    groupings: list[Grouping] = []
    for name, unit in (column_and_unit(columns, each) for each in asked):
        reader = ColumnReader(columns.column(name), within.spelling)
        if reader.column.name in (each.name for each in groupings):
            raise EstanteError("tabulation.column-twice", column=reader.column.name)
        groupings.append(by_column(reader, unit, allowed, asked_of(within.where, name)))
    categories = categories_of(collection, allowed, level, within.category)
    return Tabulation(cross(categories, groupings, allowed), within, allowed)


def report_sections(tabulations: Sequence[Tabulation]) -> list[Section]:
    """For each table a plot, the counts, the shares and the cells that stand out."""
    return sections.laid_out([each._table for each in tabulations])


def allowed_mask(collection: Collection, within: Filters) -> np.ndarray:
    """The `key_mask` of the documents that pass the filters. An error if none does."""
    if collection.labels.sorting is None and not collection.labels.answers.tally():
        raise EstanteError("categorize.not-sorted")
    chosen = allowed_keys(collection, within, quiet=True)
    if not (allowed := key_mask(Columns(collection).keys() if chosen is None else chosen)).any():
        raise EstanteError(next(iter(why_nothing_passes(collection, within)), "tabulation.no-documents"))
    return allowed


def categories_of(
    collection: Collection, allowed: np.ndarray, level: int | None, category: str | None
) -> Grouping:
    """The rows: with a `category`, only it and those under it."""
    if level is not None and level < 1:
        raise EstanteError("tabulation.bad-level", level=level)
    tree, under = collection.labels.scheme.tree(), ""
    if category is not None and category != NO_CATEGORY:
        under = tree.names[tree.fitting(category)[0]]
    return by_category(collection, allowed, level and max(level, under.count(LEVEL) + 1), under)


def check_output(path: StrPath | None) -> None:
    """Refuse a name that `Tabulation.write` would, before the work."""
    check_table_path(path, _ENDINGS)
    check_outside(path)


def _names(groups: Iterable[Group]) -> list[str]:
    return [x.name.translated(SOURCE_LOCALE) if isinstance(x.name, Message) else x.name for x in groups]


def _options(within: Filters) -> str:
    """The command's options for all but the category."""
    named = {"entity": within.entity, "in-language": within.language, **asdict(within.spelling)}
    given = [_option("--where", each) for each in format_where(within.where)]
    return " ".join(given + [_option(f"--{name.replace('_', '-')}", x) for name, x in named.items() if x])


def _option(name: str, value: str) -> str:
    """In double quotes, which every shell takes."""
    return '{} "{}"'.format(name, value.replace('"', '\\"'))
