"""What a study found, and its files."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import numpy as np

from estante.experiments.design import Design

DIGITS = 4


@dataclass(frozen=True, slots=True)
class Accuracies:
    """A table with a row for each value of what was varied, and a column for each method or mode."""

    varied: str
    values: Sequence[int | str]
    columns: Sequence[str]
    #: Rows by columns: the mean accuracy of the runs, from 0 to 1, and its standard deviation.
    means: Sequence[Sequence[float]]
    deviations: Sequence[Sequence[float]]

    @classmethod
    def of(
        cls, varied: str, values: Iterable[int | str], columns: Sequence[str], runs: np.ndarray
    ) -> "Accuracies":
        means, deviations = runs.mean(axis=0), runs.std(axis=0, ddof=min(1, len(runs) - 1))
        return cls(
            varied, list(values), columns, means.round(DIGITS).tolist(), deviations.round(DIGITS).tolist()
        )

    def column(self, name: str) -> list[float]:
        """One method's or mode's mean accuracies."""
        return [row[self.columns.index(name)] for row in self.means]


@dataclass(frozen=True, slots=True)
class Experiment:
    """One of the studies, run on a collection."""

    study: str
    design: Design
    #: The labelled documents that the runs split.
    documents: int
    accuracies: Accuracies

    def write(self, folder: str | PathLike[str]) -> tuple[Path, Path]:
        """Write the table and the plot into a folder, and return their paths."""
        from estante.experiments.plots import draw
        from estante.formats.table_writers import write_table

        found, (table, plot) = self.accuracies, result_paths(self.study, folder)
        rows = zip(found.values, found.means, found.deviations, strict=True)
        write_table(
            table,
            [found.varied, *found.columns, *(f"{name} sd" for name in found.columns)],
            ([value, *means, *deviations] for value, means, deviations in rows),
        )
        draw(self, plot)
        return table, plot


def result_paths(study: str, folder: str | PathLike[str]) -> tuple[Path, Path]:
    """Where a study's table and plot go."""
    return Path(folder, f"{study}.csv"), Path(folder, f"{study}.png")
