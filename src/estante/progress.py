"""How long work reports on itself, without knowing whether a terminal, a page or nobody listens.

Steps go to the reporter in force. Notices go to the ``estante`` logger: a record's `msg` is a `Message`.
"""

import logging
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from typing import Any

from estante.messages import Message

Advance = Callable[[int], None]
Reporter = Callable[[Message, int | None], AbstractContextManager[Advance]]

log = logging.getLogger("estante")

_reporter: ContextVar[Reporter | None] = ContextVar("reporter", default=None)


def warn(code: str, /, **values: Any) -> None:
    """Tell the user of something that may make the result other than they expect."""
    log.warning(Message(code, **values))


def inform(code: str, /, **values: Any) -> None:
    """Tell the user what is being done."""
    log.info(Message(code, **values))


def track(code: str, total: int | None = None, /, **values: Any) -> AbstractContextManager[Advance]:
    """Open a step of `total` units. The block calls what it is given with the units just done."""
    reporter = _reporter.get()
    return nullcontext(lambda done: None) if reporter is None else reporter(Message(code, **values), total)


@contextmanager
def reporting_to(reporter: Reporter) -> Iterator[None]:
    """Send the steps opened inside the block, on this thread, to `reporter`."""
    token = _reporter.set(reporter)
    try:
        yield
    finally:
        _reporter.reset(token)
