"""Reading scanned pages, one to a core, and keeping the text of each."""

import hashlib
from collections.abc import Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import suppress
from itertools import count
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

from estante.errors import EstanteError, InputError
from estante.formats.isolation import Readers
from estante.formats.scans.pages import Draw, Pages
from estante.formats.scans.tesseract import Tesseract
from estante.progress import log

if TYPE_CHECKING:
    from PIL.Image import Image

#: Changes whenever a page would be read otherwise; what was kept is then passed over.
VERSION = 1
#: A page's text, or why it could not be read.
Outcome = str | EstanteError
#: Ends a kept page, so that a file cut short is not taken for one.
_END = "\f\n"


class PageReader:
    """Each thread has its page drawn in a watched process, then read in one of Tesseract's.

    Nothing starts until a page needs it.
    """

    def __init__(self, folder: Path | None, workers: int | None) -> None:
        self._folder, self._drawers = folder, Readers(workers)
        self.workers = self._drawers.size
        self._threads = ThreadPoolExecutor(self.workers)
        self._tesseract: Tesseract | None = None
        self._sought = self._closed = False
        self._lock, self._numbers = Lock(), count()

    def start(self, pages: Pages) -> dict[int, Future[Outcome]]:
        """The outcome to come of each scanned page, by index."""
        digest, folder = hashlib.sha256(pages.content).hexdigest(), self._folder
        files = {at: folder and folder / digest[:2] / f"{digest}-{at}-{VERSION}.txt" for at in pages.scans}
        kept = {at: _kept(file) for at, file in files.items()}
        unread = [at for at, text in kept.items() if text is None]
        futures: dict[int, Future[Outcome]] = {}
        if unread and (tesseract := self._find()):
            # The file itself may be gone by the time that its pages are drawn.
            (copy := self._drawers.scratch / f"scan-{next(self._numbers)}").write_bytes(pages.content)
            for at in unread:
                futures[at] = self._threads.submit(self._read, tesseract, pages.draw, copy, at, files[at])
            _remove_after(copy, list(futures.values()))
        for at in kept.keys() - futures.keys():
            futures[at] = Future()
            futures[at].set_result(EstanteError("scans.no-tesseract") if (text := kept[at]) is None else text)
        return futures

    def close(self) -> None:
        """Stop the pages that are being read."""
        with self._lock:
            self._closed = True
        self._threads.shutdown(wait=False, cancel_futures=True)
        if self._tesseract:
            self._tesseract.stop()
        self._drawers.close()
        self._threads.shutdown()

    def _find(self) -> Tesseract | None:
        from estante.formats.scans.install import find_tesseract

        if not self._sought:
            self._sought = True
            try:
                self._tesseract = find_tesseract()
            except EstanteError as error:
                log.warning(error.message)
        return self._tesseract

    def _read(self, tesseract: Tesseract, draw: Draw, copy: Path, index: int, file: Path | None) -> Outcome:
        from estante.formats.scans.recognition import recognise

        with self._lock:
            self._check_open()
            # A page has the time and memory of a small file, however large its own is.
            job = self._drawers.submit(copy.parent, _drawn, draw, copy, index)
        try:
            *_, picture = job.results(self._check_open)
            text = recognise(picture, tesseract)
        except EstanteError as error:
            return EstanteError(error.problem) if isinstance(error, InputError) else error
        if file:
            with suppress(OSError):  # the page would only be read again
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes((text + _END).encode())
        return text

    def _check_open(self) -> None:
        if self._closed:
            raise CancelledError


def _drawn(draw: Draw, file: Path, index: int) -> "Iterator[Image]":
    try:
        yield draw(file, index)
    except (EstanteError, MemoryError):
        raise
    except Exception as error:  # the decoders' errors share no narrower base
        raise EstanteError("scans.damaged-picture") from error


def _remove_after(file: Path, futures: list[Future[Outcome]]) -> None:
    def remove(_: object) -> None:
        if all(future.done() for future in reversed(futures)):
            with suppress(OSError):  # its folder goes in the end
                file.unlink()

    for future in futures:
        future.add_done_callback(remove)


def _kept(file: Path | None) -> str | None:
    with suppress(OSError, UnicodeError):
        if file and (text := file.read_bytes().decode()).endswith(_END):
            return text.removesuffix(_END)
    return None
