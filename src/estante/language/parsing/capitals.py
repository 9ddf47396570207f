"""Giving text in capitals the case that the parser was trained on."""

import re
from collections.abc import Callable, Sequence
from itertools import groupby
from math import inf

#: A word's place in a list by falling frequency; infinite for a word that is not in it.
Rank = Callable[[str], float]

#: Shorter words in capitals, amid ordinary text, are taken for acronyms.
SHORTEST_WORD = 5

_CAPITALS = re.compile(r"[A-ZÀ-Þ]{2}")
_NUMERAL = re.compile(r"[IVX]{2,}")


def has_capitals(text: str) -> bool:
    """A quick test that spares most passages the work of `recased`."""
    return _CAPITALS.search(text) is not None


def recased(words: Sequence[str], rank: Rank) -> list[str]:
    """The words, with each stretch in capitals as it would usually be written."""
    result: list[str] = []
    for shouting, group in groupby(words, key=lambda word: word == word.upper()):
        run = list(group)
        if shouting and (len(run) == len(words) or _is_prose(run, rank)):
            for word in run:
                usual = _usual(word, rank)
                opens = not result or result[-1] in (".", "!", "?")
                result.append(usual[0].upper() + usual[1:] if opens else usual)
        else:
            result += run
    return result


def _is_prose(run: Sequence[str], rank: Rank) -> bool:
    """Whether the run has an ordinary word, which a string of acronyms lacks."""
    words = [word for word in run if word.isupper()]
    if len(words) == 1 and rank(words[0]) == inf:
        return False
    return any(len(word) >= SHORTEST_WORD and rank(word.lower()) < rank(word) for word in words)


def _usual(word: str, rank: Rank) -> str:
    if not word.isupper() or _NUMERAL.fullmatch(word):
        return word
    # The first spelling wins when the model knows none.
    unknown = word if len(word) < SHORTEST_WORD else word.lower() if "-" in word else word.title()
    return min(unknown, word.lower(), word.title(), word, key=rank)
