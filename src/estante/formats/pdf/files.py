"""Opening a PDF file, and the files inside it."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from threading import RLock

import pypdfium2
from pypdfium2 import raw

from estante.formats.pdf.annotations import annotations

# PDFium must not be entered by two threads at once.
_PDFIUM = RLock()


@contextmanager
def opened(content: bytes) -> Iterator[pypdfium2.PdfDocument]:
    """The document, for this thread alone. Its scripts are never run."""
    with _PDFIUM, closing(pypdfium2.PdfDocument(content)) as pdf:
        yield pdf


def attachments(pdf: pypdfium2.PdfDocument) -> list[pypdfium2.PdfAttachment]:
    """The files of a portfolio, or those attached to a document as a whole."""
    return [pdf.get_attachment(index) for index in range(pdf.count_attachments())]


def pinned_files(page: pypdfium2.PdfPage) -> Iterator[pypdfium2.PdfAttachment]:
    """The files attached to one page. Each can be read until the next is asked for."""
    for annotation in annotations(page, raw.FPDF_ANNOT_FILEATTACHMENT):
        if file := raw.FPDFAnnot_GetFileAttachment(annotation):
            yield pypdfium2.PdfAttachment(file, page.pdf)
