"""Listening on a port, and serving until interrupted."""

import ipaddress
import shutil
import socket
import threading
import webbrowser
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import gettempdir

import uvicorn
from starlette.types import ASGIApp

from estante import EstanteError
from estante.api.page import temporary_path
from estante.web.app import create_app
from estante.web.browser import redirect_page
from estante.web.guard import Access
from estante.web.site import Site, url

PORT = 8765


def listen(host: str, port: int | None) -> socket.socket:
    """A listening socket. Without a `port` it is the usual one, or any if that is taken."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    if port is None:
        with suppress(OSError):
            return socket.create_server((host, PORT), family=family)
    try:
        return socket.create_server((host, port or 0), family=family)
    except OSError as error:
        raise EstanteError("web.server.cannot-listen", host=host, reason=error.strerror) from error


def address_of(listener: socket.socket, access: Access) -> str:
    """What to open in a browser."""
    host, port = listener.getsockname()[:2]
    if ipaddress.ip_address(host).is_unspecified:
        host = socket.gethostname()
    return url(f"http://{f'[{host}]' if ':' in host else host}:{port}/", token=access.token)


def server_for(app: ASGIApp, listener: socket.socket) -> uvicorn.Server:
    # Connections inherit this. Without it a reply's body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    config = uvicorn.Config(  # an access log would hold the token
        app,
        log_level="warning",
        access_log=False,
        ws="none",
        timeout_graceful_shutdown=3,
    )
    return uvicorn.Server(config)


def run(site: Site, access: Access, listener: socket.socket, *, browse: str | None = None) -> None:
    """Serve until Ctrl-C, opening `browse` in the user's browser."""
    server = server_for(create_app(site, access), listener)
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        if browse:
            file = stack.enter_context(redirect_file(browse, site.path))
            threading.Thread(target=webbrowser.open, args=[file.as_uri()], daemon=True).start()
        server.run([listener])


@contextmanager
def redirect_file(address: str, collection: Path) -> Iterator[Path]:
    """A private page that leads to `address`. Every user can read a browser's command line."""
    folder = _private_folder(collection)
    try:
        (file := folder / "estante.html").write_text(redirect_page(address), "utf-8")
        yield file.resolve()
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _private_folder(collection: Path) -> Path:
    """In the collection if it can be private there, since a sandboxed browser (a snap) has its own /tmp."""
    with suppress(OSError):
        (folder := temporary_path(collection, "open")).mkdir(mode=0o700)
        if not folder.stat().st_mode & 0o077:
            return folder
        folder.rmdir()
    (folder := temporary_path(Path(gettempdir()), "open")).mkdir(mode=0o700)
    return folder
