"""What a study found: its table, and a plot after the thesis's Figures 5.7 and 5.8 and its Table 5.4."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from estante.experiments.bench import Design
from estante.messages import Message, is_code
from estante.reports.plots import MUTED, draw_bars
from estante.reports.report import Chart, Report, Section

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

DIGITS = 4


def heading(name: str) -> str:
    """A column's name for people. A method's or a classifier's stays as it is typed."""
    code = f"experiments.column.{name.lower().replace(' ', '-')}"
    return Message(code) if is_code(code) else name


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
        return cls(varied, list(values), columns, *(x.round(DIGITS).tolist() for x in (means, deviations)))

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

    def section(self, deviations: bool = False) -> Section:
        """The mean accuracies, with their plot and, if asked, their standard deviations."""
        found, design, title = self.accuracies, self.design, Message(f"experiments.title.{self.study}")
        share, runs = design.test_share, design.runs
        note = Message("experiments.design", documents=self.documents, share=share, runs=runs)
        header = [heading(name) for name in (found.varied, *found.columns)]
        rows = [[value, *means] for value, means in zip(found.values, found.means, strict=True)]
        if deviations:
            header += [f"{name} sd" for name in found.columns]
            rows = [[*row, *more] for row, more in zip(rows, found.deviations, strict=True)]
        return Section(self.study, title, header, rows, note, study_chart(self.study, found, title, note))

    def write(self, folder: str | PathLike[str]) -> tuple[Path, Path]:
        """Write the table and the plot into a folder, and return their paths."""
        section = self.section(deviations=True)
        Report(section.title, section.note, [section]).write_folder(folder)
        return result_paths(self.study, folder)


def result_paths(study: str, folder: str | PathLike[str]) -> tuple[Path, Path]:
    """Where a study's table and plot go."""
    return Path(folder, f"{study}.csv"), Path(folder, f"{study}.png")


def study_chart(study: str, accuracies: Accuracies, title: str, note: str) -> Chart:
    height, plot = _PLOTS[study]

    def draw(drawing: "Figure") -> None:
        axes = drawing.subplots()
        plot(axes, accuracies)
        axes.set_title(title)
        axes.set_title(note, loc="right", color=MUTED, fontsize=8.5, fontweight="normal")

    return Chart(draw, height)


def _lines(axes: "Axes", found: Accuracies) -> None:
    """A band of one standard deviation goes round each line. One that does not vary is dashed."""
    values, percentages = np.array(found.values), 100 * np.array([found.means, found.deviations])
    for name, (means, deviations) in zip(found.columns, percentages.transpose(2, 0, 1), strict=True):
        level = len(values) > 1 and np.ptp(means) == 0
        (line,) = axes.plot(values, means, "--" if level else "o-", label=heading(name))
        low, high = np.clip([means - deviations, means + deviations], 0, 100)
        axes.fill_between(values, low, high, color=line.get_color(), alpha=0.13, linewidth=0)
    axes.set(xlabel=heading(found.varied).capitalize(), ylabel=Message("experiments.accuracy-band"))
    axes.figure.legend(loc="outside lower center", ncols=len(found.columns))


def _sweep(axes: "Axes", found: Accuracies) -> None:
    _lines(axes, found)
    axes.set_xticks(np.array(found.values[::2]))


def _curve(axes: "Axes", found: Accuracies) -> None:
    _lines(axes, found)
    axes.set_xscale("log")
    *steps, last = map(int, found.values)
    axes.set_xticks([*(step for step in steps if step < 0.75 * last), last])


def _bars(axes: "Axes", found: Accuracies) -> None:
    series = {heading(name): [100 * mean for mean in found.column(name)] for name in found.columns}
    draw_bars(axes, list(map(str, found.values)), series, "{:.1f}")
    axes.set_xlabel(Message("experiments.accuracy"))


_PLOTS = {"keywords": (4.2, _sweep), "learning-curve": (4.2, _curve), "modes": (5.2, _bars)}
