"""Key terms on the left, and one term's neighbours on the right (Granada 2011, Figure 5.2)."""

from dataclasses import replace
from itertools import pairwise
from typing import Annotated, Any
from urllib.parse import quote, unquote

from fastapi import APIRouter, Depends, Form, UploadFile
from pydantic import BaseModel, Field
from starlette.responses import Response

from estante import EstanteError, Term, TermEntry, TermLink, Thesaurus, export_thesaurus
from estante.api.choices import default_base_uri
from estante.api.judging import judge_name, link_reviews, review_link
from estante.api.messages import UnknownNameError
from estante.api.page import UnknownTermError, has_glossary
from estante.api.thesaurus import (
    absent_concepts,
    built_methods,
    check_glossary,
    export_terms,
    glossary_entry,
    glossary_summary,
    hold_glossary,
    key_terms,
    stored_thesaurus,
    take_glossary,
)
from estante.api.thesaurus_edits import LONGEST_LABEL, LONGEST_TEXT, describe_edit, thesaurus_history
from estante.web.builds import NotBuiltError
from estante.web.drawings import ring
from estante.web.responses import go
from estante.web.site import local, url
from estante.web.visit import Visit, Visiting

router = APIRouter()

TERMS, LINKS = 40, 10
#: The most links that get their evidence, and the most absent entries of a glossary that are listed.
EVIDENCED, ABSENT = 60, 500
#: Holds the name of whoever approves and rejects links, until the browser closes.
REVIEWER = "estante-reviewer"
#: The extension of each format's file.
EXTENSIONS = {"csv": "csv", "skos": "ttl", "solr": "txt", "xml": "xml", "word2vec": "vec"}


class View(BaseModel):
    """What the screen lists beside a term. Every link and form passes it on."""

    method: str = ""
    skip: int = Field(default=0, ge=0, le=10**9)
    #: The list holds the glossary's terms, the fields, or the terms of one `field`.
    glossary: bool = False
    fields: bool = False
    field: str = ""
    #: All the term's links, beyond the first and those that SKOS states.
    every: bool = False


def stored(visit: Visit, method: str | None) -> Thesaurus:
    """A thesaurus as it was last built."""
    if (found := stored_thesaurus(visit.collection, method or None)) is None:
        raise NotBuiltError("thesaurus", method or "")
    return found


def glossary_terms(visit: Visit, thesaurus: Thesaurus) -> list[Term]:
    """The terms that the user's glossary has, if there is one."""
    return key_terms(visit.collection, thesaurus) if has_glossary(visit.collection) else []


@router.get("/thesaurus")
def browse(visit: Visiting, view: Annotated[View, Depends()], term: str = "", done: str = "") -> Response:
    """`done` is the revision that was just made."""
    visit.require_documents()
    collection, page = visit.collection, slice(view.skip, view.skip + TERMS)
    with stored(visit, view.method) as thesaurus:
        listed = glossary_terms(visit, thesaurus) if view.glossary else None
        if view.field:
            fields, shown = thesaurus.fields(), thesaurus.term(term)
            if view.field not in fields and shown:  # an edit or a rebuild has renamed it
                view = view.model_copy(update={"field": shown.field})
            listed = fields.get(view.field, [])
        terms = thesaurus.terms(TERMS, view.skip) if listed is None else listed[page]
        term = term.strip() or (terms[0].label if terms else "")
        history = thesaurus_history(collection) if done else []
        return visit.page(
            "thesaurus",
            method=thesaurus.method,
            formats=EXTENSIONS,
            terms=terms,
            total=len(thesaurus if listed is None else listed),
            size=TERMS,
            fields=thesaurus.field_sizes(),
            absent=absent_concepts(collection, thesaurus) if view.glossary else [],
            most_absent=ABSENT,
            asked=term,
            following=_following(terms, thesaurus.term(term)),
            concept=glossary_entry(collection, term),
            judge=_reviewer(visit),
            done=next((each for each in history if each.id == done and not each.undone), None),
            unchanged=done == "nothing",
            describe=describe_edit,
            longest={"label": LONGEST_LABEL, "text": LONGEST_TEXT},
            **_described(visit, thesaurus, term, view),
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
        return visit.download(name, lambda path: export_thesaurus(thesaurus, path, format, base_uri=base))


@router.get("/thesaurus/terms.xlsx")
def term_list(visit: Visiting, method: str = "") -> Response:
    with stored(visit, method) as thesaurus:
        return visit.download("terms.xlsx", lambda path: export_terms(thesaurus, path))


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
    view: Annotated[View, Depends()],
    judge: str,
    term: str,
    related: str,
    verdict: str = "",
    relation: str | None = None,
) -> Response:
    """`relation` is the type that was on the screen. Without a `verdict`, the review is taken back."""
    with stored(visit, view.method) as thesaurus:
        review_link(visit.collection, thesaurus, judge, term, related, verdict or None, relation)
    with stored(visit, view.method) as thesaurus:  # an open one keeps the curation that it first read
        entry, other = thesaurus.entry(term), thesaurus.entry(related, 0).term
        known = (*entry.links, *thesaurus.stated(term), *thesaurus.dropped(term))
        link = next((x for x in known if x.key == other.key), TermLink(other.key, other.label, 0, 0.0))
        judge = judge_name(visit.collection, judge)
        return visit.page(
            "thesaurus_reviewed", judge=judge, link=link, **_reviewed(visit, thesaurus, entry, view)
        )


