"""The list's own server, which lasts until someone stops Estante."""

import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from fastapi import FastAPI

from estante.api.shelf import Shelf
from estante.web.app import guarded
from estante.web.guard import Access
from estante.web.home import pages
from estante.web.home.instance import Instance
from estante.web.home.servers import Servers, own_port
from estante.web.server import address_of, server_for


def create_home(home: pages.Home, access: Access) -> FastAPI:
    app = FastAPI(openapi_url=None)
    app.state.home = home
    app.include_router(pages.router)
    return guarded(app, access)


def serve_shelf(
    folder: Path, instance: Instance, announce: Callable[[str], None], workers: int | None
) -> None:
    """Serve until Ctrl-C or the page's button. `announce` gets the address once it can be opened."""
    shelf, access = Shelf(folder), Access()

    def stop(seconds: float) -> None:
        instance.withdraw()
        timer = threading.Timer(seconds, setattr, [server, "should_exit", True])
        timer.daemon = True
        timer.start()

    with own_port(shelf, shelf.folder / ".estante") as listener, suppress(KeyboardInterrupt):
        servers = Servers(shelf, access, listener.getsockname()[1], workers)
        server = server_for(create_home(pages.Home(shelf, servers, stop), access), listener)
        try:
            instance.publish(address := address_of(listener, access))
            announce(address)
            server.run([listener])
        finally:
            instance.withdraw()
            servers.close()
