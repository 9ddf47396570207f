"""What a person at the terminal sees besides results: notices, progress and errors."""

import errno
import io
import json
import logging
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import fields, is_dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

import click

from estante import progress
from estante.errors import EstanteError

if TYPE_CHECKING:
    from rich.progress import Progress

# Control characters in a document would be commands to a terminal.
_CONTROLS = {code: " " for code in [*range(32), *range(127, 160)] if chr(code) not in "\n\t"}


def printable(text: str) -> str:
    """A user's text with the characters that a terminal would obey turned into spaces."""
    return text.translate(_CONTROLS)


def print_json(value: Any) -> None:
    """Print a report as JSON; dataclasses become objects."""
    click.echo(json.dumps(value, ensure_ascii=False, indent=2, default=_plain))


def print_table(
    header: Sequence[str], rows: Iterable[Sequence[Any]], digits: int = 3, *, err: bool = False
) -> None:
    """Print rows in aligned columns, numbers to the right."""
    rows = list(rows)
    numeric = [any(isinstance(row[column], int | float) for row in rows) for column in range(len(header))]
    lines = [[_cell(value, digits) for value in row] for row in [header, *rows]]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for number, line in enumerate(lines):
        cells = zip(line, widths, numeric, strict=True)
        text = "  ".join(cell.rjust(width) if right else cell.ljust(width) for cell, width, right in cells)
        click.secho(text.rstrip(), bold=number == 0, err=err)


@contextmanager
def console() -> Iterator[None]:
    """Show notices and progress on stderr, and turn a user's mistake into one message and exit 2."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    with ExitStack() as stack:
        notices = _Notices()
        progress.log.addHandler(notices)
        stack.callback(progress.log.removeHandler, notices)
        stack.callback(progress.log.setLevel, progress.log.level)
        progress.log.setLevel(logging.INFO)
        if sys.stderr.isatty():
            stack.enter_context(progress.reporting_to(_bar))
        try:
            yield
            sys.stdout.flush()
        except BrokenPipeError:
            raise  # Click ends quietly when the reader of the output has gone.
        except (EstanteError, OSError, MemoryError) as error:
            click.echo(f"Error: {printable(_explained(error))}", err=True)
            raise click.exceptions.Exit(2) from error
        except KeyboardInterrupt:
            click.echo("\nStopped. With --collection, what was finished is kept.", err=True)
            raise click.exceptions.Exit(130) from None


def _explained(error: Exception) -> str:
    if isinstance(error, MemoryError):
        return "There is not enough memory. Close other programs or use fewer --workers, and run it again."
    if not isinstance(error, OSError) or error.strerror is None:
        return str(error)
    full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    place = "" if error.filename is None else f"{error.filename}: "
    return f"{place}{error.strerror}." + " Make room on the disk, then run the command again." * full


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        prefix = "Warning: " if record.levelno >= logging.WARNING else ""
        print(prefix + printable(record.getMessage()), file=sys.stderr)


@cache
def _bars() -> "Progress":
    from rich.console import Console
    from rich.progress import Progress

    return Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)


@contextmanager
def _bar(description: str, total: int | None) -> Iterator[progress.Advance]:
    bars = _bars()
    task = bars.add_task(description, total=total)
    bars.start()
    try:
        yield lambda done: bars.advance(task, done)
    finally:
        bars.remove_task(task)
        if not bars.tasks:
            bars.stop()


def _cell(value: Any, digits: int) -> str:
    if isinstance(value, float):
        return f"{value:.{digits}f}"
    return "" if value is None else " ".join(printable(str(value)).split())


def _plain(value: Any) -> Any:
    if is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in fields(value)}
    return value.tolist() if hasattr(value, "tolist") else str(value)
