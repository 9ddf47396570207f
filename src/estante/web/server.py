"""Listening on a port, and serving until interrupted."""

import ipaddress
import socket
import threading
import webbrowser
from contextlib import suppress

import uvicorn

from estante import EstanteError
from estante.web.app import create_app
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


def run(site: Site, access: Access, listener: socket.socket, *, browse: str | None = None) -> None:
    """Serve until Ctrl-C, opening `browse` in the user's browser."""
    # Connections inherit this. Without it a reply's body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    config = uvicorn.Config(
        create_app(site, access), log_level="warning", ws="none", timeout_graceful_shutdown=3
    )
    if browse:
        threading.Thread(target=webbrowser.open, args=[browse], daemon=True).start()
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])
