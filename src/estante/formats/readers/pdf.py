"""PDF files: their text layer, with the scanned pages marked for OCR."""

from collections.abc import Iterator
from contextlib import closing

import pypdfium2
from pypdfium2.raw import FPDF_ERR_PASSWORD

from estante.errors import InputError
from estante.formats.office import opening
from estante.formats.pdf.files import opened
from estante.formats.pdf.layer import page_text
from estante.formats.pdf.pictures import draw_page, is_garbled, is_scan
from estante.formats.readers import LocatedDocument, Source
from estante.formats.scans.pages import paged_document


def read_pdf(source: Source) -> Iterator[LocatedDocument]:
    """One document, a paragraph a line, with a form feed between pages."""
    with opening(source.path, "pdf"):
        content = source.path.read_bytes()
        try:
            with opened(content) as pdf:
                pdf.init_forms()
                pages = [_read_page(pdf, index) for index in range(len(pdf))]
        except pypdfium2.PdfiumError as error:
            if error.err_code == FPDF_ERR_PASSWORD:
                raise InputError(source.path, "formats.encrypted") from error
            raise
    texts, scans = [text for text, _ in pages], [index for index, (_, scan) in enumerate(pages) if scan]
    yield LocatedDocument(paged_document(source.name, source.path, texts, scans, content, draw_page))


def _read_page(pdf: pypdfium2.PdfDocument, index: int) -> tuple[str, bool]:
    """Its text, and whether it needs OCR. A damaged page gives nothing, and the others are read."""
    try:
        with closing(pdf[index]) as page, closing(page.get_textpage()) as layer:
            text = page_text(page, layer)
            return ("", True) if is_garbled(text) else (text, is_scan(page, layer, text))
    except pypdfium2.PdfiumError:
        return "", False
