"""Finishing the documents of a stream in their order, while the scanned pages of several are read at once."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, wait
from contextlib import closing, contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any, TypeVar

from estante.errors import EstanteError
from estante.formats.document import Document
from estante.formats.pages.reflow import reflow
from estante.formats.scans.pages import Unfinished, Unread, page_ranges
from estante.formats.scans.workers import Outcome, PageReader
from estante.messages import Message
from estante.progress import track

T = TypeVar("T")

#: While a page is being read, the stream runs ahead by at most so many documents, or so many bytes of scans.
_DOCUMENTS_AHEAD, _BYTES_AHEAD = 500, 256 * 2**20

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
    waiting: deque[tuple[Any, dict[int, Future[Outcome]]]] = deque()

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

    with closing(PageReader(*_settings.get())) as reader:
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
    document: Unfinished, scans: dict[int, Future[Outcome]], report: Callable[[Unread], None]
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
    for cause, pages in causes.values():
        values = {"n": len(pages), "total": len(texts), "pages": page_ranges(pages), "cause": cause}
        if cause.code != "scans.no-text":
            cause = Message("scans.pages-unread", **values)
        elif len(pages) < len(texts):
            cause = Message("scans.pages-empty", **values)
        report(Unread(document.pages.path, cause))
    if any(text.strip() for text in texts):
        yield Document(document.id, reflow(texts), document.metadata, origin=document.origin)
