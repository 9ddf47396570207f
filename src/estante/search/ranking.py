"""Weighing a query's words, and the terms added to it."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from estante.search.bm25 import idf, query_saturation, saturation
from estante.search.caching import BoundedCache
from estante.search.meaning import meanings_of
from estante.search.query import Query
from estante.search.reader import Index
from estante.search.weighted import Postings, WeightedQuery, WeightedTerm
from estante.text.analyser import Phrase, stem_of

#: What the form that was typed counts for, beyond any other inflection.
EXACT_WEIGHT = 0.25
#: A phrase counts as one occurrence in a document of the mean length.
_PHRASE = saturation(1, 1, 1)
#: The most bytes of terms that stay in memory; what each takes, and at most each of its postings.
_CACHE_BYTES, _TERM_BYTES, _POSTING_BYTES = 256 << 20, 4096, 32


@dataclass(frozen=True, slots=True)
class Ranker:
    """Weighs terms for the documents of one language: the `index` is its view."""

    index: Index

    def weigh(self, query: Query, added: Mapping[Phrase, float]) -> WeightedQuery:
        """What scores the documents. The `added` terms have weights beside 1 for a word of the query."""
        index, repeats = self.index, Counter(self.index.analyser.content(query.words))
        # Inflections of one word share its weight, as they find the same documents.
        of_stem = Counter(map(stem_of, repeats.elements()))
        typed = [
            self._typed(word, query_saturation(of_stem[stem_of(word)]) * count / of_stem[stem_of(word)])
            for word, count in repeats.items()
        ]
        terms = typed + [self._term(sorted(group), 1.0) for group in query.groups]
        phrases = [(1.0, keys) for keys in query.phrases]
        for phrase, weight in added.items():
            if len(phrase) == 1:
                terms.append(self._term(list(index.inflections(phrase[0])), weight, phrase[0]))
            else:
                phrases.append((weight, index.holding(index.slots(phrase))))
        gains = [(weight * idf(len(keys), index.documents) * _PHRASE, keys) for weight, keys in phrases]
        return WeightedQuery(terms, gains, [typed] if typed else [], query.only, None, query.without)

    def frequency(self, phrase: Phrase) -> int:
        """How many documents have a word or a phrase, in any inflection and any of the languages.

        Were each language counted apart, a name would be rare, and weigh most, in the smaller one.
        """
        same = [(self.index, phrase), *self.index.elsewhere(phrase)]
        if len(phrase) > 1:
            return sum(len(view.holding(view.slots(own))) for view, own in same)
        return sum(self.index.frequencies(stem_of(token) for _, own in same for token in own).values())

    def weight(self, word: str) -> float:
        """What a word of the query weighs in a passage; nothing if it is a stop word."""
        return 0.0 if self.index.analyser.is_stop(word) else self._typed(word, 1.0).weight

    def idf(self, phrase: Phrase) -> float:
        return idf(self.frequency(phrase), self.index.documents)

    def _typed(self, word: str, weight: float) -> WeightedTerm:
        """The term of a word of the query, which is kept for the next query."""
        if "terms" not in self.index.memo:
            self.index.memo["terms"] = BoundedCache[tuple[str, float], WeightedTerm](_CACHE_BYTES)
        kept: BoundedCache[tuple[str, float], WeightedTerm] = self.index.memo["terms"]
        if (term := kept.items.get((word, weight))) is None:
            term = self._term(list(self.index.inflections(word)), weight, word, self.index.exact(word))
            kept.add({(word, weight): term}, _TERM_BYTES + _POSTING_BYTES * term.size)
        return term

    def _term(
        self, tokens: Sequence[str], weight: float, word: str | None = None, typed: Sequence[str] = ()
    ) -> WeightedTerm:
        """The `tokens` that a `word`, or else a prefix, finds: weight · rarity in the language · idf."""
        index = self.index
        read = {token: index.postings(token) for token in tokens}
        sizes = {token: len(keys) for token, (keys, _) in read.items()}
        # Either sum counts a document twice only if it has two of what is summed.
        stems = {stem_of(token) for token in tokens}
        df = min(sum(sizes.values()), sum(index.frequencies(stems).values()))
        others = [token for _, own in index.elsewhere((word,)) for token in own] if word else []
        abroad = sum(index.frequencies(map(stem_of, others)).values()) if others else 0
        usual = word or max(tokens, key=sizes.__getitem__, default="")
        rarity, vector = meanings_of(index).of_stem(stem_of(usual))
        shared = weight * rarity * self._passage_idf(df + abroad, tokens)
        exact = weight * EXACT_WEIGHT * self._passage_idf(sum(sizes[x] for x in typed) + abroad, typed)
        forms = {token: Postings(shared + exact * (token in typed), *read[token]) for token in tokens}
        return WeightedTerm(forms, typed, shared + exact * bool(typed), [weight * each for each in vector])

    def _passage_idf(self, df: int, tokens: Iterable[str]) -> float:
        """The idf by passages, since a few long documents all have every word.

        Each further occurrence, if it is in a long document, is taken to be in a passage of its own.
        """
        meanings = meanings_of(self.index)
        occurrences = sum(self.index.forms(stem_of(token)).get(token, 0) for token in tokens)
        return idf(df + meanings.long_share * max(occurrences - df, 0), meanings.passages)
