"""Pictures of pages: scans, photographs and screenshots."""

import io
import math
import warnings
from collections.abc import Iterator
from pathlib import Path

from PIL import Image, ImageOps

from estante.errors import EstanteError, InputError
from estante.formats import limits
from estante.formats.office import opening
from estante.formats.readers import LocatedDocument, Source
from estante.formats.scans.pages import paged_document

# Pillow would hand some other formats to outside programs.
_FORMATS = ("PNG", "JPEG", "TIFF", "BMP", "GIF", "WEBP", "JPEG2000", "PPM")
#: A picture whose long side is under this many pixels has letters too small for Tesseract, and is enlarged.
_SMALL = 1800


def read_image(source: Source) -> Iterator[LocatedDocument]:
    """One document, yet to be recognised. Each picture of a TIFF file is a page."""
    with opening(source.path, "image"), warnings.catch_warnings(action="ignore"):
        content = source.path.read_bytes()
        try:
            image = Image.open(io.BytesIO(content), formats=_FORMATS)
        except Image.DecompressionBombError as error:
            raise InputError(source.path, _too_large().message) from error
        count = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1
    yield LocatedDocument(paged_document(source.name, source.path, [""] * count, range(count), content, draw))


def draw(file: Path, index: int) -> Image.Image:
    """A page in grey, the way up that its camera noted, with square pixels and on white."""
    image: Image.Image = Image.open(io.BytesIO(file.read_bytes()), formats=_FORMATS)
    if index:
        image.seek(index)
    if image.width * image.height > limits.IMAGE_PIXELS:
        raise _too_large()
    across, down = map(float, image.info.get("dpi") or (1, 1))
    stretch = across / down if down and 1.4 < across / down < 2.5 else 1  # a fax
    image = ImageOps.exif_transpose(image)
    if image.mode.startswith(("I", "F")):
        image = image.convert("F").point(lambda level: level / 257)
    elif image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    width, height = image.width, image.height * stretch
    scale = min(2 if max(width, height) < _SMALL else 1, math.sqrt(limits.OCR_PIXELS / (width * height)))
    return image.convert("L").resize((math.ceil(width * scale), math.ceil(height * scale)))


def _too_large() -> EstanteError:
    return EstanteError("scans.too-many-pixels", limit=limits.IMAGE_PIXELS // 10**6)
