"""Reading the scanned pages of a stream of documents, a page to a core, and keeping what was read."""

import hashlib
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import closing, contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from estante.errors import EstanteError
from estante.formats.document import Document
from estante.formats.pages.reflow import reflow
from estante.formats.scans.pages import Pages, Unfinished, Unread, page_ranges
from estante.messages import Message
from estante.progress import log, track

if TYPE_CHECKING:
    from estante.formats.scans.tesseract import Tesseract

T = TypeVar("T")

#: Changes whenever a page would be read otherwise; what was kept is then passed over.
VERSION = 1
#: While a page is being read, the stream runs ahead by at most so many documents, or so many bytes of scans.
_DOCUMENTS_AHEAD, _BYTES_AHEAD = 500, 256 * 2**20

#: A page's text, or why it could not be read.
_Outcome = str | EstanteError
_settings: ContextVar[tuple[Path | None, int | None]] = ContextVar("scans", default=(None, None))


@contextmanager
def reading_scans(folder: Path | None, workers: int | None) -> Iterator[None]:
    """Within the block, OCR uses `workers` cores (None for all) and keeps each page's text in `folder`."""
    token = _settings.set((folder, workers))
    try:
        yield
    finally:
        _settings.reset(token)


def finished(items: Iterable[T], report: Callable[[Unread], None]) -> Iterator[T | Document]:
    """The items in their order, each `Unfinished` one as a whole document, or left out if it has no text."""
    waiting: deque[tuple[Any, dict[int, Future[_Outcome]]]] = deque()

    def oldest() -> Iterator[T | Document]:
        item, scans = waiting.popleft()
        yield from _finish(item, scans, report) if isinstance(item, Unfinished) else [item]

    def must_wait() -> bool:
        unread = [(item, sum(not x.done() for x in scans.values())) for item, scans in waiting if scans]
        return (
            len(waiting) > _DOCUMENTS_AHEAD
            or sum(count for _, count in unread) > 2 * reader.workers
            or sum(len(item.pages.content) for item, _ in unread) > _BYTES_AHEAD
        )

    with closing(_PageReader(*_settings.get())) as reader:
        for item in items:
            if not waiting and not isinstance(item, Unfinished):
                yield item
                continue
            waiting.append((item, reader.start(item.pages) if isinstance(item, Unfinished) else {}))
            while waiting and (all(x.done() for x in waiting[0][1].values()) or must_wait()):
                yield from oldest()
        while waiting:
            yield from oldest()


def _finish(
    document: Unfinished, scans: dict[int, Future[_Outcome]], report: Callable[[Unread], None]
) -> Iterator[Document]:
    if not all(future.done() for future in scans.values()):
        with track("scans.reading", len(scans), file=document.id) as advance:
            for future in scans.values():
                while wait([future], timeout=0.5).not_done:
                    advance(0)  # which is where a user can stop the work
                advance(1)
    texts, causes = list(document.pages.texts), dict[str, tuple[Message, list[int]]]()
    for index, text in enumerate(texts):
        outcome = scans[index].result() if index in scans else ""
        if isinstance(outcome, str):
            texts[index] = f"{outcome}\n{text}".strip()
        if isinstance(outcome, EstanteError) or not texts[index]:
            cause = outcome.message if isinstance(outcome, EstanteError) else Message("scans.no-text")
            causes.setdefault(cause.code, (cause, []))[1].append(index + 1)
    whole = not any(text.strip() for text in texts)
    if whole and len(causes) > 1:  # a file is left out once, for the weightiest reason
        causes = dict([min(causes.items(), key=lambda cause: cause[0] == "scans.no-text")])
    for cause, pages in causes.values():
        values = {"n": len(pages), "total": len(texts), "pages": page_ranges(pages), "cause": cause}
        if cause.code != "scans.no-text":
            cause = Message("scans.pages-unread", **values)
        elif len(pages) < len(texts):
            cause = Message("scans.pages-empty", **values)
        report(Unread(document.pages.path, cause, tuple(pages), whole))
    if not whole:
        yield Document(document.id, reflow(texts), document.metadata, origin=document.origin)


class _PageReader:
    """Threads that each draw a page and wait for a Tesseract process. None starts until it is needed."""

    def __init__(self, folder: Path | None, workers: int | None) -> None:
        self._folder, self.workers = folder, workers or _cores()
        self._threads = ThreadPoolExecutor(self.workers)
        self._tesseract: Tesseract | EstanteError | None = None

    def start(self, pages: Pages) -> dict[int, Future[_Outcome]]:
        """The outcome to come of each scanned page, by index."""
        digest = hashlib.sha256(pages.content).hexdigest()
        futures: dict[int, Future[_Outcome]] = {}
        for index in pages.scans:
            file = self._folder and self._folder / digest[:2] / f"{digest}-{index}-{VERSION}.txt"
            known = _kept(file)
            if known is None and not isinstance(tesseract := self._find(), EstanteError):
                futures[index] = self._threads.submit(_read, tesseract, pages, index, file)
            else:
                futures[index] = Future()
                futures[index].set_result(EstanteError("scans.no-tesseract") if known is None else known)
        return futures

    def _find(self) -> "Tesseract | EstanteError":
        from estante.formats.scans.install import find_tesseract

        if self._tesseract is None:
            try:
                self._tesseract = find_tesseract()
            except EstanteError as error:
                log.warning(error.message)
                self._tesseract = error
        return self._tesseract

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        if self._tesseract is not None and not isinstance(self._tesseract, EstanteError):
            self._tesseract.stop()
        self._threads.shutdown()


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _kept(file: Path | None) -> str | None:
    """A page's text ends in a full line, so that a file cut short is not taken for it."""
    with suppress(OSError, UnicodeError):
        if file and (text := file.read_bytes().decode()).endswith("\f\n"):
            return text[:-2]
    return None


def _read(tesseract: "Tesseract", pages: Pages, index: int, file: Path | None) -> _Outcome:
    from estante.formats.scans.recognition import recognise

    try:
        picture = pages.draw(pages.content, index)
    except EstanteError as error:
        return error
    except Exception:  # the decoders' errors share no narrower base
        return EstanteError("scans.damaged-picture")
    try:
        text = recognise(picture, tesseract)
    except EstanteError as error:
        return error
    if file:
        with suppress(OSError):  # the page would only be read again
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(f"{text}\f\n".encode())
    return text
