"""A text cut at the edges of spans, so that a template can mark them and still escape every character."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from estante.api.page import page_finder, page_starts

#: The characters of a document that one page shows.
PART = 20_000
#: A part gives up to this many characters to the next, so as to end between words.
_LONGEST_WORD = 100


class Piece(NamedTuple):
    """A stretch that lies wholly inside or outside each span. `kind` is the innermost span's."""

    start: int
    text: str
    kind: str | None
    #: The number of the document's page, if the piece is the first shown of it.
    page: int | None = None
    #: Whether a link to ``#found`` leads here.
    anchor: bool = False


class Steps(NamedTuple):
    """How many matches a text has, and the nearest on each side of what is being read."""

    total: int
    previous: tuple[int, int] | None
    next: tuple[int, int] | None


def steps(matches: Sequence[tuple[int, int]], start: int, end: int) -> Steps:
    """Around the characters from `start` to `end`. The matches are in order."""
    before = next((match for match in reversed(matches) if match[0] < start), None)
    return Steps(len(matches), before, next((match for match in matches if match[0] >= end), None))


def between_words(text: str, place: int) -> int:
    """The start of the word that a cut at `place` would split, or else `place`."""
    if place >= len(text):
        return len(text)
    earlier = range(place, max(place - _LONGEST_WORD, 0), -1)
    return next((at for at in earlier if text[at - 1].isspace() or text[at].isspace()), place)


def part_with(start: int, end: int) -> int:
    """Where the part begins that shows these characters. One that would cut them is moved."""
    usual = start // PART * PART
    return usual if end <= usual + PART - _LONGEST_WORD else max(usual, start - PART // 10)


def pieces(
    text: str, spans: Iterable[tuple[int, int, str]], start: int = 0, anchor: int | None = None
) -> list[Piece]:
    """One part of a text, from the word at `start`. Spans are (start, end, kind), and may nest or overlap.

    The `anchor` is the start of one of them.
    """
    start, end = between_words(text, start), between_words(text, start + PART)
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
        cut.append(Piece(left, text[left:right], min(inside)[2] if inside else None, page, left == anchor))
    return cut
