"""Putting files in, answering the questions about them, and taking an addition back."""

from collections.abc import Sequence
from functools import partial
from hashlib import sha256
from typing import Annotated, Literal

from fastapi import APIRouter, Form, Request
from pydantic import BaseModel, Field
from starlette.requests import ClientDisconnect
from starlette.responses import Response

from estante import EstanteError, Skipped, last_addition, undo_addition
from estante.api.messages import Message
from estante.api.removal import cancel_removal
from estante.api.table_groups import in_encoding
from estante.web.intake import Decision, Intake
from estante.web.responses import go
from estante.web.uploads import Upload
from estante.web.visit import Visit, Visiting

router = APIRouter()

PREFIX_CHARACTERS = 200

#: A column's place for each group of tables, or nothing.
Places = Annotated[list[str], Form()]
Choices = Annotated[list[str] | None, Form()]


class AnnouncedFile(BaseModel):
    name: str = Field(min_length=1, max_length=4096)
    size: int = Field(ge=0)


@router.post("/uploads")
def announce(visit: Visiting, files: list[AnnouncedFile]) -> dict[str, object]:
    if visit.collection.read_only:
        raise EstanteError("web.intake.read-only")
    arrival = visit.site.uploads.begin([(file.name, file.size) for file in files])
    return {"address": f"/uploads/{arrival.upload.id}", "wanted": list(arrival.wanted)}


@router.put("/uploads/{upload_id}/{place}", status_code=204)
async def receive(request: Request, upload_id: str, place: int) -> None:
    """No byte beyond the announced size, which is within the limit, reaches the disk."""
    file, size = request.app.state.site.uploads.expected(upload_id, place), 0
    try:
        with file.path.open("wb") as stream:
            async for chunk in request.stream():
                if (size := size + len(chunk)) > file.size:
                    break
                stream.write(chunk)
    except ClientDisconnect:
        size = -1
    if size != file.size:
        file.path.unlink(missing_ok=True)
        raise EstanteError("web.start.interrupted")


@router.post("/uploads/{upload_id}")
def read(visit: Visiting, upload_id: str) -> dict[str, str]:
    uploads = visit.site.uploads
    arrival = uploads.close(upload_id)
    job = visit.site.jobs.start("add", lambda collection: Intake(uploads, collection).receive(arrival), "/")
    return {"address": f"/jobs/{job.id}"}


@router.post("/uploads/{upload_id}/stop", status_code=204)
def stop_sending(visit: Visiting, upload_id: str) -> None:
    arrival = visit.site.uploads.close(upload_id)
    Intake(visit.site.uploads, visit.collection).give_up(arrival.upload, Message("web.intake.stopped"))


@router.post("/questions/{upload_id}/columns")
def choose_columns(
    visit: Visiting, upload_id: str, text: Places, id: Places, title: Choices = None, encoding: Choices = None
) -> Response:
    """Tables without a column for the text are left out. Those given another encoding are shown again."""
    if (upload := visit.site.uploads.question(upload_id)) is None or upload.clash:
        return go("/")
    title, encoding = title or [""] * len(text), encoding or [x.encoding or "" for x in upload.tables]
    if not len(text) == len(id) == len(title) == len(encoding) == len(upload.tables):
        raise EstanteError("web.intake.choose-columns")
    for table, *places in zip(upload.tables, title, text, id, strict=True):
        names = {str(place): name for place, name in enumerate(table.columns)}
        table.title_column, table.text_column, table.id_column = map(names.get, places)
    if encoding != [table.encoding or "" for table in upload.tables]:
        groups = zip(upload.tables, encoding, strict=True)
        upload.tables = [each for table, name in groups for each in in_encoding(table, name or None)]
        visit.site.uploads.ask(upload)
        return go("/")
    if any(table.text_column and table.text_column == table.id_column for table in upload.tables):
        raise EstanteError("web.intake.choose-columns")
    return _add(visit, upload, Decision())


@router.post("/questions/{upload_id}/clash")
def settle_clash(
    visit: Visiting,
    upload_id: str,
    choice: Annotated[Literal["keep", "replace"], Form()],
    prefix: Annotated[str, Form(max_length=PREFIX_CHARACTERS, pattern=r"^[^\x00]*$")] = "",
) -> Response:
    if (upload := visit.site.uploads.question(upload_id)) is None or upload.clash is None:
        return go("/")
    if choice == "replace":  # under the names that were shown
        return _add(visit, upload, Decision(*upload.clash.tried, replace=True))
    if not (prefix.strip() or upload.clash.by_file):
        raise EstanteError("web.intake.no-prefix")
    return _add(visit, upload, Decision(prefix.lstrip(), upload.clash.by_file))


@router.post("/questions/{upload_id}/cancel")
def cancel(visit: Visiting, upload_id: str) -> Response:
    uploads = visit.site.uploads
    if (upload := uploads.question(upload_id)) and uploads.claim(upload):
        uploads.forget(upload.id, upload.files)
    return go("/")


@router.get("/undo")
def offer_undo(visit: Visiting) -> Response:
    addition = last_addition(visit.collection)
    return visit.page("undo", addition=addition) if addition else go("/")


@router.post("/undo")
def undo(visit: Visiting, number: int) -> Response:
    """`number` names the addition that was on the screen, so a second click takes back no other."""
    jobs, work = visit.site.jobs, partial(undo_addition, number=number)
    return go(
        f"/jobs/{(jobs.under_way('undo', str(number)) or jobs.start('undo', work, '/', str(number))).id}"
    )


@router.post("/left-out/dismiss")
def dismiss(visit: Visiting, shown: str) -> Response:
    """A list that has changed since it was `shown` is shown again instead."""
    left_out = visit.collection.additions.left_out()
    if shown == fingerprint(left_out):
        visit.collection.additions.dismiss([file.path for file in left_out])
    return go("/")


@router.post("/removals")
def remove_owed(visit: Visiting) -> Response:
    return go(f"/jobs/{visit.site.remove_owed().id}")


@router.post("/removals/cancel")
def keep_owed(visit: Visiting) -> Response:
    cancel_removal(visit.collection, visit.collection.owed_removals())
    return go("/")


def fingerprint(left_out: Sequence[Skipped]) -> str:
    return sha256(ascii([file.path for file in left_out]).encode()).hexdigest()[:16]


def _add(visit: Visit, upload: Upload, decision: Decision) -> Response:
    uploads = visit.site.uploads
    if not uploads.claim(upload):
        return go("/")
    return visit.in_background(
        "add", lambda collection: Intake(uploads, collection).add(upload, decision), "/"
    )
