"""Web pages: the article, without menus."""

import re
from collections.abc import Iterator
from typing import Any

import lxml.html
import trafilatura
from lxml import etree

from estante.errors import InputError
from estante.formats.document import Document
from estante.formats.readers import Found, Source
from estante.formats.text import read_text

_FURNITURE = (
    "//head | //script | //style | //template | //noscript | //svg | //nav | //select | //button"
    " | //*[@hidden or @role='navigation']"
    " | (//header | //footer | //aside)[not(ancestor::article or ancestor::main)]"
)
_ONLY_LINKS = (
    ".//a[@href] and not(.//h1 or .//h2 or .//text()[not(ancestor::a)][string-length(normalize-space()) > 1])"
)
_BLOCKS = "p div br li tr dt dd h1 h2 h3 h4 h5 h6 blockquote pre section article figcaption caption table"
_BREAK = "\u2029"
#: Trafilatura gives up on tiny pages and may keep one article of several; below this share it has done so.
_LEAST_KEPT = 0.6


def read_html(source: Source) -> Iterator[Found]:
    """One document: the page's heading and main text, with its title as metadata."""
    parser = lxml.html.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True)
    page: Any = etree.fromstring(read_text(source.path).encode() or b" ", parser)
    if any(error.level_name == "FATAL" for error in parser.error_log) and page is not None:  # type: ignore[attr-defined]
        raise InputError(source.path, "its tags are nested too deeply to be read. Save the page as text.")
    if page is None:
        yield Found(Document(source.name, ""))
        return
    title = " ".join((page.findtext(".//title") or "").split())
    yield Found(Document(source.name, _article(page), {"title": title} if title else {}))


def _article(page: Any) -> str:
    heading = " ".join(page.xpath("string((//article//h1 | //main//h1)[1])").split())
    for element in page.xpath(_FURNITURE):
        if element is not page:
            element.drop_tree()
    heading = heading or " ".join(page.xpath("string(//h1)").split())
    markup = lxml.html.tostring(page, encoding="unicode")
    extracted = trafilatura.extract(markup, include_comments=False, favor_recall=True, fast=True) or ""
    unlinked = len("".join("".join(page.xpath("//text()[not(ancestor::a)]")).split()))
    visible = _visible(page)
    if len("".join(extracted.split())) < _LEAST_KEPT * unlinked or "\n" not in extracted:
        return visible
    return extracted if heading in extracted else f"{heading}\n{extracted}"


def _visible(page: Any) -> str:
    """The page's text, a block a line, without the blocks that hold only links."""
    for block in reversed(list(page.iter("ul", "ol", "div", "p", "td"))):
        if block.xpath(_ONLY_LINKS):
            block.drop_tree()
    for block in page.iter(*_BLOCKS.split()):
        block.text, block.tail = _BREAK + (block.text or ""), _BREAK + (block.tail or "")
    for cell in page.iter("td", "th"):
        cell.tail = " " + (cell.tail or "")
    blocks = (re.sub(r"\s+", " ", block).strip() for block in page.text_content().split(_BREAK))
    return "\n".join(filter(None, blocks))
