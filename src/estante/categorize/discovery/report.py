"""Discovered groups as a report."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from estante.categorize.discovery.groups import Group, walk
from estante.collection import Collection
from estante.formats.text import shorten
from estante.messages import Message
from estante.reports.maps import DocumentMap
from estante.reports.report import Bar, Cell, Chips, Indented, Percent, Quotation, Report, Section
from estante.text.excerpts import excerpt

WORDS_SHOWN = 8
#: Of all the map's documents together.
OPENING_CHARACTERS = 8_000_000
_BATCH = 1_000


def discovery_report(
    collection: Collection, groups: Sequence[Group], drawn: DocumentMap, language: str, all_openings: bool
) -> Report:
    """The map, the groups with their sizes and words, then each one's typical documents.

    A report is passed on by people who have only looked it over. So the map holds the documents that the page
    shows, and with `all_openings` the page begins by saying that it holds them all.
    """
    documents = drawn.total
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
    title = Message("discovery.report.title", n=len(ends), documents=sum(x.size for x in ends))
    keys, shown = drawn.keys.tolist(), {x.id: (x.id, x.excerpt) for group in ends for x in group.typical}
    quoted = {key: shown[id_] for id_, key in collection.documents.keys_of(shown).items()}
    drawn = replace(
        drawn, documents=list(_openings(collection, keys) if all_openings else map(quoted.get, keys))
    )
    warnings = [Message("discovery.report.all-openings", documents=len(keys))] if all_openings else []
    return Report(title, Message("discovery.report.lead"), sections, warnings=warnings, map=drawn)


def _openings(collection: Collection, keys: Sequence[int]) -> Iterator[tuple[str, str]]:
    """The id and opening of each; more documents get shorter openings, so that the file can be mailed."""
    room = OPENING_CHARACTERS // max(len(keys), 1)
    for start in range(0, len(keys), _BATCH):
        some = keys[start : start + _BATCH]
        found = {each.key: (each.id, excerpt(each.text)) for each in collection.documents.by_keys(some)}
        for id_, text in (found.get(key, ("", "")) for key in some):
            yield id_, shorten(text, room)


def _section(name: str, rows: list[list[Cell]]) -> Section:
    header = [column.strip() for column in Message(f"discovery.columns.{name}").split("|")]
    return Section(
        name, Message(f"discovery.section.{name}"), header, rows, Message(f"discovery.note.{name}")
    )
