"""From the printed lines of pages to paragraphs."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from estante.formats.pages import PAGE_BREAK
from estante.formats.pages.hyphens import BREAK, mend_hyphens

_SENTENCE_END = tuple('.!?:…"”»')
#: A line at least this share of the usual width ran out of room.
_FULL_LINE = 0.75
#: How many lines at a page's top or foot may be a running header, a footer or its number.
_MARGIN_LINES = 3
_HYPHEN_LAST = re.compile(rf"[^\W\d_][-\xad{BREAK}]$")
_HYPHEN_BETWEEN = re.compile(r"[-\xad](?<=[^\W\d_].) *\n+ *(?=-?[^\W\d_])|\xad(?<=[^\W\d_].)(?=[^\W\d_])")


def reflow(pages: Sequence[str]) -> str:
    """One text, a paragraph a line. A word that is broken across two pages goes whole on the first."""
    lines = [[line.strip() for line in _tidied(page).split("\n")] for page in pages]
    _carry_back(lines)
    widths = sorted(len(part) for page in lines for line in page for part in line.split(BREAK))
    full = _FULL_LINE * widths[len(widths) * 9 // 10] if widths else 0
    text = "".join(
        _joined(page, following[0] if following else None, full)
        for page, following in zip(lines, [*lines[1:], None], strict=False)
    )
    return mend_hyphens(_HYPHEN_BETWEEN.sub(BREAK, text), sum(width >= full for width in widths))


def _tidied(page: str) -> str:
    """PDFium puts U+FFFE or U+0002 for a hyphen that ends a line."""
    return (
        page.replace("\r\n", "\n")
        .replace("\r", "\n")
        .replace(PAGE_BREAK, "\n")
        .replace("\x02", BREAK)
        .strip()
    )


def _joined(lines: list[str], next_page: str | None, full: float) -> str:
    ends = [_end(line, after, full) for line, after in zip(lines, [*lines[1:], next_page or ""], strict=True)]
    text = "".join(line + end for line, end in zip(lines, ends, strict=True))
    if next_page is None:
        return text.rstrip()
    return (text if ends[-1] else text + "\n").lstrip() + PAGE_BREAK


def _end(line: str, following: str, full: float) -> str:
    """What takes the place of the break between two lines."""
    if not line or not following:
        return "\n"
    if line.endswith(("-", "\xad")):
        # A code, as in "COVID-19", keeps its hyphen. One between letters is judged later.
        coded = line[-2:-1].isalnum() and following[0].isalnum() and not (line[-2] + following[0]).isalpha()
        return "" if coded else "\n"
    runs_on = following[0].islower() or (len(line) >= full and not line.endswith(_SENTENCE_END))
    return " " if runs_on else "\n"


def _carry_back(pages: list[list[str]]) -> None:
    """Move the end of each word that a page's foot broke up to its start, past any footer and header."""
    margins = [page[:_MARGIN_LINES] + page[-_MARGIN_LINES:] for page in pages]
    seen = Counter(shape for lines in margins for shape in set(map(_shape, lines)))

    def body(page: list[str], order: range) -> int | None:
        """The first line, in that order, that is no page number and is not on other pages too."""
        shapes = ((at, _shape(page[at])) for at in order[: _MARGIN_LINES + 1])
        return next((at for at, shape in shapes if shape and seen[shape] < 2), None)

    for page, following in pairwise(pages):
        # PDFium has run the broken line on into a page number that stands under it.
        page[-1:] = re.sub(rf"{BREAK}(?=\d+$)", "-\n", page[-1]).split("\n")
        last, first = body(page, range(len(page))[::-1]), body(following, range(len(following)))
        if last is None or first is None or not _HYPHEN_LAST.search(page[last]):
            continue
        tail, _, rest = following[first].partition(" ")
        if tail.removeprefix("-")[:1].isalpha():
            page[last] = page[last][:-1] + BREAK + tail
            following[first : first + 1] = [rest] if rest or len(following) == 1 else []


def _shape(line: str) -> str:
    return re.sub(r"[\W\d]+", "", line)
