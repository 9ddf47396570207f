"""The cumulative plots of a judging study (Granada 2011, Figures 6.1 to 6.6)."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import cycle
from os import PathLike
from typing import TYPE_CHECKING

from estante.messages import Message, current_locale, speaking
from estante.reports.plots import figure, inline_svg, save_figure, short
from estante.thesaurus.judging.results import PLACES, StudyResults

if TYPE_CHECKING:
    from matplotlib.figure import Figure

#: The first places get a panel of their own.
CLOSE_UP = 10


def results_plot(results: StudyResults, language: str | None = None) -> str:
    """The cumulative plots as an ``<svg>`` element, worded in `language` or else in the locale in force."""
    with speaking(language or current_locale()), _cumulative_plot(results) as drawing:
        return inline_svg(drawing)


def save_results_plot(results: StudyResults, path: str | PathLike[str]) -> None:
    """Write the cumulative plots as PNG or SVG, by the extension."""
    with _cumulative_plot(results) as drawing:
        save_figure(drawing, path)


@contextmanager
def _cumulative_plot(results: StudyResults) -> Iterator["Figure"]:
    """A row of two panels for each judge, to be saved inside the block."""
    judges = results.judges
    with figure(9, 0.6 + 2.6 * len(judges)) as drawing:
        rows = drawing.subplots(len(judges), 2, squeeze=False, width_ratios=[3, 2], sharey="col")
        for row, (judge, own) in zip(rows, judges.items(), strict=True):
            for axes, places in zip(row, (PLACES, CLOSE_UP), strict=True):
                lines = [
                    axes.plot(range(1, places + 1), counts[:places], marker=marker)[0]
                    for counts, marker in zip(own.cumulative.values(), cycle("os^Dvx"))
                ]
                axes.set_xticks([1, *range(5, places + 1, 5)])
                axes.yaxis.get_major_locator().set_params(integer=True)
            row[0].set(title=short(judge), ylabel=Message("thesaurus.axis-similar"))
        for axes in rows[-1]:
            axes.set_xlabel(Message("thesaurus.axis-place"))
            axes.set_ylim(bottom=0)
        drawing.legend(lines, map(short, results.proposed), loc="outside lower center", ncols=6)
        yield drawing
