"""Writing a file whole or not at all."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from estante.errors import EstanteError
from estante.formats.leftovers import temporary_path


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Give a temporary path to write to, which takes the place of `path` if the block succeeds."""
    target = Path(path)
    if target.exists() and not target.is_file():
        raise EstanteError(f"{target} is a folder or a device. Name a file to write.")
    target = target.resolve()
    partial = temporary_path(target.parent, f".{target.name[:48]}")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        partial.touch(mode=target.stat().st_mode if target.exists() else 0o666)
    except OSError as error:
        raise _unwritable(path, error) from error
    try:
        yield partial
        with partial.open("ab") as written:
            os.fsync(written.fileno())
        partial.replace(target)
    except OSError as error:
        if error.filename not in (None, str(partial)):
            raise
        raise _unwritable(path, error) from error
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


def _unwritable(path: str | os.PathLike[str], error: OSError) -> EstanteError:
    return EstanteError(
        f"Cannot write {path}: {error.strerror or error}. Check that the disk has room, that you may "
        "write there and that no other program has the file open, then run the command again."
    )
