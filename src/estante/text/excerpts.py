"""What a table or a page shows of a document."""

import re

from estante.formats.text import shorten

EXCERPT_CHARACTERS = 300
_HEADING_END = re.compile(r"(?<=\w)[ \t]*\r?\n\s*\n")


def excerpt(text: str) -> str:
    """A text's opening, on one line."""
    opening = text[: 4 * EXCERPT_CHARACTERS].strip()
    line = " ".join((_HEADING_END.sub(" · ", opening) if "\n" in opening else opening).split())
    return shorten(line, EXCERPT_CHARACTERS)
