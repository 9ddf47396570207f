"""The description of golden collections as tables and charts."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import astuple
from typing import TypeVar

from estante.evaluation.harem.description import GoldDescription, GoldSize, HaremDescription
from estante.evaluation.wording import column, columns, group_name
from estante.messages import Message, format_number
from estante.reports.report import Cell, Chart, Report, Section, bar_chart

Value = TypeVar("Value")

_SIZES: dict[str, Callable[[GoldDescription], Cell]] = {
    "documents": lambda each: each.size.documents,
    "words": lambda each: each.size.words,
    "entities": lambda each: each.size.entities,
    "distinct-entities": lambda each: each.distinct,
    "vague-classification": lambda each: each.vague_classification,
    "vague-identification": lambda each: each.vague_identification,
    "omitted": lambda each: each.omitted,
    "density": lambda each: each.size.density,
    "length-mean": lambda each: each.length.mean,
    "length-median": lambda each: each.length.median,
    "length-sd": lambda each: each.length.deviation,
}


def description_report(result: HaremDescription) -> Report:
    """Sizes, categories, lengths, genres, varieties and overlap."""
    every = [*result.collections, *filter(None, [result.together])]
    rows = [[column(name), *map(figure, every)] for name, figure in _SIZES.items()]
    names = [column("together") if each is result.together else each.name for each in every]
    sections = [
        Section(
            "sizes",
            Message("evaluation.sizes"),
            [column("figure"), *names],
            rows,
            digits=3,
        ),
        *_categories(result.collections),
        *_groups("genre", {each.name: each.genres for each in result.collections if each.genres}),
        *_groups("variety", {each.name: each.varieties for each in result.collections if each.varieties}),
    ]
    if result.overlaps:
        header = columns("collection other entities share-of-entities distinct share-of-distinct")
        title, note = Message("evaluation.overlap"), Message("evaluation.overlap-note")
        sections.append(
            Section("overlap", title, header, list(map(astuple, result.overlaps)), note, digits=3)
        )
    whole = every[-1].size
    headline = {
        column(name): format_number(getattr(whole, name)) for name in ("documents", "words", "entities")
    }
    lead = ", ".join(each.name for each in result.collections)
    return Report(Message("evaluation.description-title"), lead, sections, headline)


def _categories(collections: Sequence[GoldDescription]) -> Iterator[Section]:
    shares = {
        each.name: {name: count / each.size.entities for name, count in each.size.categories.items()}
        for each in collections
    }
    counts = [
        (each.name, group_name(category), count, shares[each.name][category])
        for each in collections
        for category, count in each.size.categories.items()
    ]
    yield Section(
        "categories",
        Message("evaluation.entities-by", kind=column("category")),
        columns("collection category entities share"),
        counts,
        Message("evaluation.vague-note"),
        _chart("entity-share", shares, float, "{:.1%}"),
        digits=3,
    )
    lengths = {each.name: each.length_by_category for each in collections}
    yield Section(
        "lengths",
        Message("evaluation.lengths"),
        columns("collection category mean median sd"),
        [
            [name, group_name(category), *astuple(length)]
            for name, each in lengths.items()
            for category, length in each.items()
        ],
        chart=_chart("mean-words", lengths, lambda length: length.mean, "{:.2f}"),
        digits=2,
    )


def _groups(kind: str, sizes: Mapping[str, Mapping[str, GoldSize]]) -> Iterator[Section]:
    if not sizes:
        return
    rows = [
        (name, group_name(group), size) for name, groups in sizes.items() for group, size in groups.items()
    ]
    yield Section(
        f"entities-by-{kind}",
        Message("evaluation.entities-by", kind=column(kind)),
        columns(f"collection {kind} documents words entities"),
        [[name, group, size.documents, size.words, size.entities] for name, group, size in rows],
        chart=_chart("entities", sizes, lambda size: size.entities, "{:,.0f}"),
    )
    yield Section(
        f"density-by-{kind}",
        Message("evaluation.density-by", kind=column(kind)),
        columns(f"collection {kind} density"),
        [[name, group, size.density] for name, group, size in rows],
        Message("evaluation.density-note"),
        _chart("density", sizes, lambda size: size.density, "{:.1%}"),
        digits=3,
    )
    categories = list(dict.fromkeys(category for _, _, size in rows for category in size.categories))
    table: list[list[Cell]] = [
        [name, group, *(size.categories.get(each, 0) for each in categories)] for name, group, size in rows
    ]
    title, header = Message("evaluation.categories-by", kind=column(kind)), columns(f"collection {kind}")
    yield Section(f"categories-by-{kind}", title, [*header, *map(group_name, categories)], table, detail=True)


def _chart(
    axis: str, collections: Mapping[str, Mapping[str, Value]], number: Callable[[Value], float], label: str
) -> Chart:
    """A bar for each collection that has the name."""
    names = list(dict.fromkeys(name for each in collections.values() for name in each))
    series = {
        collection: [number(each[name]) if name in each else float("nan") for name in names]
        for collection, each in collections.items()
    }
    return bar_chart(column(axis), list(map(group_name, names)), series, label)
