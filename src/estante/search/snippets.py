"""The passage of a document that best shows why it was found."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

from estante.formats.pages import page_finder
from estante.search.patterns import Slots
from estante.text.analyser import LocatedTokens
from estante.text.words import LONGEST_WORD, WORD

WORDS = 32
#: The most words shown before the first match.
LEAD = 8
#: A longer run of punctuation between two words is cut.
_LONG_GAP = re.compile(r"([\W_]{20})[\W_]+")
_SPACE = re.compile(r"\s+")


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


def snippet(words: LocatedTokens, terms: Iterable[tuple[Slots, float]]) -> tuple[Snippet, int | None]:
    """The stretch of words whose different `terms` weigh most, and the page of the first of them."""
    present = set(words.tokens)
    terms = [(slots, weight) for slots, weight in terms if not present.isdisjoint(slots[0])]
    found = sorted((at, number) for number, (slots, _) in enumerate(terms) for at in words.find(slots))
    first = _best_start(found, [weight for _, weight in terms])
    page = page_finder(words.text)(words.span(first)[0] if words.tokens else 0)
    first = max(0, min(first - LEAD, len(words.tokens) - WORDS))
    last = min(first + WORDS, len(words.tokens))
    marked = {at + step for at, number in found if at < last for step in range(len(terms[number][0]))}
    text, end = ("… ", words.span(first)[0]) if first else ("", 0)
    highlights = []
    for start, stop in (words.span(at) for at in sorted(marked) if first <= at < last):
        text = (text + _shown(words.text[end:start])).lstrip()
        word, end = _shown(words.text[start:stop]), stop
        highlights.append((len(text), len(text) + len(word)))
        text += word
    cut = last < len(words.tokens)
    text += _shown(words.text[end : words.span(last - 1)[1] if cut else None])
    return Snippet(text.strip() + " …" * cut, tuple(highlights)), page


def _shown(text: str) -> str:
    most = 2 * LONGEST_WORD
    return one_line(text if len(text) <= most else WORD.sub(lambda word: word[0][:most], text))


def _best_start(found: list[tuple[int, int]], weights: list[float]) -> int:
    """Slide a window over the places of the terms; the earliest of the heaviest wins."""
    inside: Counter[int] = Counter()
    best, most, left = 0, 0.0, 0
    for at, number in found:
        inside[number] += 1
        while at - found[left][0] >= WORDS - LEAD:
            inside[found[left][1]] -= 1
            left += 1
        if (weight := sum(weights[term] for term, count in inside.items() if count)) > most + 1e-9:
            best, most = found[left][0], weight
    return best
