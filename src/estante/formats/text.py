"""Bytes to text. The text comes back as given: same line endings, same form of accents."""

import io
import os
import re
import shutil
import sys
import tempfile
import unicodedata
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import BinaryIO, TextIO

from estante.errors import InputError
from estante.formats import limits
from estante.formats.output import cause_of
from estante.messages import Message

StrPath = str | os.PathLike[str]

STDIN = "-"
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "iso-8859-1")

_BLOCK = 2**16
_SURROGATE = re.compile("[\ud800-\udfff]")


def read_text(path: StrPath, encoding: str | None = None) -> str:
    """The whole text of a file; ``-`` is the standard input."""
    with open_text(path, encoding) as stream:
        return read_whole(stream, source_name(path))


def read_whole(stream: TextIO, source: str) -> str:
    """All the text of a stream from `open_text`, if it is within the limit of size."""
    limits.check_size(source, os.fstat(stream.fileno()).st_size)
    stream.seek(0)
    return stream.read()


@contextmanager
def open_text(path: StrPath, encoding: str | None = None) -> Iterator[TextIO]:
    """Open a file of any size as a seekable stream of text; ``-`` is the standard input.

    Bytes that do not fit the file's encoding raise `InputError`, however far into it they lie.
    """
    with ExitStack() as stack:
        try:
            raw = sys.stdin.buffer if str(path) == STDIN else stack.enter_context(open(path, "rb"))  # noqa: PTH123
            if str(path) == STDIN or not raw.seekable():
                copy = stack.enter_context(tempfile.TemporaryFile())
                shutil.copyfileobj(raw, copy)
                raw = copy
        except OSError as error:
            raise unreadable(path, error) from error
        encoding = encoding or _detected(raw, source_name(path))
        raw.seek(0)
        stream = stack.enter_context(io.TextIOWrapper(raw, encoding, newline=""))
        try:
            yield stream
        except UnicodeDecodeError as error:
            raise _undecodable(stream, source_name(path), error) from error


def lines(stream: TextIO, source: str) -> Iterator[str]:
    """The lines of a stream with their endings, refusing one that is past the limit."""
    try:
        for number, line in enumerate(iter(partial(stream.readline, limits.RECORD_CHARACTERS + 1), ""), 1):
            if len(line) > limits.RECORD_CHARACTERS:
                raise InputError(source, "formats.line-too-long", number, limit=limits.RECORD_CHARACTERS)
            yield line
    except UnicodeDecodeError as error:
        raise _undecodable(stream, source, error) from error


def source_name(path: StrPath) -> str:
    """What messages call a file."""
    return Message("formats.standard-input") if str(path) == STDIN else storable(str(path))


def unreadable(path: StrPath, error: OSError) -> InputError:
    """The message for a file that the system would not open."""
    return InputError(source_name(path), "formats.unreadable", cause=cause_of(error))


def storable(text: str) -> str:
    """Replace halves of surrogate pairs, which UTF-8 cannot hold, keeping every offset."""
    return _SURROGATE.sub("\ufffd", text)


def typed_key(name: str) -> str:
    """A name without case, accents or spacing, to compare what people type."""
    letters = unicodedata.normalize("NFKD", name.casefold())
    return " ".join("".join(c for c in letters if unicodedata.category(c) not in ("Mn", "Cf")).split())


def _detected(raw: BinaryIO, source: str) -> str:
    from chardet import detect

    sample = _sample(raw)
    guess = detect(sample, include_encodings=ENCODINGS, max_bytes=2 * _BLOCK, prefer_superset=True)
    if (encoding := guess["encoding"]) is None:
        raise InputError(source, "formats.binary")
    return "utf-8" if not encoding.lower().startswith("utf") and _mostly_utf8(sample) else encoding


def _mostly_utf8(sample: bytes) -> bool:
    """One stray byte should be reported, not turn every "ç" of a UTF-8 file into "Ã§"."""
    text = sample.decode("utf-8", "replace")
    stray = text.count("\ufffd")
    return len(text) - len(sample.decode("ascii", "ignore")) - stray > stray


def _undecodable(stream: TextIO, source: StrPath, error: UnicodeDecodeError) -> InputError:
    raw = stream.buffer
    end = max(0, raw.tell() - len(error.object)) + error.start
    raw.seek(0)
    line = 1 + sum(raw.read(min(_BLOCK, end - start)).count(b"\n") for start in range(0, end, _BLOCK))
    return InputError(source, "formats.mixed-encodings", line, encoding=stream.encoding)


def _sample(raw: BinaryIO) -> bytes:
    """The first stretch that is not plain ASCII, which alone can tell encodings apart."""
    raw.seek(0)
    head = raw.read(_BLOCK)
    telling = head
    while telling.isascii() and b"\0" not in head and (block := raw.read(_BLOCK)):
        telling = block
    return telling + raw.read(_BLOCK + 1)
