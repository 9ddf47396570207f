"""What a study found, and its files."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from estante.experiments.accuracies import Accuracies, heading
from estante.experiments.design import Design
from estante.experiments.plots import study_chart
from estante.messages import Message
from estante.reports.report import Report, Section


@dataclass(frozen=True, slots=True)
class Experiment:
    """One of the studies, run on a collection."""

    study: str
    design: Design
    #: The labelled documents that the runs split.
    documents: int
    accuracies: Accuracies

    def section(self, deviations: bool = False) -> Section:
        """The mean accuracies, with their plot and, if asked, their standard deviations."""
        found, design, title = self.accuracies, self.design, Message(f"experiments.title.{self.study}")
        note = Message(
            "experiments.design", documents=self.documents, share=design.test_share, runs=design.runs
        )
        header = [
            *map(heading, [found.varied, *found.columns]),
            *[f"{x} sd" for x in found.columns] * deviations,
        ]
        rows = [
            [value, *found.means[row], *list(found.deviations[row]) * deviations]
            for row, value in enumerate(found.values)
        ]
        return Section(self.study, title, header, rows, note, study_chart(self.study, found, title, note))

    def write(self, folder: str | PathLike[str]) -> tuple[Path, Path]:
        """Write the table and the plot into a folder, and return their paths."""
        section = self.section(deviations=True)
        Report(section.title, section.note, [section]).write_folder(folder)
        return result_paths(self.study, folder)


def result_paths(study: str, folder: str | PathLike[str]) -> tuple[Path, Path]:
    """Where a study's table and plot go."""
    return Path(folder, f"{study}.csv"), Path(folder, f"{study}.png")
