"""Pages that are pictures of text: telling them, and drawing them for OCR."""

import math
import re
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

import pypdfium2
from pypdfium2 import raw

from estante.errors import EstanteError
from estante.formats import limits
from estante.formats.pdf.files import opened
from estante.formats.pdf.glyphs import Box

if TYPE_CHECKING:
    from PIL.Image import Image

DPI = 300
#: The long side of an A4 sheet at that resolution.
_A4_PIXELS = 3508
#: Courts and signing services stamp up to this many characters on a scan, in its margins.
_STAMP_CHARACTERS, _MARGIN = 1200, 0.15
#: Fewer characters than this over a picture are a watermark or a label.
_LABEL_CHARACTERS = 80
#: The least share of a page with some text that pictures must cover to be read as well.
_COVER = 0.3
#: So many drawn shapes on a page with no text may be its letters, turned into outlines.
_OUTLINES = 30
_NO_CHARACTER = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd]")


def is_garbled(text: str) -> bool:
    """Whether a text layer is made of codes that name no letter, as some fonts give."""
    start = text[:400]
    return len(start) > 20 and len(_NO_CHARACTER.findall(start)) > 0.3 * len(start)


def is_scan(page: pypdfium2.PdfPage, layer: pypdfium2.PdfTextPage, text: str) -> bool:
    """Whether the page may show words that its `text` lacks."""
    if len(text) > _STAMP_CHARACTERS:
        return False
    pictures = [_place(image) for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])]
    if not text.strip():
        shapes = page.get_objects([raw.FPDF_PAGEOBJ_PATH])
        return bool(pictures) or any(count >= _OUTLINES for count, _ in enumerate(shapes))
    sheet = Box(*page.get_bbox())
    if not pictures or sum(map(_area, pictures)) < _COVER * _area(sheet):
        return False
    # A scanner may store a page in strips, so the pictures are taken together.
    large = [box for box in pictures if _area(box) >= max(map(_area, pictures)) / 4]
    lefts, bottoms, rights, tops = zip(*large, strict=True)
    across, down = _MARGIN * (sheet.right - sheet.left), _MARGIN * sheet.height
    over = layer.get_text_bounded(
        max(min(lefts), sheet.left + across),
        max(min(bottoms), sheet.bottom + down),
        min(max(rights), sheet.right - across),
        min(max(tops), sheet.top - down),
    )
    return len(over) < _LABEL_CHARACTERS and not _was_recognised(page)


def _was_recognised(page: pypdfium2.PdfPage) -> bool:
    """OCR programs lay invisible text over the picture."""
    modes = map(raw.FPDFTextObj_GetTextRenderMode, page.get_objects([raw.FPDF_PAGEOBJ_TEXT]))
    return raw.FPDF_TEXTRENDERMODE_INVISIBLE in modes


def _place(picture: pypdfium2.PdfObject) -> Box:
    """Its bounds on the page, through the forms that hold it."""
    bounds = picture.get_bounds()
    while (picture := picture.container) is not None:
        bounds = picture.get_matrix().on_rect(*bounds)
    return Box(*bounds)


def _area(box: Box) -> float:
    return (box.right - box.left) * box.height


def draw_page(file: Path, index: int) -> "Image":
    """A page in grey, without the text that its layer gives already."""
    with opened(file) as pdf, closing(pdf[index]) as page:
        sizes = [image.get_px_size() for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])]
        if sum(width * height for width, height in sizes) > limits.IMAGE_PIXELS:
            raise EstanteError("scans.too-many-pixels", limit=limits.IMAGE_PIXELS // 10**6)
        with closing(page.get_textpage()) as layer:
            garbled = is_garbled(layer.get_text_range())
        for text in () if garbled else page.get_objects([raw.FPDF_PAGEOBJ_TEXT]):
            raw.FPDFPageObj_SetIsActive(text, False)
        width, height = page.get_size()
        # Some programs make a page of a photograph at a point a pixel: enlarging that gains nothing.
        long_side = max([_A4_PIXELS, *map(max, sizes)]) / max(width, height)
        scale = min(DPI / 72, long_side, math.sqrt(limits.OCR_PIXELS / (width * height)))
        with closing(page.render(scale, grayscale=True, draw_annots=False, may_draw_forms=False)) as bitmap:
            return bitmap.to_pil().copy()
