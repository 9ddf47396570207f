"""A labelling's figures as tables and charts."""

from dataclasses import astuple
from itertools import permutations

from estante.evaluation.labels import LabelEvaluation
from estante.evaluation.wording import column, columns
from estante.messages import Message
from estante.reports.report import Cell, Report, Section, bar_chart

#: A wider confusion matrix does not fit a terminal.
WIDEST = 25


def report_labels(result: LabelEvaluation, name: str = "A", rival: str = "B") -> Report:
    """Lay out what `evaluate_labels` gave as tables and charts; `name` and `rival` call the labellings."""
    figures = {
        "documents": result.documents,
        "taught": result.taught or None,
        "without-a-category": result.unlabelled or None,
        "accuracy": result.accuracy,
        "macro_f1": result.macro_f1,
        "calibration-error": result.calibration_error,
        "micro-precision": result.micro_precision,
        "micro-recall": result.micro_recall,
        "micro_f1": result.micro_f1,
    }
    rows: list[list[Cell]] = [[column(key), value] for key, value in figures.items() if value is not None]
    scores = result.categories
    table = [astuple(score) for score in scores]
    chart = bar_chart("F1", [s.category for s in scores], {"F1": [s.f1 for s in scores]}, "{:.0%}")
    header = columns("category precision recall f1 gold labelled")
    sections = [
        Section("figures", Message("evaluation.figures"), columns("figure value"), rows, digits=3),
        *_levels(result),
        Section("categories", Message("evaluation.by.category"), header, table, chart=chart, digits=3),
        _confusion(result),
    ]
    if result.against:
        rows = [[column(key), x.a, x.b, x.difference, x.p] for key, x in result.against.items()]
        header = [column("figure"), name, rival, column("difference"), "p"]
        title, note = Message("evaluation.against", rival=rival), Message("evaluation.against-note")
        sections.append(Section("against", title, header, rows, note))
    return Report(Message("evaluation.labels-title", name=name), "", sections)


def _levels(result: LabelEvaluation) -> list[Section]:
    """Each level's figures, then those of the categories at the top."""
    if not result.levels:
        return []
    rows: list[list[Cell]] = [[s.level, len(s.categories), s.accuracy, s.macro_f1] for s in result.levels]
    header = columns("level categories accuracy macro_f1")
    top: list[list[Cell]] = [
        [s.category, s.precision, s.recall, s.f1, s.gold, s.predicted] for s in result.levels[0].categories
    ]
    top_header = columns("top-category precision recall f1 gold labelled")
    return [
        Section("levels", Message("evaluation.by.level"), header, rows, digits=3),
        Section("top-categories", Message("evaluation.by.top-category"), top_header, top, digits=3),
    ]


def _confusion(result: LabelEvaluation) -> Section:
    categories, counts = result.confusion.categories, result.confusion.counts.tolist()
    names = [name or Message("evaluation.no-category") for name in categories]
    title = Message("evaluation.confusion")
    if len(names) <= WIDEST:
        given = [str(at) if name else column("none") for at, name in enumerate(categories, 1)]
        rows: list[list[Cell]] = [[at + 1, names[at], *counts[at]] for at in range(len(result.categories))]
        header = ["", column("gold"), *given]
        return Section("confusion", title, header, rows, Message("evaluation.confusion-note"))
    cells = [(names[i], names[j], counts[i][j]) for i, j in permutations(range(len(names)), 2)]
    commonest = sorted((cell for cell in cells if cell[2]), key=lambda cell: -cell[2])[:WIDEST]
    header = columns("gold labelled documents")
    return Section("confusion", title, header, commonest, Message("evaluation.commonest-confusions"))
