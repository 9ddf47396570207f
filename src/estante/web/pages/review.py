"""The review's documents, one at a time or as a workbook."""

from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Query, UploadFile
from starlette.responses import Response

from estante import (
    Collection,
    correct_label,
    read_review_answers,
    relearn,
    review_queue,
    write_review,
)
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
from estante.api.teaching import learns_unasked, unlearned_answers
from estante.web.learner import BATCH
from estante.web.marking import PART, pieces
from estante.web.responses import from_script, go
from estante.web.site import url
from estante.web.visit import Skip, Visit, Visiting

router = APIRouter()

#: Up to `KEYED` categories all have a button and a digit of their own. Of more, the `LIKELIEST` do.
KEYED, LIKELIEST = 9, 5
UP_NEXT = 3
SHEET_SIZE = 50


@router.get("/review")
def review(
    visit: Visiting,
    within: str = "",
    skip: Skip = 0,
    id: str | None = None,
    learned: bool = False,
    past: str = "",
    undone: bool = False,
) -> Response:
    """The head of the queue, or the document with this `id`.

    `past` has just been skipped, and learning may have moved it to the very next place. With `undone`, the
    answer about `id` has just been taken back.
    """
    collection, sorting = visit.collection, visit.require_sorting()
    scheme, answerable = stored_categories(collection), review_categories(collection)
    if within not in {each.path for each in scheme}:  # renamed since the address was made
        within = ""
    if id is not None and id not in collection.documents:  # or removed
        id = None
    visit.site.learner.consider(collection)
    queue = review_queue(collection, UP_NEXT + 2, category=within or None, skip=skip)
    queue = [each for each in queue if each.label.id != past]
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
        undone=undone and id is not None,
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
        recorded=job and job.result,
        size=SHEET_SIZE,
        within=within,
        skip=skip,
        **_learning(visit),
    )


@router.get("/review/learning")
def learning(visit: Visiting) -> Response:
    visit.site.learner.consider(visit.collection)
    return visit.page("review_learning", **_learning(visit))


def _learning(visit: Visit) -> dict[str, Any]:
    return {
        "learning": visit.site.learner.last,
        "unlearned": unlearned_answers(visit.collection),
        "unasked": learns_unasked(visit.collection),
        "batch": BATCH,
    }


@router.post("/review/correct")
def correct(
    visit: Visiting,
    id: str,
    version: int,
    category: Annotated[tuple[int, ...], Query()] = (),
    within: str = "",
    skip: Skip = 0,
) -> Response:
    """It names the text that was read and the category by its identity, so neither can have changed."""
    correct_label(visit.collection, id, category, version=version)
    return go("/review", within=within, skip=skip)


@router.post("/review/undo")
def undo(visit: Visiting, id: str, number: int, within: str = "", skip: Skip = 0) -> Response:
    """It names the correction, so that it never takes back another."""
    undone = undo_correction(visit.collection, id, number)
    return go("/review", id=id, undone=undone, within=within, skip=skip)


@router.post("/review/relearn")
def learn_again(visit: Visiting, within: str = "", back: bool = False) -> Response:
    """With `back`, it was asked for on the Sorting screen."""
    then = "/sorting" if back else url("/review", learned="true", within=within)
    return visit.in_background("relearn", _relearn, then)


@router.get("/review/doubts.xlsx")
def workbook(
    visit: Visiting, size: Annotated[int, Query(ge=1, le=10_000)] = SHEET_SIZE, within: str = ""
) -> Response:
    return visit.download(
        "doubts.xlsx", partial(write_review, visit.collection, size=size, category=within or None)
    )


@router.post("/review/file")
def answers_file(visit: Visiting, file: UploadFile, within: str = "") -> Response:
    """It is read in the job, whose page names the rows that were passed over."""
    opened = visit.site.uploads.for_later(file.filename or "", file.file)

    def work(collection: Collection) -> int:
        with opened as path:
            recorded = read_review_answers(collection, path)
        relearn(collection)
        return recorded

    return visit.in_background("relearn", work, url("/review", learned="true", within=within))


def _relearn(collection: Collection) -> None:
    """A job's result is kept, and a `Sorting` would keep its model in memory."""
    relearn(collection)
