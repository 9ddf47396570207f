"""A name's category: the tagger's votes, with those of the words in it and around it."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Protocol

from estante.entities.categories import PLACE
from estante.entities.name_lists import NameLists
from estante.text.words import fold

#: A mention has one vote. A tagger is surer of several words, and "oil giant" before a name is surer still.
_FULL_NAME_VOTES, _CUE_VOTES = 3, 8
_AFTER = re.compile(r"(?:['’]s?)? (\w+)(?: (\w+))?")
_REACH = 30
#: The plural of an acronym, and a numeral.
_NO_NAME = re.compile(r"[A-Z]{2,}['’]?s|X{0,3}(?:IX|IV|V?I{0,3})|\d\d?")


class CategoryEvidence(Protocol):
    @property
    def key(self) -> str: ...
    @property
    def category(self) -> str: ...
    @property
    def cue(self) -> str: ...
    @property
    def mentions(self) -> int: ...


def cue(text: str, start: int, end: int, lists: NameLists) -> str:
    """The category that the words beside a mention point to, if any."""
    *words, touching = fold(text[max(start - _REACH, 0) : start]).split(" ")
    before = [] if touching else words[-3:-1] if words and words[-1] in lists.articles else words[-2:]
    if before and (found := lists.before.get(" ".join(before)) or lists.before.get(before[-1])):
        return found
    after = _AFTER.match(text, end) if lists.after else None
    return lists.after.get(f"{after[1]} {after[2]}") or lists.after.get(after[1], "") if after else ""


def usual_category(uses: Sequence[CategoryEvidence]) -> str:
    if len(uses) == 1 and not uses[0].cue:
        return uses[0].category
    votes, cued = Counter[str](), Counter[str]()
    for use in uses:
        votes[use.category] += use.mentions * (_FULL_NAME_VOTES if " " in use.key else 1)
        if use.cue:
            cued[use.cue] += use.mentions
    # One cue may be chance, as in "Blair spokesman".
    votes.update({category: n * _CUE_VOTES for category, n in cued.items() if n > 1})
    return max(sorted(votes), key=votes.__getitem__)


def evident_category(heading: str, lists: NameLists) -> str | None:
    """That of a country, or of a name whose first or last words say what it is."""
    plain = fold(heading)
    if plain in lists.countries:
        return PLACE
    words = plain.split() or [plain]
    first = lists.first_words.get(" ".join(words[:2])) or lists.first_words.get(words[0])
    return first or lists.last_words.get(" ".join(words[-2:])) or lists.last_words.get(words[-1])


def is_generic(heading: str, lists: NameLists) -> bool:
    """Whether a word in capitals names a sort of thing, as "MPs" does, and no particular one."""
    return fold(heading) in lists.generic or _NO_NAME.fullmatch(heading) is not None
