"""The first page: what the collection holds, and putting files in it."""

from typing import Annotated

from fastapi import APIRouter, Form, Request
from pydantic import BaseModel, Field
from starlette.requests import ClientDisconnect
from starlette.responses import Response

from estante import EstanteError, last_sorting
from estante.api.intake import Intake
from estante.api.messages import locales
from estante.api.page import FILE_BYTES, MIB, language_for
from estante.web.site import local
from estante.web.uploads import UPLOAD_BYTES
from estante.web.visit import Visiting, go
from estante.web.wording import COOKIE

router = APIRouter()

YEAR_SECONDS = 365 * 24 * 3600


class AnnouncedFile(BaseModel):
    name: str = Field(min_length=1, max_length=4096)
    size: int = Field(ge=0)


@router.get("/")
def start(visit: Visiting) -> Response:
    collection, job = visit.collection, visit.site.jobs.last("add")
    count, language, doubt = len(collection.documents), None, None
    try:
        language = language_for(collection).code if count else None
    except EstanteError as error:
        doubt = error.message
    return visit.page(
        "start",
        count=count,
        language=language,
        doubt=doubt,
        sorting=last_sorting(collection),
        added=job and job.result,
        questions=dict(visit.site.uploads.questions),
        limits={"file": FILE_BYTES // MIB, "upload": UPLOAD_BYTES // MIB // 1024},
    )


@router.post("/uploads")
def announce(visit: Visiting, files: list[AnnouncedFile]) -> dict[str, object]:
    upload = visit.site.uploads.begin((file.name, file.size) for file in files)
    return {"address": f"/uploads/{upload.id}", "wanted": list(upload.wanted)}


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
        file.path.unlink()
        raise EstanteError("web.start.interrupted")


@router.post("/uploads/{upload_id}")
def read(visit: Visiting, upload_id: str) -> dict[str, str]:
    upload, intake = visit.site.uploads.close(upload_id), Intake(visit.site.uploads.questions)
    files = list(upload.wanted.values())
    job = visit.site.jobs.start("add", lambda collection: intake.add(collection, files, upload.skipped), "/")
    return {"address": f"/jobs/{job.id}"}


@router.post("/columns/{question_id}")
def choose_columns(
    visit: Visiting,
    question_id: str,
    text: Annotated[int | None, Form(ge=0)] = None,
    id: Annotated[int | None, Form(ge=0)] = None,
) -> Response:
    """Columns are named by their places. Without one for the text, the table is left out."""
    questions = visit.site.uploads.questions
    if (question := questions.pop(question_id, None)) is None:
        return go("/")
    names: dict[int | None, str] = dict(enumerate(question.columns))
    if text not in names:
        question.file.path.unlink(missing_ok=True)
        return go("/")
    intake = Intake(questions, names[text], names.get(id))
    return visit.in_background("add", lambda collection: intake.add(collection, [question.file]), "/")


@router.post("/language")
def set_documents_language(visit: Visiting, language: Annotated[str, Form()]) -> Response:
    visit.site.connect(language).close()
    return go("/")


@router.get("/language/{code}")
def set_interface_language(code: str, then: str = "/") -> Response:
    response = go(local(then))
    if code in locales():
        response.set_cookie(COOKIE, code, YEAR_SECONDS, httponly=True, samesite="lax")
    return response


@router.get("/docs")
def describe_api(visit: Visiting) -> Response:
    return visit.page("api", schema=visit.request.app.openapi(), base=str(visit.request.base_url).rstrip("/"))
