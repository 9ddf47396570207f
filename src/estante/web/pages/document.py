"""One document. Its text shows at once; each analysis arrives as a part of the page."""

from collections import defaultdict
from contextlib import suppress
from typing import Literal

from fastapi import APIRouter
from starlette.responses import Response

from estante import (
    Discourse,
    EstanteError,
    discourse_of,
    document_entities,
    document_language,
    last_sorting,
    similar_documents,
    tree_svg,
)
from estante.api.collection import owe_removal
from estante.api.page import TREE_SENTENCES, page_starts
from estante.api.review import deciding_spans, label_of
from estante.web.drawings import ROW, joints
from estante.web.marking import PART, pieces
from estante.web.visit import Skip, Visit, Visiting, go, picture

router = APIRouter(prefix="/document")

#: How many similar documents are shown, and how many names of each kind.
SIMILAR, NAMES = 5, 40


@router.get("")
def document(
    visit: Visiting,
    id: str,
    view: Literal["text", "names", "links", "tree"] = "text",
    start: Skip = 0,
    end: Skip = 0,
    skip: Skip = 0,
    page: Skip = 0,
) -> Response:
    """The part from character `skip`, or that with a `page`, or with the passage from `start` to `end`."""
    stored, label = visit.collection.documents[id], label_of(visit.collection, id)
    if page and not skip:
        skip = page_starts(stored.text)[:page][-1] // PART * PART
    skip = start // PART * PART if end else skip
    deciding = deciding_spans(visit.collection, label, stored.text[skip : skip + PART])
    spans = [(start, end, "found")] if end else [(skip + a, skip + b, "deciding") for a, b in deciding]
    shown, language = pieces(stored.text, spans, skip), None
    with suppress(EstanteError):  # a document can be read before the collection's language is known
        language = document_language(visit.collection, id)
    return visit.page(
        "document",
        language=language,
        document=stored,
        label=label,
        is_sorted=last_sorting(visit.collection) is not None,
        owed=id in visit.collection.owed_removals(),
        read_only=visit.collection.read_only,
        view=view,
        pieces=shown,
        skip=skip,
        size=PART,
    )


@router.get("/names")
def names(visit: Visiting, id: str, skip: Skip = 0) -> Response:
    visit.require("entities", id)
    found = document_entities(visit.collection, id, guidelines="plain")
    starts: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for entity in found:
        starts[entity.category or "OUTRO"][" ".join(entity.text.split())].append(entity.start)
    kinds = {kind: sorted(own.items(), key=lambda x: -len(x[1]))[:NAMES] for kind, own in starts.items()}
    spans = ((entity.start, entity.end, entity.category or "OUTRO") for entity in found)
    shown = pieces(visit.collection.documents[id].text, spans, skip)
    return visit.page("document_names", id=id, pieces=shown, kinds=kinds)


@router.get("/links")
def links(visit: Visiting, id: str, skip: Skip = 0) -> Response:
    analysis = _discourse(visit, id)
    tied = [link for link in analysis.links() if link.antecedent and skip <= link.anaphor.start < skip + PART]
    spans = (
        (end.start, end.end, "mention") for link in tied for end in (link.anaphor, link.antecedent) if end
    )
    shown = pieces(analysis.text, spans, skip)
    return visit.page("document_links", pieces=shown, links=tied, salient=analysis.salient(6))


@router.get("/tree")
def tree(visit: Visiting, id: str) -> Response:
    analysis = _discourse(visit, id)
    nodes = analysis.tree(TREE_SENTENCES)
    leaves = [node for node in nodes if node.left is None]
    drawn = joints(nodes)
    size = {"width": 8 - min((joint.x for joint in drawn), default=0), "height": ROW * len(leaves)}
    return visit.page("document_tree", analysis=analysis, leaves=leaves, joints=drawn, size=size)


@router.get("/tree.svg")
def full_tree(visit: Visiting, id: str) -> Response:
    return picture(tree_svg(_discourse(visit, id)))


@router.get("/similar")
def similar(visit: Visiting, id: str) -> Response:
    visit.require("index")
    results = similar_documents(visit.collection, id, limit=SIMILAR)
    return visit.page("document_similar", results=results)


@router.post("/remove")
def remove(visit: Visiting, id: str) -> Response:
    """The removal is on disk before it is queued, as the server may stop while it waits behind a build."""
    owe_removal(visit.collection, [visit.collection.documents[id].id])
    return go(f"/jobs/{visit.site.remove_owed('/search').id}")


def _discourse(visit: Visit, id: str) -> Discourse:
    visit.require("discourse", id)
    return discourse_of(visit.collection, id)
