"""The passage of a document that best shows why it was found."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from estante.formats.pages import page_finder
from estante.text.analyser import LocatedTokens
from estante.text.words import LONGEST_WORD, WORD

#: The words of a snippet, and of the passage that it opens.
WORDS, PASSAGE_WORDS = 32, 100
#: The most words shown before the first match.
LEAD = 8
#: A longer run of punctuation between two words is cut.
_LONG_GAP = re.compile(r"([\W_]{20})[\W_]+")
_SPACE = re.compile(r"\s+")

#: A match's first word, its number of words, and the number of its term.
Match = tuple[int, int, int]


@dataclass(frozen=True, slots=True)
class Snippet:
    """The passage that shows why a document was found: plain text on one line, with "…" where it was cut."""

    text: str
    #: Where the matches start and end in `text`, in order.
    highlights: tuple[tuple[int, int], ...]

    def parts(self) -> list[tuple[str, bool]]:
        """The text in consecutive pieces, each with whether it is highlighted."""
        bounds = [0, *(bound for span in self.highlights for bound in span), len(self.text)]
        return [(self.text[a:b], at % 2 == 1) for at, (a, b) in enumerate(pairwise(bounds)) if a < b]


def one_line(text: str) -> str:
    """Text with each run of white space as one space."""
    return _LONG_GAP.sub(r"\1 ", _SPACE.sub(" ", text))


@dataclass(frozen=True, slots=True)
class HitPassage:
    """Where to open a document that was found. It begins with the snippet, and runs to about 100 words."""

    #: Its characters in the document's text.
    start: int
    end: int
    #: Where the matches in it start and end in that text, in order.
    marks: tuple[tuple[int, int], ...]


def excerpts(
    words: LocatedTokens,
    matches: Iterable[Match],
    weights: Sequence[float],
    within: tuple[int, int] | None = None,
) -> tuple[Snippet, HitPassage, int | None]:
    """The stretch of words whose different terms weigh most, and the page of its first match.

    It is sought `within` these characters, if any are given.
    """
    found = sorted(matches)
    opening, count = words.covering(*within) if within else (0, len(words.tokens))
    best = _best_start([match for match in found if opening <= match[0] < opening + count], weights, opening)
    page = page_finder(words.text)(words.span(best)[0] if words.tokens else 0)
    first = max(opening, min(best - LEAD, len(words.tokens) - WORDS))
    stop = min(first + PASSAGE_WORDS, len(words.tokens))
    marked = {at for start, length, _ in found for at in range(max(start, first), min(start + length, stop))}
    span = words.span(first, stop - first) if words.tokens else (0, 0)
    passage = HitPassage(*span, tuple(words.span(at) for at in sorted(marked)))
    return _snippet(words, first, sorted(marked)), passage, page


def _snippet(words: LocatedTokens, first: int, marked: Sequence[int]) -> Snippet:
    last = min(first + WORDS, len(words.tokens))
    text, end = ("… ", words.span(first)[0]) if first else ("", 0)
    highlights = []
    for start, stop in (words.span(at) for at in marked if at < last):
        text = (text + _shown(words.text[end:start])).lstrip()
        word, end = _shown(words.text[start:stop]), stop
        highlights.append((len(text), len(text) + len(word)))
        text += word
    cut = last < len(words.tokens)
    text += _shown(words.text[end : words.span(last - 1)[1] if cut else None])
    return Snippet(text.strip() + " …" * cut, tuple(highlights))


def _shown(text: str) -> str:
    most = 2 * LONGEST_WORD
    return one_line(text if len(text) <= most else WORD.sub(lambda word: word[0][:most], text))


def _best_start(found: Sequence[Match], weights: Sequence[float], default: int) -> int:
    """Slide a window over the matches. Of the heaviest, the first with most matches in its passage wins."""
    inside: Counter[int] = Counter()
    starts, best, most, left = [at for at, _, _ in found], default, (0.0, 0), 0
    for at, _, number in found:
        inside[number] += 1
        while at - starts[left] >= WORDS - LEAD:
            inside[found[left][2]] -= 1
            left += 1
        weight = round(sum(weights[term] for term, count in inside.items() if count), 9)
        if (worth := (weight, bisect_left(starts, starts[left] + PASSAGE_WORDS - LEAD) - left)) > most:
            best, most = starts[left], worth
    return best
