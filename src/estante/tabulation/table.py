"""Categories crossed with groups of documents."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from math import prod

import numpy as np

from estante.errors import EstanteError
from estante.messages import Message
from estante.tabulation.groups import Group, Grouping
from estante.tabulation.statistics import ALPHA, adjusted_residuals, corrected_p_values, exact_p_values

MOST_CELLS = 1_000_000


@dataclass(frozen=True)
class Crosstab:
    """Counts of documents: a row for each category, and a column for each combination of the groups."""

    categories: Grouping
    by: Sequence[Grouping]
    #: (rows, columns), and the documents in each row, in each column and in all.
    counts: np.ndarray
    row_totals: np.ndarray
    column_totals: np.ndarray
    total: int

    @cached_property
    def columns(self) -> list[tuple[Group, ...]]:
        return list(product(*(grouping.groups for grouping in self.by)))

    @cached_property
    def shares(self) -> np.ndarray:
        """Of each column's documents; NaN if it has none."""
        return self.counts / np.where(self.column_totals, self.column_totals, np.nan)

    @cached_property
    def expected(self) -> np.ndarray:
        return np.outer(self.row_totals, self.column_totals) / max(self.total, 1)

    @cached_property
    def residuals(self) -> np.ndarray:
        return adjusted_residuals(self.counts, self.row_totals, self.column_totals, self.total)

    @cached_property
    def p_values(self) -> np.ndarray:
        """Adjusted for the number of cells."""
        return corrected_p_values(
            exact_p_values(self.counts, self.row_totals, self.column_totals, self.total)
        )

    @cached_property
    def marks(self) -> np.ndarray:
        """1 where a cell stands out above what is expected, -1 below, and otherwise 0."""
        return (np.sign(self.residuals) * (self.p_values <= ALPHA)).astype(int)

    @property
    def notes(self) -> list[Message]:
        return [note for grouping in (self.categories, *self.by) for note in grouping.notes]

    def standing_out(self) -> list[tuple[int, int]]:
        """The row and column of each marked cell, the surest first."""
        rows, columns = np.nonzero(self.marks)
        order = np.lexsort((-np.abs(self.residuals[rows, columns]), self.p_values[rows, columns]))
        return list(zip(rows[order].tolist(), columns[order].tolist(), strict=True))

    def largest_rows(self, count: int | None = None) -> list[int]:
        """The rows that have documents, by falling size."""
        return [x for x in np.argsort(-self.row_totals, kind="stable").tolist() if self.row_totals[x]][:count]

    def largest_columns(self, count: int) -> list[int]:
        """All if they are no more than `count`, or else the largest; in the table's order."""
        return sorted(np.argsort(-self.column_totals, kind="stable")[:count].tolist())


def cross(categories: Grouping, by: Sequence[Grouping], allowed: np.ndarray) -> Crosstab:
    """Count the `allowed` documents, a mask over keys."""
    height, width = len(categories.groups), prod(len(grouping.groups) for grouping in by)
    if max(height, 1) * width > MOST_CELLS:
        widest = max(by, key=lambda grouping: len(grouping.groups))
        about = {"column": widest.name, "n": len(widest.groups), "cells": height * width}
        raise EstanteError("tabulation.too-large", limit=MOST_CELLS, **about)
    keys = np.flatnonzero(allowed)
    total, codes = len(keys), np.zeros(len(keys), np.int64)
    for grouping in by:
        keys, codes = _joined(keys, codes, grouping, len(allowed))
    column_totals = np.bincount(codes, minlength=width)
    row_totals = np.bincount(categories.codes, minlength=height)
    _, cells = _joined(keys, codes, categories, len(allowed))
    counts = np.bincount(cells, minlength=width * height).reshape(width, height).T
    return Crosstab(categories, by, counts, row_totals, column_totals, total)


def _joined(keys: np.ndarray, codes: np.ndarray, other: Grouping, size: int) -> tuple[np.ndarray, np.ndarray]:
    """Each pair once for each of its document's groups, as ``code * groups + group``. Keys < `size`."""
    times = np.bincount(other.keys, minlength=size)
    if times.max() <= 1:
        group_of = np.zeros(size, np.int64)
        group_of[other.keys] = other.codes
        return keys, codes * len(other.groups) + group_of[keys]
    starts, repeats = np.cumsum(times) - times, times[keys]
    places = np.repeat(starts[keys] - (np.cumsum(repeats) - repeats), repeats) + np.arange(repeats.sum())
    groups = other.codes[np.argsort(other.keys, kind="stable")][places]
    return np.repeat(keys, repeats), np.repeat(codes, repeats) * len(other.groups) + groups
