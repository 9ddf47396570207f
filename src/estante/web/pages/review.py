"""The least sure documents, one at a time."""

from fastapi import APIRouter
from starlette.responses import Response

from estante import correct_label, last_sorting, relearn, review_queue
from estante.api.categories import stored_categories
from estante.api.review import (
    correction_number,
    deciding_spans,
    label_of,
    last_correction,
    likeliest_categories,
    review_categories,
    undo_correction,
)
from estante.web.marking import PART, pieces
from estante.web.site import url
from estante.web.visit import MissingError, Skip, Visiting, from_script, go

router = APIRouter()

#: Up to `KEYED` categories all have a button and a digit of their own. Of more, the `LIKELIEST` do.
KEYED, LIKELIEST = 9, 5
UP_NEXT = 3


@router.get("/review")
def review(
    visit: Visiting, within: str = "", skip: Skip = 0, id: str | None = None, learned: bool = False
) -> Response:
    """The head of the queue, or the document with this `id`."""
    visit.require_documents()
    collection = visit.collection
    if (sorting := last_sorting(collection)) is None:
        raise MissingError("sorting", "/categories")
    scheme, answerable = stored_categories(collection), review_categories(collection)
    if within not in {each.path for each in scheme}:  # renamed since the address was made
        within = ""
    queue = review_queue(collection, UP_NEXT + 1, category=within or None, skip=skip)
    label = label_of(collection, id) if id is not None else queue[0].label if queue else None
    document = collection.documents[label.id] if label else None
    text = document.text if document else ""
    spans = deciding_spans(collection, label, text[:PART]) if label else []
    job, last = visit.site.jobs.last("relearn") if learned else None, last_correction(collection)
    many = len(answerable) > KEYED
    return visit.page(
        "review",
        sorting=sorting,
        learned=bool(job and job.state == "done"),
        # An answer's reply replaces neither the filter nor the finder, and need not carry them.
        scheme=[] if from_script(visit.request) else scheme,
        findable=answerable if many and not from_script(visit.request) else [],
        many=many,
        offered=likeliest_categories(collection, label, LIKELIEST) if label and many else answerable,
        label=label,
        version=document and document.key,
        former=next((each.former for each in queue if each.label == label), None),
        pieces=pieces(text, ((*span, "deciding") for span in spans)),
        cut=len(text) > PART,
        at_head=bool(queue) and queue[0].label == label,
        following=[each for each in queue if each.label != label][:UP_NEXT],
        last=last if last and last.corrected else None,  # a stranded answer is not a saved one
        number=last and correction_number(collection, last.id),
        corrections=len(collection.labels.corrections()),
        within=within,
        skip=skip,
    )


@router.post("/review/correct")
def correct(
    visit: Visiting, id: str, version: int, category: int | None = None, within: str = "", skip: Skip = 0
) -> Response:
    """It names the text that was read and the category by its identity, so neither can have changed."""
    correct_label(visit.collection, id, category, version=version)
    return go("/review", within=within, skip=skip)


@router.post("/review/undo")
def undo(visit: Visiting, id: str, number: int, within: str = "", skip: Skip = 0) -> Response:
    """It names the correction, so that it never takes back another."""
    undo_correction(visit.collection, id, number)
    return go("/review", id=id, within=within, skip=skip)


@router.post("/review/relearn")
def learn_again(visit: Visiting, within: str = "", back: bool = False) -> Response:
    """With `back`, it was asked for on the Categories screen."""
    then = "/categories" if back else url("/review", learned="true", within=within)
    return visit.in_background("relearn", relearn, then)
