"""A run's scores as tables and charts."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path

from estante.evaluation.harem.scoring import HaremScore
from estante.evaluation.harem.tallies import MeasureScore
from estante.reports.report import Cell, Report, Section, bar_chart

#: How many mistakes a page lists.
_MISTAKES = 5000


def score_report(result: HaremScore) -> Report:
    """Every measure, the groups that were asked for, and the mistakes."""
    classifying = ("classification",) if result.edition == 2008 else ("combined", "categories")
    main = [
        "identification",
        "exact",
        "strict",
        *[name for name in classifying if name in result.measures][:1],
    ]
    return Report(
        f"HAREM scores of {Path(result.run).name}",
        f"Against {Path(result.gold).name}. Edition {result.edition}, scenario {result.scenario}, "
        f"documents {result.documents:,}.",
        [
            _measures(result.measures),
            *(_groups(grouping, groups, main) for grouping, groups in result.by.items()),
            *_mistakes(result),
        ],
        {f"F, {name}": f"{result.measures[name].f:.1%}" for name in main},
        result.warnings,
    )


def _measures(measures: Mapping[str, MeasureScore]) -> Section:
    header = ["measure", "precision", "recall", "F", "over-gen.", "under-gen.", "comb. error", "over-spec."]
    rows = [
        (
            name,
            s.precision,
            s.recall,
            s.f,
            s.over_generation,
            s.under_generation,
            s.combined_error,
            s.over_specification,
        )
        for name, s in measures.items()
    ]
    width = len(header) - all(row[-1] is None for row in rows)
    return Section("measures", "Measures", header[:width], [row[:width] for row in rows])


def _groups(grouping: str, groups: Mapping[str, Mapping[str, MeasureScore]], main: list[str]) -> Section:
    rows: list[list[Cell]] = []
    for name, scores in groups.items():
        found = scores["identification"]
        rows.append(
            [name, round(found.gold), found.precision, found.recall, *(scores[each].f for each in main)]
        )
    series = {each: [scores[each].f for scores in groups.values()] for each in ("identification", "strict")}
    return Section(
        f"by-{grouping}",
        f"By {grouping}",
        [grouping, "entities", "precision", "recall", "F", *(f"{each} F" for each in main[1:])],
        rows,
        "Precision, recall and F are those of identification.",
        bar_chart("F", list(groups), series, "{:.0%}"),
    )


def _mistakes(result: HaremScore) -> list[Section]:
    kinds = [
        "other category" if row.credit == 1 and row.gold_label and not row.same_category else row.outcome
        for row in result.alignments
    ]
    counts = dict(Counter(kinds).most_common())
    rows = [
        (row.document, kind, row.credit, row.gold, row.gold_label, row.system, row.system_label)
        for row, kind in zip(result.alignments, kinds, strict=True)
        if kind != "correct"
    ]
    header = ["document", "outcome", "credit", "gold", "gold label", "run", "run's label"]
    chart = bar_chart("alignments", list(counts), {"alignments": list(counts.values())}, "{:,}")
    note = (
        f"The first {_MISTAKES:,} of {len(rows):,}; --errors lists them all." if len(rows) > _MISTAKES else ""
    )
    return [
        Section(
            "outcomes", "Outcomes", ["outcome", "alignments"], list(counts.items()), chart=chart, detail=True
        ),
        Section("mistakes", "Mistakes", header, rows[:_MISTAKES], note, digits=2, detail=True),
    ]
