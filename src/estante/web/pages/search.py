"""Ranked search and the concordance, under the same filters."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query
from starlette.responses import Response

from estante import (
    Concordance,
    EstanteError,
    Facet,
    ResultList,
    build_status,
    column_names,
    count_languages,
    export_table,
    last_sorting,
    list_results,
)
from estante.api.browsing import browse_documents
from estante.api.categories import stored_categories
from estante.api.concordance import Concordancing, concordance, export_concordance
from estante.api.facets import count_facets
from estante.api.filters import Filters, allowed_keys, why_nothing_passes
from estante.api.hits import SearchResults
from estante.api.name_lookup import name_choices
from estante.api.page import has_encoder
from estante.web.builds import is_quick
from estante.web.filters import FilterForm
from estante.web.site import url
from estante.web.visit import Skip, Visit, Visiting

router = APIRouter()

HITS, LINES, FACET_VALUES = 20, 50, 30
#: The ways of matching that need no parse.
MATCHES = ("inflected", "exact", "stem")
#: The faults of a query or of a condition, which are shown beside the form, where they can be mended.
_MENDABLE = ("tabulation.", "unknown.field", "query.")


class SearchForm(FilterForm):
    """What the screens' forms hold."""

    q: str = ""
    entity: str = ""
    language: str = ""
    skip: Skip = 0
    expand: bool = False
    semantic: bool = False
    #: Unless one is chosen, copies are folded when that takes no waiting.
    copies: Literal["", "fold", "all"] = ""
    #: A column to count by, besides those that are offered.
    by: str = ""
    match: str = MATCHES[0]
    sort: str = "document"

    def address(self, path: str = "/search", within: Filters | None = None, **more: object) -> str:
        """The first page of this search, or of the same under other filters."""
        own = self.model_dump(include={"q", "entity", "language", "expand", "semantic", "copies", "by"})
        named = {} if within is None else {"entity": within.entity}
        return url(path, **own | self.query(within) | named | more)


class CopiesForm(SearchForm):
    #: The id of the result to unfold.
    of: str


Asking = Annotated[SearchForm, Query()]


def filters(visit: Visit, category: str | None, entity: str | None, language: str | None) -> Filters:
    """The filters, once it is known that the names need no tagging."""
    if entity := (entity or "").strip():
        visit.require("names")
    return Filters(category or None, entity=entity or None, language=language or None)


@router.get("/search")
def search(visit: Visiting, asked: Asking) -> Response:
    folds = bool(asked.q.strip()) and _folds(visit, asked)

    def find(within: Filters) -> SearchResults:
        if not asked.q.strip():
            return browse_documents(visit.collection, within=within, skip=asked.skip, limit=HITS)
        return _results(visit, asked, within, folds).page(HITS, asked.skip)

    return _page(visit, "search", asked, find, size=HITS, folds=folds, has_encoder=has_encoder())


@router.get("/search/facets")
def facets(visit: Visiting, asked: Asking) -> Response:
    """They arrive after the results, which so never wait for them."""
    collection, within, problem = visit.collection, _within(visit, asked), None
    count: Callable[[list[str], int], list[Facet]]
    if asked.q.strip():
        count = _results(visit, asked, within, folds=False).facets
    else:
        keys = allowed_keys(collection, within, quiet=True)
        count = partial(count_facets, collection, keys, within)
    try:
        counted = count([asked.by] if asked.by else [], FACET_VALUES)
    except EstanteError as error:
        if not error.code.startswith(_MENDABLE):
            raise
        counted, problem = count([], FACET_VALUES), error.message
    untagged = not collection.read_only and not build_status(collection, "names").fresh
    values: dict[str, Any] = {
        "facets": counted,
        "problem": problem,
        "columns": column_names(collection),
        "untagged": untagged,
    }
    return visit.page("search_facets", asked=asked, **values)


@router.get("/search/copies")
def copies(visit: Visiting, asked: Annotated[CopiesForm, Query()]) -> Response:
    visit.require("duplicates")
    found = _results(visit, asked, _within(visit, asked), folds=True).copies(asked.of, HITS, asked.skip)
    return visit.page("search_copies", asked=asked, found=found, size=HITS)


@router.get("/search.{extension}")
def all_results(visit: Visiting, extension: Literal["xlsx", "csv"], asked: Asking) -> Response:
    """Without a query, the documents that pass the filters."""
    within = _within(visit, asked)
    if asked.q.strip():
        return visit.download(
            f"results.{extension}", _results(visit, asked, within, _folds(visit, asked)).write
        )
    what = "labels" if last_sorting(visit.collection) else "documents"
    return visit.download(
        f"{what}.{extension}", lambda to: export_table(visit.collection, to, what, within=within)
    )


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
    return visit.download(name, lambda path: export_concordance(visit.collection, asked.q, path, how))


def _folds(visit: Visit, asked: SearchForm) -> bool:
    if asked.copies == "fold":
        visit.require("duplicates")
    if asked.copies == "all" or visit.site.jobs.under_way("duplicates", ""):
        return False
    return is_quick(visit.collection, "duplicates")


def _results(visit: Visit, asked: SearchForm, within: Filters, folds: bool) -> ResultList:
    visit.require("index")
    if semantic := asked.semantic and has_encoder():
        visit.require("semantic")
    how: dict[str, Any] = {"expand": asked.expand, "semantic": semantic, "within": within, "fold": folds}
    return list_results(visit.collection, asked.q, **how)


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
    visit.require_documents()
    found, notices = None, []
    try:
        found = find(within := _within(visit, asked))
        if not getattr(found, "total", found):
            notices = why_nothing_passes(visit.collection, within)
    except EstanteError as error:
        if not error.code.startswith(_MENDABLE):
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
