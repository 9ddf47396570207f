"""What no name crosses: a line break that the writer meant, the edge of a table's cell, a sentence's end."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from estante.entities.tokens import BREAK, LINE, PARAGRAPH, TaggerTokens, Tokens, tokenise
from estante.formats.entities import Entity
from estante.language.profile import profile
from estante.text.words import fold


@dataclass(frozen=True, slots=True)
class WrappingParameters:
    """When a line ends only because the next word did not fit. Lengths are in characters."""

    #: With that word it has this share of the length of the longest line within `reach` lines.
    fullness: float = 0.75
    reach: int = 2
    #: No page is wider.
    widest: int = 160
    #: Up to this length, a line of capitalised words is a heading or an item of a list.
    heading: int = 50


WRAPPING = WrappingParameters()
_CELL_EDGE = re.compile(r"(?<=\S) *+\t|(?<=\S) {6}")
#: An initial, or an ordinal such as "1ª" once folded.
_SHORTENED = re.compile(r"\d*[^\W\d_]")
_STOPS = frozenset(".!?;…")


@cache
def title_words(language: str) -> dict[str, frozenset[str]]:
    """The folded words of ``name-titles.txt``, by their heading."""
    sections = profile(language).sections("name-titles")
    return {heading: frozenset(map(fold, words)) for heading, words in sections.items()}


def laid_out(text: str, tokens: Tokens) -> Tokens:
    """A passage's tokens, with `LINE` only where a line was wrapped: any other break is `PARAGRAPH`."""
    forms, gaps = tokens.words.forms, tokens.words.gaps.copy()
    if not forms:
        return tokens
    if (gaps == LINE).any():
        firsts = np.flatnonzero(gaps >= LINE).tolist()
        lines = list(zip(firsts, [*firsts[1:], len(forms)], strict=True))
        widths = [int(tokens.ends[end - 1] - tokens.starts[start]) for start, end in lines]
        for number, (start, end) in enumerate(lines[:-1]):
            longest = max(widths[max(number - WRAPPING.reach, 0) : number + WRAPPING.reach + 1])
            if gaps[end] == LINE and not _is_wrapped(forms[start:end], forms[end], widths[number], longest):
                gaps[end] = PARAGRAPH
    first, last = int(tokens.starts[0]), int(tokens.ends[-1])
    if text.find("\t", first, last) >= 0 or text.find(" " * 6, first, last) >= 0:
        for edge in _CELL_EDGE.finditer(text, first, last):
            following = int(np.searchsorted(tokens.starts, edge.end()))
            if following < len(forms) and not BREAK.search(text, edge.end(), tokens.starts[following]):
                gaps[following] = PARAGRAPH
    return replace(tokens, words=TaggerTokens(forms, gaps))


def _is_wrapped(line: Sequence[str], following: str, width: int, longest: int) -> bool:
    if following.islower() or (line[-1].islower() and len(line[-1]) <= 3):  # "Banco do" or "do Brasil"
        return True
    heading = width <= WRAPPING.heading and not any(word.islower() and len(word) > 3 for word in line)
    return (
        not heading
        and longest <= WRAPPING.widest
        and WRAPPING.fullness * longest <= width + 1 + len(following)
    )


def ends_sentence(forms: Sequence[str], place: int, abbreviations: Collection[str], *, last: bool) -> bool:
    """Whether a token is a stop, `last` in its paragraph or before a capital, and no abbreviation's."""
    if forms[place] not in _STOPS or not (last or forms[place + 1][0].isupper()):
        return False
    before = fold(forms[place - 1])
    return forms[place] != "." or not (before in abbreviations or _SHORTENED.fullmatch(before))


def split_at_boundaries(text: str, entities: Sequence[Entity], language: str) -> Iterator[Entity]:
    """Another tagger's names, cut at the boundaries. A piece with no capital or digit is dropped."""
    tokens, abbreviations = None, title_words(language)["abbreviations"]
    for entity in entities:
        if entity.text.replace(" ", "").isalnum() and not _CELL_EDGE.search(entity.text):
            yield entity
            continue
        tokens = tokens or laid_out(text, tokenise(text))
        first, last = (
            np.searchsorted(tokens.ends, entity.start, "right"),
            np.searchsorted(tokens.starts, entity.end),
        )
        pieces: list[list[int]] = [[]]
        for place in range(first, last):
            stop = ends_sentence(tokens.words.forms, place, abbreviations, last=place + 1 == len(tokens.ends))
            if pieces[-1] and (stop or tokens.words.gaps[place] == PARAGRAPH):
                pieces.append([])
            if not stop:
                pieces[-1].append(place)
        for piece in filter(None, pieces):
            start = max(int(tokens.starts[piece[0]]), entity.start)
            end = min(int(tokens.ends[piece[-1]]), entity.end)
            if len(pieces) == 1 or any(mark.isupper() or mark.isdigit() for mark in text[start:end]):
                yield replace(entity, start=start, end=end, text=text[start:end])
