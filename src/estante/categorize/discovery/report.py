"""Discovered groups as a report."""

from collections.abc import Sequence

from estante.categorize.discovery.groups import Group, walk
from estante.messages import Message
from estante.reports.report import Bar, Cell, Chips, Indented, Percent, Quotation, Report, Section

WORDS_SHOWN = 8


def discovery_report(groups: Sequence[Group], documents: int, language: str) -> Report:
    """The groups with their sizes and words, then each one's typical documents."""
    nodes, largest = list(walk(groups)), max((group.size for group in groups), default=0) or 1
    sizes: list[list[Cell]] = [
        [
            Indented(group.name, depth, bool(group.children)),
            group.size,
            Percent(group.size / documents),
            Bar(group.size / largest),
            None if group.children else Chips(group.words[:WORDS_SHOWN], language),
        ]
        for group, depth in nodes
    ]
    ends = [group for group, _ in nodes if not group.children]
    typical: list[list[Cell]] = [
        [None if place else group.path, each.id, Quotation(each.excerpt, language)]
        for group in ends
        for place, each in enumerate(group.typical)
    ]
    sections = [_section("groups", sizes), _section("typical", typical)]
    title = Message("discovery.report.title", n=len(ends), documents=documents)
    return Report(title, Message("discovery.report.lead"), sections)


def _section(name: str, rows: list[list[Cell]]) -> Section:
    header = [column.strip() for column in Message(f"discovery.columns.{name}").split("|")]
    return Section(
        name, Message(f"discovery.section.{name}"), header, rows, Message(f"discovery.note.{name}")
    )
