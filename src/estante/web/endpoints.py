"""Classify, search, look up terms and find names, from another program.

A failure is ``{"detail": "its cause", "code": "the same in every language"}``. Status 503 means that an
index is being built for the request: repeat it after the seconds in ``Retry-After``.
"""

import json
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request
from pydantic import AfterValidator, BaseModel, ConfigDict, Field
from starlette.responses import JSONResponse

from estante import AddedTerm, Concept, Document, Hit, IdClashError, Label, ListedName, Term, TermLink
from estante.api.adding import add_batch
from estante.api.entities import tag_texts
from estante.api.messages import Message
from estante.api.names import list_entities
from estante.api.page import language_for, storable
from estante.api.review import Doubt, correct_label, label_of, required_sorting, review_queue
from estante.api.search import search_collection
from estante.api.thesaurus import glossary_entry
from estante.web.pages.adding import PREFIX_CHARACTERS
from estante.web.pages.search import filters
from estante.web.pages.thesaurus import stored
from estante.web.visit import Skip, Visiting
from estante.web.wording import said

MOST_DOCUMENTS = 1000

Count = Annotated[int, Query(ge=1, le=1000)]
Storable = Annotated[str, AfterValidator(storable)]
Value = str | bool | int | float | None


class Failure(BaseModel):
    detail: str
    code: str


class ClashFailure(Failure):
    count: int = Field(description="How many ids belong to unrelated texts.")
    ids: list[str] = Field(description="The first of them.")
    answers: int = Field(description="How many of people's answers `replace` would set aside.")
    prefix: str = Field(description="A `prefix` that would keep both.")


router = APIRouter(
    prefix="/api",
    responses={"4XX": {"model": Failure}, 503: {"model": Failure}},
    generate_unique_id_function=lambda route: route.name,
)


class Identified(BaseModel):
    """A catalogue's ids are often numbers."""

    model_config = ConfigDict(coerce_numbers_to_str=True)


class PostedText(Identified):
    id: Storable = Field("", description="Given back with the answer.")
    text: Storable


class TextsRequest(BaseModel):
    documents: list[PostedText] = Field(
        min_length=1,
        max_length=MOST_DOCUMENTS,
        examples=[[{"id": "a1", "text": "O hospital de Recife recebeu novas vacinas."}]],
    )

    def texts(self) -> list[str]:
        return [document.text for document in self.documents]


def _plain_json(metadata: dict[str, Any]) -> Any:
    return json.loads(storable(json.dumps(metadata, ensure_ascii=False, allow_nan=False)))


class PostedDocument(Identified):
    id: str = Field(min_length=1, max_length=4096)
    text: Storable
    metadata: Annotated[dict[str, Value | list[Value]], AfterValidator(_plain_json)] = {}


def _distinct(documents: list[PostedDocument]) -> list[PostedDocument]:
    if len({document.id for document in documents}) < len(documents):
        raise ValueError("an id is repeated")
    return documents


class AddRequest(BaseModel):
    documents: Annotated[list[PostedDocument], AfterValidator(_distinct)] = Field(
        max_length=MOST_DOCUMENTS,
        examples=[[{"id": "a1", "text": "O hospital recebeu novas vacinas.", "metadata": {"ano": 2024}}]],
    )
    prefix: Storable = Field("", max_length=PREFIX_CHARACTERS, description="Put in front of every id.")
    replace: bool = Field(False, description="Let unrelated texts take ids that are in use.")


class AddResponse(BaseModel):
    added: int
    replaced: int
    unchanged: int
    skipped: list[dict[str, str]]


class ClassifyResponse(BaseModel):
    labels: list[Label]


class PostedAnswer(Identified):
    id: Storable
    categories: list[Storable] = Field(description="Paths, the main one first; empty for none of them.")
    version: int | None = Field(None, description="From the review: refused if the text has changed since.")


class AnswersRequest(BaseModel):
    answers: list[PostedAnswer] = Field(
        max_length=MOST_DOCUMENTS, examples=[[{"id": "a1", "categories": ["Saúde", "Economia"]}]]
    )


class SearchResponse(BaseModel):
    total: int
    hits: list[Hit]
    added: list[AddedTerm]
    notice: str | None


class ThesaurusResponse(BaseModel):
    method: str
    term: Term
    links: tuple[TermLink, ...]
    concept: Concept | None


