"""A result laid out once as tables and charts, for the terminal, a folder of files or a page."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from estante.formats.table_writers import write_table
from estante.reports.pages import write_page
from estante.reports.plots import draw_bars, figure, inline_svg, save_figure

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Cell = str | int | float | None


@dataclass(frozen=True, slots=True)
class Chart:
    """A plot that is drawn only if it is asked for."""

    draw: Callable[["Figure"], None]
    #: In inches.
    height: float = 3.6


@dataclass(frozen=True, slots=True)
class Section:
    """A table, with its plot if it has one."""

    #: The stem of its files.
    name: str
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    note: str = ""
    chart: Chart | None = None
    digits: int = 4
    #: Left out at the terminal, and folded on the page.
    detail: bool = False


@dataclass(frozen=True, slots=True)
class Report:
    """Sections under a title."""

    title: str
    lead: str
    sections: Sequence[Section]
    headline: Mapping[str, str] = field(default_factory=dict)
    warnings: Sequence[str] = ()

    def write_page(self, path: str | PathLike[str]) -> None:
        """Write one self-contained HTML page."""
        plots = {}
        for section in self.sections:
            if section.chart:
                with figure(height=section.chart.height) as drawing:
                    section.chart.draw(drawing)
                    plots[section.name] = inline_svg(drawing)
        write_page(path, __package__, "report.html", report=self, plots=plots)

    def write_folder(self, folder: str | PathLike[str]) -> None:
        """Write each table as CSV and each plot as PNG."""
        for section in self.sections:
            write_table(Path(folder, f"{section.name}.csv"), section.header, section.rows)
            if section.chart:
                with figure(height=section.chart.height) as drawing:
                    section.chart.draw(drawing)
                    save_figure(drawing, Path(folder, f"{section.name}.png"))


def bar_chart(axis: str, names: Sequence[str], series: Mapping[str, Sequence[float]], label: str) -> Chart:
    """Bars for the first 40 names; `label` formats their values."""
    shown = {name: values[:40] for name, values in series.items()}

    def draw(drawing: "Figure") -> None:
        axes = drawing.subplots()
        draw_bars(axes, names[:40], shown, label)
        axes.set_xlabel(axis)
        if label.endswith("%}"):
            axes.xaxis.set_major_formatter("{x:.0%}")

    return Chart(draw, min(1.1 + len(names[:40]) * (0.12 + 0.14 * len(series)), 20))
