"""One Estante for each folder of collections: a second start finds the first. It imports no server."""

import os
import threading
import time
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from estante.api.messages import EstanteError
from estante.web.browser import redirect_page

#: How long the other Estante has to finish starting or stopping.
WAIT_SECONDS = 60
_LOG_BYTES = 2**20


def default_folder() -> Path:
    """Not in Documents: OneDrive and iCloud would upload the texts, and can damage an open database."""
    return Path.home() / "Estante Collections"


class Instance:
    """Its files are in the folder of collections, where a sandboxed browser (a snap) can read them too."""

    def __init__(self, folder: Path) -> None:
        self._private = folder.resolve() / ".estante"
        self._address = self._private / "address"
        self.log = self._private / "log.txt"
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._private.mkdir(mode=0o700, exist_ok=True)
        except OSError as error:
            raise EstanteError("shelf.no-folder", path=folder) from error

    @contextmanager
    def claim(self) -> Iterator[str | None]:
        """Give the address of the one that is running, or None, and be that one for the block."""
        lock, deadline = FileLock(self._private / "running.lock"), time.monotonic() + WAIT_SECONDS
        while time.monotonic() < deadline:
            try:
                held = lock.acquire(timeout=0.2)  # a lock ends with its process, however that ends
            except Timeout:
                if address := self._published():
                    yield address
                    return
                continue
            with held:
                self.withdraw()
                try:
                    yield None
                finally:
                    self.withdraw()
            return
        raise EstanteError("shelf.not-answering")

    def publish(self, address: str) -> None:
        self._write(self._address, address)

    def withdraw(self) -> None:
        """From now on, another start waits for this one to end."""
        for file in (self._address, self._private / "open.html"):
            with suppress(OSError):
                file.unlink()

    def browse(self, address: str) -> threading.Thread:
        """Open the browser on a private page that leads to `address`: anyone can read a command line."""
        self._write(page := self._private / "open.html", redirect_page(address))
        (thread := threading.Thread(target=webbrowser.open, args=[page.as_uri()], daemon=True)).start()
        return thread

    @contextmanager
    def logging(self) -> Iterator[None]:
        """Write to the log what a terminal would show."""
        long = self.log.exists() and self.log.stat().st_size > _LOG_BYTES
        with (
            self.log.open("w" if long else "a", buffering=1, encoding="utf-8", errors="replace") as log,
            redirect_stdout(log),
            redirect_stderr(log),
        ):
            yield

    def _published(self) -> str:
        with suppress(OSError):
            return self._address.read_text("utf-8")
        return ""

    def _write(self, file: Path, text: str) -> None:
        (draft := file.with_suffix(f".{os.getpid()}")).touch(mode=0o600)
        draft.write_text(text, "utf-8")
        draft.replace(file)
