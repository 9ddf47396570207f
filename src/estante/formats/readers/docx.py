"""Word documents: paragraphs, tables, text boxes and notes, without running headers or deleted text."""

import zipfile
from collections.abc import Iterator
from typing import IO

from lxml import etree

from estante.formats.document import Document
from estante.formats.office import opening
from estante.formats.readers import Found, Source

_NOTES = ("word/footnotes.xml", "word/endnotes.xml")
#: The elements of a run that stand for a character (ECMA-376, part 1, 17.3.3).
_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
#: A second copy of each text box for old programs, and tracked text that was deleted or moved away.
_UNSEEN = ("{*}Fallback", "{*}del", "{*}moveFrom")


def read_docx(source: Source) -> Iterator[Found]:
    """One document, a paragraph or table cell a line, with the notes at the end."""
    paragraphs: list[str] = []
    with opening(source.path, "a Word document"), zipfile.ZipFile(source.path) as archive:
        for name in [_main_part(archive), *(note for note in _NOTES if note in archive.namelist())]:
            with archive.open(name) as part:
                paragraphs += _paragraphs(part)
    yield Found(Document(source.name, "\n".join(filter(None, paragraphs))))


def _main_part(archive: zipfile.ZipFile) -> str:
    return next(
        name for name in archive.namelist() if name.startswith("word/document") and name.endswith(".xml")
    )


def _paragraphs(part: IO[bytes]) -> Iterator[str]:
    root = etree.parse(part, etree.XMLParser(resolve_entities=False)).getroot()
    etree.strip_elements(root, *_UNSEEN)
    for paragraph in root.iter("{*}p"):
        runs = (run for run in paragraph.iter("{*}r") if next(run.iterancestors("{*}p")) is paragraph)
        pieces = (
            (etree.QName(piece).localname, piece.text) for run in runs for piece in run.iterchildren("{*}*")
        )
        yield "".join(
            (text or "") if tag == "t" else _CHARACTERS.get(tag, "") for tag, text in pieces
        ).strip()
