"""A text without what typesetting and encodings add to it, so that each rule needs one spelling only."""

import re
from bisect import bisect_right
from dataclasses import replace
from unicodedata import normalize

from estante.formats.entities import Entity
from estante.language.characters import INVISIBLE, UNSEEN

_HYPHENS = "\u2010\u2011\u2012\u2212"
_SUSPECT = re.compile(rf"[{INVISIBLE}{_HYPHENS}\u0300-\u036f]|[-/]\r?\n")
_NOISE = re.compile(
    rf"(?P<accented>\w[\u0300-\u036f]+)|(?P<hyphen>[{_HYPHENS}])|{UNSEEN.pattern}"
    r"|(?<=[a-zà-ÿ])-\r?\n(?=[a-zà-ÿ])"  # a word broken at the end of a line
    r"|(?:(?<=\w-)|(?<=\d/))\r?\n(?=\w)"  # a number or a compound broken there
)


class CleanText:
    """Composed accents, plain hyphens, no invisible character, and no line break within a word or number."""

    def __init__(self, original: str) -> None:
        self._original = original
        #: Where each replacement ends in `text`, and how many characters are lost before and after each.
        self._ends: list[int] = []
        self._lost = [0]
        self.text = _NOISE.sub(self._replacement, original) if _SUSPECT.search(original) else original

    def in_original(self, entity: Entity) -> Entity:
        """What was found in `text`, at its place in the original."""
        if not self._ends:
            return entity
        start = entity.start + self._lost[bisect_right(self._ends, entity.start)]
        end = entity.end + self._lost[bisect_right(self._ends, entity.end)]
        return replace(entity, start=start, end=end, text=self._original[start:end])

    def _replacement(self, match: re.Match[str]) -> str:
        clean = "-" if match["hyphen"] else normalize("NFC", match["accented"] or "")
        self._lost.append(self._lost[-1] + len(match[0]) - len(clean))
        self._ends.append(match.end() - self._lost[-1])
        return clean
