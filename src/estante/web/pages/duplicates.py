"""The groups of copies, and how a copy differs from its group's first."""

from typing import Any, Literal

from fastapi import APIRouter
from starlette.responses import Response

from estante import Duplicates, compare_documents, find_duplicates
from estante.web.pages.search import SearchForm
from estante.web.visit import Skip, Visit, Visiting

router = APIRouter()

LISTED = 20


@router.get("/duplicates")
def groups(visit: Visiting, group: int = 0, copy: str = "", skip: Skip = 0) -> Response:
    found = _found(visit)
    common: dict[str, Any] = {"asked": SearchForm(), "found": found, "skip": skip, "size": LISTED}
    if not group:
        return visit.page("duplicates", groups=found.groups(LISTED, skip), **common)
    chosen = found.group(group)
    copy = copy or found.copies(group, 1, chosen.size - max(chosen.near, 1))[0].id
    passages = compare_documents(visit.collection, chosen.first.id, copy)
    copies = found.copies(group, LISTED, skip)
    return visit.page("duplicate_group", group=chosen, copies=copies, shown=copy, passages=passages, **common)


@router.get("/duplicates.{extension}")
def table(visit: Visiting, extension: Literal["xlsx", "csv"]) -> Response:
    return visit.download(f"duplicates.{extension}", _found(visit).write)


def _found(visit: Visit) -> Duplicates:
    visit.require_documents()
    visit.require("duplicates")
    return find_duplicates(visit.collection)
