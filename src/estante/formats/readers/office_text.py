"""Old Word, RTF, OpenDocument, PowerPoint and EPUB files, through anydoc.

Only its `to_document` is called, which has no way to send a file anywhere; its Markdown and its hosted OCR
are never used.
"""

import struct
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import anydoc

from estante.errors import InputError
from estante.formats.document import Document, report_gap
from estante.formats.office import opening
from estante.formats.readers import LocatedDocument, Source
from estante.formats.readers.unseen import seen_doc, seen_odf, seen_rtf
from estante.messages import Message

_DAMAGE = (OSError, LookupError, ValueError, SyntaxError, struct.error, BadZipFile)


def read_office_text(source: Source) -> Iterator[LocatedDocument]:
    """One document, a paragraph or table cell a line, with the notes at the end."""
    with opening(source.path, "document"):
        content = source.path.read_bytes()
        try:
            text = text_of(content, anydoc.format_from_bytes(content) or anydoc.format_from_path(source.path))
        except anydoc.EncryptedError as error:
            raise InputError(source.path, "formats.encrypted") from error
        except anydoc.ResourceLimitError as error:
            raise InputError(source.path, "reading.too-intricate") from error
    if content.startswith(b"{\\rtf") and _is_unclosed(content):
        if not text:
            raise InputError(source.path, "reading.cut-short")
        report_gap(Message("reading.cut-short"), str(source.path))
    yield LocatedDocument(Document(source.name, text))


def _is_unclosed(rtf: bytes) -> bool:
    """Braces are not just counted, since binary data holds any, and some writers leave groups open."""
    return not rtf.rstrip(b" \t\r\n\0\x1a").endswith(b"}") and rtf.count(b"{") > rtf.count(b"}")


def text_of(content: bytes, kind: Any) -> str:
    """The plain text of a file of one of anydoc's kinds."""
    boxes = ""
    with suppress(*_DAMAGE):  # anydoc reads what it can, or says what is wrong
        if kind == "doc":
            content, boxes = seen_doc(content)
        elif kind in ("odt", "odp", "rtf"):
            content = seen_rtf(content) if kind == "rtf" else seen_odf(content)
    document = anydoc.to_document(content, kind)
    blocks = [*document.blocks, *(block for note in document.notes for block in note.blocks)]
    lines = "\n".join([*_paragraphs(blocks), boxes]).replace("\xad", "").split("\n")
    return "\n".join(filter(None, map(str.strip, lines)))


def table_rows(path: Path) -> list[list[str]]:
    """The cells of a document's tables that have more than one column, row by row."""
    with opening(path, "document"):
        content = path.read_bytes()
        document = anydoc.to_document(
            content, anydoc.format_from_bytes(content) or anydoc.format_from_path(path)
        )
    rows = (row for block in document.blocks if block.table for row in block.table.grid if len(row) > 1)
    return [[" ".join(_paragraphs(slot.cell.blocks if slot.cell else ())) for slot in row] for row in rows]


def _paragraphs(blocks: Iterable[anydoc.Block]) -> Iterator[str]:
    for block in blocks:
        if (content := block.content) is not None:
            yield "".join(_pieces(content))
        elif (listed := block.list) is not None:
            yield from _paragraphs(inner for item in listed.items for inner in item.blocks)
        elif (table := block.table) is not None:
            cells = (slot.cell for row in table.grid for slot in row)
            yield from _paragraphs(inner for cell in cells if cell for inner in cell.blocks)
        else:
            yield block.text or ""
            yield from _paragraphs(block.blocks or ())


def _pieces(inlines: Iterable[anydoc.Inline]) -> Iterator[str]:
    for inline in inlines:
        if inline.kind == "link":
            yield from _pieces(inline.content or ())
        elif inline.kind == "checkbox":
            yield "☒ " if inline.checked else "☐ "
        else:
            yield {"line_break": "\n", "image": " "}.get(inline.kind) or inline.text or ""
