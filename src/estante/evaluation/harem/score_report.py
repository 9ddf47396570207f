"""A run's scores as tables and charts."""

from collections import Counter
from collections.abc import Mapping
from operator import attrgetter
from pathlib import Path

from estante.evaluation.harem.scoring import HaremScore
from estante.evaluation.harem.tallies import MeasureScore
from estante.evaluation.wording import column, columns, group_name, measure_name
from estante.messages import Message, format_number
from estante.reports.report import Cell, Report, Section, bar_chart

#: How many mistakes a page lists.
_MISTAKES = 5000


def score_report(result: HaremScore) -> Report:
    """Every measure, the groups that were asked for, and the mistakes."""
    classifying = ("classification",) if result.edition == 2008 else ("combined", "categories")
    main = ["identification", "exact", "strict"]
    main += [name for name in classifying if name in result.measures][:1]
    setting = {"gold": Path(result.gold).name, "edition": result.edition, "scenario": result.scenario}
    headline: dict[str, str] = {
        Message("evaluation.f-of", measure=measure_name(name)): format_number(result.measures[name].f, ".1%")
        for name in main
    }
    title = Message("evaluation.score-title", run=Path(result.run).name)
    lead = Message("evaluation.score-lead", documents=result.documents, **setting)
    grouped = [_groups(grouping, groups, main) for grouping, groups in result.by.items()]
    sections = [_measures(result.measures), *grouped, *_mistakes(result)]
    return Report(title, lead, sections, headline, result.warnings)


def _measures(measures: Mapping[str, MeasureScore]) -> Section:
    fields = "precision recall f over_generation under_generation combined_error over_specification"
    header = columns(f"measure {fields}")
    rows = [(measure_name(name), *attrgetter(*fields.split())(score)) for name, score in measures.items()]
    width = len(header) - all(row[-1] is None for row in rows)
    return Section("measures", Message("evaluation.measures"), header[:width], [row[:width] for row in rows])


def _groups(grouping: str, groups: Mapping[str, Mapping[str, MeasureScore]], main: list[str]) -> Section:
    names = list(map(group_name, groups))
    rows: list[list[Cell]] = []
    for name, scores in zip(names, groups.values(), strict=True):
        found = scores["identification"]
        rows.append([name, round(found.gold), found.precision, found.recall, *(scores[m].f for m in main)])
    series = {measure_name(m): [each[m].f for each in groups.values()] for m in ("identification", "strict")}
    header = columns(f"{grouping} entities precision recall f")
    header += [Message("evaluation.measure-f", measure=measure_name(each)) for each in main[1:]]
    title, note = Message(f"evaluation.by.{grouping}"), Message("evaluation.by-note")
    return Section(f"by-{grouping}", title, header, rows, note, bar_chart("F", names, series, "{:.0%}"))


def _mistakes(result: HaremScore) -> list[Section]:
    kinds = [
        "other category" if row.credit == 1 and row.gold_label and not row.same_category else row.outcome
        for row in result.alignments
    ]
    said = {kind: Message(f"evaluation.outcome.{kind.replace(' ', '-')}") for kind in set(kinds)}
    counts = {said[kind]: count for kind, count in Counter(kinds).most_common()}
    rows = [
        (row.document, said[kind], row.credit, row.gold, row.gold_label, row.system, row.system_label)
        for row, kind in zip(result.alignments, kinds, strict=True)
        if kind != "correct"
    ]
    chart = bar_chart(column("alignments"), list(counts), {"": list(counts.values())}, "{:,}")
    title, header = Message("evaluation.outcomes"), columns("outcome alignments")
    outcomes = Section("outcomes", title, header, [*counts.items()], "", chart, detail=True)
    title, note = Message("evaluation.mistakes"), ""
    header = columns("document outcome credit gold gold-label run run-label")
    if len(rows) > _MISTAKES:
        note = Message("evaluation.first-mistakes", shown=_MISTAKES, total=len(rows))
    return [outcomes, Section("mistakes", title, header, rows[:_MISTAKES], note, digits=2, detail=True)]
