"""Setting up a study, judging it and reading its results (Granada 2011, sections 5.4 and 6)."""

import re
from contextlib import suppress
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Form
from pydantic import BaseModel, Field
from starlette.responses import Response

from estante import Collection, EstanteError, concordance
from estante.api import judging as api
from estante.api.messages import current_locale, log
from estante.api.page import DEFAULT_METHOD
from estante.web.builds import NotBuiltError
from estante.web.pages.thesaurus import glossary_terms, stored
from estante.web.responses import go, picture
from estante.web.visit import MissingError, Visit, Visiting

router = APIRouter(prefix="/judging")

SUGGESTED, MOST_NEIGHBOURS, CONTEXT_LINES = 20, 50, 40


class StudyForm(BaseModel):
    """The form that sets up a study."""

    terms: str = ""
    methods: list[str] = []
    top: int = Field(default=10, ge=1, le=MOST_NEIGHBOURS)


class Edit(BaseModel):
    """A comment, and what its box held before."""

    comment: str = ""
    seen: str = ""


@router.get("")
def overview(visit: Visiting) -> Response:
    collection = visit.collection
    if not (terms := api.judging_progress(collection)):
        return go("/judging/setup")
    return visit.page("judging", terms=terms)


@router.get("/welcome")
def welcome(visit: Visiting, judge: str = "") -> Response:
    """Where a judge starts and stops. Like the sheet, it leads to no method's list and no one else's work."""
    return visit.page("judging_welcome", terms=api.judging_progress(visit.collection), judge=judge)


@router.get("/context")
def context(visit: Visiting, q: str) -> Response:
    """A term in use, without the concordance's ways on to the thesaurus."""
    try:
        visit.require("index")
    except NotBuiltError:
        visit.site.build("index")
        return visit.page("judging_context", q=q, found=None)
    used = q
    with suppress(NotBuiltError), stored(visit, None) as thesaurus:
        used = thesaurus.counted(q)[0] if q in thesaurus else q
    return visit.page("judging_context", q=q, found=concordance(visit.collection, used, limit=CONTEXT_LINES))


@router.get("/judges")
def people(visit: Visiting) -> Response:
    total = sum(term.total for term in api.judging_progress(visit.collection))
    return visit.page("judging_judges", judges=api.list_judges(visit.collection), total=total)


@router.post("/judges/rename")
def rename(visit: Visiting, judge: str, name: Annotated[str, Form()]) -> Response:
    api.rename_judge(visit.collection, judge, name)
    return go("/judging/judges")


@router.post("/judges/remove")
def remove(visit: Visiting, judge: str) -> Response:
    api.remove_judge(visit.collection, judge)
    return go("/judging/judges", news="removed")


@router.get("/setup")
def setup(visit: Visiting) -> Response:
    visit.require_documents()
    methods, depth = api.study_methods(visit.collection), api.study_depth(visit.collection)
    plan = StudyForm(methods=methods or [DEFAULT_METHOD], top=min(depth or 10, MOST_NEIGHBOURS))
    return _setup(visit, plan)


@router.post("/setup")
def set_up(visit: Visiting, plan: Annotated[StudyForm, Form()]) -> Response:
    terms = [term.strip() for term in re.split(r"[,;\n]", plan.terms) if term.strip()]
    try:
        if not (terms and plan.methods) and not api.study_methods(visit.collection):
            raise EstanteError("thesaurus.empty-study")
        with stored(visit, None) as thesaurus:
            for term in terms:
                thesaurus.entry(term, 1)
    except EstanteError as error:
        return _setup(visit, plan, status=400, problem=error.message)

    def work(collection: Collection) -> None:
        extending = bool(api.study_methods(collection))
        added = api.extend_study(collection, terms, plan.methods, plan.top)
        if extending:  # the job's page shows what is logged as a warning
            log.warning(added)

    return visit.in_background("study", work, "/judging")


@router.post("/withdraw")
def withdraw(visit: Visiting, term: str) -> Response:
    api.withdraw_term(visit.collection, term)
    return go("/judging/setup", news="removed")


@router.get("/sheet")
def sheet(visit: Visiting, judge: str, term: str = "") -> Response:
    """Without a `term`, the judge resumes at the first that is unfinished."""
    if term:
        return _sheet(visit, "judging_sheet", judge, term)
    if not (terms := api.judging_progress(visit.collection, judge)):
        return go("/judging/setup")
    unfinished = next((each for each in terms if each.judged < each.total), terms[0])
    return go("/judging/sheet", judge=judge, term=unfinished.term)


@router.post("/verdict")
def verdict(visit: Visiting, judge: str, term: str, related: str, verdict: str = "") -> Response:
    """Without a `verdict`, the judge's is cleared."""
    api.record_verdict(visit.collection, judge, term, related, verdict or None)
    return _sheet(visit, "judging_saved", judge, term, changed=related)


@router.post("/comment")
def comment(visit: Visiting, judge: str, term: str, related: str, edit: Annotated[Edit, Form()]) -> Response:
    api.record_comment(visit.collection, judge, term, related, edit.comment, seen=edit.seen)
    return _sheet(visit, "judging_commented", judge, term, changed=related)


@router.post("/move")
def move(visit: Visiting, judge: str, term: str, related: str, way: Literal["up", "down"]) -> Response:
    order = [item.related for item in _ranked(api.judging_sheet(visit.collection, judge, term))]
    if related in order:
        place = max(0, order.index(related) + (1 if way == "down" else -1))
        order.remove(related)
        api.order_similar(visit.collection, judge, term, [*order[:place], related, *order[place:]])
    return _sheet(visit, "judging_order", judge, term)


@router.get("/results")
def results(visit: Visiting) -> Response:
    if not api.judges(visit.collection):
        raise MissingError("judgements", "/judging")
    return visit.page("judging_results", results=api.judging_results(visit.collection))


@router.get("/plot.svg")
def plot(visit: Visiting) -> Response:
    return picture(api.results_plot(api.judging_results(visit.collection), current_locale()))


@router.get("/judgements.{extension}")
def export(visit: Visiting, extension: Literal["tsv", "xml", "xlsx"]) -> Response:
    return visit.download(
        f"judgements.{extension}", lambda path: api.export_judgements(visit.collection, path)
    )


def _setup(visit: Visit, plan: StudyForm, status: int = 200, problem: str | None = None) -> Response:
    with stored(visit, None) as thesaurus:
        suggested = glossary_terms(visit, thesaurus)[:SUGGESTED] or thesaurus.terms(SUGGESTED)
    terms = api.judging_progress(visit.collection)
    form = {"plan": plan, "problem": problem, "most": MOST_NEIGHBOURS}
    return visit.page("judging_setup", status, suggested=suggested, terms=terms, **form)


def _sheet(visit: Visit, template: str, judge: str, term: str, **values: Any) -> Response:
    items = api.judging_sheet(visit.collection, judge, term)
    terms = api.judging_progress(visit.collection, judge)
    values |= {"judge": judge, "term": next(each for each in terms if each.term == term)}
    return visit.page(template, terms=terms, items=items, ranked=_ranked(items), **values)


def _ranked(items: list[api.JudgingItem]) -> list[api.JudgingItem]:
    return sorted((item for item in items if item.rank), key=lambda item: item.rank or 0)
