"""Texts that came in pages. A form feed stands between each page and the next."""

import re
from bisect import bisect_right
from collections.abc import Callable

PAGE_BREAK = "\f"


def page_starts(text: str) -> list[int]:
    """The offset at which each page begins."""
    return [0, *(found.end() for found in re.finditer(PAGE_BREAK, text))]


def page_finder(text: str) -> Callable[[int], int | None]:
    """Gives the page, from 1, of the character at an offset; None in a text without page breaks."""
    starts = page_starts(text)
    return lambda offset: bisect_right(starts, offset) if len(starts) > 1 else None
