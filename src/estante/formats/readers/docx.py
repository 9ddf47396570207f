"""Word documents: paragraphs, tables, footnotes and endnotes, without running headers."""

import re
from collections.abc import Iterator

from docx2python import docx2python
from docx2python.iterators import iter_paragraphs

from estante.formats.document import Document
from estante.formats.office import opening
from estante.formats.readers import Found, Source

# What docx2python writes for notes, pictures, links and bullets.
_MARKERS = re.compile(
    r"----(?:(?:foot|end)note-?\d+|media/\S+?)----|----Image alt text---->[^<]*<"
    r'|<a href="[^"]*">|</a>|^(?:foot|end)note-?\d+\)\t|^\t*--\t'
)


def read_docx(source: Source) -> Iterator[Found]:
    """One document, a paragraph or table cell a line, with the notes at the end."""
    with (
        opening(source.path, "a Word document"),
        docx2python(source.path, duplicate_merged_cells=False) as word,
    ):
        parts = (word.body, word.footnotes, word.endnotes)
        paragraphs = [_MARKERS.sub("", text).strip() for part in parts for text in iter_paragraphs(part)]
    yield Found(Document(source.name, "\n".join(filter(None, paragraphs))))
