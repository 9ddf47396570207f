"""The first page: what the collection holds, and all that awaits its owner."""

from typing import Annotated

from fastapi import APIRouter, Form
from starlette.responses import Response

from estante import EstanteError, count_languages, last_addition
from estante.api.messages import locales
from estante.api.page import FILE_BYTES, MIB, given_language
from estante.web.intake import Intake, Outcome
from estante.web.pages.adding import fingerprint
from estante.web.responses import go
from estante.web.site import local
from estante.web.uploads import UPLOAD_BYTES
from estante.web.visit import Skip, Visiting
from estante.web.wording import COOKIE

router = APIRouter()

YEAR_SECONDS = 365 * 24 * 3600
#: The left-out files that are listed at a time.
LISTED = 200


@router.get("/")
def start(visit: Visiting, job: str = "", skip: Skip = 0) -> Response:
    collection, site = visit.collection, visit.site
    if site.jobs.idle and not collection.read_only:
        Intake(site.uploads, collection).list_lost()
    count, languages, doubt = len(collection.documents), {}, None
    try:
        languages = count_languages(collection)
    except EstanteError as error:
        doubt = error.message
    last = site.jobs.last("add", "undo")
    return visit.page(
        "start",
        count=count,
        language=given_language(collection),
        languages=languages,
        doubt=doubt,
        read_only=collection.read_only,
        job_gone=job == "gone",
        addition=last_addition(collection),
        outcome=last.result if last and isinstance(last.result, Outcome) else None,
        undone=last and (last.kind, last.state) == ("undo", "done"),
        questions=[] if collection.read_only else site.uploads.questions(),
        left_out=collection.additions.left_out(),
        fingerprint=fingerprint,
        skip=skip,
        size=LISTED,
        owed=collection.owed_removals(),
        removing=site.jobs.under_way("remove"),
        limits={"file": FILE_BYTES // MIB, "upload": UPLOAD_BYTES // MIB // 1024},
    )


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
