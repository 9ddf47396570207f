"""Web pages: all of the body but what is unseen, or is surely the site's furniture."""

import re
from collections.abc import Iterator
from typing import Any

from lxml import etree

from estante.formats import limits
from estante.formats.document import Document
from estante.formats.html_tree import parse_html
from estante.formats.readers import LocatedDocument, Source
from estante.formats.readers.charsets import declared_charset, decoded, legacy_encoding
from estante.formats.text import StrPath, read_text, unreadable

_UNSEEN = ("title", "script", "style", "template", "svg", "xml", "select", "datalist", "iframe", "rp")
_HIDING = re.compile(r"(?:^|[;\s])(?:display\s*:\s*none|visibility\s*:\s*hidden|mso-hide\s*:\s*all)", re.I)
#: What browsers set on lines of their own (HTML Living Standard, 15.3), and what they set in boxes.
_BLOCKS = (
    "address article aside blockquote body br caption center dd details dialog dir div dl dt fieldset"
    " figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li listing main menu nav"
    " noscript ol p plaintext pre search section summary table textarea tr ul xmp"
)
_BOXES = ("td", "th", "button", "input", "label", "img", "rt")
_BREAK = "\u2029"

_CONTENT = "self::main or self::article or @role='main'"
_CONTROLS = ("navigation", "search", "menu", "menubar", "toolbar")
_MARGINS = ("header", "footer", "aside", "banner", "contentinfo", "complementary")
_SITE_PART = re.compile(r"menu|nav|breadcrumb|sidebar|footer|rodape|share|social|related|relacionad", re.I)
_CONSENT = re.compile(r"cookie|consent", re.I)
#: No banner or credit is longer than this, and no menu's entries have more words than this on average.
_NOTICE_CHARACTERS, _ENTRY_WORDS = 500, 3


def read_html(source: Source) -> Iterator[LocatedDocument]:
    """One document, a block a line, with the page's title as metadata."""
    try:
        limits.check_size(source.path, source.path.stat().st_size)
        content = source.path.read_bytes()
    except OSError as error:
        raise unreadable(source.path, error) from error
    if legacy_encoding(content, declared := declared_charset(content)) and not source.encoding:
        markup = decoded(content, declared)
    else:
        markup = read_text(source.path, source.encoding)
    page = parse_html(markup, source.path)
    title = _spaced(page.xpath("string(//title[not(ancestor::svg)])"))
    _drop_unseen(page)
    _drop_furniture(page)
    yield LocatedDocument(Document(source.name, _lines(page), {"title": title} if title else {}))


def html_text(markup: str, where: StrPath) -> str:
    """All that is seen of HTML which is no site's page, such as a message."""
    page = parse_html(markup, where)
    _drop_unseen(page)
    return _lines(page)


def _drop_unseen(page: Any) -> None:
    """A page that hides most of its text is waiting for a script to show it."""
    etree.strip_elements(page, *_UNSEEN, with_tail=False)
    most = max(_size(page) / 2, _NOTICE_CHARACTERS)
    for element in page.xpath("//body//*[@hidden or @style or self::noscript]"):
        hidden = element.get("hidden") not in (None, "until-found") or _HIDING.search(
            element.get("style", "")
        )
        if (hidden or element.tag == "noscript") and _size(element) < most:
            element.drop_tree()


def _drop_furniture(page: Any) -> None:
    content = page.xpath(f"//*[{_CONTENT}]")
    holders = {holder for element in [*content, *page.iter("h1")] for holder in element.iterancestors()}
    holders.update(content)
    waiting = [(child, False) for child in page]
    while waiting:
        element, inside = waiting.pop()
        if element not in holders and element.tag != "body" and _is_furniture(element, inside, bool(content)):
            element.tail = _BREAK + (element.tail or "")
            element.drop_tree()
        else:
            inside = inside or element.tag in ("main", "article", "section") or element.get("role") == "main"
            waiting += [(child, inside) for child in element]


def _is_furniture(element: Any, inside: bool, marked: bool) -> bool:
    """`inside` is whether it lies in the content, and `marked` whether the page says where that is."""
    tag, role = element.tag, element.get("role")
    if tag == "button":  # one in a heading opens the answer to its question
        return element.get("aria-expanded") is None and _size(element) < _NOTICE_CHARACTERS
    if tag == "nav" or role in _CONTROLS:
        return _size(element) < _NOTICE_CHARACTERS or _link_share(element) > 0.5
    if not inside and (tag in _MARGINS or role in _MARGINS):
        brief = _size(element) < _NOTICE_CHARACTERS and (marked or tag == "footer" or role == "contentinfo")
        return brief or _link_share(element) > 0.5
    if tag not in ("div", "ul", "ol", "section", "dialog"):
        return False
    names = f"{element.get('class', '')} {element.get('id', '')}"
    if _CONSENT.search(names) and "cookie" in element.text_content().lower():
        return not inside and _size(element) < _NOTICE_CHARACTERS
    if _SITE_PART.search(names):
        return _link_share(element) > 0.75
    links = [] if inside else element.findall(".//a[@href]")
    brief = len(links) > 2 and len(element.text_content().split()) <= _ENTRY_WORDS * len(links)
    return brief and _link_share(element) == 1


def _size(element: Any) -> int:
    return sum(map(len, re.findall(r"\w+", element.text_content())))


def _link_share(element: Any) -> float:
    return sum(map(_size, element.iterfind(".//a[@href]"))) / max(_size(element), 1)


def _lines(page: Any) -> str:
    for element in page.iter("pre", "textarea", "listing", "xmp", "plaintext"):
        for part in element.iter():
            part.text = (part.text or "").replace("\n", _BREAK)
            part.tail = part.tail if part is element else (part.tail or "").replace("\n", _BREAK)
    for tags, gap in ((_BLOCKS.split(), _BREAK), (_BOXES, " ")):
        for element in page.iter(*tags):
            element.text, element.tail = gap + (element.text or ""), gap + (element.tail or "")
    text = page.text_content().replace("\xad", "")
    return "\n".join(filter(None, map(_spaced, text.split(_BREAK))))


def _spaced(text: str) -> str:
    return " ".join(text.split())
