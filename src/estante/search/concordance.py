"""A term's occurrences in their context (Granada 2011, section 5.3), and the words that keep it company."""

import re
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from math import log2

from estante.collection import StoredDocument
from estante.language.words import fold
from estante.search.index import Index
from estante.search.occurrences import Found
from estante.search.snippets import one_line
from estante.search.tokens import LONGEST_WORD, Words, form_of, stem_of

#: The words on each side among which collocates are counted, and by which lines are sorted.
WINDOW = 4
#: Only this many of the commonest neighbours are scored.
_CANDIDATES = 5_000
_BREAK = re.compile(r"\r\n?|\n")

#: What each order compares: from the tokens to the left (nearest first), of the match and to the right.
ORDERS: dict[str, Callable[[list[str], list[str], list[str]], list[str]]] = {
    "document": lambda left, match, right: [],
    "left": lambda left, match, right: left,
    "right": lambda left, match, right: right,
    "match": lambda left, match, right: match + right,
}


@dataclass(frozen=True, slots=True)
class Line:
    """One occurrence. `left`, `match` and `right` join into the passage, on one line."""

    id: str
    #: The line of the document, from 1, and the characters of the match in its text.
    line: int
    start: int
    end: int
    left: str
    match: str
    right: str


@dataclass(frozen=True, slots=True)
class Collocate:
    """A word, how often it stands just before and after the term, and how typical that is."""

    word: str
    left: int
    right: int
    log_dice: float


def log_dice(together: int, first: int, second: int) -> float:
    """Rychlý's (2008) logDice: 14 when two words always occur together, and 1 less for half as often."""
    return 14 + log2(2 * together / (first + second))


class Occurrences:
    """All the lines of a concordance, kept in a temporary file, and counts of what is in them."""

    def __init__(self, index: Index, context: int, order: str) -> None:
        self._index, self._context, self._order = index, context, ORDERS[order]
        self._file = sqlite3.connect("")
        self._file.execute("CREATE TABLE lines (sorted, id, line, start, end, before, found, after)")
        self._left: Counter[str] = Counter()
        self._right: Counter[str] = Counter()
        self.forms: Counter[str] = Counter()
        self.documents = 0

    def add(self, found: Iterable[Found]) -> None:
        rows = (row for each in found for row in self._rows(*each))
        self._file.executemany("INSERT INTO lines VALUES (?, ?, ?, ?, ?, ?, ?, ?)", rows)

    def lines(self, skip: int = 0, limit: int = -1) -> Iterator[Line]:
        sql = "SELECT * FROM lines ORDER BY sorted, rowid LIMIT ? OFFSET ?"
        return (Line(*row[1:]) for row in self._file.execute(sql, [limit, skip]))

    def collocates(self, count: int) -> list[Collocate]:
        """The most typical neighbours, stop words apart. One meeting is chance, unless there is one line."""
        together = self._left + self._right
        total, found = self.forms.total(), []
        for token in self._index.tokeniser.content([token for token, _ in together.most_common(_CANDIDATES)]):
            if together[token] >= min(total, 2):
                alone = self._index.forms(stem_of(token)).get(token, together[token])
                score = log_dice(min(together[token], total, alone), total, alone)
                found.append(Collocate(form_of(token), self._left[token], self._right[token], score))
        return sorted(found, key=lambda each: (-each.log_dice, each.word))[:count]

    def close(self) -> None:
        self._file.close()

    def _rows(
        self, document: StoredDocument, words: Words, places: list[tuple[int, int]]
    ) -> Iterator[tuple[str | int, ...]]:
        text, tokens = words.text, words.tokens
        self.documents += bool(places)
        line, counted, reach = 1, 0, self._context * LONGEST_WORD
        for first, count in places:
            after = first + count
            left, match = tokens[max(0, first - WINDOW) : first][::-1], tokens[first:after]
            right = tokens[after : after + WINDOW]
            self._left.update(left)
            self._right.update(right)
            self.forms[" ".join(map(form_of, match))] += 1
            start, end = words.span(first, count)
            line, counted = line + len(_BREAK.findall(text, counted, start)), start
            opening = words.span(first - self._context)[0] if first > self._context else 0
            closing = (
                words.span(after - 1 + self._context)[1] if after + self._context < len(tokens) else len(text)
            )
            yield (
                fold(" ".join(map(form_of, self._order(left, match, right)))),
                *(document.id, line, start, end),
                one_line(text[max(opening, start - reach) : start]).lstrip(),
                one_line(text[start:end]),
                one_line(text[end : min(closing, end + reach)]).rstrip(),
            )
