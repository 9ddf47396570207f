"""Widening a query with weighted terms: from the best results, a thesaurus and the user's synonyms."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import islice

from estante.collection.documents import Documents
from estante.errors import UnknownNameError
from estante.language.words import fold
from estante.search.bm25 import idf
from estante.search.feedback import characteristic_words
from estante.search.query import Query
from estante.search.ranking import Ranker
from estante.search.tokens import Phrase, Tokeniser, form_of, stem_of, stems_of

#: The weight of a sure link of each type, beside 1 for a word of the query.
LINK_WEIGHTS = {"synonym": 0.7, "narrower": 0.5, "broader": 0.2, "related": 0.2}
#: The most terms that one source adds for one term of the query.
LINKS_PER_TERM = 10
#: The most words in a term of the query that is looked up.
LONGEST_TERM = 6

FEEDBACK_DOCUMENTS, FEEDBACK_TERMS = 20, 30
#: A result counts as its share of the best score to this power, so a clear winner all but stands alone.
FEEDBACK_POWER = 6
#: The weight of all the feedback terms together, beside 1 for all the words of the query.
FEEDBACK_WEIGHT = 0.6


@dataclass(frozen=True, slots=True)
class AddedTerm:
    """A term that joined the query."""

    term: str
    weight: float
    #: ``collection``, ``thesaurus`` or ``synonyms``.
    source: str
    relation: str = "related"
    #: The term of the query that it is linked to; None when it comes from the results as a whole.
    of: str | None = None


@dataclass(frozen=True, slots=True)
class Link:
    """A term that a source gives for another, and how sure it is, from 0 to 1."""

    term: str
    relation: str
    strength: float = 1.0


class Links:
    """A source of links, whose terms are found in any inflection."""

    def __init__(
        self, name: str, terms: Iterable[str], of: Callable[[str], Iterable[Link]], tokeniser: Tokeniser
    ) -> None:
        self.name, self._of, self._tokeniser = name, of, tokeniser
        self._terms: dict[Phrase, list[str]] = {}
        terms = list(terms)
        tokeniser.tokens(" ".join(terms))  # stems them all in one call
        for term in terms:
            self._terms.setdefault(_key(tokeniser.tokens(term), tokeniser), []).append(term)

    def __getitem__(self, phrase: Phrase) -> Iterator[Link]:
        """The links of the entry spelt most like `phrase`: "casas" takes those of "casa", not of "casar"."""
        if terms := self._terms.get(_key(phrase, self._tokeniser)):
            yield from self._of(nearest(_written(phrase), terms))


class Expander:
    """Chooses the terms to add, by links of these `relations`, and never by a `rejected` one."""

    def __init__(
        self,
        ranker: Ranker,
        documents: Documents,
        sources: Sequence[Links],
        relations: Iterable[str],
        rejected: Iterable[tuple[str, str]],
    ) -> None:
        self._ranker, self._documents, self._sources = ranker, documents, sources
        self._tokeniser = ranker.index.tokeniser
        self._relations = set(relations)
        for relation in self._relations.difference(LINK_WEIGHTS):
            raise UnknownNameError("type of link", relation, LINK_WEIGHTS)
        self._rejected: dict[Phrase, set[Phrase]] = {}
        for pair in rejected:
            one, other = (_key(self._tokeniser.tokens(term), self._tokeniser) for term in pair)
            self._rejected.setdefault(one, set()).add(other)
            self._rejected.setdefault(other, set()).add(one)

    def expand(self, query: Query) -> dict[Phrase, AddedTerm]:
        """The terms to add, heaviest first. Those that the query has already only gain weight."""
        terms = list(dict.fromkeys(self._terms(query.words)))
        own = {_key(term, self._tokeniser) for term in terms}
        barred = {_key(phrase, self._tokeniser) for phrase in query.excluded}
        barred.update(*(self._rejected.get(key, ()) for key in own))
        barred -= own
        chosen: dict[Phrase, tuple[Phrase, AddedTerm]] = {}
        found = [*self._linked(terms, barred | own), *self._feedback(query, barred)]
        for phrase, added in sorted(found, key=lambda item: -item[1].weight):
            chosen.setdefault(_key(phrase, self._tokeniser), (phrase, added))
        return dict(chosen.values())

    def _terms(self, words: Phrase) -> Iterator[Phrase]:
        """The runs of words that neither start nor end with a stop word."""
        stops = self._tokeniser.stops
        for start in range(len(words)):
            for end in range(start, min(start + LONGEST_TERM, len(words))):
                if words[start] not in stops and words[end] not in stops:
                    yield words[start : end + 1]

    def _linked(self, terms: Sequence[Phrase], barred: set[Phrase]) -> Iterator[tuple[Phrase, AddedTerm]]:
        for source in self._sources:
            for term in terms:
                yield from islice(self._usable(source, term, barred), LINKS_PER_TERM)

    def _usable(self, source: Links, term: Phrase, barred: set[Phrase]) -> Iterator[tuple[Phrase, AddedTerm]]:
        """The links to terms that the collection has. A rarer term is not let outweigh the one typed."""
        documents = self._ranker.index.documents
        for link in source[term]:
            phrase = tuple(self._tokeniser.tokens(link.term))
            key = _key(phrase, self._tokeniser)
            if link.relation not in self._relations or not key or key in barred:
                continue
            if holding := self._ranker.frequency(phrase):
                rarity = idf(holding, documents) / self._ranker.idf(term)
                weight = LINK_WEIGHTS[link.relation] * link.strength / max(rarity, 1)
                yield phrase, AddedTerm(link.term, weight, source.name, link.relation, _written(term))

    def _feedback(self, query: Query, barred: set[Phrase]) -> Iterator[tuple[Phrase, AddedTerm]]:
        """Pseudo-relevance feedback: the words that characterise the plain query's best results."""
        if "related" not in self._relations:
            return
        top = self._ranker.match(query, {}, FEEDBACK_DOCUMENTS, exact_first=False).best
        most = max(top.values(), default=0.0) or 1.0
        texts = [
            (each.text, (top[each.key] / most) ** FEEDBACK_POWER) for each in self._documents.by_keys(top)
        ]
        own = set(stems_of(self._tokeniser.content(query.words)))
        # The words of a barred term stay out too, or they would bring it back in pieces.
        unwanted = {stem for key in barred for stem in key} - own
        scored = characteristic_words(self._ranker.index, texts)
        words = [(token, score) for token, score in scored if stem_of(token) not in unwanted][:FEEDBACK_TERMS]
        if total := sum(score for _, score in words):
            for token, score in words:
                weight = FEEDBACK_WEIGHT * max(len(own), 1) * score / total
                yield (token,), AddedTerm(form_of(token), weight, "collection")


def nearest(written: str, terms: Iterable[str]) -> str:
    """Among terms that share their stems with `written`, the one spelt most like it."""

    def likeness(term: str) -> tuple[bool, float]:
        return term == written, SequenceMatcher(None, fold(term), fold(written)).ratio()

    return max(terms, key=likeness)


def _key(tokens: Sequence[str], tokeniser: Tokeniser) -> Phrase:
    return stems_of(tokeniser.content(tokens))


def _written(phrase: Phrase) -> str:
    return " ".join(map(form_of, phrase))
