"""Naming the categories, sorting, and what came of it."""

from collections import defaultdict
from collections.abc import Iterable
from functools import partial
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Form, UploadFile
from pydantic import BaseModel
from starlette.responses import Response

from estante import Category, EstanteError, InputError, read_categories
from estante.api.categorize import last_sorting, sort_documents, stored_categories, suggest_words
from estante.api.page import as_categories, language_for
from estante.api.review import has_model, required_sorting
from estante.web.visit import Visit, Visiting, download

router = APIRouter()

LEAST_ROWS = 3
#: The library words these mistakes for a file's lines; the form has rows.
IN_THE_FORM = {
    "categorize.no-category": "web.categories.too-few",
    "categorize.one-category": "web.categories.too-few",
    "categorize.nameless": "web.categories.nameless",
    "categorize.repeated": "web.categories.repeated",
}


class CategoriesForm(BaseModel):
    """The form as it was typed."""

    name: list[str] = []
    words: list[str] = []
    allow_none: bool = False
    multi_label: bool = False

    @classmethod
    def of(cls, categories: Iterable[Category], **options: bool) -> "CategoriesForm":
        rows = [(category.name, ", ".join(category.words)) for category in categories]
        return cls(name=[name for name, _ in rows], words=[words for _, words in rows], **options)

    def rows(self) -> list[tuple[str, str]]:
        typed = zip(map(str.strip, self.name), map(str.strip, self.words), strict=False)
        return [row for row in typed if any(row)]

    def categories(self) -> list[Category]:
        merged = defaultdict(list)
        for name, words in self.rows():
            merged[name].append(words)
        try:
            return as_categories(merged)
        except InputError as error:
            raise EstanteError(IN_THE_FORM.get(error.code, error.problem), **error.problem.values) from error


@router.get("/categories")
def categories(visit: Visiting) -> Response:
    visit.require_documents()
    collection = visit.collection
    sorting, stored = last_sorting(collection), stored_categories(collection)
    if sorting is None:
        return _page(visit, CategoriesForm.of(stored))
    options = {"multi_label": sorting.multi_label, "allow_none": sorting.options.allow_none}
    form = CategoriesForm.of(stored or map(Category, sorting.names), **options)
    counts = sorting.counts()
    outcome = {
        "counts": counts,
        "keywords": sorting.keywords() if has_model(collection) else {},
        "unsorted": len(collection.documents) - sum(counts.values()),
    }
    return _page(visit, form, outcome=outcome)


@router.post("/categories")
def sort(visit: Visiting, form: Annotated[CategoriesForm, Form()]) -> Response:
    try:
        listed = form.categories()
        language_for(visit.collection)  # a job that failed for this would lose what was typed
    except EstanteError as error:
        return _page(visit, form, status=400, problem=error.message)
    work = partial(
        sort_documents, categories=listed, allow_none=form.allow_none, multi_label=form.multi_label
    )
    return visit.in_background("sort", work, "/categories")


@router.post("/categories/suggestions")
def suggest(visit: Visiting, form: Annotated[CategoriesForm, Form()]) -> Response:
    return _page(visit, form, suggestions=suggest_words(visit.collection, form.categories(), 8))


@router.post("/categories/file")
def from_file(visit: Visiting, file: UploadFile) -> Response:
    with visit.site.uploads.as_file(file.filename or "", file.file) as path:
        return _page(visit, CategoriesForm.of(read_categories(path)))


@router.get("/labels.{extension}")
def labels(visit: Visiting, extension: Literal["xlsx", "csv", "jsonl"]) -> Response:
    return download(f"labels.{extension}", required_sorting(visit.collection).write)


def _page(visit: Visit, form: CategoriesForm, **values: Any) -> Response:
    rows = form.rows()
    rows += [("", "")] * (LEAST_ROWS - len(rows) if len(rows) < 2 else 0)
    defaults: dict[str, Any] = {"outcome": None, "problem": None, "suggestions": None, "back": "/categories"}
    return visit.page("categories", form=form, rows=rows, **defaults | values)
