"""A sorting as a report."""

from collections.abc import Mapping

from estante.categorize.model import Model
from estante.categorize.sheet import excerpt
from estante.collection import Collection
from estante.messages import Message, format_number
from estante.reports.report import Bar, Cell, Chips, Percent, Quotation, Report, Section

LEAST_SURE = 30
#: A confidence from which a label is called sure.
SURE = 0.8


def sorting_report(collection: Collection, counts: Mapping[str, int], model: Model) -> Report:
    """The distribution, each category's words and the least sure documents, in the locale in force."""
    total, largest, none = sum(counts.values()), max(1, *counts.values()), Message("categorize.report.none")
    confidences = [label.confidence or 0 for label in collection.labels if label.category is not None]
    distribution: list[list[Cell]] = [
        [name or none, count, Percent(count / max(total, 1)), Bar(count / largest)]
        for name, count in sorted(counts.items(), key=lambda item: -item[1])
    ]
    words: list[list[Cell]] = [
        [name, Chips(each, model.language) if each else Message("categorize.report.no-words")]
        for name, each in zip(model.names, model.keywords, strict=True)
    ]
    doubts: list[list[Cell]] = [
        [
            label.id,
            _choice(label.category, label.confidence) or none,
            _choice(label.runner_up, label.runner_up_confidence),
            Quotation(excerpt(collection.documents[label.id].text), model.language),
            Chips(label.words, model.language),
        ]
        for label in collection.labels.least_sure(LEAST_SURE)
    ]
    headline: dict[str, str] = {
        Message("categorize.report.mean"): format_number(sum(confidences) / max(len(confidences), 1), ".0%"),
        Message("categorize.report.unsure", share=SURE): format_number(sum(x < SURE for x in confidences)),
        Message("categorize.report.without"): format_number(counts.get("", 0)),
    }
    sections = [
        _section("distribution", ["category", "documents", "share", ""], distribution),
        _section("words", ["category", "words"], words),
        _section("doubts", ["document", "category", "runner-up", "opening", "words"], doubts),
    ]
    title = Message("categorize.report.title", n=total, categories=len(model.names))
    return Report(title, Message("categorize.report.lead"), sections, headline)


def _section(name: str, columns: list[str], rows: list[list[Cell]]) -> Section:
    header = [column and Message(f"categorize.column.{column}") for column in columns]
    title, note = Message(f"categorize.section.{name}"), Message(f"categorize.note.{name}")
    return Section(name, title, header, rows, note)


def _choice(category: str | None, confidence: float | None) -> str | None:
    return category and f"{category}\N{NO-BREAK SPACE}{format_number(confidence or 0, '.0%')}"
