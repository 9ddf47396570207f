"""Letter-spaced text, such as "D E C R E T A", made words again."""

import re
from itertools import pairwise
from statistics import median_low
from string import ascii_lowercase

from estante.formats.pdf.glyphs import Glyphs

#: A quick sign that a page may have some.
SPACED_LETTERS = re.compile(r" [^\W\d_] \w \w(?!\w)")
# Kerning may keep a pair of letters together.
_RUN = re.compile(
    r"(?<!\w)(?![a-z]{2} [A-ZÀ-Ý])(?:\w{1,2} +(?:[^\w\s] +)?){3,}\w{1,2}(?<![A-ZÀ-Ý] [a-z]{2})(?!\w)"
    r"(?: [.,:;!?](?!\S))?"
)
_LISTED = re.compile("[A-Z][a-zà-ÿ][A-Z]")
_VOWELS = "aeiouáéíóúâêôãõà"
#: As shares of the font's height: the widest gap between a word's letters, and what a space adds to it.
_WIDEST, _SPACE = 0.9, 0.17


def join_spaced_letters(glyphs: Glyphs) -> None:
    """Within a run of lone letters, keep only the gaps that are wider than the usual one."""
    shown = [at for at, character in enumerate(glyphs.mended) if character]
    text = "".join(glyphs.mended[at][0] for at in shown)
    for run in _RUN.finditer(text):
        if not _spells_words(run[0].split()):
            continue
        inked = [shown[at] for at in range(*run.span()) if text[at] != " "]
        turns = glyphs.turns(inked[0])
        cells = [glyphs.upright(at, turns) for at in inked]
        gaps = [after.left - before.right for before, after in pairwise(cells)]
        usual, height = median_low(gaps), cells[0].height
        if not 0 < usual <= _WIDEST * height:  # the columns of a table
            continue
        for before, after, gap in zip(inked, inked[1:], gaps, strict=False):
            if gap < usual + _SPACE * height:
                for at in range(before + 1, after):
                    glyphs.mended[at] = ""


def _spells_words(tokens: list[str]) -> bool:
    """Not short words ("é o de lá"), figures, variables ("x e y"), or options ("a b c d", "A e B e C")."""
    letters = "".join(token for token in tokens if len(token) == 1 and token.isalpha())
    consonants = [letter for letter in letters.lower() if letter not in _VOWELS]
    return (
        len(letters) >= max(4 if letters.isupper() else 5, len(tokens) / 2)
        and 2 <= len(consonants) < len(letters)
        and not set(consonants) <= set("xyzw")
        and not _LISTED.search(letters)
        and letters.lower() not in ascii_lowercase
    )
