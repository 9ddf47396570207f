"""The open collections. Each has a server on a port of its own, so a tab can only ever reach its own.

A collection keeps its port from one start to the next, and no other is ever given it: a tab may stay open
for weeks.
"""

import random
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import uvicorn

from estante import BusyError, EstanteError
from estante.api.shelf import Shelf
from estante.web.app import create_app
from estante.web.guard import Access
from estante.web.jobs import UNASKED, Job
from estante.web.server import listen, server_for
from estante.web.site import Site

HOST = "127.0.0.1"
#: Below the ports that systems lend to outgoing connections, and above those that browsers refuse.
PORTS = range(20_000, 32_000)
#: How long a job has to notice that it should stop.
STOP_SECONDS = 10


def own_port(shelf: Shelf, path: Path) -> socket.socket:
    """Listen on the port that `path` had last time or, if that is busy, on one that nothing has had."""
    notes = shelf.notes()
    had = notes.get(path, {}).get("ports", [])
    given = {port for each in notes.values() for port in each.get("ports", [])}
    unused = [port for port in random.sample(PORTS, 100) if port not in given]
    for port in (*had, *unused):
        with suppress(EstanteError):
            listener = listen(HOST, port)
            if port not in had:
                shelf.note(path, ports=[*had, port])
            return listener
    return listen(HOST, 0)


@dataclass(frozen=True, slots=True)
class _Served:
    site: Site
    port: int
    server: uvicorn.Server
    thread: threading.Thread


class Servers:
    """A collection stays open, and its jobs go on, until it is renamed or deleted or Estante stops."""

    def __init__(self, shelf: Shelf, access: Access, home_port: int, workers: int | None = None) -> None:
        self._shelf, self._access, self._home_port, self._workers = shelf, access, home_port, workers
        self._served: dict[Path, _Served] = {}
        self._lock = threading.RLock()

    def open(self, path: Path) -> int:
        """The collection's port."""
        with self._lock:
            served = self._served.get(path)
            if served is None or not served.thread.is_alive():
                site = Site(path, self._workers)
                site.connect().close()  # what is wrong with it is said on the list
                listener = own_port(self._shelf, path)
                port = listener.getsockname()[1]
                server = server_for(create_app(site, self._access, self._home_port), listener)
                thread = threading.Thread(target=_serve, args=[server, listener], daemon=True)
                served = self._served[path] = _Served(site, port, server, thread)
                thread.start()
            return served.port

    def is_open(self, path: Path) -> bool:
        return path in self._served

    def jobs(self) -> dict[Path, Job]:
        """The job that each collection's pages mention."""
        found = {path: served.site.jobs.noteworthy() for path, served in list(self._served.items())}
        return {path: job for path, job in found.items() if job}

    @contextmanager
    def closed(self, path: Path) -> Iterator[None]:
        """Have a collection to oneself. If the block fails, its tabs work again."""
        with self._lock:
            if (job := self.jobs().get(path)) and not job.ended:
                raise BusyError("web.home.working", name=path.name)
            if served := self._served.pop(path, None):
                _stop([served], every_job=False)
            try:
                yield
            except BaseException:
                if served:
                    with suppress(EstanteError, OSError):
                        self.open(path)
                raise

    def close(self) -> None:
        _stop(list(self._served.values()), every_job=True)


def _serve(server: uvicorn.Server, listener: socket.socket) -> None:
    with listener:
        server.run([listener])


def _stop(served: list[_Served], *, every_job: bool) -> None:
    for each in served:
        each.server.should_exit = True
    for each in served:
        each.thread.join()
        for job in each.site.jobs.unfinished():
            job.stopping |= job.stoppable and (every_job or job.kind == UNASKED)
    deadline = time.monotonic() + STOP_SECONDS
    while not all(each.site.jobs.idle for each in served) and time.monotonic() < deadline:
        time.sleep(0.05)
