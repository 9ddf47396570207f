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
_LIGATURE = re.compile(rf"[{''.join(_LIGATURES)}](?<!\r(?=\n))(?:(?=[^\W\d_])|(?<=[^\W\d_].))")

LOOSE_ACCENT = re.compile(f"[{re.escape(''.join(_MARKS))}]")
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
    end = 0
    for accent in sorted(placed):
        if accent >= end:
            end = _close_gap(glyphs, accent, placed)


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


def _close_gap(glyphs: Glyphs, accent: int, placed: set[int]) -> int:
    """Take the accent out, with the white space that PDFium saw around it. Returns where the text goes on."""
    text, start, end = glyphs.text, accent, accent
    while start and text[start - 1].isspace() and text[start - 1] not in _LIGATURES.keys() - {"\r"}:
        start -= 1
    while end < len(text) and (end in placed or text[end] in " \n" or text.startswith("\r\n", end)):
        end += 1
    between = text[start:end]
    glyphs.mended[start:end] = [""] * (end - start)
    if start and end < len(text):
        turns = glyphs.turns(accent)
        before, after = glyphs.upright(start - 1, turns), glyphs.upright(end, turns)
        raised = "\n" in between and abs(after.height - before.height) > 0.2 * before.height  # a note's mark
        if raised or not before.level_with(after):
            broken = text[start - 1] in "\ufffe\x02"
            glyphs.mended[start] = "" if broken else "\n"
        elif not -before.height < after.left - before.right < _SPACE * before.height:  # an "f" may overhang
            glyphs.mended[start] = " "
    return end
