"""A document whose pages have not all given text, and the report of those that never do."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from estante.errors import InputError
from estante.formats.document import Document
from estante.formats.pages.reflow import reflow
from estante.formats.text import source_name
from estante.messages import Message, abridged

if TYPE_CHECKING:
    from PIL.Image import Image

#: Given a file and a page's index, it gives that page in grey. It travels between processes.
Draw = Callable[[Path, int], "Image"]
_RANGES_NAMED = 30


class Pages(NamedTuple):
    #: The file, as messages name it.
    path: str
    #: The text that each page has without OCR, and the indices of those that need it.
    texts: Sequence[str]
    scans: Sequence[int]
    content: bytes
    draw: Draw


@dataclass(frozen=True, slots=True)
class Unfinished(Document):
    """A document with scanned or empty pages. Its `text` is that of the others."""

    pages: Pages = field(kw_only=True, compare=False, repr=False)


class Unread(NamedTuple):
    """Pages of a file that gave no text, for one reason."""

    path: str
    #: It names the pages.
    reason: Message


def paged_document(
    name: str, path: Path, texts: Sequence[str], scans: Sequence[int], content: bytes, draw: Draw
) -> Document:
    """The document of a file's pages; an `Unfinished` one if any is a scan or is empty."""
    filled = sum(bool(text.strip()) for text in texts)
    if not scans and not filled:
        raise InputError(path, "scans.no-text")
    if not scans and filled == len(texts):
        return Document(name, reflow(texts))
    pages = Pages(source_name(path), texts, scans, content if scans else b"", draw)
    return Unfinished(name, reflow(texts), pages=pages)


def page_ranges(numbers: Sequence[int]) -> list[str]:
    """Ascending numbers as "2-5", "9"."""
    runs = [[number for _, number in run] for _, run in groupby(enumerate(numbers), lambda x: x[1] - x[0])]
    ranges = [f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
    return abridged(ranges, _RANGES_NAMED)
