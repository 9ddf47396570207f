"""Editing the thesaurus: a term, a link, the workbook, the history, and a branch as categories."""

from collections.abc import Callable
from typing import Annotated, Any, Literal
from urllib.parse import quote

from fastapi import APIRouter, Depends, Form, UploadFile
from pydantic import BaseModel
from starlette.responses import RedirectResponse, Response

from estante import EstanteError, ThesaurusEditor
from estante.api import draft
from estante.api import thesaurus_edits as api
from estante.web.pages.thesaurus import View, stored
from estante.web.responses import go
from estante.web.site import url
from estante.web.visit import Skip, Visit, Visiting

router = APIRouter(prefix="/thesaurus")

#: The revisions on a page of the history, and the edits shown of each.
REVISIONS, EDITS = 30, 200

Viewing = Annotated[View, Depends()]
Typed = Annotated[str, Form()]


class TermForm(BaseModel):
    """A term's texts, each with what its box held at first: only a box that was changed is an edit."""

    label: str = ""
    alternatives: str = ""
    definition: str = ""
    note: str = ""
    field: str = ""
    seen: list[str] = []


@router.post("/add")
def add(visit: Visiting, view: Viewing, label: Typed) -> Response:
    return _edit(visit, view, label, lambda editor: editor.add(label))


@router.post("/describe")
def describe(visit: Visiting, view: Viewing, term: str, form: Annotated[TermForm, Form()]) -> Response:
    typed = form.model_dump(exclude={"seen"})
    seen = dict(zip(typed, form.seen, strict=False))
    changed = {
        name: text for name, text in typed.items() if text.splitlines() != seen.get(name, "").splitlines()
    }
    label = changed.pop("label", None)
    if "alternatives" in changed:
        changed["alternatives"] = api.several(changed["alternatives"])

    def change(editor: ThesaurusEditor) -> None:
        editor.describe(term, **changed)
        if label is not None:
            editor.rename(term, label)

    return _edit(visit, view, label or term, change)


@router.post("/define")
def define(visit: Visiting, view: Viewing, term: str, definition: Typed) -> Response:
    return _edit(
        visit, view, term, lambda editor: editor.describe(term, definition=" ".join(definition.split()))
    )


@router.post("/prefer")
def prefer(visit: Visiting, view: Viewing, term: str, label: str) -> Response:
    return _edit(visit, view, label, lambda editor: editor.prefer(term, label))


@router.post("/merge")
def merge(
    visit: Visiting, view: Viewing, term: str, other: Typed, keep: Annotated[Literal["this", "other"], Form()]
) -> Response:
    gone, heir = (other, term) if keep == "this" else (term, other)
    return _edit(visit, view, heir, lambda editor: editor.merge(gone, heir))


@router.post("/delete")
def delete(visit: Visiting, view: Viewing, term: str, following: str = "") -> Response:
    """The page goes on to the `following` term of the list."""
    return _edit(visit, view, following, lambda editor: editor.delete(term))


@router.post("/restore")
def restore(visit: Visiting, view: Viewing, term: str) -> Response:
    return _edit(visit, view, term, lambda editor: editor.restore(term))


@router.post("/link")
def link(visit: Visiting, view: Viewing, term: str, related: Typed, relation: Typed = "") -> Response:
    """Without a `relation`, the link is removed."""
    if relation:
        return _edit(visit, view, term, lambda editor: editor.link(term, related, relation), related)
    return _edit(visit, view, term, lambda editor: editor.unlink(term, related), related)


@router.post("/field")
def rename_field(visit: Visiting, view: Viewing, name: Typed) -> Response:
    renamed = view.model_copy(update={"field": " ".join(name.split())})
    return _edit(visit, renamed, "", lambda editor: editor.rename_field(view.field, name))


@router.post("/undo")
def undo(
    visit: Visiting, view: Viewing, revision: str, redo: bool = False, term: str | None = None
) -> Response:
    """It leads back to the history, or to the `term` whose page it was asked from."""
    changed = api.undo_revision(visit.collection, revision, redo=redo)
    if term is None:
        return RedirectResponse(f"{url('/thesaurus/edits', method=view.method)}#revision-{changed.id}", 303)
    first = changed.edits[0]
    term = "" if first.aspect == "added" else first.term_label
    return go("/thesaurus", term=term, news="" if redo else "undone", **view.model_dump())


@router.get("/edits")
def edits(visit: Visiting, method: str = "", skip: Skip = 0) -> Response:
    return _history(visit, method, skip)


@router.get("/workbook.xlsx")
def workbook(visit: Visiting, method: str = "") -> Response:
    stored(visit, method).close()
    return visit.download(
        "thesaurus-workbook.xlsx",
        lambda path: api.write_thesaurus_workbook(visit.collection, path, method or None),
    )


@router.post("/edits")
def take_workbook(visit: Visiting, file: UploadFile, method: str = "") -> Response:
    stored(visit, method).close()
    try:
        with visit.site.uploads.as_file(file.filename or "", file.file) as path:
            changes = api.read_thesaurus_workbook(visit.collection, path, method or None)
    except EstanteError as error:
        return _history(visit, method, status=400, problem=error.message)
    return _history(visit, method, changes=changes)


@router.post("/categories")
def categories(visit: Visiting, name: str = "", field: str = "", method: str = "") -> Response:
    """The branch joins the draft in the categories' editor, where nothing is saved until someone says so."""
    with stored(visit, method) as thesaurus:
        scheme = api.thesaurus_categories(thesaurus, *filter(None, [name]), field=field or None)
    _, rows = draft.draft_of(visit.collection)
    draft.keep_draft(visit.collection, rows, draft.with_loaded(rows, scheme, replacing=False))
    return go("/categories")


def _edit(
    visit: Visit, view: View, term: str, change: Callable[[ThesaurusEditor], None], related: str = ""
) -> Response:
    """Make an edit, and show `term` with what was done; after the edit of a link, at that link."""
    stored(visit, view.method).close()
    with api.edit_thesaurus(visit.collection, view.method or None) as editor:
        change(editor)
    done = editor.revision.id if editor.revision else "nothing"
    anchor = ""
    if related:
        with stored(visit, view.method) as thesaurus:
            anchor = f"#link-{quote(thesaurus.as_built(related).key.replace(' ', '_'))}"
    return RedirectResponse(url("/thesaurus", term=term, done=done, **view.model_dump()) + anchor, 303)


def _history(visit: Visit, method: str, skip: int = 0, status: int = 200, **news: Any) -> Response:
    with stored(visit, method) as thesaurus:
        deleted = thesaurus.deleted()
    history = api.thesaurus_history(visit.collection)
    values = {"problem": None, "changes": None, "skip": skip, "size": REVISIONS, "total": len(history)} | news
    shown = {"revisions": history[skip : skip + REVISIONS], "most": EDITS, "describe": api.describe_edit}
    return visit.page("thesaurus_edits", status, method=method, deleted=deleted, **shown, **values)
