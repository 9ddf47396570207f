"""A labelling's figures as tables and charts."""

from estante.evaluation.labellings import LabelEvaluation
from estante.evaluation.wording import column, columns
from estante.messages import Message
from estante.reports.report import Cell, Report, Section, bar_chart

#: A wider confusion matrix does not fit a terminal.
WIDEST = 25


def report_labels(result: LabelEvaluation, name: str = "A", rival: str = "B") -> Report:
    """Lay out what `evaluate_labels` gave as tables and charts; `name` and `rival` call the labellings."""
    figures = {
        "documents": result.documents,
        "without-a-category": result.unlabelled or None,
        "accuracy": result.accuracy,
        "macro_f1": result.macro_f1,
        "calibration-error": result.calibration_error,
    }
    rows: list[list[Cell]] = [[column(key), value] for key, value in figures.items() if value is not None]
    scores = result.categories
    sections = [
        Section("figures", Message("evaluation.figures"), columns("figure value"), rows, digits=3),
        Section(
            "categories",
            Message("evaluation.by.category"),
            columns("category precision recall f1 gold labelled"),
            [[s.category, s.precision, s.recall, s.f1, s.gold, s.predicted] for s in scores],
            chart=bar_chart("F1", [s.category for s in scores], {"F1": [s.f1 for s in scores]}, "{:.0%}"),
            digits=3,
        ),
        _confusion(result),
    ]
    if result.against:
        rows = [
            [column(key), test.a, test.b, test.difference, test.p] for key, test in result.against.items()
        ]
        header = [column("figure"), name, rival, column("difference"), "p"]
        title, note = Message("evaluation.against", rival=rival), Message("evaluation.against-note")
        sections.append(Section("against", title, header, rows, note))
    return Report(Message("evaluation.labels-title", name=name), "", sections)


def _confusion(result: LabelEvaluation) -> Section:
    categories, counts = result.confusion.categories, result.confusion.counts.tolist()
    names = [name or Message("evaluation.no-category") for name in categories]
    title = Message("evaluation.confusion")
    if len(names) <= WIDEST:
        given = [str(at) if name else column("none") for at, name in enumerate(categories, 1)]
        rows: list[list[Cell]] = [[at + 1, names[at], *counts[at]] for at in range(len(result.categories))]
        header = ["", column("gold"), *given]
        return Section("confusion", title, header, rows, Message("evaluation.confusion-note"))
    cells = [
        (names[i], names[j], n) for i, row in enumerate(counts) for j, n in enumerate(row) if n and i != j
    ]
    commonest = sorted(cells, key=lambda cell: -cell[2])[:WIDEST]
    header = columns("gold labelled documents")
    return Section("confusion", title, header, commonest, Message("evaluation.commonest-confusions"))
