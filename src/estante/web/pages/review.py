"""The least sure documents, one at a time."""

from fastapi import APIRouter
from starlette.responses import Response

from estante import Collection, correct_label, last_sorting, relearn, review_queue
from estante.api.review import deciding_spans, label_of, last_correction
from estante.web.marking import PART, pieces
from estante.web.visit import MissingError, Skip, Visiting, go

router = APIRouter()

#: The key of each category, by its place. N, S and U are taken.
KEYS = "1234567890abcdefghijklmopqrtvwxyz"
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
    queue = review_queue(collection, UP_NEXT + 1, category=within or None, skip=skip)
    label = label_of(collection, id) if id is not None else queue[0].label if queue else None
    text = collection.documents[label.id].text if label else ""
    spans = deciding_spans(collection, label, text[:PART]) if label else []
    job = visit.site.jobs.last("relearn") if learned else None
    return visit.page(
        "review",
        moved=job and job.result,
        names=sorting.names,
        keys=KEYS,
        label=label,
        pieces=pieces(text, ((*span, "deciding") for span in spans)),
        cut=len(text) > PART,
        at_head=bool(queue) and queue[0].label == label,
        following=[each for each in queue if each.label != label][:UP_NEXT],
        last=last_correction(collection),
        corrections=len(collection.labels.corrections()),
        within=within,
        skip=skip,
    )


@router.post("/review/correct")
def correct(visit: Visiting, id: str, category: str = "", within: str = "", skip: Skip = 0) -> Response:
    correct_label(visit.collection, id, category or None)
    return go("/review", within=within, skip=skip)


@router.post("/review/undo")
def undo(visit: Visiting, id: str, within: str = "", skip: Skip = 0) -> Response:
    """It names the document, so that it never takes back what someone else corrected meanwhile."""
    visit.collection.labels.undo(id)
    return go("/review", id=id, within=within, skip=skip)


@router.post("/review/relearn")
def learn_again(visit: Visiting) -> Response:
    def work(collection: Collection) -> int:
        """How many documents changed category."""
        before = {label.id: label.category for label in collection.labels}
        return sum(label.category != before.get(label.id) for label in relearn(collection))

    return visit.in_background("relearn", work, "/review?learned=true")
