"""The application: its routes, and what becomes of each kind of failure."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.responses import FileResponse, Response
from starlette.staticfiles import StaticFiles

from estante import BusyError, EstanteError, IdClashError
from estante.api.messages import Message, speaking
from estante.api.page import MIB, SHARED_FILES, UnknownTermError
from estante.web import endpoints
from estante.web.builds import NotBuiltError
from estante.web.guard import BODY_BYTES, Access, Guard
from estante.web.once import ACTION, Once
from estante.web.pages import (
    adding,
    audit,
    categories,
    discourse,
    discover,
    document,
    duplicates,
    judging,
    maps,
    names,
    review,
    search,
    sorting,
    start,
    tables,
    thesaurus,
    thesaurus_edits,
    work,
)
from estante.web.responses import from_program, problem, render
from estante.web.site import Site
from estante.web.visit import MissingError, Visit
from estante.web.wording import explained, locale_of

RETRY_SECONDS = 5
_SHARED = ("report.css", "map.css", "map.js")
#: `mimetypes` asks Windows's registry, where an editor may have made `.js` plain text, which browsers block.
_MEDIA_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
}


def create_app(site: Site, access: Access | None = None, home_port: int | None = None) -> FastAPI:
    """The ASGI application for one collection. By default: loopback names only, and a new token.

    With a `home_port`, its pages lead back to the list of collections there.
    """

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        site.resume()
        yield
        site.close()

    app = FastAPI(
        title="Estante",
        version=version("estante"),
        description=endpoints.__doc__ or "",
        docs_url=None,  # FastAPI's own pages load their scripts from the internet
        redoc_url=None,
        lifespan=lifespan,
    )
    app.add_middleware(Once)
    for page in (
        start,
        adding,
        work,
        categories,
        discover,
        sorting,
        maps,
        review,
        audit,
        search,
        names,
        tables,
        document,
        discourse,
        duplicates,
        thesaurus,
        thesaurus_edits,
        judging,
    ):
        app.include_router(page.router, include_in_schema=False)
    app.include_router(endpoints.router)
    return guarded(app, access or Access(), site, home_port)


def guarded(app: FastAPI, access: Access, site: Site | None = None, home_port: int | None = None) -> FastAPI:
    """Give an application the guard, the static files and the answers to failures."""
    app.state.site, app.state.access, app.state.home_port = site, access, home_port
    app.add_middleware(Guard, access=access)
    for name in _SHARED:
        app.add_route(f"/static/{name}", partial(_shared, name), include_in_schema=False)
    app.mount("/static", _Static(directory=Path(__file__).with_name("static")))
    app.exception_handler(IdClashError)(endpoints.clash)
    for failure in (EstanteError, OSError):
        app.exception_handler(failure)(_mistake)
    app.exception_handler(NotBuiltError)(_not_built)
    app.exception_handler(MissingError)(_missing)
    app.exception_handler(HTTPException)(_refused)
    app.exception_handler(RequestValidationError)(_invalid)
    app.exception_handler(Exception)(_unexpected)
    return app


class _Static(StaticFiles):
    def file_response(self, full_path: Any, *arguments: Any, **how: Any) -> Response:
        response = super().file_response(full_path, *arguments, **how)
        if kind := _MEDIA_TYPES.get(Path(full_path).suffix):
            response.headers["content-type"] = kind
        return response


def _shared(name: str, _: Request) -> Response:
    return FileResponse(SHARED_FILES / name, media_type=_MEDIA_TYPES[Path(name).suffix])


def _mistake(request: Request, error: Exception) -> Response:
    status = {BusyError: 409, UnknownTermError: 404}.get(type(error), 400)
    return problem(request, status, explained(error))


def _missing(request: Request, error: MissingError) -> Response:
    if ACTION in request.headers:  # its script would take a page for success
        return problem(request, 400, Message(f"web.missing.{error.what}"))
    with request.app.state.site.connect() as collection:
        return Visit(request, collection).page("missing", missing=error)


def _not_built(request: Request, error: NotBuiltError) -> Response:
    """A person is offered the job; for a program it starts at once."""
    site: Site = request.app.state.site
    if ACTION in request.headers:
        return problem(request, 409, Message(f"web.build.{error.kind}"))
    if not from_program(request):
        offer: dict[str, Any] = {"need": error, "running": site.jobs.under_way(error.kind, error.subject)}
        if (whole_page := request.headers.get("hx-current-url")) is None:
            with site.connect() as collection:
                return Visit(request, collection).page("not_built", **offer)
        back = urlsplit(whole_page)._replace(scheme="", netloc="").geturl()
        return render(request, "not_built_offer", back=back, **offer)
    last = site.jobs.last(error.kind)
    if last and last.problem and not last.seen:
        last.seen = True
        return problem(request, 400, last.problem)
    site.build(error.kind, error.subject)
    response = problem(request, 503, Message("web.refused.building"))
    response.headers["Retry-After"] = str(RETRY_SECONDS)
    return response


def _refused(request: Request, error: HTTPException) -> Response:
    codes = {404: "web.refused.unknown", 413: "web.refused.large"}
    message = Message(codes.get(error.status_code, "web.refused.request"), size=BODY_BYTES // MIB)
    return problem(request, error.status_code, message)


def _invalid(request: Request, error: RequestValidationError) -> Response:
    faults = " ".join(f"{'.'.join(map(str, each['loc']))}: {each['msg']}." for each in error.errors()[:5])
    code = "web.refused.invalid" if from_program(request) else "web.refused.request"
    return problem(request, 422, Message(code, faults=faults))


def _unexpected(request: Request, error: Exception) -> Response:
    with speaking(locale_of(request)):  # Starlette calls this one from outside the guard
        return problem(request, 500, explained(error))
