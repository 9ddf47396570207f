"""The ways of answering a request: a page, a problem, a redirection, a download or a picture."""

import shutil
from collections.abc import Callable
from functools import cache
from pathlib import Path
from tempfile import gettempdir
from typing import Any
from urllib.parse import quote

import jinja2
from fastapi import Request
from starlette.background import BackgroundTask
from starlette.responses import (
    FileResponse,
    HTMLResponse,
    JSONResponse,
    PlainTextResponse,
    RedirectResponse,
    Response,
)

from estante.api import choices, page
from estante.api.messages import Message, current_locale, locales, shorten
from estante.web.jobs import noting
from estante.web.site import Site, url
from estante.web.wording import figure, named, percent, said
from estante.web.workflow import stages

#: What any page says first if its address has this `news`, in the words of ``web.news``.
NEWS = ("applied", "undone", "removed")


def render(request: Request, template: str, /, status: int = 200, **values: Any) -> Response:
    """A template in the visitor's language."""
    site: Site | None = request.app.state.site  # the list of collections has none
    home_port = request.app.state.home_port
    path, query = request.url.path, dict(request.query_params)
    news = query.pop("news", None)  # said once: no link from this page carries it on
    common = {
        "news": news if news in NEWS else None,
        "locale": current_locale(),
        "path": path,
        "here": lambda **changes: url(path, **query | changes),
        "back": url(path, **query) if request.method == "GET" else "/",
        "collection_name": site and site.path.resolve().name,
        "home": home_port and f"http://{request.url.hostname}:{home_port}/",
        "access": request.app.state.access,
        "notable": site and site.jobs.noteworthy(),
        "stages": lambda: stages(None),
    }
    return HTMLResponse(_templates().get_template(f"{template}.html").render(common | values), status)


def problem(request: Request, status: int, message: Message) -> Response:
    """JSON for programs, a sentence for the page's scripts, and otherwise a page."""
    if from_program(request):
        cause = message.values["problem"] if message.code.startswith("common.in-") else message
        return JSONResponse({"detail": page.storable(said(message)), "code": cause.code}, status)
    if from_script(request):
        return PlainTextResponse(said(message), status)
    return render(request, "problem", status, message=said(message))


def from_program(request: Request) -> bool:
    return request.url.path.split("/")[1:2] in (["api"], ["openapi.json"])


def from_script(request: Request) -> bool:
    return "hx-request" in request.headers


def go(path: str, /, **query: object) -> Response:
    """Send the browser on to a page."""
    return RedirectResponse(url(path, **query), 303)


def download(request: Request, name: str, write: Callable[[Path], object], shown: str = "") -> Response:
    """The file that `write` makes, sent under the name `shown` and then deleted.

    If writing it gave warnings, a browser gets those first, with a link to the file.
    """
    folder = page.temporary_path(Path(gettempdir()), "download")
    folder.mkdir(mode=0o700)
    try:
        with noting([]) as notices, page.regional_csv():
            write(folder / name)
    except BaseException:
        shutil.rmtree(folder)
        raise
    if notices and "text/html" in request.headers.get("accept", "") and "warned" not in request.query_params:
        shutil.rmtree(folder)
        address = f"{request.url.path}?{request.url.include_query_params(warned=1).query}"
        return render(request, "download", name=shown or name, notices=notices, address=address)
    headers = {"content-disposition": f"attachment; filename*=utf-8''{quote(shown or name, safe='')}"}
    return FileResponse(folder / name, headers=headers, background=BackgroundTask(shutil.rmtree, folder))


def picture(svg: str) -> Response:
    """A drawing as a file of its own, where its styles may apply and nothing may run."""
    policy = {"Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'"}
    return Response(svg, headers=policy, media_type="image/svg+xml")


@cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.ChoiceLoader(
            [jinja2.PackageLoader(__package__), jinja2.FileSystemLoader(page.SHARED_FILES)]
        ),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals |= {helper.__name__: helper for helper in (url, locales, said, named, figure, percent)}
    templates.globals |= {"t": Message, "api": page, "choices": choices}
    templates.filters["shorten"] = shorten
    templates.policies["json.dumps_kwargs"] = page.COMPACT_JSON
    return templates
