"""Reading many files at once, and the files inside them, with the results in the order of one at a time."""

import os
import shutil
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial, reduce
from itertools import count, islice
from logging import LogRecord
from pathlib import Path
from typing import Any, NamedTuple

from estante.errors import InputError
from estante.formats import limits
from estante.formats.document import Document, Layout, Origin, Skipped, collecting_gaps
from estante.formats.isolation import Job, Readers
from estante.formats.readers import InnerFile, LocatedDocument, Source, needs_watching, read_source
from estante.formats.readers.containers import Unpacker, room_for
from estante.formats.scans.pages import Unfinished, Unread
from estante.formats.scans.queue import finished
from estante.formats.tables import SPREADSHEETS
from estante.messages import Message
from estante.progress import log

#: Files in hand for each process, so that one slow file leaves none idle.
_FILES_AHEAD = 32
_BATCH_ROWS, _BATCH_CHARACTERS = 500, limits.MIB
#: A file's gaps beyond this many are only counted.
_GAPS_NAMED = 30


class _End(NamedTuple):
    """In the stream: a file, or a file inside it, is over."""

    source: Source
    gaps: list[Message]
    error: InputError | None


class _Started(NamedTuple):
    source: Source
    job: Job | None
    #: Where its inner files go.
    folder: Path | None


def read_sources(
    sources: Iterable[Source | Skipped],
    skipped: list[Skipped],
    workers: int | None = None,
    waiting: Callable[[], object] = lambda: None,
) -> Generator[tuple[Source, Iterator[LocatedDocument]], None, None]:
    """Each file with its documents, which raise `InputError` if it breaks or gives none.

    The parts and inner files that gave no text go to `skipped`. While a file is awaited, `waiting` is called.
    """
    unread: list[Unread] = []
    with closing(Readers(workers)) as readers, ExitStack() as stack:
        events: Any = finished(_Stream(readers, waiting).of(sources), unread.append)
        stack.callback(events.close)
        for source in events:
            if isinstance(source, Skipped):
                skipped.append(source)
                continue
            own = _until_end(events)
            yield source, _documents(own, unread, skipped)
            deque(own, maxlen=0)
            unread.clear()


def _until_end(events: Iterator[Any]) -> Iterator[Any]:
    for event in events:
        yield event
        if type(event) is _End and not event.source.depth:
            return


def _documents(
    events: Iterator[Any], unread: list[Unread], skipped: list[Skipped]
) -> Iterator[LocatedDocument]:
    """One file's documents. Each file in it is accounted for as it ends."""
    notes: list[Skipped] = []
    #: For the file and each open file in it, whether it has given a document or an inner file.
    yielded = [False]
    for event in events:
        if type(event) is LocatedDocument or isinstance(event, Document):
            yielded[-1] = True
            yield event if isinstance(event, LocatedDocument) else LocatedDocument(event)
        elif isinstance(event, Source | Skipped):
            yielded[-1] = True
            if isinstance(event, Source):
                yielded.append(False)
            else:
                notes.append(event)
        else:
            source, gaps, error = event
            gaps += [pages.reason for pages in unread if pages.path == source.called]
            unread[:] = [pages for pages in unread if pages.path != source.called]
            if not yielded.pop() and not error:
                error = InputError(source.called, _joined(gaps) if gaps else "reading.no-text")
            if error and not source.depth:
                raise error
            if error:
                notes.append(Skipped.because(source.called, error))
            elif gaps:
                notes.append(Skipped(source.called, Message(Skipped.IN_PART, gaps=_joined(gaps))))
    skipped += notes


def _joined(gaps: list[Message]) -> Message:
    more = len(gaps) - _GAPS_NAMED
    named = [*gaps[:_GAPS_NAMED], *([Message("reading.more-gaps", n=more)] if more > 0 else [])]
    return reduce(lambda first, second: Message("reading.both", first=first, second=second), named)


class _Stream:
    """For each file: its `Source`, then its documents and the like for its inner files, then its `_End`."""

    def __init__(self, readers: Readers, waiting: Callable[[], object]) -> None:
        self._readers, self._waiting, self._numbers = readers, waiting, count()

    def of(self, items: Iterable[Any]) -> Iterator[Any]:
        """The events of the sources among `items`, which start ahead of their turn. Others pass through."""
        ahead: deque[Any] = deque()
        most = _FILES_AHEAD * self._readers.size
        for item in items:
            if not ahead and type(item) is not Source:
                yield item
                continue
            ahead.append(self._start(item, first=not ahead) if type(item) is Source else item)
            while ahead and (len(ahead) > most or type(ahead[0]) is not _Started):
                yield from self._events(ahead.popleft())
        while ahead:
            yield from self._events(ahead.popleft())

    def _start(self, source: Source, first: bool) -> _Started:
        if not source.depth and not needs_watching(source):
            return _Started(source, None, None)
        folder = self._readers.scratch / str(next(self._numbers))
        # A table's rows are stored while later ones are read. Only one file's may so wait in memory.
        early = first and not source.depth and source.path.suffix.lower() in SPREADSHEETS
        return _Started(
            source, self._readers.submit(source.path, _packed, source, folder, early=early), folder
        )

    def _events(self, started: Any) -> Iterator[Any]:
        if type(started) is not _Started:
            yield started
            return
        source, job, folder = started
        gaps: list[Message] = []
        error = None
        yield source
        try:
            if job and folder:
                yield from self.of(_unpacked(job.results(self._waiting), source, folder, gaps))
            else:
                for batch in _batches(source, gaps, watched=False):
                    yield from batch
        except InputError as caught:
            error = caught
        if folder and folder.exists():
            shutil.rmtree(folder, ignore_errors=True)
        yield _End(source, [_renamed(gap, source) for gap in gaps], error)


