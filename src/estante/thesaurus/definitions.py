"""The passages in which a text defines a term: "considera-se X…", "X means…", and the items of a list."""

import re
from collections.abc import Iterator
from functools import cache

from estante.language.profile import profile
from estante.thesaurus.places import Mentions, lowered

#: The kinds of passage, the surer first: one that says that it defines, and one of the form "X is a…".
KINDS = ("definition", "description")
#: A passage is cut at this many characters.
LONGEST_PASSAGE = 700

#: How far before a term the start of its sentence is looked for.
_OPENING_REACH = 40
_ENUMERATOR = r"[^\S\n]*\(?\w{1,7}(?:-\w)?[^\S\n]*[-–—.)][^\S\n]*"
_ITEM = re.compile(rf"\s*\n{_ENUMERATOR}[\"“‘']?(?P<term>[^\n]*)")
#: A stop after a short word may be that of "art. 5". A line goes on after a colon, or in lower case.
_END = re.compile(
    r"(?<=[^\W\d]{4})\.(?=\s)|(?<=[)”])\.(?=\s)|[.;](?=[^\S\n]*\n)|(?<=[^:\s—])(?=[^\S\n]*\n(?![a-zà-ÿ]{2}))"
)


def find_definitions(text: str, mentions: Mentions, language: str) -> Iterator[tuple[int, int, str, str]]:
    """Each passage's start and end, its kind, and the key of what it defines."""
    patterns, lower = _patterns(language), lowered(text)
    starts, ends, keys = mentions

    def passage(start: int, at: int, kind: str = KINDS[0]) -> tuple[int, int, str, str]:
        return start, _passage_end(text, ends[at], start + LONGEST_PASSAGE), kind, keys[at]

    def followed(offset: int, by: str) -> list[int]:
        return [at for at in mentions.starting(offset) if patterns[by].match(lower, ends[at])][:1]

    for cue in patterns["before"].finditer(lower):
        yield from (passage(cue.start(), at) for at in followed(cue.end(), "definiens"))
    for cue in patterns["list"].finditer(lower):
        item: re.Match[str] | None = cue
        while item and (item := _ITEM.match(text, item.end())):
            yield from (passage(starts[at], at) for at in followed(item.start("term"), "item"))
    for end in sorted(set(ends)):
        if cue_after := patterns["following"].match(lower, end):
            plain = cue_after.lastgroup == "copula"
            for at in mentions.ending(end):
                opening = patterns["opening"].search(lower, max(starts[at] - _OPENING_REACH, 0), starts[at])
                if opening and not (plain and (opening["article"] or text[starts[at]].islower())):
                    yield passage(opening.start("opening"), at, KINDS[plain])
                    break


def _passage_end(text: str, offset: int, limit: int) -> int:
    if found := _END.search(text, offset, limit):
        return found.end()
    return len(text) if limit >= len(text) else max(text.rfind(" ", offset, limit), offset)


@cache
def _patterns(language: str) -> dict[str, re.Pattern[str]]:
    sections = profile(language).sections("definitions")
    listed = {name: "|".join(entries).replace("_", r"\s+") for name, entries in sections.items()}
    start = r"(?:^|\n[^\S\n]*|[.:;,)–—-]\s+|(?=[\"“‘']))"
    listed["opening"] = rf"{start}(?P<opening>(?P<article>{listed.pop('article')})?[\"“‘']?)\Z"
    listed["following"] = f"(?P<after>{listed.pop('after')})|(?P<copula>{listed.pop('copula')})"
    for name in ("before", "list"):
        listed[name] = rf"\b(?:{listed[name]})"
    return {name: re.compile(pattern) for name, pattern in listed.items()}
