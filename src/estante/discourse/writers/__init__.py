"""The formats in which analyses are written. Each streams, document by document."""

import re
from collections.abc import Callable, Iterable
from pkgutil import resolve_name
from typing import TYPE_CHECKING, TextIO

from estante.errors import UnknownNameError
from estante.formats.text import shorten

if TYPE_CHECKING:
    from estante.discourse.analysis import Discourse

#: The version of the JSON and XML layouts.
FORMAT_VERSION = 1

WRITERS = {
    "text": "text:write_report",
    "json": "records:write_json",
    "xml": "records:write_xml",
    "svg": "svg:write_svg",
    "html": "html:write_html",
    "conll": "records:write_conll",
    "conllu": "corefud:write_corefud",
    "rewritten": "text:write_rewritten",
}

# A terminal would obey these, and XML cannot hold them.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def load_writer(name: str) -> "Callable[[Iterable[Discourse], TextIO], None]":
    if name not in WRITERS:
        raise UnknownNameError("unknown.discourse-format", name, WRITERS)
    return resolve_name(f"{__name__}.{WRITERS[name]}")


def harmless(text: str) -> str:
    """A user's text with spaces for its control characters."""
    return _CONTROLS.sub(" ", text)


def one_line(text: str, width: int | None = None) -> str:
    """The same on one line, cut to `width` characters."""
    line = " ".join(harmless(text).split())
    return line if width is None or len(line) <= width else shorten(line, width - 1)
