"""The audit: drawing a sample, answering it without the model's choice in sight, and its figures."""

from collections.abc import Sequence
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Form, Query, UploadFile
from starlette.responses import Response

from estante import read_audit_answers, write_audit_sample
from estante.api import audit as audits
from estante.api.review import review_categories
from estante.web.jobs import noting
from estante.web.marking import PART, between_words, pieces
from estante.web.responses import from_script, go
from estante.web.site import url
from estante.web.visit import Visit, Visiting

router = APIRouter()

#: Up to this many categories have a button and a digit. More are found by typing: a short list would hint.
KEYED = 9
#: The sample that is proposed, unless it is more than half of the collection.
SIZE = 200
#: With fewer answers the figures would mislead, unless they are the whole sample.
FEWEST = 20
#: A figure with a wider margin than this says nothing, and is not shown.
VAGUE = 0.35
MARGIN, ERROR_RATE = 5, 5
MARGINS, ERROR_RATES = (10, 5, 3, 2, 1), (2, 5, 10, 15, 20)

Percent = Annotated[int, Query(ge=1, le=50)]


@router.get("/audit")
def overview(
    visit: Visiting, margin: Percent = MARGIN, errors: Percent = ERROR_RATE, read: int = 0
) -> Response:
    """`read` counts the answers that a file has just brought."""
    return _overview(visit, margin, errors, read)


def _overview(
    visit: Visit, margin: int = MARGIN, errors: int = ERROR_RATE, read: int = 0, notices: Sequence[str] = ()
) -> Response:
    visit.require_sorting()
    collection = visit.collection
    sample, documents = audits.audit_sample(collection), len(collection.documents)
    answered = sum(each.number is not None for each in sample)
    result = audits.last_audit(collection, margin=margin / 100, error_rate=errors / 100)
    if result and result.drawn - result.unanswered < min(FEWEST, result.drawn):
        result = None
    return visit.page(
        "audit",
        drawn=len(sample),
        answered=answered,
        size=min(SIZE, documents, max(FEWEST, documents // 2)),
        seed=audits.audit_seed(collection) or 0,
        result=result,
        findings=result and audits.audit_findings(result),
        notes=result and audits.audit_notes(result),
        read=read,
        notices=notices,
        back=url("/audit", margin=margin, errors=errors),
        more=max(FEWEST, max(x or 0 for x in result.more_answers.values()) - result.unanswered)
        if result
        else FEWEST,
        vague=VAGUE,
        fewest=min(FEWEST, len(sample)),
        options={"margin": (margin, MARGINS), "errors": (errors, ERROR_RATES)},
    )


@router.post("/audit/draw")
def draw(
    visit: Visiting, size: Annotated[int, Form(ge=1, le=10**9)], beyond: int = 0, seed: int | None = None
) -> Response:
    """It names the sample's size as it was shown, or the new seed, so that a second click draws no more."""
    audits.draw_audit(visit.collection, beyond + size, seed=seed)
    return go("/audit")


@router.get("/audit/answer")
def question(visit: Visiting, id: str | None = None, undone: bool = False) -> Response:
    """The first drawn document that has no answer, or that with this `id`, whose answer may be `undone`."""
    collection = visit.collection
    if not (sample := audits.audit_sample(collection)):
        return go("/audit")
    waiting = [each for each in sample if each.number is None]
    item = next((each for each in waiting if each.id == id), waiting[0] if waiting else None)
    text, answerable = collection.documents[item.id].text if item else "", review_categories(collection)
    many = len(answerable) > KEYED
    return visit.page(
        "audit_answer",
        item=item,
        undone=undone and item is not None and item.id == id,
        pieces=pieces(text, ()),
        rest=text[between_words(text, PART) :],
        many=many,
        findable=answerable if many and not from_script(visit.request) else [],
        offered=[] if many else answerable,
        last=max((each for each in sample if each.number), key=lambda x: x.number or 0, default=None),
        drawn=len(sample),
        answered=len(sample) - len(waiting),
    )


@router.post("/audit/answer")
def answer(
    visit: Visiting, id: str, version: int, category: int | None = None, undecided: bool = False
) -> Response:
    audits.answer_audit(visit.collection, id, category, undecided=undecided, version=version)
    return go("/audit/answer")


@router.post("/audit/undo")
def undo(visit: Visiting, id: str, number: int) -> Response:
    return go("/audit/answer", id=id, undone=audits.undo_audit_answer(visit.collection, number))


@router.get("/audit/sample.xlsx")
def sample_sheet(visit: Visiting) -> Response:
    return visit.download("audit.xlsx", partial(write_audit_sample, visit.collection))


@router.post("/audit/file")
def answers_file(visit: Visiting, file: UploadFile) -> Response:
    with noting([]) as notices, visit.site.uploads.as_file(file.filename or "", file.file) as path:
        read = read_audit_answers(visit.collection, path)
    return _overview(visit, read=read, notices=notices) if notices else go("/audit", read=read)
