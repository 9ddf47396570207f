"""The stretches of a document around a name's mentions."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from estante.collection.documents import StoredDocument
from estante.formats.pages import page_finder

#: The characters shown on each side of a mention, the longest passage, and the passages of one document.
_MARGIN, _LONGEST, _MOST = 110, 600, 3
_SPACE = re.compile(r"\s")


@dataclass(frozen=True, slots=True)
class NamePassage:
    """A stretch of a document, from character `start`, in which a name is written."""

    id: str
    #: From 1; None unless the document has several pages.
    page: int | None
    start: int
    text: str
    #: The start and end of each mention, within `text`.
    marks: list[tuple[int, int]]

    def parts(self) -> Iterator[tuple[str, bool]]:
        """The text in pieces, each with whether it is a mention."""
        done = 0
        for start, end in self.marks:
            yield from ((self.text[done:start], False), (self.text[start:end], True))
            done = end
        yield self.text[done:], False


def passages_of(document: StoredDocument, spans: Sequence[tuple[int, int]]) -> Iterator[NamePassage]:
    """The first few passages with these mentions, cut between words. Mentions that are near share one."""
    runs: list[list[tuple[int, int]]] = []
    for span in spans:
        if runs and span[0] < runs[-1][-1][1]:
            continue
        if runs and span[0] - runs[-1][-1][1] < 2 * _MARGIN and span[1] - runs[-1][0][0] < _LONGEST:
            runs[-1].append(span)
        else:
            runs.append([span])
    text, page_at = document.text, page_finder(document.text)
    for place, run in enumerate(runs[:_MOST]):
        first, last = run[0][0], run[-1][1]
        start = max(first - _MARGIN, runs[place - 1][-1][1] if place else 0)
        end = min(last + _MARGIN, runs[place + 1][0][0] if place + 1 < len(runs) else len(text))
        if start and (space := _SPACE.search(text, start, first)):
            start = space.end()
        if end < len(text):
            end = max(last, text.rfind(" ", last, end))
        marks = [(one - start, other - start) for one, other in run]
        yield NamePassage(document.id, page_at(first), start, text[start:end], marks)
