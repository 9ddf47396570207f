"""One document. Its text shows at once; each analysis arrives as a part of the page."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from typing import Literal

from fastapi import APIRouter
from starlette.responses import Response

from estante import (
    EstanteError,
    document_entities,
    document_language,
    last_sorting,
    similar_documents,
)
from estante.api.page import page_finder, page_starts
from estante.api.removal import owe_removal
from estante.api.results import query_matches
from estante.api.review import deciding_spans, label_of
from estante.web.builds import NotBuiltError
from estante.web.marking import PART, between_words, part_with, pieces, steps
from estante.web.responses import go
from estante.web.visit import Skip, Visit, Visiting

router = APIRouter(prefix="/document")

#: How many similar documents are shown, and how many names of each kind.
SIMILAR, NAMES = 5, 40


@router.get("")
def document(
    visit: Visiting,
    id: str,
    view: Literal["text", "names", "links", "tree"] = "text",
    start: Skip = 0,
    end: Skip = 0,
    skip: Skip = 0,
    page: Skip = 0,
    q: str = "",
    expand: bool = False,
    rules: str = "",
) -> Response:
    """The part from character `skip`, or that with a `page`, or with the passage from `start` to `end`.

    What a query `q` matches is marked; with no query and no passage, the words that decided the category.
    """
    stored, label = visit.collection.documents[id], label_of(visit.collection, id)
    if page and not skip:
        top = page_starts(stored.text)[:page][-1]
        skip = part_with(top, top + 1)
    skip = part_with(start, end) if end else skip
    matches = _matches(visit, q, stored.text, expand)
    spans = [(start, end, "passage" if q else "found")] if end else []
    spans += [(first, last, "hit") for first, last in matches or ()]
    if not (end or q):
        top = between_words(stored.text, skip)
        deciding = deciding_spans(visit.collection, label, stored.text[top : skip + PART])
        spans = [(top + first, top + last, "deciding") for first, last in deciding]
    shown, language = pieces(stored.text, spans, skip, start if end else None), None
    with suppress(EstanteError):  # a document can be read before the collection's language is known
        language = document_language(visit.collection, id)
    return visit.page(
        "document",
        language=language,
        document=stored,
        label=label,
        is_sorted=last_sorting(visit.collection) is not None,
        owed=id in visit.collection.owed_removals(),
        read_only=visit.collection.read_only,
        view=view,
        rules=rules,
        pieces=shown,
        skip=skip,
        size=PART,
        query={"q": q, "expand": expand},
        matches=None if matches is None else steps(matches, *((start, end) if end else (skip, skip))),
        cited=page_finder(stored.text)(_first_within(matches or (), start, end)) if end else None,
    )


@router.get("/names")
def names(visit: Visiting, id: str, skip: Skip = 0) -> Response:
    visit.require("entities", id)
    found = document_entities(visit.collection, id, guidelines="plain")
    starts: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for entity in found:
        starts[entity.category or "OUTRO"][" ".join(entity.text.split())].append(entity.start)
    kinds = {kind: sorted(own.items(), key=lambda x: -len(x[1]))[:NAMES] for kind, own in starts.items()}
    spans = ((entity.start, entity.end, entity.category or "OUTRO") for entity in found)
    shown = pieces(visit.collection.documents[id].text, spans, skip)
    return visit.page("document_names", id=id, pieces=shown, kinds=kinds)


@router.get("/similar")
def similar(visit: Visiting, id: str) -> Response:
    visit.require("index")
    results = similar_documents(visit.collection, id, limit=SIMILAR)
    return visit.page("document_similar", results=results)


@router.post("/remove")
def remove(visit: Visiting, id: str) -> Response:
    """The removal is on disk before it is queued, as the server may stop while it waits behind a build."""
    owe_removal(visit.collection, [visit.collection.documents[id].id])
    return go(f"/jobs/{visit.site.remove_owed('/search').id}")


def _matches(visit: Visit, query: str, text: str, expand: bool) -> list[tuple[int, int]] | None:
    """None if they cannot be had at once: a document opens whatever the state of the index or the query."""
    with suppress(NotBuiltError, EstanteError):
        if query.strip():
            visit.require("index")
            return query_matches(visit.collection, query, text, expand=expand)
    return None


def _first_within(matches: Iterable[tuple[int, int]], start: int, end: int) -> int:
    """Where a passage is cited: at its first match, as it may begin on the page before."""
    return next((first for first, _ in matches if start <= first < end), start)
