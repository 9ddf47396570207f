"""From the picture of a page to its lines: the right way up, and without what is no text."""

from itertools import groupby
from time import monotonic

from PIL import Image

from estante.formats import limits
from estante.formats.scans.cleaning import cleaned
from estante.formats.scans.tesseract import Tesseract, Word

#: Tesseract's confidence in a word that is surely one, and in a line that is surely none.
_SURE, _NOISE = 75, 35
#: A reading with this share of its characters in sure words is the right way up; under `_LEGIBLE`, no text.
_UPRIGHT, _LEGIBLE = 0.5, 0.25
#: The sure words of a page with text have at least this many characters.
_FEWEST = 8


def recognise(picture: Image.Image, tesseract: Tesseract) -> str:
    """The printed lines of a page in grey; nothing for a photograph or a blank sheet."""
    deadline = monotonic() + limits.OCR_SECONDS
    page = cleaned(picture)
    best = words = tesseract.words(page, deadline - monotonic())
    # Tesseract turns a page by itself only if its lines run downwards, and then only one way.
    sideways = sum(word.height > word.width for word in words) > len(words) / 2
    for angle in (90, 270, 180) if sideways else (180, 90, 270):
        if _sure(best) >= _UPRIGHT * _characters(best) or _characters(best) < _FEWEST:
            break
        words = tesseract.words(page.rotate(angle, expand=True), deadline - monotonic())
        best = max(best, words, key=_sure)
    lines = [list(line) for _, line in groupby(best, lambda word: word.line)]
    lines = [line for line in lines if sum(word.confidence for word in line) >= _NOISE * len(line)]
    if _sure(best) < max(_FEWEST, _LEGIBLE * sum(map(_characters, lines))):
        return ""
    return "\n".join(" ".join(word.text for word in line) for line in lines)


def _characters(words: list[Word]) -> int:
    return sum(len(word.text) for word in words)


def _sure(words: list[Word]) -> int:
    """The characters of the sure words. Specks pass for a letter or two, so the shortest do not count."""
    long = [word for word in words if sum(map(str.isalnum, word.text)) > 2]
    return _characters([word for word in long if word.confidence >= _SURE])
