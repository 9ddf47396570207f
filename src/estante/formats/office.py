"""Opening office files, which may be locked, damaged or huge."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from estante.errors import EstanteError, InputError
from estante.formats import limits
from estante.formats.text import unreadable
from estante.messages import Message

# Office wraps a file that has a password in its older container format, as a stream of this name.
_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")


@contextmanager
def opening(path: Path, kind: str) -> Iterator[None]:
    """Check the limits, then turn whatever a library raises on a damaged file into one plain message."""
    try:
        limits.check_size(path, size := path.stat().st_size)
        path.open("rb").close()
    except OSError as error:
        raise unreadable(path, error) from error
    if not size:
        raise InputError(path, "formats.empty")
    try:
        if zipfile.is_zipfile(path):
            limits.check_archive(path)
        elif _ENCRYPTED in path.read_bytes():
            raise InputError(path, "formats.encrypted")
        yield
    except EstanteError:
        raise
    except Exception as error:
        raise InputError(path, "formats.damaged", kind=Message(f"formats.kind.{kind}")) from error
