"""Editing the scheme, and sorting by it."""

import json
from collections.abc import AsyncIterator, Sequence
from contextlib import suppress
from dataclasses import asdict
from functools import partial
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Request
from pydantic import TypeAdapter, ValidationError
from starlette.datastructures import FormData, UploadFile
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse, Response

from estante import (
    Collection,
    EstanteError,
    Message,
    last_sorting,
    read_categories,
    sort_documents,
    write_categories,
)
from estante.api import draft
from estante.api.categories import answer_counts, merge_categories, stored_categories, stranded_answers
from estante.api.categorize import suggest_words
from estante.api.discovery_draft import has_draft
from estante.api.page import language_for
from estante.api.review import review_categories
from estante.api.teaching import count_examples, sort_by_examples
from estante.web.guard import BODY_BYTES
from estante.web.jobs import noting
from estante.web.responses import go
from estante.web.site import url
from estante.web.visit import Visit, Visiting
from estante.web.wording import said

router = APIRouter()

OPTIONS = ("allow_none", "multi_label")
KEYWORDS, SUGGESTIONS = 6, 8
_ROWS = TypeAdapter(list[draft.Row])


async def _posted(request: Request) -> AsyncIterator[FormData]:
    """A large scheme is longer than a form's field may be by default."""
    async with request.form(max_part_size=BODY_BYTES) as form:
        yield form


Posted = Annotated[FormData, Depends(_posted)]


@router.get("/categories")
def categories(visit: Visiting, allow_none: bool | None = None, multi_label: bool | None = None) -> Response:
    """A sorting that fails comes back here with its options."""
    visit.require_documents()
    return _page(visit, {"allow_none": allow_none, "multi_label": multi_label})


@router.post("/categories/draft")
def keep(visit: Visiting, form: Posted) -> Response:
    rows = draft.keep_draft(visit.collection, _rows(form, "seen"), _rows(form, "rows"))
    return visit.page("categories_kept", rows=_json(rows))


@router.post("/categories/discard")
def discard(visit: Visiting) -> Response:
    draft.discard_draft(visit.collection)
    return go("/categories")


@router.post("/categories")
def save(visit: Visiting, form: Posted, sort: bool = True) -> Response:
    """The scheme is saved before the job is queued, so stopping the job takes nothing back."""
    options: dict[str, Any] = {name: name in form for name in OPTIONS}
    draft.keep_draft(visit.collection, _rows(form, "seen"), _rows(form, "rows"))
    try:
        draft.save_draft(visit.collection)
    except EstanteError as error:
        mistaken = error.key if isinstance(error, draft.RowError) else None
        return _page(visit, options, error.message, mistaken)
    back = "/categories?" + "&".join(f"{name}={chosen:d}" for name, chosen in options.items())
    if not sort:
        return go(f"{back}&news=applied")
    return visit.in_background("sort", partial(sort_documents, **options), "/sorting", back)


@router.post("/categories/suggestions")
def suggest(visit: Visiting, form: Posted) -> Response:
    scheme = draft.scheme_of(visit.collection, _rows(form, "rows"))
    words = suggest_words(visit.collection, list(scheme.values()), SUGGESTIONS)
    return JSONResponse({key: words.get(category.path, []) for key, category in scheme.items()})


@router.post("/categories/file")
def from_file(visit: Visiting, form: Posted) -> Response:
    """The editor's rows with those of a file, or of an outline that was pasted."""
    if not isinstance(file := form.get("file"), UploadFile):
        raise HTTPException(400)
    try:
        language = language_for(visit.collection).code
    except EstanteError:  # it only chooses among the labels of SKOS
        language = None
    with noting([]) as notices, visit.site.uploads.as_file(file.filename or "", file.file) as path:
        scheme = read_categories(path, language)
    rows = draft.with_loaded(_rows(form, "rows"), scheme, replacing=form.get("replacing") == "true")
    return JSONResponse({"rows": json.loads(_json(rows)), "notice": " ".join(map(said, notices))})


@router.post("/categories/stranded")
def give(visit: Visiting, form: Posted, source: int) -> Response:
    """Give a category the answers of one that is gone."""
    collection, into = visit.collection, str(form.get("into", ""))
    if not into:
        return _page(visit, {}, Message("web.categories.choose-heir"))
    if source in {each.category.id for each in stranded_answers(collection)}:
        merge_categories(collection, source, into)
    return go("/categories")


@router.post("/categories/examples")
def examples(visit: Visiting, form: Posted) -> Response:
    """Sort with a table of labelled texts, and by the categories as they were typed."""
    if not isinstance(file := form.get("file"), UploadFile):
        raise HTTPException(400)
    stored, rows = draft.draft_of(visit.collection)
    if rows != stored and any(row.name.strip() for row in rows):
        try:
            draft.save_draft(visit.collection)
        except EstanteError as error:
            return _page(visit, {}, error.message, error.key if isinstance(error, draft.RowError) else None)
    name, how = file.filename or "", {each: each in form for each in ("extend", "replace_examples")}
    opened = visit.site.uploads.for_later(name, file.file)

    def work(collection: Collection) -> None:
        with opened as path:
            sort_by_examples(collection, path, name, **how)

    return visit.in_background("sort", work, "/sorting", "/categories")


@router.get("/categories.{extension}")
def scheme_file(visit: Visiting, extension: Literal["xlsx", "csv", "txt"]) -> Response:
    scheme = draft.scheme_of(visit.collection, draft.draft_of(visit.collection)[1])
    return visit.download(f"categories.{extension}", partial(write_categories, scheme=list(scheme.values())))


def _rows(form: FormData, name: str) -> list[draft.Row]:
    try:
        return _ROWS.validate_json(str(form.get(name, "[]")))
    except ValidationError:
        raise HTTPException(400) from None


def _json(rows: Sequence[draft.Row]) -> str:
    return _ROWS.dump_json(list(rows)).decode()


def _page(
    visit: Visit, options: dict[str, Any], problem: Message | None = None, mistaken: str | None = None
) -> Response:
    collection = visit.collection
    sorting, (stored, rows) = last_sorting(collection), draft.draft_of(collection)
    counts = sorting.counts() if sorting else {}
    keywords: dict[str, list[str]] = {}
    with suppress(EstanteError):  # the model is erased, or its categories are gone
        keywords = sorting.keywords() if sorting else {}
    answers, keys = answer_counts(collection), {row.id: row.key for row in stored}
    facts = {
        keys[each.id]: {
            "path": each.path,
            "documents": counts.get(each.path, 0),
            "answers": answers.get(each.id or 0, 0),
            "keywords": keywords.get(each.path, [])[:KEYWORDS],
        }
        for each in stored_categories(collection)
        if each.id in keys
    }
    last = asdict(sorting.options) if sorting else {}
    stranded = stranded_answers(collection)
    state = {
        "stored": json.loads(_json(stored)),
        "facts": facts,
        "sorted": bool(sorting),
        "mistaken": mistaken,
    }
    return visit.page(
        "categories",
        rows=_json(rows),
        state=state,
        sorting=sorting,
        options={name: last.get(name) if options.get(name) is None else options[name] for name in OPTIONS},
        examples=count_examples(collection),
        stranded=stranded,
        heirs=review_categories(collection) if stranded else [],
        problem=problem,
        discovering=has_draft(collection),
        back=url("/categories", **{name: str(x) for name, x in options.items() if x is not None}),
        status=400 if problem else 200,
    )
