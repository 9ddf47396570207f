"""A document's chains and tree. The view itself is the library's, which also writes it as a file."""

from fastapi import APIRouter
from starlette.responses import Response

from estante import Discourse, discourse_of, tree_svg, write_discourse
from estante.api import choices
from estante.api.discourse_view import DIAGRAM_SENTENCES, document_links, view_markup, view_script, view_style
from estante.api.messages import shorten
from estante.web.builds import ALLOWANCES
from estante.web.responses import picture
from estante.web.site import url
from estante.web.visit import Skip, Visit, Visiting

router = APIRouter()

#: Resolvers that are too slow for a request, however short the document.
_SLOW = ("neural",)
#: How much of a document's id goes into its download's name.
_NAME_CHARACTERS = 80


@router.get("/document/links")
def links(visit: Visiting, id: str, skip: Skip = 0, rules: str = "") -> Response:
    return _view(visit, id, "links", skip, rules or _default())


@router.get("/document/tree")
def tree(visit: Visiting, id: str, skip: Skip = 0, rules: str = "") -> Response:
    return _view(visit, id, "tree", skip, rules or _default())


@router.get("/document/tree.svg")
def diagram(visit: Visiting, id: str, rules: str = "") -> Response:
    return picture(tree_svg(_analysis(visit, id, rules or _default())))


@router.get("/document/discourse.html")
def save(visit: Visiting, id: str, rules: str = "") -> Response:
    analysis = _analysis(visit, id, rules or _default())
    subject = shorten(id.rpartition("/")[2], _NAME_CHARACTERS)
    return visit.download("discourse.html", lambda path: write_discourse([analysis], path, "html"), subject)


@router.post("/document/resolve")
def resolve(visit: Visiting, id: str, rules: str, view: str = "links", skip: Skip = 0) -> Response:
    then = url("/document", id=id, view=view, skip=skip, rules=rules)
    return visit.in_background("discourse", lambda it: document_links(it, id, rules).build(), then)


@router.get("/static/discourse-view.js")
def script() -> Response:
    return Response(view_script(), media_type="text/javascript")


@router.get("/static/discourse-view.css")
def style() -> Response:
    return Response(view_style(), media_type="text/css")


def _view(visit: Visit, id: str, view: str, skip: int, rules: str) -> Response:
    visit.require("discourse", id)
    lag, markup = document_links(visit.collection, id, rules).status().characters, None
    if lag <= (0 if rules in _SLOW else ALLOWANCES["discourse"]):
        analysis = discourse_of(visit.collection, id, rules=rules)
        markup = view_markup(analysis, "tree" if view == "tree" else "chains", skip)
    return visit.page(
        "document_discourse", id=id, view=view, skip=skip, rules=rules, markup=markup, drawn=DIAGRAM_SENTENCES
    )


def _analysis(visit: Visit, id: str, rules: str) -> Discourse:
    visit.require("discourse", id)
    return discourse_of(visit.collection, id, rules=rules)


def _default() -> str:
    return next(iter(choices.discourse_rules()))
