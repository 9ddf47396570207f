"""Ranked search, the concordance and the list of names, under the same filters."""

from contextlib import suppress
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query
from pydantic import BaseModel
from starlette.responses import Response

from estante import EstanteError, count_languages, last_sorting, list_entities
from estante.api.categories import stored_categories
from estante.api.concordance import Concordancing, concordance, export_concordance
from estante.api.review import browse_documents
from estante.api.search import Filters, search_collection
from estante.web.visit import Skip, Visit, Visiting, download

router = APIRouter()

HITS, LINES, NAMES = 20, 50, 100
#: The ways of matching that need no parse.
MATCHES = ("inflected", "exact", "stem")


class SearchForm(BaseModel):
    """What the three screens' forms hold."""

    q: str = ""
    category: str = ""
    entity: str = ""
    language: str = ""
    skip: Skip = 0
    expand: bool = False
    match: str = MATCHES[0]
    sort: str = "document"
    kind: str = ""


Asking = Annotated[SearchForm, Query()]


def filters(visit: Visit, category: str | None, entity: str | None, language: str | None) -> Filters:
    """The filters, once it is known that the names need no tagging."""
    if entity := (entity or "").strip():
        visit.require("names")
    return Filters(category or None, entity=entity or None, language=language or None)


@router.get("/search")
def search(visit: Visiting, asked: Asking) -> Response:
    visit.require_documents()
    page: dict[str, Any] = {
        "within": filters(visit, asked.category, asked.entity, asked.language),
        "skip": asked.skip,
    }
    if asked.q.strip():
        visit.require("index")
        results = search_collection(visit.collection, asked.q, expand=asked.expand, limit=HITS, **page)
    else:
        results = browse_documents(visit.collection, limit=HITS, **page)
    return _page(visit, "search", asked, results=results, size=HITS)


@router.get("/concordance")
def occurrences(visit: Visiting, asked: Asking) -> Response:
    visit.require_documents()
    found = None
    if asked.q.strip():
        found = concordance(visit.collection, asked.q, _how(visit, asked), limit=LINES, skip=asked.skip)
    return _page(visit, "concordance", asked, found=found, size=LINES, matches=MATCHES)


@router.get("/concordance.{extension}")
def all_occurrences(visit: Visiting, extension: Literal["xlsx", "csv"], asked: Asking) -> Response:
    name, how = f"concordance.{extension}", _how(visit, asked)
    return download(name, lambda path: export_concordance(visit.collection, asked.q, path, how))


@router.get("/names")
def names(visit: Visiting, asked: Asking) -> Response:
    visit.require_documents()
    visit.require("names")
    found = list_entities(visit.collection, top=NAMES, kind=asked.kind or (), category=asked.category or None)
    return _page(visit, "names", asked, found=found)


def _how(visit: Visit, asked: SearchForm) -> Concordancing:
    visit.require("index")
    match = asked.match if asked.match in MATCHES else MATCHES[0]
    return Concordancing(
        match, asked.sort, within=filters(visit, asked.category, asked.entity, asked.language)
    )


def _page(visit: Visit, template: str, asked: SearchForm, **values: Any) -> Response:
    scheme = stored_categories(visit.collection) if last_sorting(visit.collection) else []
    languages: dict[str, int] = {}
    with suppress(EstanteError):  # documents can be browsed before their language is known
        languages = count_languages(visit.collection)
    return visit.page(template, asked=asked, categories=scheme, languages=languages, **values)
