"""From a query, and the weighted terms added to it, to its best documents."""

from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass
from functools import reduce
from operator import or_

from estante.search.bm25 import Matches, QueryPostings, best_matches, idf, saturation
from estante.search.query import Query
from estante.search.reader import Index
from estante.text.analyser import Phrase, stem_of

#: What the form that was typed counts for, beyond any other inflection.
EXACT_WEIGHT = 0.1
#: A phrase counts as one occurrence in a document of the mean length.
_PHRASE = saturation(1, 1, 1)


def best_of(queries: Iterable[QueryPostings], index: Index, count: int) -> Matches:
    """The `count` best documents for a query as each of some languages reads it."""
    return best_matches(reduce(or_, queries), count, index.mean_length, index.last_key + 1)


@dataclass(frozen=True, slots=True)
class Ranker:
    """Ranks an index's documents: those whose keys are `allowed`, or all, but never the `barred`."""

    index: Index
    allowed: Set[int] | None = None
    barred: Set[int] = frozenset()

    def match(
        self, query: Query, added: Mapping[Phrase, float], count: int, *, exact_first: bool = True
    ) -> Matches:
        """The `count` best documents of this view's language."""
        return best_of([self.postings(query, added, exact_first=exact_first)], self.index, count)

    def postings(
        self, query: Query, added: Mapping[Phrase, float], *, exact_first: bool = True
    ) -> QueryPostings:
        """What scores them. A word counts once, however often the query has it."""
        index = self.index
        words = list(dict.fromkeys(index.analyser.content(query.words)))
        terms = [((word,), 1.0) for word in {stem_of(word): word for word in words}.values()]
        weights: dict[str, float] = {}
        for phrase, weight in [*terms, *added.items()]:
            if len(phrase) == 1:
                weight *= self.idf(phrase)
                for token in index.inflections(phrase[0]):
                    weights[token] = weights.get(token, 0.0) + weight
        postings = {token: index.postings(token) for token in weights}
        typed = [index.exact(word) for word in words]
        for token in (token for tokens in typed for token in tokens):
            elsewhere = sum(
                len(view.postings(same)[0]) for view, own in index.elsewhere((token,)) for same in own
            )
            weights[token] += EXACT_WEIGHT * idf(len(postings[token][0]) + elsewhere, index.documents)

        phrases = [(weight, self._holding(phrase)) for phrase, weight in added.items() if len(phrase) > 1]
        phrases += [(1.0, keys) for keys in query.phrases]
        for token in frozenset[str]().union(*query.groups).difference(weights):
            weights[token], postings[token] = self.idf((token,)), index.postings(token)
        only = self.allowed
        if query.only is not None:
            only = query.only if only is None else query.only & only
            phrases.append((1e-6, query.only))  # stop words have no postings to be found by
        return QueryPostings(
            [(weight, *postings[token]) for token, weight in weights.items()],
            [(weight * idf(len(keys), index.documents) * _PHRASE, keys) for weight, keys in phrases],
            [[[postings[token][0] for token in tokens] for tokens in typed if exact_first]],
            only,
            {*self.barred, *query.without},
        )

    def frequency(self, phrase: Phrase) -> int:
        """How many documents have a word or a phrase, in any inflection and any of the languages.

        Were each language counted apart, a name would be rare, and weigh most, in the smaller one.
        """
        same = [(self.index, phrase), *self.index.elsewhere(phrase)]
        if len(phrase) > 1:
            return sum(len(view.holding(view.slots(own))) for view, own in same)
        return sum(self.index.frequencies(stem_of(token) for _, own in same for token in own).values())

    def idf(self, phrase: Phrase) -> float:
        return idf(self.frequency(phrase), self.index.documents)

    def _holding(self, phrase: Phrase) -> Set[int]:
        return self.index.holding(self.index.slots(phrase))
