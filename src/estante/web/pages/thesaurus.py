"""Key terms on the left, and one term's neighbours on the right (Granada 2011, Figure 5.2)."""

from typing import Annotated, Any
from urllib.parse import quote, unquote

from fastapi import APIRouter, Form, UploadFile
from starlette.responses import Response

from estante import EstanteError, Term, Thesaurus, export_thesaurus
from estante.api.choices import default_base_uri
from estante.api.judging import judge_name, link_reviews, review_link
from estante.api.messages import UnknownNameError
from estante.api.page import UnknownTermError, has_glossary
from estante.api.thesaurus import built_methods, glossary_entry, key_terms, set_glossary, stored_thesaurus
from estante.web.builds import NotBuiltError
from estante.web.drawings import ring
from estante.web.site import local
from estante.web.visit import Skip, Visit, Visiting, download, go

router = APIRouter()

TERMS, LINKS = 40, 10
#: Holds the name of whoever approves and rejects links, until the browser closes.
REVIEWER = "estante-reviewer"
#: The extension of each format's file.
EXTENSIONS = {"csv": "csv", "skos": "ttl", "solr": "txt", "xml": "xml", "word2vec": "vec"}


def stored(visit: Visit, method: str | None) -> Thesaurus:
    """A thesaurus as it was last built."""
    if (found := stored_thesaurus(visit.collection, method or None)) is None:
        raise NotBuiltError("thesaurus", method or "")
    return found


def glossary_terms(visit: Visit, thesaurus: Thesaurus) -> list[Term]:
    """The terms that the user's glossary has, if there is one."""
    return key_terms(visit.collection, thesaurus) if has_glossary(visit.collection) else []


@router.get("/thesaurus")
def browse(
    visit: Visiting, term: str = "", method: str = "", skip: Skip = 0, glossary: bool = False
) -> Response:
    visit.require_documents()
    with stored(visit, method) as thesaurus:
        listed = glossary_terms(visit, thesaurus) if glossary else None
        terms = thesaurus.terms(TERMS, skip) if listed is None else listed[skip : skip + TERMS]
        term = term.strip() or (terms[0].label if terms else "")
        return visit.page(
            "thesaurus",
            method=thesaurus.method,
            formats=EXTENSIONS,
            terms=terms,
            total=len(thesaurus if listed is None else listed),
            skip=skip,
            size=TERMS,
            glossary=glossary,
            asked=term,
            concept=glossary_entry(visit.collection, term),
            judge=_reviewer(visit),
            **_described(visit, thesaurus, term),
        )


@router.get("/thesaurus/state")
def state(visit: Visiting, method: str) -> Response:
    """Asked apart, since it checks the whole file."""
    return visit.page("thesaurus_state", method=method, current=built_methods(visit.collection).get(method))


@router.get("/thesaurus/download")
def export(visit: Visiting, format: str, method: str = "", base_uri: str = "") -> Response:
    if format not in EXTENSIONS:
        raise UnknownNameError("unknown.thesaurus-format", format, EXTENSIONS)
    with stored(visit, method) as thesaurus:
        name = f"thesaurus.{EXTENSIONS[format]}"
        base = base_uri.strip() or default_base_uri()
        return download(name, lambda path: export_thesaurus(thesaurus, path, format, base_uri=base))


@router.post("/thesaurus/reviewer")
def reviewer(visit: Visiting, judge: Annotated[str, Form()] = "", then: str = "/thesaurus") -> Response:
    """Without a `judge`, the browser forgets the last one."""
    response = go(f"{local(then)}#reviewer")
    name = judge and judge_name(visit.collection, judge)
    response.set_cookie(REVIEWER, quote(name, safe=""), httponly=True, samesite="lax")
    return response


@router.post("/thesaurus/review")
def review(
    visit: Visiting,
    judge: str,
    term: str,
    related: str,
    verdict: str = "",
    method: str = "",
    skip: Skip = 0,
    glossary: bool = False,
) -> Response:
    """Without a `verdict`, the judge's review is taken back."""
    with stored(visit, method) as thesaurus:
        review_link(visit.collection, thesaurus, judge, term, related, verdict or None)
    with stored(visit, method) as thesaurus:  # an open one keeps the curation that it first read
        return visit.page(
            "thesaurus_reviewed",
            method=method,
            skip=skip,
            glossary=glossary,
            judge=judge_name(visit.collection, judge),
            other=thesaurus.entry(related, 0).term,
            **_described(visit, thesaurus, term),
        )


@router.post("/thesaurus/glossary")
def glossary(visit: Visiting, file: UploadFile, method: str = "") -> Response:
    with visit.site.uploads.as_file(file.filename or "", file.file) as path:
        set_glossary(visit.collection, path)
    return go("/thesaurus", glossary=1, method=method)


def _reviewer(visit: Visit) -> str:
    try:
        return judge_name(visit.collection, unquote(visit.request.cookies[REVIEWER]))
    except (KeyError, EstanteError):
        return ""


def _described(visit: Visit, thesaurus: Thesaurus, term: str) -> dict[str, Any]:
    try:
        entry = thesaurus.entry(term, LINKS)
    except UnknownTermError as error:
        return {"entry": None, "nearest": error.nearest}
    spokes, chords = ring(entry, [thesaurus.entry(link.label, LINKS) for link in entry.links])
    evidence = [thesaurus.evidence(term, link.label) for link in entry.links]
    reviews = link_reviews(visit.collection, thesaurus, term)
    shown = {link.key for link in entry.links}
    return {
        "entry": entry,
        "evidence": evidence,
        "spokes": spokes,
        "chords": chords,
        "reviews": {other.key: given for other, given in reviews.items()},
        "aside": [other for other in reviews if other.key not in shown],
    }
