"""How long work reports on itself, without knowing whether a terminal, a page or nobody listens.

Steps go to the reporter in force; notices go to the ``estante`` logger.
"""

import logging
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar

Advance = Callable[[int], None]
Reporter = Callable[[str, int | None], AbstractContextManager[Advance]]

log = logging.getLogger("estante")

_reporter: ContextVar[Reporter | None] = ContextVar("reporter", default=None)


def track(description: str, total: int | None = None) -> AbstractContextManager[Advance]:
    """Open a step of `total` units. The block calls what it is given with the units just done."""
    reporter = _reporter.get()
    return nullcontext(lambda done: None) if reporter is None else reporter(description, total)


@contextmanager
def reporting_to(reporter: Reporter) -> Iterator[None]:
    """Send the steps opened inside the block, on this thread, to `reporter`."""
    token = _reporter.set(reporter)
    try:
        yield
    finally:
        _reporter.reset(token)
