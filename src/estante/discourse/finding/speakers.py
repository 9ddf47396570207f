"""Who is speaking, in a transcript whose lines open with a name: "ANA:", "O SR. PRESIDENTE (Rui Sá) –"."""

import re
from collections import Counter
from dataclasses import dataclass

from estante.discourse.lexicon import AnaphoraLexicon
from estante.text.words import fold

_WORD = r"[A-ZÀ-Ý][\w'’.ªº-]{0,24}+"
_LABEL = re.compile(
    rf"^[ \t]*+(?:[\[(]?\d\d?:[\d:.]++[\])]? )?(?P<name>{_WORD}(?: (?:\w{{1,3}} )?(?:{_WORD}|\d\d?)){{0,5}})"
    r"(?: \((?P<aside>[^()\n]{1,60})\))?(?P<mark> ?:| [-–—])(?=\s)",
    re.M,
)
_NAME = re.compile(rf"{_WORD}(?: (?:\w{{1,3}} )?{_WORD})+")


@dataclass(frozen=True, slots=True)
class Turn:
    """The characters of the label that opens a turn, and of the speaker's name within it."""

    start: int
    end: int
    name: tuple[int, int]


def find_turns(text: str, lexicon: AnaphoraLexicon) -> list[Turn]:
    """The turns, if the labels are a dialogue's or name people. A lone "Nota:" is no speaker."""
    labels = [it for it in _LABEL.finditer(text) if ":" in it["mark"] or it["name"].isupper()]
    counts = Counter(label["name"].lower() for label in labels)
    alternate = len(counts) > 1 and max(counts.values()) > 1
    if not alternate and not any(_is_personal(name, lexicon) for name in counts):
        return []
    return [Turn(*label.span(), _name(label)) for label in labels]


def _name(label: re.Match[str]) -> tuple[int, int]:
    """The name in brackets after an office, if there is one."""
    aside = _NAME.match(label.string, *label.span("aside")) if label["aside"] else None
    return aside.span() if aside and not aside[0].isupper() else label.span("name")


def _is_personal(label: str, lexicon: AnaphoraLexicon) -> bool:
    words = [word.rstrip(".") for word in label.split() if word not in lexicon.lists["definite"]]
    given = (lexicon.lists[name] for name in ("male", "female", "titles"))
    return bool(words) and any(words[0] in names or fold(words[0]) in names for names in given)
