"""A term's occurrences in their context (Granada 2011, section 5.3), and its collocates."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import log2

import numpy as np

from estante.formats.pages import page_finder
from estante.search.occurrences import SearchScope, ShardOccurrences
from estante.search.snippets import one_line
from estante.search.streams import distinct
from estante.text.analyser import LocatedTokens, form_of, written
from estante.text.numbering import Numbering, Numbers
from estante.text.words import LONGEST_WORD, fold

#: The words on each side among which collocates are counted, and by which lines are sorted.
WINDOW = 4
#: Only this many of the commonest neighbours are scored.
_CANDIDATES = 5_000
#: The lines made at a time, and the occurrences that may pile up before those past the page are dropped.
_CHUNK, _SPARE = 50_000, 500_000
_BREAK = re.compile(r"\r\n?|\n")

# An occurrence is a row: its document's key, its first word and its number of words; then the numbers of the
# tokens to its left (nearest first), of the match, and of the tokens to its right. Past an end a token is 0.
_PLACE, _MATCH = 3, 3 + WINDOW
_LEFT, _RIGHT = [*range(_PLACE, _MATCH)], [*range(_MATCH + 1, _MATCH + 1 + WINDOW)]
#: The columns that each order compares.
ORDERS: dict[str, list[int]] = {"document": [], "left": _LEFT, "right": _RIGHT, "match": [_MATCH, *_RIGHT]}


@dataclass(frozen=True, slots=True)
class ConcordanceLine:
    """One occurrence. `left`, `match` and `right` join into the passage, on one line."""

    id: str
    #: The line of the document, from 1, and the characters of the match in its text.
    line: int
    start: int
    end: int
    left: str
    match: str
    right: str
    #: From 1; None unless the document has several pages.
    page: int | None = None


@dataclass(frozen=True, slots=True)
class Collocate:
    """A word, how often it stands within four words `left` and `right` of the term, and its logDice."""

    word: str
    left: int
    right: int
    log_dice: float


def log_dice(together: int, first: int, second: int) -> float:
    """14 + log2(2 f(x, y) / (f(x) + f(y))) (Rychlý 2008): 14 for words that always occur together."""
    return 14 + log2(2 * together / (first + second))


class Occurrences:
    """Counts over all of a term's occurrences, and the places of the first `wanted` of them in an order."""

    def __init__(self, scope: SearchScope, order: str, wanted: int | None) -> None:
        self._scope, self._order, self._wanted = scope, ORDERS[order], wanted
        #: Numbers each different match, which is a run of the tokens' numbers.
        self._matches = Numbering[tuple[int, ...]]()
        #: By number: how often a token is on the left, how often a match is found, and a token on the right.
        self._counts = np.zeros((3, 1), np.int64)
        self._kept: list[Numbers] = [np.zeros((0, _PLACE + len(self._order)), np.uint32)]
        self.total = self.documents = 0

    def add(self, found: ShardOccurrences) -> None:
        """Take in the next shard's occurrences."""
        if not len(found.owners):
            return
        rows = self._rows(found)
        self.total += len(rows)
        self.documents += len(np.unique(found.owners))
        if (size := rows[:, _PLACE:].max()) >= self._counts.shape[1]:
            self._counts = np.pad(self._counts, [(0, 0), (0, size)])
        for counts, columns in zip(self._counts, (_LEFT, [_MATCH], _RIGHT), strict=True):
            np.add.at(counts, rows[:, columns].ravel(), 1)
        self._kept.append(rows[:, [*range(_PLACE), *self._order]].astype(np.uint32))
        if self._wanted is not None and sum(map(len, self._kept)) > 2 * self._wanted + _SPARE:
            self._kept = [self._first()]

    def forms(self) -> dict[str, int]:
        """The forms that were matched, in lower case, and how often; commonest first."""
        found: Counter[str] = Counter()
        forms = self._written(_MATCH, range(len(self._matches)))
        for form, count in zip(forms, self._counts[1].tolist(), strict=False):
            found[form] += count  # two languages may have the same form
        return dict(sorted(found.items(), key=lambda item: (-item[1], item[0])))

    def collocates(self, count: int) -> list[Collocate]:
        """The most typical neighbours, stop words apart. One meeting is chance, unless there is one line."""
        index, (left, _, right) = self._scope.index, self._counts
        together = left + right
        met = np.flatnonzero(together[1:] >= (1 if self.total == 1 else 2)) + 1
        common = met[np.argsort(-together[met], kind="stable")[:_CANDIDATES]].tolist()
        by_form: dict[str, Numbers] = {}
        for at, token, alone in zip(common, index.tokens(common), index.occurrences(common), strict=True):
            if not index.is_stop(token):
                form = form_of(token)
                by_form[form] = np.array([left[at], right[at], alone]) + by_form.get(form, 0)
        found = []
        for form, counts in by_form.items():
            before, after, alone = counts.tolist()
            score = log_dice(min(before + after, self.total, alone), self.total, alone)
            found.append(Collocate(form, before, after, score))
        return sorted(found, key=lambda each: (-each.log_dice, each.word))[:count]

    def lines(self, context: int, skip: int = 0) -> Iterator[ConcordanceLine]:
        """The wanted lines but the first `skip`. Only their documents are read."""
        places = self._first()[skip:, :_PLACE]
        for start in range(0, len(places), _CHUNK):
            by_document: dict[int, list[tuple[int, int, int]]] = defaultdict(list)
            for number, (key, first, count) in enumerate(places[start : start + _CHUNK].tolist()):
                by_document[key].append((first, count, number))
            lines: dict[int, ConcordanceLine] = {}
            for key, own in by_document.items():
                for document in self._scope.collection.documents.by_keys([key]):
                    words = self._scope.index.analyser.locate(document.text)
                    lines.update(_lines(document.id, words, sorted(own), context))
            yield from map(lines.__getitem__, sorted(lines))

    def _rows(self, found: ShardOccurrences) -> Numbers:
        stream, firsts, counts = found.stream, found.firsts[:, None], found.counts[:, None]
        starts, sizes = stream.bounds()[found.owners, None], stream.sizes[found.owners, None]
        steps, inside = np.arange(WINDOW), np.arange(counts.max())
        around = np.hstack([firsts - 1 - steps, firsts + counts + steps])
        beside = stream.words.take(starts + around, mode="clip") * ((around >= 0) & (around < sizes))
        matched = stream.words.take(starts + firsts + inside, mode="clip") * (inside < counts)
        runs = zip(*matched.T.tolist(), strict=True)
        matches = self._matches.of(runs if matched.all() else (tuple(filter(None, run)) for run in runs))
        keys = stream.keys[found.owners]
        return np.column_stack([keys, firsts, counts, beside[:, :WINDOW], matches, beside[:, WINDOW:]])

    def _first(self) -> Numbers:
        """The wanted occurrences, sorted without regard to accents; equals stay in the collection's order."""
        rows = np.concatenate(self._kept)
        if not self._order or self._wanted == 0:
            return rows[: self._wanted]
        ranks = []
        for column, numbers in zip(self._order, rows[:, _PLACE:].T, strict=True):
            different, places = distinct(numbers)
            plain, alphabet = list(map(fold, self._written(column, different))), Numbering[str]()
            alphabet.of(sorted(plain))
            ranks.append(alphabet.of(plain)[places])
        return rows[np.lexsort(ranks[::-1])[: self._wanted]]

    def _written(self, column: int, numbers: Sequence[int]) -> list[str]:
        """The forms that a column's numbers, in ascending order, stand for."""
        tokens = self._scope.index.tokens
        if column == _MATCH:
            matches = list(self._matches)
            return [written(tokens(matches[number])) for number in numbers]
        return [""] * (0 in numbers) + list(map(form_of, tokens(filter(None, numbers))))


def _lines(
    document_id: str, words: LocatedTokens, places: list[tuple[int, int, int]], context: int
) -> Iterator[tuple[int, ConcordanceLine]]:
    """A document's lines with their numbers, from each one's first word, count of words and number."""
    text, line, counted, reach = words.text, 1, 0, context * LONGEST_WORD
    page_at = page_finder(text)
    for first, count, number in places:
        start, end = words.span(first, count)
        line, counted = line + len(_BREAK.findall(text, counted, start)), start
        last = first + count - 1 + context
        opening = words.span(first - context)[0] if first > context else 0
        closing = words.span(last)[1] if last + 1 < len(words.tokens) else len(text)
        left = one_line(text[max(opening, start - reach) : start]).lstrip()
        right = one_line(text[end : min(closing, end + reach)]).rstrip()
        match = one_line(text[start:end])
        yield number, ConcordanceLine(document_id, line, start, end, left, match, right, page_at(start))
