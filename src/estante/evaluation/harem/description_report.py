"""The description of golden collections as tables and charts."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import astuple
from typing import TypeVar

from estante.evaluation.harem.description import GoldDescription, GoldSize, HaremDescription
from estante.reports.report import Cell, Chart, Report, Section, bar_chart

Value = TypeVar("Value")

_SIZES: dict[str, Callable[[GoldDescription], Cell]] = {
    "documents": lambda each: each.size.documents,
    "words": lambda each: each.size.words,
    "entities": lambda each: each.size.entities,
    "distinct entities": lambda each: each.distinct,
    "vague in classification": lambda each: each.vague_classification,
    "vague in identification (ALT)": lambda each: each.vague_identification,
    "omitted stretches": lambda each: each.omitted,
    "density": lambda each: each.size.density,
    "words in an entity, mean": lambda each: each.length.mean,
    "words in an entity, median": lambda each: each.length.median,
    "words in an entity, sd": lambda each: each.length.deviation,
}


def description_report(result: HaremDescription) -> Report:
    """Sizes, categories, lengths, genres, varieties and overlap."""
    every = [*result.collections, *filter(None, [result.together])]
    rows = [[name, *map(figure, every)] for name, figure in _SIZES.items()]
    sections = [
        Section("sizes", "Sizes", ["figure", *(each.name for each in every)], rows, digits=3),
        *_categories(result.collections),
        *_groups("genre", {each.name: each.genres for each in result.collections if each.genres}),
        *_groups("variety", {each.name: each.varieties for each in result.collections if each.varieties}),
    ]
    if result.overlaps:
        header = ["collection", "other", "entities", "share of entities", "distinct", "share of distinct"]
        note = "Entities that both collections have with the same spelling, paired one to one."
        sections.append(
            Section("overlap", "Overlap", header, list(map(astuple, result.overlaps)), note, digits=3)
        )
    whole = every[-1].size
    headline = {"documents": whole.documents, "words": whole.words, "entities": whole.entities}
    lead = ", ".join(each.name for each in result.collections)
    return Report(
        "Golden collections", lead, sections, {name: f"{count:,}" for name, count in headline.items()}
    )


def _categories(collections: Sequence[GoldDescription]) -> Iterator[Section]:
    shares = {
        each.name: {name: count / each.size.entities for name, count in each.size.categories.items()}
        for each in collections
    }
    counts = [
        (each.name, *row, shares[each.name][row[0]])
        for each in collections
        for row in each.size.categories.items()
    ]
    yield Section(
        "categories",
        "Entities by category",
        ["collection", "category", "entities", "share"],
        counts,
        "A vague entity counts in each of its categories.",
        _chart("share of the entities", shares, float, "{:.1%}"),
        digits=3,
    )
    lengths = {each.name: each.length_by_category for each in collections}
    yield Section(
        "lengths",
        "Words in an entity, by category",
        ["collection", "category", "mean", "median", "sd"],
        [
            [name, category, *astuple(length)]
            for name, each in lengths.items()
            for category, length in each.items()
        ],
        chart=_chart("mean number of words", lengths, lambda length: length.mean, "{:.2f}"),
        digits=2,
    )


def _groups(kind: str, sizes: Mapping[str, Mapping[str, GoldSize]]) -> Iterator[Section]:
    if not sizes:
        return
    rows = [(name, group, size) for name, groups in sizes.items() for group, size in groups.items()]
    yield Section(
        f"entities-by-{kind}",
        f"Entities by {kind}",
        ["collection", kind, "documents", "words", "entities"],
        [[name, group, size.documents, size.words, size.entities] for name, group, size in rows],
        chart=_chart("entities", sizes, lambda size: size.entities, "{:,.0f}"),
    )
    yield Section(
        f"density-by-{kind}",
        f"Density by {kind}",
        ["collection", kind, "density"],
        [[name, group, size.density] for name, group, size in rows],
        "The share of the words that belong to an entity.",
        _chart("density", sizes, lambda size: size.density, "{:.1%}"),
        digits=3,
    )
    categories = list(dict.fromkeys(category for _, _, size in rows for category in size.categories))
    table: list[list[Cell]] = [
        [name, group, *(size.categories.get(each, 0) for each in categories)] for name, group, size in rows
    ]
    yield Section(
        f"categories-by-{kind}",
        f"Categories by {kind}",
        ["collection", kind, *categories],
        table,
        detail=True,
    )


def _chart(
    axis: str, collections: Mapping[str, Mapping[str, Value]], number: Callable[[Value], float], label: str
) -> Chart:
    """A bar for each collection that has the name."""
    names = list(dict.fromkeys(name for each in collections.values() for name in each))
    series = {
        collection: [number(each[name]) if name in each else float("nan") for name in names]
        for collection, each in collections.items()
    }
    return bar_chart(axis, names, series, label)
