"""Finding, in a document's text, what a query and the terms added to it matched."""

from collections.abc import Mapping

from estante.search.query import Query
from estante.search.ranking import Ranker
from estante.search.reader import Index
from estante.search.snippets import HitPassage, Match, Snippet, excerpts
from estante.text.analyser import LocatedTokens, Phrase

#: What a match weighs that has only stop words.
_LEAST = 1e-6


class Marker:
    """Marks the documents of one language. Once made, it reads nothing more from the index."""

    def __init__(self, view: Index, query: Query, added: Mapping[Phrase, float]) -> None:
        ranker, self._analyser, self._query = Ranker(view), view.analyser, query
        self._weights = [sum(map(ranker.weight, term.words)) + _LEAST for term in query.marked]
        self._added = dict(enumerate(map(view.slots, added), len(self._weights)))
        self._weights += [weight * ranker.idf(phrase) for phrase, weight in added.items()]

    def excerpts(self, text: str, nearest: tuple[int, int] | None) -> tuple[Snippet, HitPassage, int | None]:
        """A document's snippet, passage and page: within the characters `nearest` in meaning, if given."""
        words = self._analyser.locate(text)
        # What an operator asked for is shown, wherever it is.
        within = nearest if self._query.only is None else None
        return excerpts(words, self._matches(words), self._weights, within)

    def spans(self, text: str) -> list[tuple[int, int]]:
        """The characters of every match in a text, in order. Matches that overlap are one."""
        words, spans = self._analyser.locate(text), list[tuple[int, int]]()
        for start, end in sorted(words.span(first, count) for first, count, _ in self._matches(words)):
            if spans and start < spans[-1][1]:
                start, end = spans[-1][0], max(end, spans.pop()[1])
            spans.append((start, end))
        return spans

    def _matches(self, words: LocatedTokens) -> list[Match]:
        matches, present = self._query.spans(words), set(words.tokens)
        for number, slots in self._added.items():
            if not present.isdisjoint(slots[0]):
                matches += [(at, len(slots), number) for at in words.find(slots)]
        return matches
