"""Ranked search and the concordance, under the same filters."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query
from starlette.responses import Response

from estante import (
    Concordance,
    EstanteError,
    column_names,
    count_languages,
    export_table,
    last_sorting,
)
from estante.api.categories import stored_categories
from estante.api.concordance import Concordancing, concordance, export_concordance
from estante.api.filters import Filters, why_nothing_passes
from estante.api.name_lookup import name_choices
from estante.api.review import browse_documents
from estante.api.search import SearchResults, search_collection
from estante.web.filters import FilterForm
from estante.web.visit import Skip, Visit, Visiting, download

router = APIRouter()

HITS, LINES = 20, 50
#: The ways of matching that need no parse.
MATCHES = ("inflected", "exact", "stem")


class SearchForm(FilterForm):
    """What the screens' forms hold."""

    q: str = ""
    entity: str = ""
    language: str = ""
    skip: Skip = 0
    expand: bool = False
    match: str = MATCHES[0]
    sort: str = "document"


Asking = Annotated[SearchForm, Query()]


def filters(visit: Visit, category: str | None, entity: str | None, language: str | None) -> Filters:
    """The filters, once it is known that the names need no tagging."""
    if entity := (entity or "").strip():
        visit.require("names")
    return Filters(category or None, entity=entity or None, language=language or None)


@router.get("/search")
def search(visit: Visiting, asked: Asking) -> Response:
    def find(within: Filters) -> SearchResults:
        page: dict[str, Any] = {"within": within, "skip": asked.skip, "limit": HITS}
        if not asked.q.strip():
            return browse_documents(visit.collection, **page)
        visit.require("index")
        return search_collection(visit.collection, asked.q, expand=asked.expand, **page)

    return _page(visit, "search", asked, find, size=HITS)


@router.get("/search.xlsx")
def filtered_documents(visit: Visiting, asked: Asking) -> Response:
    what, within = "labels" if last_sorting(visit.collection) else "documents", _within(visit, asked)
    return download(f"{what}.xlsx", lambda path: export_table(visit.collection, path, what, within=within))


@router.get("/concordance")
def occurrences(visit: Visiting, asked: Asking) -> Response:
    def find(_: Filters) -> Concordance | None:
        if not asked.q.strip():
            return None
        return concordance(visit.collection, asked.q, _how(visit, asked), limit=LINES, skip=asked.skip)

    return _page(visit, "concordance", asked, find, size=LINES, matches=MATCHES)


@router.get("/concordance.{extension}")
def all_occurrences(visit: Visiting, extension: Literal["xlsx", "csv"], asked: Asking) -> Response:
    name, how = f"concordance.{extension}", _how(visit, asked)
    return download(name, lambda path: export_concordance(visit.collection, asked.q, path, how))


def _within(visit: Visit, asked: SearchForm) -> Filters:
    named = filters(visit, asked.category, asked.entity, asked.language)
    return replace(asked.filters(), entity=named.entity, language=named.language)


def _how(visit: Visit, asked: SearchForm) -> Concordancing:
    visit.require("index")
    match = asked.match if asked.match in MATCHES else MATCHES[0]
    return Concordancing(match, asked.sort, within=_within(visit, asked))


def _page(
    visit: Visit, template: str, asked: SearchForm, find: Callable[[Filters], Any], **values: Any
) -> Response:
    """A fault of the query or of a condition is shown beside the form, where it can be mended."""
    visit.require_documents()
    found, notices = None, []
    try:
        found = find(within := _within(visit, asked))
        if not getattr(found, "total", found):
            notices = why_nothing_passes(visit.collection, within)
    except EstanteError as error:
        if not error.code.startswith(("tabulation.", "unknown.field", "query.")):
            raise
        notices = [error.message]
    scheme = stored_categories(visit.collection) if last_sorting(visit.collection) else []
    languages: dict[str, int] = {}
    with suppress(EstanteError):  # documents can be browsed before their language is known
        languages = count_languages(visit.collection)
    values |= {"found": found, "notices": notices, "columns": column_names(visit.collection)}
    values["offer"] = (
        name_choices(visit.collection, asked.entity) if found is not None and asked.entity else None
    )
    return visit.page(template, asked=asked, categories=scheme, languages=languages, **values)
