"""Web pages: the article, without menus."""

import re
import warnings
from collections.abc import Iterator
from typing import Any

import lxml.html
from lxml import etree

from estante.errors import InputError
from estante.formats.document import Document
from estante.formats.readers import LocatedDocument, Source
from estante.formats.text import read_text

with warnings.catch_warnings():
    # Trafilatura's downloader, which is never used here, warns that it lacks an optional library.
    warnings.filterwarnings("ignore", "SOCKS support")
    import trafilatura

_FURNITURE = (
    "//head | //script | //style | //template | //noscript | //svg | //nav | //select | //button"
    " | //*[@hidden or @role='navigation']"
    " | (//header[not(.//h1)] | //footer | //aside)[not(ancestor::article or ancestor::main)]"
)
_ONLY_LINKS = (
    ".//a[@href] and not(.//h1 or .//h2 or .//text()[not(ancestor::a)][string-length(normalize-space()) > 1])"
)
_BLOCKS = "p div br li tr dt dd h1 h2 h3 h4 h5 h6 blockquote pre section article figcaption caption table"
_BREAK = "\u2029"
#: Trafilatura gives up on tiny pages and may keep one article of several; below this share it has done so.
_LEAST_KEPT = 0.6
_ENOUGH_TO_MATCH = 60
#: Control characters, which lxml will not hold, and closing tags after which it drops text.
_UNWANTED = re.compile(
    r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|&#(?:x0*(?:1?[0-9a-f]|fff[ef])|0*(?:[12]?\d|3[01]|6553[45]))\b;?"
    r"|</(?:body|html)\s*>",
    re.IGNORECASE,
)


def read_html(source: Source) -> Iterator[LocatedDocument]:
    """One document: the page's heading and main text, with its title as metadata."""
    parser = lxml.html.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True)
    page: Any = etree.fromstring(_UNWANTED.sub(" ", read_text(source.path)).encode() or b" ", parser)
    if page is None:
        return iter([LocatedDocument(Document(source.name, ""))])
    if any(error.level_name == "FATAL" for error in parser.error_log):
        raise InputError(source.path, "formats.html-too-deep")
    title = _spaced(page.findtext(".//title") or "")
    return iter([LocatedDocument(Document(source.name, _article(page), {"title": title} if title else {}))])


def _article(page: Any) -> str:
    """Every block from the first to the last that trafilatura takes for the main text, under the heading."""
    heading = _spaced(page.xpath("string((//article//h1 | //main//h1)[1])") or page.xpath("string(//h1)"))
    _drop_menus(page)
    markup = lxml.html.tostring(page, encoding="unicode")
    extracted = trafilatura.extract(markup, include_comments=False, favor_recall=True, fast=True)
    main, blocks = "".join((extracted or "").split()), _blocks(page)
    inside = [at for at, block in enumerate(blocks) if "".join(block.split())[:_ENOUGH_TO_MATCH] in main]
    article = blocks[inside[0] : inside[-1] + 1] if inside else []
    if sum(map(len, article)) < _LEAST_KEPT * sum(map(len, blocks)):
        article = blocks
    headless = heading and heading not in _spaced(" ".join(article))
    return "\n".join([heading, *article] if headless else article)


def _drop_menus(page: Any) -> None:
    for element in page.xpath(_FURNITURE):
        if element is not page:
            element.drop_tree()
    for block in reversed(list(page.iter("ul", "ol", "div"))):
        if block.xpath(_ONLY_LINKS):
            block.drop_tree()


def _blocks(page: Any) -> list[str]:
    for block in page.iter(*_BLOCKS.split()):
        block.text, block.tail = _BREAK + (block.text or ""), _BREAK + (block.tail or "")
    for cell in page.iter("td", "th"):
        cell.tail = " " + (cell.tail or "")
    return list(filter(None, map(_spaced, page.text_content().split(_BREAK))))


def _spaced(text: str) -> str:
    return " ".join(text.split())
