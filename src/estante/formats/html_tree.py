"""HTML as a tree that holds all of its text."""

import re
from typing import Any

import lxml.html
from lxml import etree

from estante.errors import InputError
from estante.formats.text import StrPath, xml_safe

#: References to control characters, which lxml will not hold, and closing tags after which it drops text.
_UNWANTED = re.compile(
    r"&#(?:x0*(?:1?[0-9a-f]|fff[ef])|0*(?:[12]?\d|3[01]|6553[45]))\b;?"
    r"|</(?:body|html)\s*>",
    re.IGNORECASE,
)


def parse_html(markup: str, where: StrPath) -> Any:
    """The root element. A page is refused if libxml2 gives up, as newer ones do past 2,048 levels."""
    parser = lxml.html.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True)
    page = etree.fromstring(_UNWANTED.sub(" ", xml_safe(markup)).encode(errors="replace") or b" ", parser)
    if any(error.level_name == "FATAL" for error in parser.error_log):
        raise InputError(where, "formats.html-too-deep")
    return lxml.html.Element("html") if page is None else page
