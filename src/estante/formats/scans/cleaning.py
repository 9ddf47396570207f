"""Undoing what scanners and cameras do to a page: grain, uneven light and tilt."""

import numpy as np
from PIL import Image, ImageFilter

#: The long side, in pixels, of the small copy on which the light and the tilt are measured.
_SKETCH = 900
#: The most tilt that is looked for and the least that is mended, in degrees.
_MOST_TILT, _LEAST_TILT = 10.0, 0.5
#: A page is grainy if neighbouring pixels usually differ by this much, or if this share are lone specks.
_GRAIN, _SPECKS = 6, 0.0005


def cleaned(page: Image.Image) -> Image.Image:
    """A page in grey, on even white paper and with level lines."""
    if min(page.size) < 32:
        return page
    if _is_grainy(page):
        page = page.filter(ImageFilter.MedianFilter(3))
    factor = max(1, min(max(page.size) // _SKETCH, min(page.size) // 16))
    page = _evenly_lit(page, factor)
    tilt = _tilt(np.asarray(page.reduce(factor)) < 170)
    if abs(tilt) >= _LEAST_TILT:
        page = page.rotate(tilt, Image.Resampling.BILINEAR, expand=True, fillcolor=255)
    return page


def _is_grainy(page: Image.Image) -> bool:
    levels = np.asarray(page)
    above, row, below = (levels[start : len(levels) - 2 + start : 8].astype(np.int16) for start in range(3))
    around = np.minimum.reduce([above[:, 1:-1], below[:, 1:-1], row[:, :-2], row[:, 2:]])
    return bool(np.median(abs(row - above)) >= _GRAIN or np.mean(around - row[:, 1:-1] > 100) > _SPECKS)


def _evenly_lit(page: Image.Image, factor: int) -> Image.Image:
    """page / paper, where paper is the brightest level near each place. Light print on dark is left alone."""
    sketch = page.reduce(4 * factor)
    levels = np.asarray(sketch)
    if np.median(levels) < min(100, levels.mean()):
        return page
    paper = sketch.filter(ImageFilter.MaxFilter(5)).filter(ImageFilter.BoxBlur(2))
    darkest, brightest = np.percentile(np.asarray(paper), [2, 98])
    if darkest > 0.85 * brightest and darkest > 200:
        return page
    light = np.maximum(np.asarray(paper.resize(page.size, Image.Resampling.BILINEAR)), 64)
    return Image.fromarray(np.minimum(np.asarray(page) * np.uint16(255) // light, 255).astype(np.uint8))


def _tilt(ink: np.ndarray) -> float:
    """The rotation, in degrees, that packs `ink` (height, width) into the sharpest rows or columns.

    Sharpness is the sum of squared differences between neighbouring rows' counts of ink (Postl's measure).
    """
    rows, columns = np.nonzero(ink)
    if len(rows) < 100:
        return 0.0
    step = len(rows) // 30_000 + 1
    rows, columns = rows[::step], columns[::step]

    def sharpness(degrees: float) -> int:
        slope = np.tan(np.radians(degrees))
        places = (np.rint(x).astype(int) for x in (rows - slope * columns, columns + slope * rows))
        return max(int(np.square(np.diff(np.bincount(x - x.min()))).sum()) for x in places)

    return float(max(sorted(np.arange(-_MOST_TILT, _MOST_TILT + 0.1, 0.25), key=abs), key=sharpness))
