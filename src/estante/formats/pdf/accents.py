"""Accents that TeX draws as glyphs of their own, put on the letters that they stand over or under.

Such an accent may come before its letter, after it, or at the end of the line: only its place tells.
"""

import re
import unicodedata

from estante.formats.pdf.glyphs import Glyphs

#: Each combining mark, and the glyphs that stand for it. A font that names no characters, as TeX's bitmap
#: fonts, gives its own codes: those of the OT1 encoding are here, and for ligatures also those of T1.
_GLYPHS = {
    "\u0300": "`\x12",
    "\u0301": "´\x13",
    "\u0302": "ˆ^",
    "\u0303": "˜~",
    "\u0304": "¯\x16",
    "\u0306": "˘\x15",
    "\u0307": "˙",
    "\u0308": "¨\x7f",
    "\u030a": "˚\x17",
    "\u030b": "˝",
    "\u030c": "ˇ\x14",
    "\u0327": "¸\x18",
    "\u0328": "˛",
}
_MARKS = {glyph: mark for mark, glyphs in _GLYPHS.items() for glyph in mark + glyphs}
_DOTLESS = {"ı": "i", "\x10": "i", "ȷ": "j"}
_LIGATURES = {
    code: letters
    for codes in ("\x0b\x0c\r\x0e\x0f", "\x1b\x1c\x1d\x1e\x1f", "ﬀﬁﬂﬃﬄ")
    for code, letters in zip(codes, ("ff", "fi", "fl", "ffi", "ffl"), strict=True)
}
# A return is a line's end before a line feed, and the ring of TeX's "©" before a "c".
_LIGATURE = re.compile(rf"[{''.join(_LIGATURES)}](?<!\r(?=[\nc]))(?:(?=[^\W\d_])|(?<=[^\W\d_].))")

LOOSE_ACCENT = re.compile(f"[{re.escape(''.join(_MARKS))}]")
_TAKEN = "\uffff"
_GAP = re.compile(f"(?:[ \n{_TAKEN}]|\r\n)+")
#: How many characters away from its accent a letter may come: a long line.
_REACH = 250
#: A gap between letters that is wider than this share of the font's height is a space.
_SPACE = 0.11


def spell_ligatures(text: str) -> str:
    """The letters of each ligature in a word."""
    return _LIGATURE.sub(lambda ligature: _LIGATURES[ligature[0]], text)


def place_accents(glyphs: Glyphs) -> None:
    """Compose each accent with its letter. One that stands over none, as in "d´água", stays as it is."""
    placed = set()
    for accent in (found.start() for found in LOOSE_ACCENT.finditer(glyphs.text)):
        if (letter := _letter_under(glyphs, accent)) is not None:
            glyphs.mended[letter] = _composed(glyphs.mended[letter], glyphs.text[accent])
            placed.add(accent)
    if placed:
        blanked = "".join(_TAKEN if at in placed else character for at, character in enumerate(glyphs.text))
        for gap in _GAP.finditer(blanked):
            if gap[0].strip(" "):
                _close(glyphs, *gap.span())


def _composed(letter: str, accent: str) -> str:
    return unicodedata.normalize("NFC", _DOTLESS.get(letter, letter) + _MARKS[accent])


def _letter_under(glyphs: Glyphs, accent: int) -> int | None:
    text, turns = glyphs.text, glyphs.turns(accent)
    mark = glyphs.upright(accent, turns)
    nearest_first = (accent + side * step for step in range(1, _REACH) for side in (1, -1))
    for at in nearest_first:
        if 0 <= at < len(text) and len(_composed(text[at], text[accent])) == 1 and not text[at].isspace():
            cell = glyphs.upright(at, turns)
            # Over a capital the accent is raised by a quarter of the font's height.
            if cell.left < mark.x < cell.right and abs(mark.y - cell.y) < 0.5 * cell.height:
                return at
    return None


def _close(glyphs: Glyphs, start: int, end: int) -> None:
    """Accents mislead PDFium about where words and lines end, so the letters on each side decide."""
    text, gap = glyphs.text, ""
    if start and end < len(text) and text[start - 1] not in "\ufffe\x02":
        turns = glyphs.turns(start - 1)
        before, after = glyphs.upright(start - 1, turns), glyphs.upright(end, turns)
        distance = (after.left - before.right) / (before.height or 1)
        # A note's mark is smaller than its word.
        apart = abs(after.height - before.height) > 0.2 * before.height or abs(distance) > 2
        if not before.level_with(after) or (apart and "\n" in text[start:end]):
            gap = "\n"
        elif not -1 < distance < _SPACE:  # an "f" may overhang the next letter
            gap = " "
    glyphs.mended[start:end] = [gap] + [""] * (end - start - 1)
