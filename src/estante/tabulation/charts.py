"""A table's plot: a panel for each category over time, or a heat map. Triangles are cells that stand out."""

from functools import partial
from textwrap import fill
from typing import TYPE_CHECKING, Any

import numpy as np

from estante.messages import Message, format_number
from estante.reports.plots import COLOURS, INK, MUTED, short
from estante.reports.report import Chart
from estante.tabulation.dates import PERIODS
from estante.tabulation.groups import Group
from estante.tabulation.table import Crosstab

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

#: The most that a plot shows: categories over time, and the rows and columns of a heat map.
PANELS, ROWS, COLUMNS = 12, 20, 14
_ACROSS = 3
#: A point at 0% is drawn whole.
_UNCLIPPED: dict[str, Any] = {"clip_on": False, "in_layout": False}
SIGNS = {1: "▲", -1: "▼", 0: ""}


def chart_of(table: Crosstab) -> tuple[Chart, str]:
    """The plot of a table with one grouping, and its caption, which says what the plot leaves out."""
    groups = table.by[0].groups
    if table.by[0].unit in PERIODS and sum(not group.residual for group in groups) > 1:
        rows, caption = table.largest_rows(PANELS), [Message("tabulation.caption-trends")]
        chart = Chart(partial(_draw_trends, table=table, rows=rows), 1.5 + 1.55 * -(-len(rows) // _ACROSS))
        if undated := int(table.column_totals[[group.residual for group in groups]].sum()):
            caption.append(Message("tabulation.caption-undated", n=undated))
    else:
        rows, caption = table.largest_rows(ROWS), [Message("tabulation.caption-heat")]
        columns = table.largest_columns(COLUMNS)
        chart = Chart(partial(_draw_heat, table=table, rows=rows, columns=columns), 1.5 + 0.27 * len(rows))
        if len(columns) < len(groups):
            caption.append(Message("tabulation.some-columns", shown=len(columns), all=len(groups)))
    if len(rows) < (filled := len(table.largest_rows())):
        caption.append(Message("tabulation.caption-largest", shown=len(rows), all=filled))
    return chart, " ".join(caption)


def _label(group: Group, limit: int) -> str:
    return short(group.name.translated() if isinstance(group.name, Message) else group.name, limit)


def _draw_trends(drawing: "Figure", table: Crosstab, rows: list[int]) -> None:
    names = [group.name for group in table.by[0].groups if not group.residual]
    places, across = np.arange(len(names)), min(_ACROSS, len(rows))
    down = -(-len(rows) // across)
    grid = drawing.add_gridspec(down + 1, across, height_ratios=[0.7, *[1] * down])
    volume = drawing.add_subplot(grid[0, :])
    volume.bar(places, table.column_totals[places], color=MUTED, alpha=0.55)
    volume.locator_params(axis="y", integer=True, nbins=3)
    volume.yaxis.set_major_formatter("{x:,.0f}")
    _frame(volume, Message("tabulation.documents-in-period"), names, 9)
    for number, row in enumerate(rows):
        axes = drawing.add_subplot(grid[1 + number // across, number % across])
        shares = table.shares[row, places]
        axes.axhline(table.row_totals[row] / table.total, color=MUTED, linewidth=0.8, linestyle="--")
        axes.plot(places, shares, marker="o", markersize=2.5, linewidth=1.4, **_UNCLIPPED)
        for sign, marker in ((1, "^"), (-1, "v")):
            marked = table.marks[row, places] == sign
            axes.plot(places[marked], shares[marked], marker, color=COLOURS[3], markersize=7, **_UNCLIPPED)
        top = min(1.15 * np.nan_to_num(shares).max(), 1) or 0.01
        axes.set_ylim(0, top)
        axes.locator_params(axis="y", nbins=3, steps=[1, 2, 5, 10])
        axes.yaxis.set_major_formatter("{x:.0%}" if top >= 0.03 else "{x:.1%}")
        _frame(
            axes, fill(_label(table.categories.groups[row], 144 // across), 78 // across), names, 9 // across
        )


def _frame(axes: "Axes", title: str, names: list[str], ticks: int) -> None:
    step = -(-len(names) // ticks)
    axes.set_xticks(range(0, len(names), step), names[::step])
    axes.set_xlim(-0.6, len(names) - 0.4)
    axes.set_title(title, fontsize=8)
    axes.tick_params(labelsize=7.5)
    axes.grid(axis="x", visible=False)


def _draw_heat(drawing: "Figure", table: Crosstab, rows: list[int], columns: list[int]) -> None:
    axes, cells = drawing.subplots(), np.ix_(rows, columns)
    shares, marks = table.shares[cells], table.marks[cells]
    top = np.nan_to_num(shares).max() or 1
    axes.pcolormesh(np.ma.masked_invalid(shares), vmin=0, vmax=top, edgecolors="white", linewidth=0.6)
    for (y, x), share in np.ndenumerate(shares):
        if not np.isnan(share):
            text = format_number(100 * share, ".0f") + SIGNS[marks.item(y, x)]
            colour = "white" if share > 0.6 * top else INK
            axes.text(x + 0.5, y + 0.5, text, ha="center", va="center", fontsize=7.5, color=colour)
    names = [_label(table.by[0].groups[column], 26) for column in columns]
    slanted = max(map(len, names)) * len(names) > 60
    slant: dict[str, Any] = {"rotation": 40, "ha": "left", "rotation_mode": "anchor"} if slanted else {}
    axes.xaxis.tick_top()
    axes.set_xticks(np.arange(len(columns)) + 0.5, names, **slant)
    axes.set_yticks(np.arange(len(rows)) + 0.5, [_label(table.categories.groups[row], 40) for row in rows])
    axes.invert_yaxis()
    axes.tick_params(length=0, labelsize=8)
    axes.grid(visible=False)
    axes.spines[:].set_visible(False)
