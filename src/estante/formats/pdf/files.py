"""Opening a PDF file, and the files inside it."""

import re
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from threading import RLock

import pypdfium2
from pypdfium2 import raw

from estante.formats.pdf.annotations import annotations

# PDFium must not be entered by two threads at once.
_PDFIUM = RLock()
# A portfolio puts the number of a file's folder before its name.
_FOLDER_NUMBER = re.compile(r"^<\d+>")

#: A file's name, and its bytes; none if they cannot be had.
Attachment = tuple[str, bytes]


@contextmanager
def opened(file: bytes | Path) -> Iterator[pypdfium2.PdfDocument]:
    """The document, for this thread alone. Its scripts are never run."""
    with _PDFIUM, closing(pypdfium2.PdfDocument(file)) as pdf:
        yield pdf


def attachments(pdf: pypdfium2.PdfDocument) -> Iterator[Attachment]:
    """The files of a portfolio, or those attached to a document as a whole."""
    return (_unpacked(pdf.get_attachment(index)) for index in range(pdf.count_attachments()))


def pinned_files(page: pypdfium2.PdfPage) -> Iterator[Attachment]:
    """The files attached to one page."""
    for annotation in annotations(page, raw.FPDF_ANNOT_FILEATTACHMENT):
        if file := raw.FPDFAnnot_GetFileAttachment(annotation):
            yield _unpacked(pypdfium2.PdfAttachment(file, page.pdf))


def _unpacked(file: pypdfium2.PdfAttachment) -> Attachment:
    name, content = "", b""
    with suppress(pypdfium2.PdfiumError, UnicodeError):
        name = _FOLDER_NUMBER.sub("", file.get_name())
    with suppress(pypdfium2.PdfiumError):
        content = bytes(file.get_data())
    return name, content
