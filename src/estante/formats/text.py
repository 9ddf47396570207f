"""Bytes to text. The text comes back as given: same line endings, same form of accents."""

import codecs
import io
import os
import re
import shutil
import sys
import tempfile
import unicodedata
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import BinaryIO, TextIO

from estante.errors import InputError, UnknownNameError
from estante.formats import limits
from estante.formats.output import cause_of
from estante.messages import Message
from estante.progress import warn

StrPath = str | os.PathLike[str]

STDIN = "-"
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "iso-8859-1")

#: Those offered to a user. Any other that Python knows may be named too.
NAMED_ENCODINGS = ("utf-8", "windows-1252", "cp850", "cp860", "mac-roman", "iso-8859-15", "utf-16")

#: Offered these, chardet misreads some Windows files with few accents, "£8m" as "ú8m": it only advises.
_OLD = ("cp850", "mac-roman")
_MARKS = (
    ((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE), "utf-32"),
    ((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE), "utf-16"),
    ((codecs.BOM_UTF8,), "utf-8-sig"),
)
_BLOCK = 2**16
_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
#: Text seldom has these bytes; UTF-16 and binary files do.
_CONTROLS = bytes(range(32)).translate(None, b"\t\n\f\r")
_LONGEST_WORD = 40
_SURROGATE = re.compile("[\ud800-\udfff]")


def read_text(path: StrPath, encoding: str | None = None) -> str:
    """The whole text of a file; ``-`` is the standard input."""
    with open_text(path, encoding) as stream:
        return read_whole(stream, source_name(path))


def read_whole(stream: TextIO, source: str, long_lines: bool = False) -> str:
    """All the text of a stream from `open_text`, if it and its lines are within the limits."""
    limits.check_size(source, size := os.fstat(stream.fileno()).st_size)
    if size > limits.RECORD_CHARACTERS and not long_lines:
        stream.seek(0)
        deque(lines(stream, source), maxlen=0)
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
        encoding = _codec(encoding, raw) if encoding else _detected(raw, source_name(path))
        raw.seek(0)
        stream = stack.enter_context(io.TextIOWrapper(raw, encoding, newline=""))
        try:
            yield stream
        except UnicodeDecodeError as error:
            raise _undecodable(stream, source_name(path), error) from error
        except UnicodeError as error:
            raise InputError(source_name(path), "formats.mixed-encodings", encoding=encoding) from error


def lines(stream: TextIO, source: str) -> Iterator[str]:
    """The lines of a stream with their endings, refusing one that is past the limit."""
    try:
        for number, line in enumerate(iter(partial(stream.readline, limits.RECORD_CHARACTERS + 1), ""), 1):
            if len(line) > limits.RECORD_CHARACTERS and line[-1] not in "\r\n":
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


def xml_safe(text: str) -> str:
    """A space for each control character and non-character that XML 1.0 forbids."""
    return _NOT_XML.sub(" ", text)


def shorten(text: str, limit: int) -> str:
    """At most `limit` characters of a text, and "…" if it has more. Only an overlong word is cut in two."""
    if len(text) <= limit:
        return text
    gap = max(text.rfind(space, max(0, limit - _LONGEST_WORD), limit + 1) for space in " \n\t")
    return text[: gap if gap > 0 else limit].rstrip() + "…"


def typed_key(name: str) -> str:
    """A name without case, accents or spacing, to compare what people type."""
    letters = unicodedata.normalize("NFKD", name.casefold())
    return " ".join("".join(c for c in letters if unicodedata.category(c) not in ("Mn", "Cf")).split())


def check_encoding(name: str) -> str:
    """Python's name for an encoding that the user named."""
    try:
        "a".encode(name)  # refuses the codecs that are not of text, such as "hex"
        return codecs.lookup(name).name
    except (LookupError, ValueError) as error:
        raise UnknownNameError("tables.unknown-encoding", name, NAMED_ENCODINGS) from error


def _codec(name: str, raw: BinaryIO) -> str:
    """A byte-order mark outranks the name, as in a browser: the files of a folder need not be alike."""
    raw.seek(0)
    start = raw.read(4)
    return next((codec for marks, codec in _MARKS if start.startswith(marks)), None) or check_encoding(name)


def _detected(raw: BinaryIO, source: str) -> str:
    if _is_plain_utf8(sample := _sample(raw)):
        return "utf-8-sig" if sample.startswith(codecs.BOM_UTF8) else "utf-8"
    from chardet import detect

    among = partial(detect, sample, max_bytes=2 * _BLOCK, prefer_superset=True)
    if (encoding := among(include_encodings=ENCODINGS)["encoding"]) is None:
        raise InputError(source, "formats.binary")
    if encoding.lower().startswith("utf") or sample.isascii():
        return encoding
    if _mostly_utf8(sample):
        return "utf-8"
    if (rival := check_encoding(among(include_encodings=ENCODINGS + _OLD)["encoding"] or encoding)) in _OLD:
        warn("tables.maybe-old-encoding", source=source, encoding=rival)
    return encoding


def _is_plain_utf8(sample: bytes) -> bool:
    """Most files leave no doubt, and chardet takes longer to start than a small one does to add."""
    try:  # only a full sample may end inside a character
        codecs.getincrementaldecoder("utf-8")().decode(sample, final=len(sample) <= 2 * _BLOCK)
    except UnicodeDecodeError:
        return False
    return len(sample.translate(None, _CONTROLS)) == len(sample) and not sample.startswith(b"%PDF-")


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