@router.post("/thesaurus/glossary")
def glossary(visit: Visiting, file: UploadFile, method: str = "") -> Response:
    """Show what was read, before it replaces anything."""
    with visit.site.uploads.as_file(name := file.filename or "", file.file) as path:
        check = check_glossary(visit.collection, path)
    held: dict[str, Any] = {"id": hold_glossary(visit.collection, check), "summary": glossary_summary(check)}
    return visit.page("thesaurus_glossary", name=name, method=method, check=check, **held)


@router.post("/thesaurus/glossary/keep")
def keep_glossary(visit: Visiting, id: str, keep: Annotated[bool, Form()], method: str = "") -> Response:
    take_glossary(visit.collection, id, keep=keep)
    then = url("/thesaurus", glossary=1, method=method)
    return go(f"/jobs/{visit.site.build('thesaurus', method, then).id}" if keep else then)


def _following(terms: list[Term], term: Term | None) -> str:
    return next((after.label for one, after in pairwise(terms) if one == term), "")


def _reviewer(visit: Visit) -> str:
    try:
        return judge_name(visit.collection, unquote(visit.request.cookies[REVIEWER]))
    except (KeyError, EstanteError):
        return ""


def _described(visit: Visit, thesaurus: Thesaurus, term: str, view: View) -> dict[str, Any]:
    try:
        entry = thesaurus.entry(term)
    except UnknownTermError as error:
        return {"entry": None, "nearest": error.nearest, **_viewed(visit, view)}
    values = _reviewed(visit, thesaurus, entry, view)
    first = entry.links if view.every else entry.links[:LINKS]
    shown = {link.key: link for link in (*first, *thesaurus.stated(term))}
    shown |= {link.key: link for link in entry.links if link.tally or link.key in values["reviews"]}
    evidence = [thesaurus.evidence(term, link.label) for link in list(shown.values())[:EVIDENCED]]
    dropped, merged = thesaurus.dropped(term), thesaurus.merged(term)
    # A link that the method lacks goes when the judges tie, but its reviews must stay within reach.
    listed = shown.keys() | {link.key for link in dropped}
    tied = [TermLink(x.key, x.label, 0, 0.0) for x in values["reviewed"] if x.key not in listed]
    return values | {
        "links": list(shown.values()),
        "unshown": sum(link.key not in shown for link in entry.links),
        "evidence": evidence,
        "aside": dropped + tied,
        "offered": thesaurus.definitions(term),
        "merged": merged,
        "counted": {label: thesaurus.counted(label) for label in (term, *(x.label for x in shown.values()))},
        "inherited": thesaurus.inherited(term),
    }


def _reviewed(visit: Visit, thesaurus: Thesaurus, entry: TermEntry, view: View) -> dict[str, Any]:
    """What a review may change."""
    first = replace(entry, links=entry.links[:LINKS])
    spokes, chords = ring(first, [thesaurus.entry(link.label, LINKS) for link in first.links])
    reviews = link_reviews(visit.collection, thesaurus, entry.term.label)
    given = {other.key: each for other, each in reviews.items()}
    values = {"entry": entry, "spokes": spokes, "chords": chords, "reviews": given, "reviewed": list(reviews)}
    return values | _viewed(visit, view)


def _viewed(visit: Visit, view: View) -> dict[str, Any]:
    return {"view": view.model_dump(), "writable": not visit.collection.read_only}
