"""A sorting as a report."""

from collections import Counter
from collections.abc import Iterator, Mapping

from estante.categorize.findings import findings
from estante.categorize.model import Model
from estante.collection import Collection
from estante.collection.scheme import LEVEL
from estante.messages import Message, format_number
from estante.reports.report import Bar, Cell, Chips, Indented, Percent, Quotation, Report, Section
from estante.text.excerpts import excerpt

LEAST_SURE = 30
#: A confidence from which a label is called sure.
SURE = 0.8


def sorting_report(collection: Collection, counts: Mapping[str, int], model: Model) -> Report:
    """The findings, the distribution, each category's words and the least sure documents."""
    total, none = sum(counts.values()), Message("categorize.report.none")
    confidences = [label.confidence or 0 for label in collection.labels if label.category is not None]
    sizes = list(_sizes(counts))
    largest = max(1, *(count for _, count in sizes))
    distribution: list[list[Cell]] = [
        [name or none, count, Percent(count / max(total, 1)), Bar(count / largest)] for name, count in sizes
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
    warnings = findings(collection, counts)
    title = Message("categorize.report.title", n=total, categories=len(model.names))
    return Report(title, Message("categorize.report.lead"), sections, headline, warnings)


def _sizes(counts: Mapping[str, int]) -> Iterator[tuple[str | Indented, int]]:
    """A flat scheme's categories by size; a nested one's in its order, each parent with its whole branch."""
    if not any(LEVEL in path for path in counts):
        yield from sorted(counts.items(), key=lambda item: -item[1])
        return
    totals = Counter[tuple[str, ...]]()
    for path, count in counts.items():
        levels = tuple(path.split(LEVEL))
        totals.update({levels[: depth + 1]: count for depth in range(len(levels))})
    parents = {levels[:-1] for levels in totals}
    for levels, count in totals.items():
        yield levels[-1] and Indented(levels[-1], len(levels) - 1, levels in parents), count


def _section(name: str, columns: list[str], rows: list[list[Cell]]) -> Section:
    header = [column and Message(f"categorize.column.{column}") for column in columns]
    title, note = Message(f"categorize.section.{name}"), Message(f"categorize.note.{name}")
    return Section(name, title, header, rows, note)


def _choice(category: str | None, confidence: float | None) -> str | None:
    return category and f"{category}\N{NO-BREAK SPACE}{format_number(confidence or 0, '.0%')}"
