"""The studies' plots, after the thesis's Figures 5.7 and 5.8 and its Table 5.4."""

from typing import TYPE_CHECKING

import numpy as np

from estante.experiments.accuracies import Accuracies, heading
from estante.messages import Message
from estante.reports.plots import MUTED, draw_bars
from estante.reports.report import Chart

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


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
    values = np.array(found.values)
    for name, means, deviations in zip(
        found.columns, 100 * np.array(found.means).T, 100 * np.array(found.deviations).T, strict=True
    ):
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