class EntitySpan(BaseModel):
    start: int
    end: int
    text: str
    category: str | None
    type: str | None


class TextEntities(BaseModel):
    id: str
    entities: list[EntitySpan]


class EntitiesResponse(BaseModel):
    documents: list[TextEntities]


@router.post("/classify")
def classify(visit: Visiting, given: TextsRequest) -> ClassifyResponse:
    """Give each text a category by the collection's last sorting. Nothing is stored."""
    sorter, ids = required_sorting(visit.collection).sorter, [document.id for document in given.documents]
    return ClassifyResponse(labels=sorter.labels(ids, sorter.predict_texts(given.texts())))


@router.post("/documents", response_model=AddResponse, responses={409: {"model": ClashFailure}})
def add(visit: Visiting, given: AddRequest) -> object:
    """Add all of these documents, or none. An id that is there already takes an edit of its text.

    An unrelated text under such an id is refused with 409, unless there is a `prefix` or `replace`.
    """
    documents = [Document(x.id, x.text, x.metadata) for x in given.documents]
    return add_batch(visit.collection, documents, sources=["API"], prefix=given.prefix, replace=given.replace)


def clash(_: Request, error: IdClashError) -> JSONResponse:
    """The refusal of `add`, with what a program needs to choose."""
    ids = [example.id for example in error.examples]
    detail = said(Message("web.intake.api-clash", n=error.count, id=ids[0], prefix=error.prefix))
    failure = ClashFailure(
        detail=detail, code=error.code, count=error.count, ids=ids, answers=error.answers, prefix=error.prefix
    )
    return JSONResponse(failure.model_dump(), 409)


@router.get("/review")
def review(visit: Visiting, category: str | None = None, limit: Count = 10, skip: Skip = 0) -> list[Doubt]:
    """The documents that most need a person's answer."""
    required_sorting(visit.collection)
    return review_queue(visit.collection, limit, category=category, skip=skip)


@router.post("/answers")
def answer(visit: Visiting, given: AnswersRequest) -> ClassifyResponse:
    """Record all of these answers, or none. After a batch of them, the sorting learns in the background."""
    collection = visit.collection
    with collection.database.transaction():
        for each in given.answers:
            correct_label(collection, each.id, each.categories, version=each.version)
    visit.site.learner.consider(collection)
    return ClassifyResponse(labels=[label_of(collection, each.id) for each in given.answers])


@router.get("/search", response_model=SearchResponse)
def search(
    visit: Visiting,
    q: str,
    expand: bool = False,
    category: str | None = None,
    entity: str | None = None,
    language: str | None = None,
    limit: Count = 10,
    skip: Skip = 0,
) -> object:
    """Find documents, best first. A query may have a "phrase", a +required word and an -excluded one."""
    within = filters(visit, category, entity, language)
    visit.require("index")
    return search_collection(visit.collection, q, expand=expand, within=within, limit=limit, skip=skip)


@router.get("/thesaurus")
def thesaurus(visit: Visiting, term: str, method: str | None = None, top: Count = 10) -> ThesaurusResponse:
    """A term's related terms, as the judges curated them, and its glossary entry."""
    with stored(visit, method) as built:
        entry, concept = built.entry(term, top), glossary_entry(visit.collection, term)
        return ThesaurusResponse(method=built.method, term=entry.term, links=entry.links, concept=concept)


@router.get("/thesaurus/terms")
def terms(visit: Visiting, method: str | None = None, limit: Count = 100, skip: Skip = 0) -> list[Term]:
    """The terms, from the most typical of the collection down."""
    with stored(visit, method) as built:
        return built.terms(limit, skip)


@router.post("/entities", response_model=EntitiesResponse)
def tag(visit: Visiting, given: TextsRequest) -> object:
    """Find the names in each text. Offsets count Unicode characters. Nothing is stored."""
    language = language_for(visit.collection).code if len(visit.collection.documents) else None
    found = zip(given.documents, tag_texts(given.texts(), language=language), strict=True)
    return {"documents": [{"id": document.id, "entities": entities} for document, entities in found]}


@router.get("/entities")
def names(
    visit: Visiting, kind: str | None = None, category: str | None = None, top: Count = 50
) -> list[ListedName]:
    """The names that the collection mentions most; `kind` is PESSOA, ORGANIZACAO, LOCAL and so on."""
    visit.require("names")
    return list_entities(visit.collection, top=top, kind=kind or (), category=category)
