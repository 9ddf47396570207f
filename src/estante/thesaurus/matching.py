"""Finding many phrases in the text at once, word by word as the concordance finds one. No parse is read."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain

import numpy as np

from estante.text.analyser import analyser_for, form_of
from estante.text.inflection import inflections, inflects
from estante.text.numbering import NumberedTokens, Numbering
from estante.text.words import fold
from estante.thesaurus.runs import spread


@dataclass(frozen=True, slots=True)
class Matches:
    """(matches,) each: which phrase, in which text, and its first and last word among all the texts'."""

    phrase: np.ndarray
    text: np.ndarray
    first: np.ndarray
    last: np.ndarray


class PhraseMatcher:
    """A trie of the phrases' words, walked from every word of the texts together."""

    def __init__(self, phrases: Sequence[Sequence[str]], readings: Callable[[str], Iterable[str]]) -> None:
        """`readings` gives the words that a form in the text may stand for."""
        words, edges = Numbering[str](), Numbering[int]()
        ends = np.zeros(len(phrases), np.int64)
        for number, phrase in enumerate(phrases):
            node = 0
            for word in phrase:
                node = edges[node << 32 | words[word]] + 1
            ends[number] = node
        keys = np.array(list(edges), np.int64)
        self._order = np.argsort(keys)
        self._edges, self._phrases = keys[self._order], np.argsort(ends, kind="stable")
        self._ends = np.searchsorted(ends[self._phrases], np.arange(len(edges) + 2))
        self._readings = cache(lambda token: {words[x] for x in readings(form_of(token)) if x in words})

    def __bool__(self) -> bool:
        return bool(len(self._edges))

    def find(self, texts: NumberedTokens) -> Matches:
        """Every occurrence of every phrase, even within another's."""
        readings = list(map(self._readings, texts.vocabulary))
        sizes = np.array([len(each) for each in readings], np.int64)
        starts, words = sizes.cumsum() - sizes, np.fromiter(chain.from_iterable(readings), np.int64)
        owner = np.append(np.repeat(np.arange(len(texts.sizes)), texts.sizes), -1)
        first = last = np.flatnonzero(sizes[texts.numbers])
        node, found = np.zeros(len(first), np.int64), [np.zeros((3, 0), np.int64)]
        while len(first):
            walk, reading = spread(starts[texts.numbers[last]], sizes[texts.numbers[last]])
            wanted = node[walk] << 32 | words[reading]
            edge = np.searchsorted(self._edges, wanted).clip(max=len(self._edges) - 1)
            taken = self._edges[edge] == wanted
            first, last, node = first[walk[taken]], last[walk[taken]], self._order[edge[taken]] + 1
            ended, phrase = spread(self._ends[node], np.diff(self._ends)[node])
            found.append(np.stack([self._phrases[phrase], first[ended], last[ended]]))
            goes_on = owner[last + 1] == owner[last]
            first, last, node = first[goes_on], last[goes_on] + 1, node[goes_on]
        phrase, first, last = np.hstack(found)
        return Matches(phrase, owner[first], first, last)


def label_matcher(labels: Sequence[str], language: str) -> PhraseMatcher:
    """Finds what the concordance of each label shows."""
    analyser = analyser_for(language)
    phrases = [list(map(form_of, analyser.tokens(label))) for label in labels]
    finders = defaultdict(set)
    for word in set(chain.from_iterable(phrases)):
        for form in inflections(word, language):
            finders[fold(form)].add(word)

    def readings(form: str) -> list[str]:
        return [word for word in finders.get(fold(form), ()) if inflects(word, form, language)]

    return PhraseMatcher(phrases, readings)
