"""The map of the sorted documents, and what any map asks for."""

from typing import Annotated

from fastapi import APIRouter, Query
from starlette.responses import JSONResponse, Response

from estante import last_sorting
from estante.api.maps import openings, sorting_map
from estante.api.page import storable
from estante.web.site import url
from estante.web.visit import MissingError, Visiting

router = APIRouter()

Keys = Annotated[list[Annotated[int, Query(ge=0, lt=2**63)]], Query(alias="key", max_length=100)]


@router.get("/map")
def categories_map(visit: Visiting) -> Response:
    visit.require_documents()
    if last_sorting(visit.collection) is None:
        raise MissingError("sorting", "/categories")
    visit.require("map")
    return visit.page("categories_map", drawn=sorting_map(visit.collection))


@router.get("/map/documents")
def documents(visit: Visiting, keys: Keys) -> Response:
    found = openings(visit.collection, keys)
    return JSONResponse(
        {key: [id_, storable(text), url("/document", id=id_)] for key, (id_, text) in found.items()}
    )
