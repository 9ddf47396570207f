"""What a person at the terminal sees besides results: notices, progress and errors."""

import errno
import logging
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import TYPE_CHECKING

import click

from estante.api.messages import Advance, EstanteError, Message, current_locale, log, reporting_to
from estante.cli.printing import printable

if TYPE_CHECKING:
    from rich.progress import Progress


@contextmanager
def console() -> Iterator[None]:
    """Show notices and progress on stderr, and turn a user's mistake into one message and exit 2."""
    with ExitStack() as stack:
        log.addHandler(notices := _Notices())
        stack.callback(log.removeHandler, notices)
        stack.callback(log.setLevel, log.level)
        log.setLevel(logging.INFO)
        if sys.stderr.isatty():
            stack.enter_context(reporting_to(_bar))
        try:
            yield
            sys.stdout.flush()
        except BrokenPipeError:
            raise  # Click ends quietly when the reader of the output has gone.
        except (EstanteError, OSError, MemoryError) as error:
            click.echo(printable(Message("cli.error", problem=_explained(error))), err=True)
            raise click.exceptions.Exit(2) from error
        except KeyboardInterrupt:
            click.echo("\n" + Message("cli.stopped"), err=True)
            raise click.exceptions.Exit(130) from None


def _explained(error: Exception) -> str:
    if isinstance(error, MemoryError):
        return Message("cli.no-memory")
    if not isinstance(error, OSError) or error.strerror is None:
        return str(error)
    from estante.api.outputs import cause_of

    full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    problem = Message("cli.disk-full" if full else "cli.system", cause=cause_of(error))
    return problem if error.filename is None else f"{error.filename}: {problem}"


class _Notices(logging.Handler):
    """Says a notice in the command's locale, whichever thread made it."""

    def __init__(self) -> None:
        super().__init__()
        self._locale = current_locale()

    def emit(self, record: logging.LogRecord) -> None:
        notice = record.msg if isinstance(record.msg, Message) else record.getMessage()
        code = "cli.warning" if record.levelno >= logging.WARNING else "cli.notice"
        print(printable(Message(code, notice=notice).translated(self._locale)), file=sys.stderr, flush=True)


@cache
def _bars() -> "Progress":
    from rich.console import Console
    from rich.progress import Progress

    return Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)


@contextmanager
def _bar(description: str, total: int | None) -> Iterator[Advance]:
    bars = _bars()
    task = bars.add_task(printable(description).replace("[", r"\["), total=total)
    bars.start()
    try:
        yield lambda done: bars.advance(task, done)
    finally:
        bars.remove_task(task)
        if not bars.tasks:
            bars.stop()
