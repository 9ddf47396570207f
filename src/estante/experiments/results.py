"""What a study found, and its files."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from estante.experiments.accuracies import Accuracies
from estante.experiments.design import Design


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
        runs = f"{self.documents:,} documents, {self.design.test_share:.0%} test, runs: {self.design.runs}"
        draw(self.study, found, runs, plot)
        return table, plot


def result_paths(study: str, folder: str | PathLike[str]) -> tuple[Path, Path]:
    """Where a study's table and plot go."""
    return Path(folder, f"{study}.csv"), Path(folder, f"{study}.png")
