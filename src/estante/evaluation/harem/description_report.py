"""The description of golden collections as tables and charts."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import astuple
from typing import Any, TypeVar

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
        Section("sizes", Message("evaluation.sizes"), [column("figure"), *names], rows, digits=3),
        *_categories(result.collections),
        *_groups("genre", {each.name: each.genres for each in result.collections if each.genres}),
        *_groups("variety", {each.name: each.varieties for each in result.collections if each.varieties}),
    ]
    if result.overlaps:
        header = columns("collection other entities share-of-entities distinct share-of-distinct")
        title, note = Message("evaluation.overlap"), Message("evaluation.overlap-note")
        rows = [list(astuple(overlap)) for overlap in result.overlaps]
        sections.append(Section("overlap", title, header, rows, note, digits=3))
    totals = {name: getattr(every[-1].size, name) for name in ("documents", "words", "entities")}
    headline = {column(name): format_number(total) for name, total in totals.items()}
    lead = ", ".join(each.name for each in result.collections)
    return Report(Message("evaluation.description-title"), lead, sections, headline)


def _categories(collections: Sequence[GoldDescription]) -> Iterator[Section]:
    shares = {x.name: {key: n / x.size.entities for key, n in x.size.categories.items()} for x in collections}
    numbers = _flattened({each.name: each.size.categories for each in collections})
    counts = [(*row, share) for row, (_, _, share) in zip(numbers, _flattened(shares), strict=True)]
    title, note = Message("evaluation.entities-by", kind=column("category")), Message("evaluation.vague-note")
    header = columns("collection category entities share")
    chart = _chart("entity-share", shares, float, "{:.1%}")
    yield Section("categories", title, header, counts, note, chart, digits=3)

    lengths = {each.name: each.length_by_category for each in collections}
    rows = [(name, group, *astuple(length)) for name, group, length in _flattened(lengths)]
    header = columns("collection category mean median sd")
    chart = _chart("mean-words", lengths, lambda length: length.mean, "{:.2f}")
    yield Section("lengths", Message("evaluation.lengths"), header, rows, chart=chart, digits=2)


def _groups(kind: str, sizes: Mapping[str, Mapping[str, GoldSize]]) -> Iterator[Section]:
    if not sizes:
        return
    rows, header = _flattened(sizes), columns(f"collection {kind}")

    def section(
        figure: str, names: list[str], cells: Callable[[GoldSize], list[Cell]], **rest: Any
    ) -> Section:
        table = [[name, group, *cells(size)] for name, group, size in rows]
        title = Message(f"evaluation.{figure}-by", kind=column(kind))
        return Section(f"{figure}-by-{kind}", title, header + names, table, **rest)

    chart = _chart("entities", sizes, lambda size: size.entities, "{:,.0f}")
    names = columns("documents words entities")
    yield section("entities", names, lambda size: [size.documents, size.words, size.entities], chart=chart)
    chart = _chart("density", sizes, lambda size: size.density, "{:.1%}")
    note = Message("evaluation.density-note")
    yield section(
        "density", columns("density"), lambda size: [size.density], note=note, chart=chart, digits=3
    )
    used = list(dict.fromkeys(category for _, _, size in rows for category in size.categories))
    names = list(map(group_name, used))
    yield section("categories", names, lambda size: [size.categories.get(x, 0) for x in used], detail=True)


def _flattened(collections: Mapping[str, Mapping[str, Value]]) -> list[tuple[str, str, Value]]:
    return [(name, group_name(key), x) for name, each in collections.items() for key, x in each.items()]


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
