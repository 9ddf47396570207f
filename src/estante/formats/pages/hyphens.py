"""Whether a hyphen at a line's end is the word's own ("ex-ministro") or the typesetter's ("ex-plicar")."""

import re
from functools import cache
from itertools import pairwise

#: Stands for a hyphen together with the line's end that follows it.
BREAK = "\ufffe"

#: A text with this many full lines, of which at most this share end in a hyphen, was set unhyphenated.
_ENOUGH_LINES, _RARE = 30, 0.04
#: No word is longer, and the limit keeps the patterns quick.
_LONGEST = 60
_HEAD = re.compile(r"[^\W\d_]*")
# In Portugal a word's own hyphen is written again on the next line.
_TAIL = re.compile(r"(-?)([^\W\d_]*)(-[^\W\d_]+)?")
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")


def mend_hyphens(text: str, full_lines: int) -> str:
    """Put a hyphen or nothing for each `BREAK`, judging first by how the rest of the text spells the word."""
    pieces = text.split(BREAK)
    if len(pieces) == 1:
        return text
    halves = [_halves(before, after) for before, after in pairwise(pieces)]
    words = _whole_words(text)
    unhyphenated = (
        full_lines >= _ENOUGH_LINES
        and len(halves) <= _RARE * full_lines
        and not any((head + tail).lower() in words for head, _, tail, _ in halves)
    )
    mended = pieces[:1]
    for (head, repeated, tail, rest), piece in zip(halves, pieces[1:], strict=True):
        own = not repeated and _is_own(head, tail, rest, words, unhyphenated)
        mended.append("-" * own + piece)
    return "".join(mended)


def _halves(before: str, after: str) -> tuple[str, str, str, str]:
    head, tail = _HEAD.match(before[-_LONGEST:][::-1]), _TAIL.match(after[:_LONGEST])
    assert head and tail  # both patterns match the empty string
    return head[0][::-1], tail[1], tail[2], tail[3] or ""


def _whole_words(text: str) -> set[str]:
    """The words that no line's end broke, in lower case, and each linked pair within a compound."""
    words = set(_WORD.findall(" ".join(token for token in set(text.lower().split()) if BREAK not in token)))
    for parts in [word.split("-") for word in words if word.count("-") > 1]:
        words.update(map("-".join, pairwise(parts)))
    return words


def _is_own(head: str, tail: str, rest: str, words: set[str], unhyphenated: bool) -> bool:
    if not head or not tail:
        return True
    start, end = head.lower(), tail.lower()
    if start + end in words:
        return False
    if f"{start}-{end}" in words or (tail[0].isupper() and not head.isupper()):
        return True
    if head.isupper() and len(head) > 1 and tail.islower():  # an acronym, as in "HIV-positivo"
        return True
    own, plain = _patterns()
    if plain.fullmatch(f"{start}-{end}"):
        return False
    if own.fullmatch(f"{start}-{end}") or own.fullmatch(f"{start}-{end}{rest.lower()}"):
        return True
    return unhyphenated and any(len(half) > 3 and half in words for half in (start, end))


@cache
def _patterns() -> tuple[re.Pattern[str], re.Pattern[str]]:
    import tomllib
    from importlib.resources import files

    rules = tomllib.loads(files(__package__).joinpath("hyphens.toml").read_text("utf-8"))
    own, plain = ("|".join(p for table in rules.values() for p in table[kind]) for kind in ("own", "plain"))
    return re.compile(own), re.compile(plain)
