"""What came of the last sorting: the documents in each category, what to distrust, and the labels."""

from collections import Counter
from collections.abc import Mapping
from functools import partial
from typing import Any, Literal

from fastapi import APIRouter
from starlette.responses import Response

from estante import Collection, find_duplicates, last_sorting
from estante.api.categories import stranded_answers
from estante.api.review import correct_example, correct_label, required_sorting, review_categories
from estante.api.teaching import confirm_suspect, count_examples
from estante.web.builds import is_quick
from estante.web.visit import Visiting

router = APIRouter()

SUSPECTS = 5
#: The table goes as deep into the scheme as fits in this many rows.
ROWS = 60


@router.get("/sorting")
def outcome(visit: Visiting) -> Response:
    collection, sorting = visit.collection, visit.require_sorting()
    totals = _totals(sorting.counts())
    sizes = Counter(map(len, totals))
    depth = max((x for x in sizes if sum(sizes[y] for y in range(1, x + 1)) <= ROWS), default=1)
    return visit.page(
        "sorting",
        sorting=sorting,
        findings=sorting.findings,
        rows={levels: count for levels, count in totals.items() if len(levels) <= depth},
        deeper=depth + 1 in sizes,
        documents=len(collection.documents),
        further=collection.labels.statistics.further_counts(),
        examples=count_examples(collection),
        stranded=sum(each.answers for each in stranded_answers(collection)),
        **_suspects(collection),
        mended=False,
    )


@router.get("/sorting/copies")
def copies(visit: Visiting) -> Response:
    """A line on the copies, each of which the table counts. A large collection is only offered the search."""
    collection = visit.collection
    quick = not collection.read_only and not visit.site.jobs.under_way("duplicates")
    found = find_duplicates(collection) if quick and is_quick(collection, "duplicates") else None
    return visit.page("sorting_copies", found=found)


def _totals(counts: Mapping[str, int]) -> Counter[tuple[str, ...]]:
    """The documents in or under each category, by its levels, each parent before its children."""
    totals = Counter[tuple[str, ...]]()
    for path in filter(None, counts):
        levels = tuple(path.split(" > "))
        for depth in range(1, len(levels) + 1):
            totals[levels[:depth]] += counts[path]
    return totals


@router.post("/sorting/suspect")
def mend(
    visit: Visiting,
    id: str | None = None,
    version: int | None = None,
    number: int = 0,
    category: int | None = None,
    keep: bool = False,
) -> Response:
    """Keep or change an example's category. With neither, an outside example is forgotten."""
    if keep:
        confirm_suspect(visit.collection, id, number)
    elif id is None:
        correct_example(visit.collection, number, category)
    else:
        correct_label(visit.collection, id, category, version=version)
    return visit.page("sorting_suspects", **_suspects(visit.collection), mended=True)


def _suspects(collection: Collection) -> dict[str, Any]:
    suspects = sorting.suspects() if (sorting := last_sorting(collection)) else []
    return {
        "suspects": suspects,
        "shown": SUSPECTS,
        "ids": {each.path: each.id for each in review_categories(collection)},
        "versions": collection.documents.keys_of(each.id for each in suspects[:SUSPECTS] if each.id),
    }


@router.get("/labels.{extension}")
def labels(visit: Visiting, extension: Literal["xlsx", "csv", "jsonl"]) -> Response:
    write = partial(required_sorting(visit.collection).write, own_sheet=extension != "jsonl")
    return visit.download(f"labels.{extension}", write)
