"""PDF files: their text layer, with the scanned pages marked for OCR, and the files that they hold."""

import re
from collections.abc import Iterator
from contextlib import closing
from itertools import chain
from typing import NamedTuple

import pypdfium2
from pypdfium2.raw import FPDF_ERR_PASSWORD

from estante.errors import InputError
from estante.formats import limits
from estante.formats.office import opening
from estante.formats.pdf.files import Attachment, attachments, opened, pinned_files
from estante.formats.pdf.layer import page_text
from estante.formats.pdf.pictures import draw_page, is_garbled, is_scan
from estante.formats.readers import InnerFile, LocatedDocument, Source
from estante.formats.scans.pages import paged_document

#: A portfolio's only page, which tells other programs' users to get Adobe's.
_COVER = re.compile(r"(?is)(?=.{,400}\Z)(?=.*(?:portf|package|pacote)).*(?:Acrobat|Adobe\W+Reader)")


class _Page(NamedTuple):
    text: str
    is_scan: bool
    files: list[Attachment]


def read_pdf(source: Source) -> Iterator[LocatedDocument | InnerFile]:
    """One document, a paragraph a line, with a form feed between pages; then its attachments."""
    files, size = dict[Attachment, None](), 0
    with opening(source.path, "pdf"):
        content = source.path.read_bytes()
        try:
            with opened(content) as pdf:
                pdf.init_forms()
                pages = [_read_page(pdf, index) for index in range(len(pdf))]
                for file in chain(attachments(pdf), *(page.files for page in pages)):
                    files[file], size = None, size + len(file[1])  # a file may be attached in both ways
                    if size > limits.unpacked_bytes(len(content)):
                        raise InputError(source.path, "reading.unpacks-too-large", times=limits.EXPANSION)
        except pypdfium2.PdfiumError as error:
            if error.err_code == FPDF_ERR_PASSWORD:
                raise InputError(source.path, "formats.encrypted") from error
            raise
    texts, scans = [page.text for page in pages], [at for at, page in enumerate(pages) if page.is_scan]
    only_a_cover = files and (_COVER.match(text := "".join(texts)) or not (text.strip() or scans))
    if not only_a_cover:
        yield LocatedDocument(paged_document(source.name, source.path, texts, scans, content, draw_page))
    yield from (InnerFile(*file) for file in files)


def _read_page(pdf: pypdfium2.PdfDocument, index: int) -> _Page:
    """A damaged page gives nothing, and the others are read."""
    try:
        with closing(pdf[index]) as page, closing(page.get_textpage()) as layer:
            text, files = page_text(page, layer), list(pinned_files(page))
            if is_garbled(text):
                return _Page("", True, files)
            return _Page(text, is_scan(page, layer, text), files)
    except pypdfium2.PdfiumError:
        return _Page("", False, [])
