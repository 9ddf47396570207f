"""A comparison of runs as tables and charts."""

from collections.abc import Sequence
from dataclasses import asdict, astuple
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from estante.evaluation.harem.comparison import HaremComparison, TestedPair
from estante.evaluation.wording import column, columns, measure_name
from estante.messages import Message, format_number
from estante.reports.plots import MUTED
from estante.reports.report import Cell, Chart, Report, Section, bar_chart

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_FIGURES = ("precision", "recall", "f")
_SPREADS = "figure a-b p mean-a sd-a mean-b sd-b mean-d sd-d"
_ABOVE: dict[str, Any] = {"loc": "lower left", "bbox_to_anchor": (0, 1), "ncols": 2, "borderaxespad": 0.2}
# Lines often coincide at the smallest p, so each has a marker that shows around the next one's.
_MARKERS: list[dict[str, Any]] = [{"marker": "s", "ms": 9}, {"marker": "o", "ms": 7}, {"marker": "."}]


def comparison_report(result: HaremComparison) -> Report:
    """The ranking with its groups, the p-values, and the studies if they were made."""
    settings = result.settings
    sections = [
        _ranking(result),
        _matrix("p-values", result, result.p_values),
        _matrix("corrected-p-values", result, result.corrected_p_values),
        _pairs(result.pairs),
    ]
    if result.blocks_study:
        by_blocks = Chart(partial(_draw_blocks, result.blocks_study, settings.alpha))
        by_iterations = Chart(partial(_draw_iterations, result.iterations_study, settings.alpha))
        sections.append(_study("blocks", result.blocks_study, by_blocks))
        sections.append(_study("iterations", result.iterations_study, by_iterations))
    measure = measure_name(settings.measure)
    title = Message("evaluation.comparison-title", runs=len(result.ranking), measure=measure)
    setting = {"gold": Path(result.gold).name, "edition": result.edition, "scenario": result.scenario}
    code = "evaluation.comparison-lead-drawn" if settings.blocks else "evaluation.comparison-lead"
    lead = Message(code, **setting, **asdict(settings))
    return Report(title, lead, sections, warnings=result.warnings)


def _ranking(result: HaremComparison) -> Section:
    rows = []
    for rank, each in enumerate(result.ranking, 1):
        groups = " ".join(f"G{at}" for at, group in enumerate(result.groups, 1) if each.run in group)
        rows.append((rank, each.run, each.precision, each.recall, each.f, groups))
    series = {column(name): [getattr(each, name) for each in result.ranking] for name in _FIGURES}
    chart = bar_chart(
        measure_name(result.settings.measure), [x.run for x in result.ranking], series, "{:.1%}"
    )
    header = columns("rank run precision recall f groups")
    note = Message("evaluation.groups-note", alpha=result.settings.alpha)
    return Section("ranking", Message("evaluation.ranking"), header, rows, note, chart)


def _matrix(name: str, result: HaremComparison, values: list[list[float]]) -> Section:
    rows: list[list[Cell]] = [
        [row + 1, each.run, *(None if row == other else p for other, p in enumerate(values[row]))]
        for row, each in enumerate(result.ranking)
    ]
    header = columns("rank run") + [str(rank + 1) for rank in range(len(rows))]
    return Section(name, Message(f"evaluation.matrix.{name}"), header, rows)


def _pairs(pairs: Sequence[TestedPair]) -> Section:
    rows = [[pair.a, pair.b, pair.f.blocks, *_spreads(pair, name)] for pair in pairs for name in _FIGURES]
    header = ["A", "B", *columns(f"blocks {_SPREADS}")]
    return Section("pairs", Message("evaluation.pairs"), header, rows, detail=True)


def _spreads(tested: TestedPair, figure: str) -> list[Cell]:
    test = getattr(tested, figure)
    spreads = (*astuple(test.pseudo_a), *astuple(test.pseudo_b), *astuple(test.pseudo_difference))
    return [column(figure), test.difference, test.p, *spreads]


def _study(varied: str, study: Sequence[TestedPair], chart: Chart) -> Section:
    rows = [[each.f.blocks, each.f.iterations, *_spreads(each, name)] for name in _FIGURES for each in study]
    title = Message("evaluation.study", varied=column(varied))
    note = Message("evaluation.study-note", a=study[0].a, b=study[0].b)
    return Section(f"p-by-{varied}", title, columns(f"blocks iterations {_SPREADS}"), rows, note, chart)


def _draw_blocks(study: Sequence[TestedPair], alpha: float, drawing: "Figure") -> None:
    left, right = drawing.subplots(1, 2)
    sizes = [each.f.blocks for each in study]
    for name, marker in zip(_FIGURES, _MARKERS, strict=True):
        left.plot(sizes, [getattr(each, name).p for each in study], label=column(name), **marker)
    _p_axes(left, "blocks", alpha)
    means, deviations = zip(*(astuple(each.f.pseudo_difference) for each in study), strict=True)
    right.errorbar(sizes, means, deviations, fmt="o-", color="C2", capsize=3, label=column("by-chance"))
    right.axhline(abs(study[0].f.difference), color=MUTED, linestyle="--", label=column("observed"))
    right.set(xscale="log", xlabel=column("blocks"), ylabel=column("f-difference"))
    right.legend(**_ABOVE)


def _draw_iterations(study: Sequence[TestedPair], alpha: float, drawing: "Figure") -> None:
    axes = drawing.subplots()
    for size, marker in zip(dict.fromkeys(each.f.blocks for each in study), _MARKERS, strict=False):
        tests = [each.f for each in study if each.f.blocks == size]
        label = Message("evaluation.f-on-blocks", blocks=size)
        axes.plot([each.iterations for each in tests], [each.p for each in tests], label=label, **marker)
    _p_axes(axes, "iterations", alpha)


def _p_axes(axes: "Axes", varied: str, alpha: float) -> None:
    axes.axhline(alpha, color=MUTED, linestyle="--", linewidth=1, label=f"p = {format_number(alpha, 'g')}")
    axes.set(xscale="log", yscale="log", xlabel=column(varied), ylabel="p")
    axes.set_ylim(min(axes.get_ylim()[0], 0.008), 1.3)
    axes.legend(**_ABOVE)
