"""Finding groups, editing them beside their map, and making them the categories."""

from dataclasses import asdict
from functools import partial
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Form
from starlette.responses import Response

from estante import column_names, last_addition, last_sorting, sort_documents, write_categories
from estante.api import discovery_draft as drafts
from estante.api.categories import stored_categories
from estante.api.messages import EstanteError, Message
from estante.api.review import review_categories
from estante.web.filters import FilterForm
from estante.web.responses import go
from estante.web.visit import Visit, Visiting

router = APIRouter(prefix="/discover")

WORDS = 8


class StartForm(FilterForm):
    count: int | None = None
    split: int | None = None
    among: Literal["all", "latest", "column"] = "all"


@router.get("")
def groups(visit: Visiting, group: int | None = None) -> Response:
    """The draft, with one `group`'s documents listed; or else the ways to begin one."""
    visit.require_documents()
    return _page(visit, group)


@router.post("")
def start(visit: Visiting, asked: Annotated[StartForm, Form()]) -> Response:
    visit.require_documents()
    where = asked.filters().where if asked.among == "column" else {}
    if asked.among == "column" and not where:
        return _page(visit, problem=Message("web.discover.no-value"))
    request = drafts.Request(asked.count, asked.split, where, asked.among == "latest")
    return visit.in_background("discover", partial(drafts.start_draft, request=request), "/discover")


@router.post("/again")
def again(visit: Visiting, count: Annotated[int | None, Form()] = None) -> Response:
    return visit.in_background("discover", partial(drafts.find_again, count=count), "/discover")


@router.post("/place")
def place(visit: Visiting) -> Response:
    return visit.in_background("discover", drafts.place_again, "/discover")


@router.post("/rename")
def rename(visit: Visiting, group: int, name: str = "") -> Response:
    paths, steps = drafts.rename_group(visit.collection, group, name)
    return visit.page("discover_undo", paths=paths, steps=steps)


@router.post("/merge")
def merge(visit: Visiting, chosen: Annotated[list[int] | None, Form()] = None) -> Response:
    try:
        return go(_showing(drafts.merge_groups(visit.collection, chosen or [])))
    except EstanteError as error:
        return _page(visit, problem=error.message)


@router.post("/split")
def split(visit: Visiting, group: int) -> Response:
    return visit.in_background("split", partial(drafts.divide_group, group=group), _showing(group))


@router.post("/drop")
def drop(visit: Visiting, group: int, near: int | None = None) -> Response:
    """The page comes back at the group that was `near` it."""
    try:
        drafts.drop_group(visit.collection, group)
    except EstanteError as error:
        return _page(visit, problem=error.message)
    return go("/discover" if near is None else f"/discover#group-{near}")


@router.post("/undo")
def undo(visit: Visiting, steps: int) -> Response:
    drafts.undo_step(visit.collection, steps)
    return go("/discover", news="undone")


@router.post("/discard")
def discard(visit: Visiting) -> Response:
    drafts.discard_groups(visit.collection)
    return go("/categories")


@router.post("/adopt")
def adopt(visit: Visiting, allow_none: Annotated[bool, Form()] = False) -> Response:
    """The categories are saved before the job is queued, so stopping the job takes nothing back."""
    try:
        drafts.adopt_groups(visit.collection)
    except EstanteError as error:
        return _page(visit, problem=error.message)
    last = last_sorting(visit.collection)
    options: dict[str, Any] = (asdict(last.options) if last else {}) | {"allow_none": allow_none}
    return visit.in_background("sort", partial(sort_documents, **options), "/sorting", "/categories")


@router.get("/categories.{extension}")
def scheme_file(visit: Visiting, extension: Literal["xlsx", "txt"]) -> Response:
    scheme = drafts.draft_scheme(visit.collection)
    return visit.download(f"groups.{extension}", partial(write_categories, scheme=scheme))


def _showing(group: int | None) -> str:
    return "/discover" if group is None else f"/discover?group={group}#group-{group}"


def _page(visit: Visit, shown: int | None = None, problem: Message | None = None) -> Response:
    collection, sorting = visit.collection, last_sorting(visit.collection)
    common: dict[str, Any] = {"problem": problem, "status": 400 if problem else 200}
    common |= {"back": "/discover"} if problem else {}
    if drafts.has_draft(collection):
        try:
            draft = drafts.read_draft(collection)
        except drafts.UnplacedError:
            return visit.page("discover_unplaced", **common)
        allow_none = bool(sorting and sorting.options.allow_none)
        return visit.page("discover", draft=draft, shown=shown, words=WORDS, allow_none=allow_none, **common)
    counts, adding = sorting.counts() if sorting else {}, bool(stored_categories(collection))
    sizes = (
        [(each, counts[each.path]) for each in review_categories(collection) if counts.get(each.path)]
        if sorting
        else []
    )
    return visit.page(
        "discover_start",
        adding=adding,
        sizes=sorted(sizes, key=lambda pair: -pair[1]),
        columns=column_names(collection) if adding else [],
        latest=last_addition(collection),
        **common,
    )
