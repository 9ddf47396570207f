"""Counting some documents by category, name, date and column, each count with the filters that open it."""

from collections.abc import Iterator, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from typing import Literal

import numpy as np

from estante.api.builds import build_status
from estante.api.filters import Filters
from estante.collection import Collection
from estante.collection.filters import NO_CATEGORY
from estante.collection.scheme import LEVEL
from estante.tabulation.column_reader import ColumnReader
from estante.tabulation.columns import Columns
from estante.tabulation.groups import (
    FEW_VALUES,
    Group,
    Grouping,
    by_category,
    by_column,
    holds_years,
    key_mask,
    suitable_unit,
)
from estante.tabulation.narrowing import asked_of, column_and_unit, narrowed_where
from estante.tabulation.spelling import AmbiguityError

#: How many columns are counted unasked, and among how many of the first they are sought.
_OFFERED, _EXAMINED = 6, 30


@dataclass(frozen=True, slots=True)
class FacetValue:
    """A category, name, period, range or value, and how many of the documents have it."""

    name: str
    count: int
    #: What narrows the documents to exactly these.
    filters: Filters


@dataclass(frozen=True, slots=True)
class Facet:
    """One way to narrow some documents. Periods and ranges are in order, and the rest commonest first."""

    kind: Literal["category", "name", "column"]
    values: tuple[FacetValue, ...]
    column: str | None = None
    #: ``value``, ``range``, ``year``, ``quarter`` or ``month``.
    unit: str = "value"
    #: Whether rarer values were left out.
    more: bool = False


def count_facets(
    collection: Collection, keys: Set[int] | None, within: Filters, columns: Sequence[str], top: int
) -> list[Facet]:
    """The facets of the documents with these `keys`, or of all. They have passed `within`."""
    stored = Columns(collection)
    if not (allowed := key_mask(stored.keys() if keys is None else keys)).any():
        return []
    asked = []
    for name, unit in (column_and_unit(stored, each) for each in columns):
        reader = ColumnReader(stored.column(name), within.spelling)
        asked.append(_column(reader, unit, allowed, within, top))
    others = [name for name in stored.names()[:_EXAMINED] if all(name != each.column for each in asked)]
    offered = list(islice(_telling(stored, others, allowed, within, top), _OFFERED))
    dates, rest = ([x for x in offered if (x.unit in ("year", "month")) is dated] for dated in (True, False))
    own = _categories(collection, allowed, within, top), _names(collection, keys, within, top)
    return [facet for facet in (*asked, own[0], *dates, own[1], *rest) if facet and facet.values]


def _categories(collection: Collection, allowed: np.ndarray, within: Filters, top: int) -> Facet | None:
    """The top of the scheme, or what lies directly under the category in force."""
    labels, under = collection.labels, ""
    if within.category == NO_CATEGORY or (labels.sorting is None and not labels.answers.tally()):
        return None
    if within.category is not None:
        tree = labels.scheme.tree()
        under = tree.names[tree.fitting(within.category)[0]]
    grouping = by_category(collection, allowed, under.count(LEVEL) + 2 if under else 1, under)
    counted = [(x, count) for x, count in _counted(grouping) if not under or x.name.startswith(under + LEVEL)]
    values = [FacetValue(x.name, count, replace(within, category=x.wanted[0])) for x, count in counted[:top]]
    return Facet("category", tuple(values), more=len(counted) > top)


def _names(collection: Collection, keys: Set[int] | None, within: Filters, top: int) -> Facet | None:
    """Nothing is tagged for it. Filters hold one name, so a second would widen the list again."""
    if within.entity is not None or not build_status(collection, "names").fresh:
        return None
    from estante.api.name_lookup import indexed
    from estante.entities.names.reader import Selection

    found = indexed(collection, None, lambda names: names.commonest(Selection(docs=keys), top + 1))
    values = tuple(FacetValue(name, count, replace(within, entity=name)) for name, count in found[:top])
    return Facet("name", values, more=len(found) > top)


def _telling(
    stored: Columns, names: Sequence[str], allowed: np.ndarray, within: Filters, top: int
) -> Iterator[Facet]:
    """The columns that divide the documents: not titles, codes or links, nor those with a single value."""
    for name in names:
        reader = ColumnReader(column := stored.column(name), within.spelling)
        cells = sum(len(keys) for keys, _, _ in column.parts)
        if 2 * len(column.values) > max(cells, FEW_VALUES) and not _is_measure(reader):
            continue
        with suppress(AmbiguityError):
            facet = _column(reader, None, allowed, within, top)
            if any(each.count < allowed.sum() for each in facet.values):
                yield facet


def _is_measure(reader: ColumnReader) -> bool:
    """Whether values that mostly differ still fall into periods or ranges."""
    return reader.kind == "date" or suitable_unit(reader) != "value"


def _column(reader: ColumnReader, unit: str | None, allowed: np.ndarray, within: Filters, top: int) -> Facet:
    """Dates go by year, and by month once they are all in one year."""
    wanted = asked_of(within.where, reader.column.name)
    dated = unit is None and (reader.kind == "date" or holds_years(reader))
    grouping = by_column(reader, "year" if dated else unit, allowed, wanted)
    if dated and reader.kind == "date" and sum(not each.residual for each in grouping.groups) == 1:
        with suppress(AmbiguityError):
            months = by_column(reader, "month", allowed, wanted)
            grouping = grouping if all(each.residual for each in months.groups) else months
    # The documents without a value cannot be asked for within another condition on their column.
    counted = [(group, count) for group, count in _counted(grouping) if not (wanted and group.residual)]
    shown = counted[:top] if grouping.unit == "value" else counted
    values = (
        FacetValue(group.name, count, replace(within, where=narrowed_where(within.where, grouping, group)))
        for group, count in shown
    )
    return Facet("column", tuple(values), grouping.name, grouping.unit, len(shown) < len(counted))


def _counted(grouping: Grouping) -> list[tuple[Group, int]]:
    """The groups that have documents; those of no category or value come last."""
    counts = np.bincount(grouping.codes, minlength=len(grouping.groups)).tolist()
    counted = [(group, count) for group, count in zip(grouping.groups, counts, strict=True) if count]
    return sorted(counted, key=lambda x: (x[0].residual, -x[1] if grouping.unit == "value" else 0))
