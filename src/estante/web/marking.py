"""A text cut at the edges of spans, so that a template can mark them and still escape every character."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from estante.api.page import page_finder, page_starts

#: The characters of a document that one page shows.
PART = 20_000


class Piece(NamedTuple):
    """A stretch that lies wholly inside or outside each span. `kind` is the innermost span's."""

    start: int
    text: str
    kind: str | None
    #: The number of the document's page, if the piece is the first shown of it.
    page: int | None = None


def pieces(text: str, spans: Iterable[tuple[int, int, str]], start: int = 0) -> list[Piece]:
    """One part of a text, from `start`. Spans are (start, end, kind), and may nest or overlap."""
    end = min(start + PART, len(text))
    opening = defaultdict(list)
    page_at = page_finder(text)
    tops = {start, *(top for top in page_starts(text) if start < top < end)}
    edges = {*tops, max(start, end)}
    for first, last, kind in spans:
        if max(first, start) < min(last, end):
            opening[max(first, start)].append((last - first, last, kind))
            edges |= {max(first, start), min(last, end)}
    inside: list[tuple[int, int, str]] = []
    cut = []
    for left, right in pairwise(sorted(edges)):
        inside = [span for span in inside if span[1] > left] + opening[left]
        page = page_at(left) if left in tops else None
        cut.append(Piece(left, text[left:right], min(inside)[2] if inside else None, page))
    return cut
