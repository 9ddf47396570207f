"""Bytes that come with the label of their charset, as web pages and mail do."""

import codecs
import re
from contextlib import suppress
from typing import Any

import webencodings

_CHARSET = re.compile(
    rb"""<(?:meta\b[^>]{0,300}?charset|\?xml[^>]{0,50}?encoding)\s*=\s*["']?([\w:.-]+)""", re.I
)
_DECLARED_WITHIN = 2**14


def declared_charset(content: bytes) -> str | None:
    found = _CHARSET.search(content, 0, _DECLARED_WITHIN)
    return found[1].decode() if found else None


def decoded(content: bytes, charset: str | None) -> str:
    """Text as browsers read it: by its byte-order mark, else its charset's label, else as Windows-1252.

    Bytes that are valid UTF-8 are that whatever the label, which programs often leave stale.
    """
    named = webencodings.lookup(charset or "")
    seven_bits = named and named.name in ("iso-2022-jp", "utf-16le", "utf-16be")
    encoding = named if seven_bits else legacy_encoding(content, charset)
    if encoding is None:
        text = content.decode("utf-8", "replace")
        stray = text.count("\ufffd")
        encoding = "utf-8" if len(text) - len(content.decode("ascii", "ignore")) >= 2 * stray else "cp1252"
    return str(webencodings.decode(content, encoding)[0])


def legacy_encoding(content: bytes, charset: str | None) -> Any:
    """The encoding of that label, if it is not Unicode and neither are the bytes."""
    named = webencodings.lookup(charset or "")
    if named is None and re.fullmatch(r"(?:cp|ibm)\d+", charset or "", re.I):  # of MS-DOS, in old mail
        with suppress(LookupError):
            named = webencodings.Encoding(str(charset), codecs.lookup(str(charset)))
    if named is None or named.name.startswith(("utf", "replacement")):
        return None
    try:
        content.decode("utf-8")
    except UnicodeDecodeError:
        return named
    return None
