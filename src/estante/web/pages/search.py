"""Ranked search, the concordance and the list of names, under the same filters."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query
from pydantic import BaseModel
from starlette.responses import Response

from estante.api.categorize import last_sorting
from estante.api.entities import documents_mentioning, list_entities
from estante.api.review import browse_documents
from estante.api.search import Concordancing, Filters, concordance, export_concordance, search_collection
from estante.entities.harem import TYPES
from estante.search.concordance import ORDERS
from estante.web.visit import Skip, Visit, Visiting, download

router = APIRouter()

HITS, LINES, NAMES = 20, 50, 100
#: The ways of matching that need no parse.
MATCHES = ("inflected", "exact", "stem")


class Asked(BaseModel):
    """What the three screens' forms hold."""

    q: str = ""
    category: str = ""
    entity: str = ""
    skip: Skip = 0
    expand: bool = False
    match: str = MATCHES[0]
    sort: str = "document"
    kind: str = ""


Asking = Annotated[Asked, Query()]


def filters(visit: Visit, category: str | None, entity: str | None) -> Filters:
    """The filters, once it is known that the names need no tagging."""
    entity = (entity or "").strip()
    if entity:
        with visit.needing("names"):
            documents_mentioning(visit.collection, "")
    return Filters(category or None, entity=entity or None)


@router.get("/search")
def search(visit: Visiting, asked: Asking) -> Response:
    visit.require_documents()
    page: dict[str, Any] = {
        "within": filters(visit, asked.category, asked.entity),
        "limit": HITS,
        "skip": asked.skip,
    }
    if not asked.q.strip():
        return _page(visit, "search", asked, results=browse_documents(visit.collection, **page), size=HITS)
    with visit.needing("index"):
        results = search_collection(visit.collection, asked.q, expand=asked.expand, **page)
    return _page(visit, "search", asked, results=results, size=HITS)


@router.get("/concordance")
def occurrences(visit: Visiting, asked: Asking) -> Response:
    visit.require_documents()
    found = None
    if asked.q.strip():
        how = _how(visit, asked)
        with visit.needing("index"):
            found = concordance(visit.collection, asked.q, how, limit=LINES, skip=asked.skip)
    return _page(visit, "concordance", asked, found=found, size=LINES, matches=MATCHES, orders=ORDERS)


@router.get("/concordance.{extension}")
def all_occurrences(visit: Visiting, extension: Literal["xlsx", "csv"], asked: Asking) -> Response:
    how = _how(visit, asked)
    with visit.needing("index"):
        return download(
            f"concordance.{extension}", lambda path: export_concordance(visit.collection, asked.q, path, how)
        )


@router.get("/names")
def names(visit: Visiting, asked: Asking) -> Response:
    visit.require_documents()
    with visit.needing("names"):
        found = list_entities(
            visit.collection, top=NAMES, kind=asked.kind or (), category=asked.category or None
        )
    return _page(visit, "names", asked, found=found, kinds=TYPES)


def _how(visit: Visit, asked: Asked) -> Concordancing:
    match = asked.match if asked.match in MATCHES else MATCHES[0]
    return Concordancing(match, asked.sort, within=filters(visit, asked.category, asked.entity))


def _page(visit: Visit, template: str, asked: Asked, **values: Any) -> Response:
    sorting = last_sorting(visit.collection)
    return visit.page(template, asked=asked, categories=sorting.names if sorting else (), **values)
