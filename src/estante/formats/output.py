"""Writing a file whole or not at all."""

import errno
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from estante.errors import EstanteError
from estante.formats.leftovers import temporary_path
from estante.messages import Message


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Give a temporary path to write to, which takes the place of `path` if the block succeeds."""
    target = Path(path)
    if target.exists() and not target.is_file():
        raise EstanteError("formats.not-a-file", path=target)
    target = target.resolve()
    partial = temporary_path(target.parent, f".{target.name[:48]}")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        partial.touch(mode=target.stat().st_mode if target.exists() else 0o666)
    except OSError as error:
        raise EstanteError("formats.cannot-write", path=path, cause=cause_of(error)) from error
    try:
        yield partial
        with partial.open("ab") as written:
            os.fsync(written.fileno())
        partial.replace(target)
    except OSError as error:
        if error.filename not in (None, str(partial)):
            raise
        raise EstanteError("formats.cannot-write", path=path, cause=cause_of(error)) from error
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def text_output(path: str | os.PathLike[str] | None, encoding: str = "utf-8") -> Iterator[TextIO]:
    """Open `path` for text, to be replaced whole; None or ``-`` is the standard output."""
    if path is None or str(path) == "-":
        yield sys.stdout
        return
    with replacing(path) as partial, partial.open("w", encoding=encoding, newline="") as stream:
        yield stream


def cause_of(error: OSError) -> str:
    """The system's reason, which Python gives in English alone: the common ones are in the catalogue."""
    name = errno.errorcode.get(error.errno or 0, "").lower()
    known = name in ("enoent", "eacces", "eisdir", "enospc")
    return Message(f"formats.errno.{name}") if known else error.strerror or str(error)