def _batches(source: Source, gaps: list[Message], watched: bool) -> Iterator[list[Any]]:
    """What a reader yields, less blank documents that are no rows. Gaps are heard only while it runs."""
    found, on_notice = read_source(source, is_text=not watched), partial(_rename, source=source)
    while True:
        batch, characters, more, broken = [], 0, False, None
        log.filters.insert(0, on_notice)
        try:
            with collecting_gaps(gaps):
                for number, item in enumerate(islice(found, _BATCH_ROWS), 1):
                    more = number == _BATCH_ROWS
                    if type(item) is not LocatedDocument or isinstance(item.document, Unfinished):
                        more = True
                        batch.append(item)
                        break  # it may be large, or be readable only until the next is asked for
                    text = item.document.text
                    if item.line is not None or item.document.id != source.name or text.strip():
                        batch.append(item)
                    if more := more or (characters := characters + len(text)) > _BATCH_CHARACTERS:
                        break
        except InputError as error:
            broken = error
        finally:
            log.removeFilter(on_notice)
        yield batch
        if broken:
            raise broken
        if not more:
            return


def _packed(source: Source, folder: Path) -> Iterator[Any]:
    """In a child process: lists of rows as plain tuples, which travel fast, and the few other things.

    A layout is shared by its rows and grows with them, so they name it by number, and it is sent last.
    """
    gaps: list[Message] = []
    layouts: dict[Layout | None, int] = {None: 0}
    unpacker = Unpacker(source, folder)
    for batch in _batches(source, gaps, watched=True):
        last = batch.pop() if batch and not _is_plain(batch[-1]) else None
        rows = []
        for document, line, sheet in batch:
            origin = document.origin
            place = (*origin[:5], layouts.setdefault(origin.layout, len(layouts)), *origin[6:])
            rows.append(
                (document.id, document.text, document.metadata, document.analysis, place, line, sheet)
            )
        yield rows
        if last is not None:
            yield unpacker.take(last) if isinstance(last, InnerFile) else last
    yield {number: layout for layout, number in layouts.items() if layout}
    yield from gaps


def _is_plain(item: Any) -> bool:
    return type(item) is LocatedDocument and not isinstance(item.document, Unfinished)


def _unpacked(results: Iterator[Any], source: Source, folder: Path, gaps: list[Message]) -> Iterator[Any]:
    """What `_packed` sent, as it was."""
    layouts: dict[int, Layout | None] = {0: None}
    inner_bytes = 0
    for result in results:
        if isinstance(result, list):
            for id_, text, metadata, analysis, place, line, sheet in result:
                if place[5] not in layouts:
                    layouts[place[5]] = Layout((), ())
                origin = Origin._make((*place[:5], layouts[place[5]], *place[6:]))
                yield LocatedDocument(Document(id_, text, metadata, analysis, origin), line, sheet)
        elif isinstance(result, dict):
            for number, whole in result.items():
                for name in Layout.__slots__:
                    setattr(layouts[number], name, getattr(whole, name))
        elif isinstance(result, LocatedDocument):
            scanned: Any = result.document
            yield replace(scanned, pages=scanned.pages._replace(path=source.called))
        elif isinstance(result, Source):
            # What unpacking has left of a file's room is shared among its inner files, by their sizes.
            inner_bytes = inner_bytes or sum(file.stat().st_size + 1 for file in os.scandir(folder))
            share = result.path.stat().st_size / inner_bytes
            yield replace(result, room=int(share * (room_for(source) - inner_bytes)))
        elif isinstance(result, LogRecord):
            log.log(result.levelno, result.msg)
        elif isinstance(result, Message):
            gaps.append(result)
        else:
            yield result


def _rename(record: LogRecord, source: Source) -> bool:
    record.msg = _renamed(record.msg, source)
    return True


def _renamed(value: Any, source: Source) -> Any:
    """A reader knows a file by where it lies, and its owner by its name."""
    if not source.shown:
        return value
    if isinstance(value, Message):
        return Message(value.code, **{name: _renamed(each, source) for name, each in value.values.items()})
    return source.shown if str(value) == str(source.path) else value
