"""Word documents: paragraphs, tables, text boxes and notes, without running headers or deleted text."""

import zipfile
from collections.abc import Iterator
from typing import Any

from lxml import etree

from estante.formats.document import Document
from estante.formats.office import opening
from estante.formats.readers import LocatedDocument, Source

_NOTES = ("word/footnotes.xml", "word/endnotes.xml")
#: The elements of a run that stand for a character (ECMA-376, part 1, 17.3.3).
_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
#: A second copy of each text box for old programs, and tracked text that was deleted or moved away.
_UNSEEN = ("{*}Fallback", "{*}del", "{*}moveFrom")


def read_docx(source: Source) -> Iterator[LocatedDocument]:
    """One document, a paragraph or table cell a line, with the notes at the end."""
    with opening(source.path, "word"), zipfile.ZipFile(source.path) as archive:
        names = [main_part(archive), *(note for note in _NOTES if note in archive.namelist())]
        paragraphs = [
            paragraph_text(p).strip() for name in names for p in read_part(archive, name).iter("{*}p")
        ]
    yield LocatedDocument(Document(source.name, "\n".join(filter(None, paragraphs))))


def main_part(archive: zipfile.ZipFile) -> str:
    """The name of the part that holds the document's body."""
    return next(
        name for name in archive.namelist() if name.startswith("word/document") and name.endswith(".xml")
    )


def read_part(archive: zipfile.ZipFile, name: str) -> Any:
    """The root element of one part, without what a reader of the document does not see."""
    with archive.open(name) as part:
        root = etree.parse(part, etree.XMLParser(resolve_entities=False)).getroot()
    etree.strip_elements(root, *_UNSEEN)
    return root


def paragraph_text(paragraph: Any) -> str:
    """A paragraph's own text, without that of the text boxes in it."""
    runs = (run for run in paragraph.iter("{*}r") if next(run.iterancestors("{*}p")) is paragraph)
    pieces = (piece for run in runs for piece in run.iterchildren("{*}*"))
    tagged = ((etree.QName(piece).localname, piece.text or "") for piece in pieces)
    return "".join(text if tag == "t" else _CHARACTERS.get(tag, "") for tag, text in tagged)
