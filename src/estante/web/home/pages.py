"""The list of collections, and all that is done to a collection as a whole."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path, PurePath
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Form, Request
from starlette.concurrency import run_in_threadpool
from starlette.responses import JSONResponse, Response

from estante import EstanteError, Message, open_collection
from estante.api.page import storable, temporary_path
from estante.api.shelf import LONGEST_NAME, Shelf, folded, foreign_files, is_collection, key_of, write_backup
from estante.web.guard import HEADERS
from estante.web.home import shortcuts
from estante.web.home.servers import Servers
from estante.web.pages.start import set_interface_language
from estante.web.responses import download, go, render
from estante.web.wording import explained

router = APIRouter()
router.add_api_route("/language/{code}", set_interface_language)

#: The most subfolders that are offered.
FOLDERS = 500
#: The longest that the last page has to fetch its styles and scripts. It says when it has them.
FAREWELL_SECONDS = 20

Text = Annotated[str, Form()]


@dataclass(slots=True)
class Home:
    """What the list's server holds for as long as it runs."""

    shelf: Shelf
    servers: Servers
    #: Ends the server after so many seconds.
    stop: Callable[[float], None]
    #: The backups and restorations under way, which stopping would cut short.
    copying: list[str] = field(default_factory=list)

    @contextmanager
    def busy_with(self, name: str) -> Iterator[None]:
        self.copying.append(name)
        try:
            yield
        finally:
            self.copying.remove(name)


def _home(request: Request) -> Home:
    home: Home = request.app.state.home
    return home


AtHome = Annotated[Home, Depends(_home)]


@router.get("/")
def collections(request: Request, home: AtHome, done: str = "", key: str = "") -> Response:
    return _list(request, home, done=done, key=key)


@router.get("/shelf/jobs")
def jobs(request: Request, home: AtHome) -> Response:
    return render(request, "home_jobs", jobs=home.servers.jobs(), key_of=key_of)


@router.post("/shelf/new")
def create(request: Request, home: AtHome, name: Text = "") -> Response:
    try:
        return _enter(request, home, home.shelf.create(name))
    except EstanteError as error:
        return _list(request, home, 400, fault=error.message, typed=name)


@router.post("/shelf/demo")
def demo(request: Request, home: AtHome) -> Response:
    return _enter(request, home, home.shelf.demo())


@router.put("/uploads/backup")
async def restore(request: Request, home: AtHome, name: str = "") -> Response:
    """The body is the file. It becomes a new collection, and never takes the place of one."""
    file = temporary_path(home.shelf.folder, ".backup")
    try:
        with home.busy_with(name):
            with file.open("wb") as copy:
                async for chunk in request.stream():
                    await run_in_threadpool(copy.write, chunk)
            path = await run_in_threadpool(home.shelf.restore, file, PurePath(name).stem)
    finally:
        file.unlink(missing_ok=True)
    return JSONResponse({"address": f"/?done=restored&key={key_of(path)}"})


@router.get("/shelf/elsewhere")
def elsewhere(request: Request, path: str = "") -> Response:
    """A browser tells no page where a folder is, so the server shows its own."""
    # Another site's link must not choose the path: Windows signs in to any network share that it names.
    ours = request.headers.get("sec-fetch-site", "none") in ("same-origin", "none")
    folder = _typed_path(path if ours else "")
    inside, fault = [], None
    try:
        with os.scandir(folder) as entries:
            inside = [Path(each) for each in entries if _is_shown(each)]
    except (OSError, ValueError):
        fault = Message("web.home.no-folder")
    inside = sorted(inside, key=lambda each: folded(each.name))
    return _page(
        request,
        "home_elsewhere",
        folder=storable(str(folder)),
        found=is_collection(folder),
        parent=storable(str(folder.parent)) if folder.parent != folder else None,
        inside=[(each, is_collection(each)) for each in inside[:FOLDERS]],
        more=len(inside) > FOLDERS,
        starts=[Path.home(), *_drives()],
        fault=fault,
    )


@router.post("/shelf/elsewhere")
def include(request: Request, home: AtHome, path: Text) -> Response:
    return _enter(request, home, home.shelf.include(_typed_path(path)))


@router.post("/shelf/shortcut")
def make_shortcut(home: AtHome) -> Response:
    shortcuts.make_shortcuts(home.shelf.folder)
    return go("/", done="shortcut")


@router.post("/shelf/stop")
def stop(request: Request, home: AtHome, anyway: Annotated[bool, Form()] = False) -> Response:
    working = [path.name for path, job in home.servers.jobs().items() if not job.ended] + home.copying
    if anyway or not working:
        home.stop(FAREWELL_SECONDS)
    return _page(request, "home_stop", working=[] if anyway else working)


