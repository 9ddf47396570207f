"""Who is speaking, in a transcript whose lines open with a name: "ANA:", "O SR. PRESIDENTE (Rui Sá) –"."""

import re
from collections import Counter
from dataclasses import dataclass

from estante.discourse.lexicon import AnaphoraLexicon
from estante.text.words import fold

_WORD = r"[A-ZÀ-Ý][\w'’.ªº-]{0,24}+"
#: "[00:01:05] ", or a chat's "12/03/2024 10:15 - ".
_TIME = r"[\[(]?(?:\d[\d/.-]{4,9}+,?\ )?\d\d?:[\d:.]++(?:\s[AaPp][Mm])?[\])]?"
_LABEL = re.compile(
    rf"""^[ \t\u200e]*+ (?:{_TIME}\ (?:[-–]\ )?)? \**+
    (?P<name>{_WORD}(?:\ (?:\w{{1,3}}\ )?(?:{_WORD}|\d\d?(?![\d:]\d))){{0,5}}) \**+
    (?: ,\ {_WORD}(?:\ {_WORD}){{0,3}} | \ \((?P<aside>[^()\n]{{1,80}})\) )?
    (?: (?P<mark>\ ?:\**|\ [-–—]|(?<=\b\w\.))(?=\s) | [ \t]++{_TIME}(?=[ \t\r]*+$) )""",
    re.MULTILINE | re.VERBOSE,
)
_NAME = re.compile(rf"{_WORD}(?: (?:\w{{1,3}} )?{_WORD})+")


@dataclass(frozen=True, slots=True)
class Turn:
    """The characters of the label that opens a turn, and of the speaker's name within it."""

    start: int
    end: int
    name: tuple[int, int]
    #: The words of the speaker's first label, in lower case and without titles.
    speaker: tuple[str, ...]


def find_turns(text: str, lexicon: AnaphoraLexicon) -> list[Turn]:
    """The turns, if the labels are a dialogue's or name people. A form's "Assunto:" is no speaker."""
    labels = [it for it in _LABEL.finditer(text) if _may_speak(it, lexicon)]
    turns = _turns(labels, lexicon)
    counts = Counter(turn.speaker for turn in turns)
    # A dash after "Folha", or the stop of "A.", opens a turn only among two that keep answering each other.
    recurring = {speaker for speaker, count in counts.items() if count > 1}
    recurring = recurring if len(recurring) > 1 else set()
    kept = [
        (it, turn)
        for it, turn in zip(labels, turns, strict=True)
        if _is_clear(it) or turn.speaker in recurring
    ]
    speakers = {turn.speaker for _, turn in kept}
    if 1 < len(speakers) < len(kept) or any(
        _is_personal(label["name"].lower(), lexicon) for label, _ in kept
    ):
        return [turn for _, turn in kept]
    return []


def _may_speak(label: re.Match[str], lexicon: AnaphoraLexicon) -> bool:
    name = label["name"].lower()
    if label["mark"] == "":
        return name[:-1] in lexicon.lists["turn-letters"]
    return name.replace(" ", "_") not in lexicon.lists["fields"]


def _is_clear(label: re.Match[str]) -> bool:
    """Whether it has a colon, a time, or capitals and a dash."""
    mark = label["mark"]
    return mark is None or ":" in mark or (bool(mark) and label["name"].isupper())


def _turns(labels: list[re.Match[str]], lexicon: AnaphoraLexicon) -> list[Turn]:
    """After "MARY JONES", "JONES" is the same speaker, unless one answers the other or titles differ."""
    honorifics = lexicon.lists["honorifics"]
    unsaid = honorifics | lexicon.lists["definite"]
    titles: dict[tuple[str, ...], str] = {}
    turns: list[Turn] = []
    by_surname: dict[tuple[str, ...], tuple[str, ...]] = {}
    speakers: dict[tuple[str, ...], tuple[str, ...]] = {}
    for label in labels:
        start, end = _name(label, lexicon)
        words = tuple(word.rstrip(".") for word in label.string[start:end].lower().split())
        name = tuple(word for word in words if word not in unsaid) or words
        title = next((word for word in words if word in honorifics), "")
        if title and titles.setdefault(name, title) != title:
            name = (title, *name)
        fuller = by_surname.get(name, name)
        speaker = speakers.setdefault(name, name if turns and turns[-1].speaker == fuller else fuller)
        by_surname[speaker[-1:]] = speaker
        turns.append(Turn(*label.span(), (start, end), speaker))
    return turns


def _name(label: re.Match[str], lexicon: AnaphoraLexicon) -> tuple[int, int]:
    """The name in brackets after an office, if there is one, without the party in "Rui Sá. PSD - MG"."""
    aside = _NAME.match(label.string, *label.span("aside")) if label["aside"] else None
    if not aside or aside[0].isupper():
        return label.span("name")
    stops = (
        it for it in re.finditer(r"(\w\w+)\.", aside[0]) if it[1].lower() not in lexicon.lists["honorifics"]
    )
    end = next((aside.start() + it.end(1) for it in stops), aside.end())
    return label.span("name") if label.string[aside.start() : end].isupper() else (aside.start(), end)


def _is_personal(label: str, lexicon: AnaphoraLexicon) -> bool:
    words = [word.rstrip(".") for word in label.split() if word not in lexicon.lists["definite"]]
    given = (lexicon.lists[name] for name in ("male", "female", "titles"))
    return bool(words) and any(words[0] in names or fold(words[0]) in names for names in given)
