"""A page's characters with their places, for mending the text that PDFium makes of them."""

import math
import sys
from typing import NamedTuple

import pypdfium2
from pypdfium2 import raw


class Box(NamedTuple):
    """In points, with the origin at the bottom left."""

    left: float
    bottom: float
    right: float
    top: float

    @property
    def x(self) -> float:
        return (self.left + self.right) / 2

    @property
    def y(self) -> float:
        return (self.bottom + self.top) / 2

    @property
    def height(self) -> float:
        return self.top - self.bottom

    def level_with(self, other: "Box") -> bool:
        """Whether the two are on one line."""
        return self.bottom < other.y < self.top or other.bottom < self.y < other.top


class Glyphs:
    """`text[i]` is character i as PDFium read it, and `mended[i]` whatever takes its place."""

    def __init__(self, layer: pypdfium2.PdfTextPage, text: str) -> None:
        self._layer = layer.raw
        if len(text) != (count := layer.count_chars()):  # the plain text leaves some characters out
            codes = (raw.FPDFText_GetUnicode(self._layer, at) for at in range(count))
            text = "".join(chr(code) if 0 < code <= sys.maxunicode else "\ufffd" for code in codes)
        self.text, self.mended = text, list(text)
        self._boxes: dict[int, Box] = {}

    def __str__(self) -> str:
        """PDFium counts a character beyond the basic plane as two."""
        return "".join(self.mended).encode("utf-16-le", "surrogatepass").decode("utf-16-le", "ignore")

    def cell(self, at: int) -> Box:
        """The room that a character takes on the page: as wide as its advance and as tall as its font."""
        if at not in self._boxes:
            room = raw.FS_RECTF()
            raw.FPDFText_GetLooseCharBox(self._layer, at, room)
            self._boxes[at] = Box(room.left, room.bottom, room.right, room.top)
        return self._boxes[at]

    def turns(self, at: int) -> int:
        """The quarter turns, clockwise, by which a character is rotated."""
        return round(max(0.0, raw.FPDFText_GetCharAngle(self._layer, at)) / (math.pi / 2)) % 4

    def upright(self, at: int, turns: int) -> Box:
        """Its cell, on a page turned so that text rotated by `turns` runs from left to right."""
        box = self.cell(at)
        for _ in range(turns):
            box = Box(-box.top, box.left, -box.bottom, box.right)
        return box