@router.post("/shelf/stopped")
def stop_now(home: AtHome) -> Response:
    home.stop(0)
    return Response(status_code=204)


@router.get("/collections/{key}")
def enter(request: Request, home: AtHome, key: str) -> Response:
    return _enter(request, home, home.shelf.find(key).path)


@router.get("/collections/{key}/backup")
def back_up(request: Request, home: AtHome, key: str) -> Response:
    found = home.shelf.find(key)
    with home.busy_with(found.name), open_collection(found.path, workers=1) as collection:
        name = f"{storable(found.name)} {date.today()}.estante.zip"
        return download(request, name, lambda file: write_backup(collection, file))


@router.get("/collections/{key}/rename")
def ask_name(request: Request, home: AtHome, key: str) -> Response:
    found = home.shelf.find(key)
    return _page(request, "home_rename", found=found, typed=found.name, fault=None)


@router.post("/collections/{key}/rename")
def rename(request: Request, home: AtHome, key: str, name: Text = "") -> Response:
    found = home.shelf.find(key)
    try:
        home.shelf.check_name(found.path, name)
        was_open = home.servers.is_open(found.path)
        with home.servers.closed(found.path):
            path = home.shelf.rename(found.path, name)
    except (EstanteError, OSError) as error:
        return _page(request, "home_rename", 400, found=found, typed=name, fault=explained(error))
    if was_open:  # it has the same port, so its tabs go on working
        home.servers.open(path)
    return go("/", done="renamed", key=key_of(path))


@router.get("/collections/{key}/delete")
def ask_deletion(request: Request, home: AtHome, key: str) -> Response:
    return _deletion(request, home, key)


@router.post("/collections/{key}/delete")
def delete(request: Request, home: AtHome, key: str, name: Text = "") -> Response:
    found = home.shelf.find(key)
    if folded(name) != folded(storable(found.name)):
        return _deletion(request, home, key, Message("web.home.delete-mistyped"))
    try:
        with home.servers.closed(found.path):
            home.shelf.delete(found.path)
    except (EstanteError, OSError) as error:
        return _deletion(request, home, key, explained(error))
    return go("/", done="deleted")


@router.post("/collections/{key}/exclude")
def exclude(home: AtHome, key: str) -> Response:
    with home.servers.closed(path := home.shelf.find(key).path):
        home.shelf.exclude(path)
    return go("/", done="excluded")


def _list(request: Request, home: Home, status: int = 200, **values: Any) -> Response:
    listed = {
        "collections": home.shelf.collections(),
        "jobs": home.servers.jobs(),
        "key_of": key_of,
        "folder": storable(str(home.shelf.folder)),
        "has_shortcut": shortcuts.places()[0].exists(),
    }
    return _page(
        request, "home", status, **listed | dict.fromkeys(["done", "key", "fault", "typed"], "") | values
    )


def _deletion(request: Request, home: Home, key: str, fault: Message | None = None) -> Response:
    if (found := home.shelf.find(key)).glance is None:
        raise EstanteError("collection.absent", path=found.path)
    others = list(map(storable, foreign_files(found.path)))
    return _page(request, "home_delete", 400 if fault else 200, found=found, others=others, fault=fault)


def _page(request: Request, template: str, status: int = 200, **values: Any) -> Response:
    """Its forms may end at a collection, which is on another port."""
    response = render(request, template, status, longest=LONGEST_NAME, **values)
    response.headers["Content-Security-Policy"] = HEADERS["Content-Security-Policy"].replace(
        "form-action 'self'", f"form-action 'self' http://{request.url.hostname}:*"
    )
    return response


def _enter(request: Request, home: Home, path: Path) -> Response:
    return go(
        f"http://{request.url.hostname}:{home.servers.open(path)}/", token=request.app.state.access.token
    )


def _typed_path(text: str) -> Path:
    """Windows puts quotation marks round a copied path. The database's own path means its folder."""
    path = Path.home() / os.path.expanduser(text.strip().strip('"'))  # noqa: PTH111  (it never raises)
    return path.parent if path.name == "estante.sqlite" else path


def _is_shown(entry: os.DirEntry[str]) -> bool:
    with suppress(OSError):
        return entry.is_dir() and not entry.name.startswith((".", "$")) and storable(entry.path) == entry.path
    return False


def _drives() -> list[Path]:
    if sys.platform != "win32":
        return [Path("/")]
    import psutil

    return [Path(each.mountpoint) for each in psutil.disk_partitions(all=True)]
