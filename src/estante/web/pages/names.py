"""Who and what the documents mention: the list, each name's page, and people's corrections of both."""

from functools import partial
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Form, Query
from starlette.responses import Response

import estante
from estante import EstanteError, NameEdit
from estante.api.categories import stored_categories
from estante.api.filters import why_nothing_passes
from estante.api.name_edits import LONGEST_HEADING, described
from estante.api.name_lookup import name_choices
from estante.api.name_profiles import date_columns, name_at
from estante.api.names import KINDS, NAME_COLUMNS, name_rows, page_of_names
from estante.web.filters import FilterForm
from estante.web.responses import go
from estante.web.visit import Skip, Visit, Visiting
from estante.web.wording import named

router = APIRouter()

NAMES, DOCUMENTS = 100, 10

Typed = Annotated[str, Form()]
Ticked = Annotated[list[str], Form(default_factory=list)]


class NamesForm(FilterForm):
    q: str = ""
    kind: str = ""
    hidden: bool = False
    skip: Skip = 0
    #: The edit that has just been made.
    edit: int = 0


class NameForm(NamesForm):
    name: str = ""
    by: str = ""


@router.get("/names")
def names(visit: Visiting, asked: Annotated[NamesForm, Query()]) -> Response:
    """A fault of a condition is shown beside the form, where it can be mended."""
    collection, found, total = _ready(visit), None, 0
    try:
        within = asked.filters()
        found, total = page_of_names(collection, within, asked.kind, asked.q, asked.hidden, asked.skip, NAMES)
        notices = [] if total else why_nothing_passes(collection, within)
    except EstanteError as error:
        if not error.code.startswith(("tabulation.", "unknown.field")):
            raise
        notices = [error.message]
    scheme = stored_categories(collection) if estante.last_sorting(collection) else []
    values = {"found": found, "total": total, "notices": notices, "columns": estante.column_names(collection)}
    return _page(visit, "names", asked, size=NAMES, categories=scheme, **values)


@router.get("/names.{extension}")
def all_names(
    visit: Visiting, extension: Literal["xlsx", "csv", "gexf"], asked: Annotated[NamesForm, Query()]
) -> Response:
    collection, within, name = _ready(visit), asked.filters(), f"names.{extension}"
    if extension == "gexf":
        chosen: dict[str, Any] = {"kind": asked.kind or (), "within": within}
        return visit.download(name, lambda path: estante.export_name_network(collection, path, **chosen))
    found, _ = page_of_names(collection, within, asked.kind, asked.q, asked.hidden, 0, None)
    return visit.download(name, lambda path: estante.write_table(path, NAME_COLUMNS, name_rows(found)))


@router.get("/name")
def name(visit: Visiting, asked: Annotated[NameForm, Query()]) -> Response:
    collection = _ready(visit)
    try:
        how: dict[str, Any] = {"by": asked.by or None, "skip": asked.skip, "limit": DOCUMENTS}
        profile = estante.describe_name(collection, asked.name, within=asked.filters(), **how)
    except EstanteError as error:
        if error.code not in ("names.choose-one", "search.unknown-entity"):
            raise
        choices = name_choices(collection, asked.name)
        return _page(visit, "name_unknown", asked, status=200 if choices else 404, offer=choices)
    values = {"profile": profile, "dated": date_columns(collection), "longest": LONGEST_HEADING}
    return _page(visit, "name", asked, size=DOCUMENTS, **values)


@router.get("/name/in-document")
def mentioned(visit: Visiting, id: str, start: Skip = 0) -> Response:
    """The page of whoever a document means at one place, which a bare "Silva" would not say."""
    return go("/name", name=name_at(_ready(visit), id, start))


@router.post("/names/merge")
def merge(visit: Visiting, name: Ticked) -> Response:
    edit = estante.merge_names(_ready(visit), chosen := list(filter(str.strip, name)))
    return go("/name", name=chosen[0], edit=edit.number)


@router.post("/names/split")
def split(visit: Visiting, name: Typed, variant: Ticked) -> Response:
    return _to_name(estante.split_name(_ready(visit), name, variant))


@router.post("/names/rename")
def rename(visit: Visiting, name: Typed, heading: Typed = "", kind: Typed = "") -> Response:
    return _to_name(estante.rename_name(_ready(visit), name, heading, kind=kind or None), name)


@router.post("/names/{action}")
def hide(
    visit: Visiting, action: Literal["hide", "unhide"], name: Ticked, asked: Annotated[NamesForm, Query()]
) -> Response:
    edit = estante.hide_names(_ready(visit), name, hidden=action == "hide")
    return go("/names", edit=edit.number, q=asked.q, kind=asked.kind, skip=asked.skip, **asked.query())


@router.post("/names/edits/{number}/undo")
def undo(visit: Visiting, number: int) -> Response:
    estante.undo_name_edit(visit.collection, number)
    return go("/names", news="undone")


def _ready(visit: Visit) -> estante.Collection:
    visit.require_documents()
    visit.require("names")
    return visit.collection


def _to_name(edit: NameEdit, heading: str = "") -> Response:
    return go("/name", name=edit.heading or heading or edit.names[0], edit=edit.number)


def _page(visit: Visit, template: str, asked: NamesForm, **values: Any) -> Response:
    made = reversed(estante.list_name_edits(visit.collection))
    edits = [(edit, described(edit, partial(named, "kind"))) for edit in made]
    return visit.page(
        template, asked=asked, kinds=KINDS, edits=edits, editable=not visit.collection.read_only, **values
    )
