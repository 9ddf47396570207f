"""The map of the sorted documents, and what any map asks for."""

from typing import Annotated

from fastapi import APIRouter, Query
from starlette.responses import JSONResponse, Response

from estante.api.maps import openings, sorting_map
from estante.api.page import storable
from estante.web.site import url
from estante.web.visit import Visiting

router = APIRouter()

Keys = Annotated[list[Annotated[int, Query(ge=0, lt=2**63)]], Query(alias="key", max_length=100)]


@router.get("/map")
def categories_map(visit: Visiting) -> Response:
    visit.require_sorting()
    visit.require("map")
    return visit.page("categories_map", drawn=sorting_map(visit.collection))


@router.get("/map/documents")
def documents(visit: Visiting, keys: Keys) -> Response:
    found = openings(visit.collection, keys)
    return JSONResponse(
        {key: [id_, storable(text), url("/document", id=id_)] for key, (id_, text) in found.items()}
    )
