"""One name in full, and the network of the names that appear together."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from estante.api.filters import Filters, allowed_keys
from estante.api.name_lookup import OFFERED, indexed, one_entry
from estante.api.names import known_kinds
from estante.collection import Collection
from estante.entities.names.network import shared_documents, write_gexf
from estante.entities.names.passages import NamePassage, passages_of
from estante.entities.names.reader import ListedName, NameIndex, Selection
from estante.errors import EstanteError
from estante.formats.output import replacing
from estante.formats.text import StrPath
from estante.tabulation.column_reader import ColumnReader
from estante.tabulation.columns import Columns
from estante.tabulation.dates import PERIODS
from estante.tabulation.groups import Grouping, by_column, holds_years, suitable_unit
from estante.tabulation.narrowing import narrowed_where
from estante.tabulation.spelling import AmbiguityError, Spelling

COMPANIONS = 20
#: The pairs of more names than this would not fit in memory, nor in a drawing.
MOST_NODES = 3000


@dataclass(frozen=True, slots=True)
class NamePeriod:
    """A name's mentions in the documents of one month, quarter or year."""

    period: str
    mentions: int
    documents: int
    #: All the documents of the period, with the name or without it.
    all_documents: int
    #: What finds the period's documents.
    filters: Filters


@dataclass(frozen=True, slots=True)
class NameProfile:
    """A name, where it is written, what it appears with, and when."""

    name: ListedName
    hidden: bool
    #: The people that a surname or a given name by itself may stand for.
    candidates: list[ListedName]
    #: Of the documents asked for, those that mention it most coming first.
    passages: list[NamePassage]
    #: The names in most of its documents, counted in those alone.
    companions: list[ListedName]
    #: The column that dates the documents; None, and no `timeline`, if there is none.
    date_column: str | None
    timeline: list[NamePeriod]


def describe_name(
    collection: Collection,
    name: str,
    *,
    within: Filters | None = None,
    by: str | None = None,
    skip: int = 0,
    limit: int = 10,
    model: StrPath | None = None,
) -> NameProfile:
    """A name with passages of `limit` of its documents, the names that appear with it, and its timeline.

    `by` is a column of dates, such as ``data`` or ``data:year``; by default, the first that there is.
    """
    within = Filters() if within is None else within  # one that only has a spelling is false
    allowed = allowed_keys(collection, within)

    def describe(names: NameIndex) -> NameProfile:
        meaning = one_entry(collection, names, name, model)
        (entry,) = meaning.entries
        counts = {doc: n for doc, n in names.mentions(entry).items() if allowed is None or doc in allowed}
        shown = sorted(counts, key=lambda doc: (-counts[doc], doc))[skip : skip + limit]
        documents = {document.key: document for document in collection.documents.by_keys(shown)}
        passages = [
            passage
            for doc in shown
            if doc in documents
            for passage in passages_of(documents[doc], [x[:2] for x in names.spans(doc) if x[2] == entry])
        ]
        near = [
            x for x in names.ranked(Selection(docs=set(counts)), COMPANIONS + 1, by="documents") if x != entry
        ]
        (listed,) = names.listed([entry], allowed)
        return NameProfile(
            listed,
            listed.name in names.hidden_headings(),
            names.listed(meaning.others[:OFFERED]),
            passages,
            names.listed(near[:COMPANIONS], set(counts)),
            *_timeline(collection, counts, allowed, by, within),
        )

    return indexed(collection, model, describe)


def name_at(collection: Collection, document_id: str, start: int) -> str | None:
    """The heading of the name that a document mentions at a place."""
    key = collection.documents[document_id].key

    def find(names: NameIndex) -> str | None:
        after = [(first, -last, entry) for first, last, entry in names.spans(key) if last > start]
        return names.listed([min(after)[2]])[0].name if after else None

    return indexed(collection, None, find)


def export_name_network(
    collection: Collection,
    path: StrPath,
    *,
    top: int = 200,
    kind: str | Iterable[str] = (),
    min_documents: int = 1,
    within: Filters | None = None,
    model: StrPath | None = None,
) -> tuple[int, int]:
    """Write the `top` names as a GEXF graph for Gephi, and return how many nodes and edges it has.

    Two names are joined if at least `min_documents` mention both, and that count is the edge's weight.
    """
    if not 0 < top <= MOST_NODES:
        raise EstanteError("names.network-size", most=MOST_NODES)
    if not str(path).lower().endswith(".gexf"):
        raise EstanteError("names.network-ending", path=path)
    chosen = Selection(known_kinds(kind, model), docs=allowed_keys(collection, within))

    def gather(names: NameIndex) -> tuple[list[ListedName], list[set[int]]]:
        entries = names.ranked(chosen, top)
        held = (names.documents([entry]) for entry in entries)
        return names.listed(entries, chosen.docs), [
            x if chosen.docs is None else x & set(chosen.docs) for x in held
        ]

    with replacing(path) as partial, partial.open("wb") as stream:
        nodes, documents = indexed(collection, model, gather)
        return len(nodes), write_gexf(stream, nodes, shared_documents(documents, min_documents))


def date_columns(collection: Collection) -> list[str]:
    """The columns that hold dates or years."""
    columns = Columns(collection)
    readers = (ColumnReader(columns.column(name), Spelling()) for name in columns.names())
    return [x.column.name for x in readers if x.sample and (x.kind == "date" or holds_years(x))]


def _timeline(
    collection: Collection,
    counts: Mapping[int, int],
    allowed: set[int] | None,
    by: str | None,
    within: Filters,
) -> tuple[str | None, list[NamePeriod]]:
    keys = Columns(collection).keys()
    mask, mentions = np.zeros(max(keys) + 1, bool), np.zeros(max(keys) + 1, np.int64)
    mask[list(keys if allowed is None else allowed)] = True
    mentions[list(counts)] = list(counts.values())
    if not (grouping := _periods(collection, by, mask, within.spelling)):
        return None, []
    own = mentions[grouping.keys]
    sums = (np.bincount(grouping.codes, weights, len(grouping.groups)) for weights in (own, own > 0, None))
    narrowed = (narrowed_where(within.where, grouping, group) for group in grouping.groups)
    return grouping.name, [
        NamePeriod(group.name, int(said), int(held), int(total), replace(within, where=where))
        for group, where, said, held, total in zip(grouping.groups, narrowed, *sums, strict=True)
        if held or not group.residual
    ]


def _periods(collection: Collection, by: str | None, mask: np.ndarray, spelling: Spelling) -> Grouping | None:
    def grouped(column: str, unit: str | None) -> Grouping:
        reader = ColumnReader(Columns(collection).column(column), spelling)
        unit = unit or suitable_unit(reader)
        return by_column(
            reader, unit if unit in PERIODS else "month" if reader.kind == "date" else "year", mask
        )

    if by:
        column, _, unit = by.rpartition(":")
        return grouped(column, unit) if unit in PERIODS else grouped(by, None)
    for column in date_columns(collection):
        for fallback in (None, "year"):  # where day and month are in doubt, the year is not
            with suppress(AmbiguityError):
                return grouped(column, fallback)
    return None
