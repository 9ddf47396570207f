"""Widening a query with weighted terms: from the best results, a thesaurus and the user's synonyms."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from estante.collection.documents import Documents
from estante.errors import UnknownNameError
from estante.search.bm25 import idf
from estante.search.feedback import characteristic_words
from estante.search.links import LINK_WEIGHTS, Links
from estante.search.query import Query, query_terms
from estante.search.ranking import Ranker
from estante.text.analyser import Phrase, form_of, stem_of, written

#: The most terms that one source adds for one term of the query.
LINKS_PER_TERM = 10

FEEDBACK_DOCUMENTS, FEEDBACK_TERMS = 20, 30
#: A result counts as its share of the best score to this power, so a clear winner all but stands alone.
FEEDBACK_POWER = 6
#: The weight of all the feedback terms together, beside 1 for all the words of the query.
FEEDBACK_WEIGHT = 0.6


@dataclass(frozen=True, slots=True)
class AddedTerm:
    """A term that joined the query, with its `weight` beside 1 for a word that was typed."""

    term: str
    weight: float
    #: ``collection``, ``thesaurus``, ``synonyms`` or, in a search for similar ones, ``document``.
    source: str
    relation: str = "related"
    #: The term of the query that it is linked to; None when it comes from the results as a whole.
    of: str | None = None


class Expander:
    """Chooses the terms to add, by links of these `relations`, and never by a `vetoed` one."""

    def __init__(
        self,
        ranker: Ranker,
        documents: Documents,
        sources: Mapping[str, Links],
        relations: Iterable[str],
        vetoed: Iterable[tuple[str, str]],
    ) -> None:
        self._ranker, self._documents, self._sources = ranker, documents, sources
        self._analyser = ranker.index.analyser
        self._relations = set(relations)
        for relation in self._relations.difference(LINK_WEIGHTS):
            raise UnknownNameError("unknown.link-type", relation, LINK_WEIGHTS)
        self._vetoed: dict[Phrase, set[Phrase]] = {}
        for pair in vetoed:
            one, other = (self._analyser.key(self._analyser.tokens(term)) for term in pair)
            self._vetoed.setdefault(one, set()).add(other)
            self._vetoed.setdefault(other, set()).add(one)

    def expand(self, query: Query) -> dict[Phrase, AddedTerm]:
        """The terms to add, heaviest first. Those that the query has already only gain weight."""
        terms = query_terms(query, self._analyser)
        own = {self._analyser.key(term) for term in terms}
        barred = {self._analyser.key(phrase) for phrase in query.excluded}
        barred.update(*(self._vetoed.get(key, ()) for key in own))
        barred -= own
        chosen: dict[Phrase, tuple[Phrase, AddedTerm]] = {}
        found = [*self._linked(terms, barred | own), *self._feedback(query, barred)]
        for phrase, added in sorted(found, key=lambda item: -item[1].weight):
            chosen.setdefault(self._analyser.key(phrase), (phrase, added))
        return dict(chosen.values())

    def _linked(self, terms: Sequence[Phrase], barred: set[Phrase]) -> Iterator[tuple[Phrase, AddedTerm]]:
        for source in self._sources:
            for term in terms:
                links = list(islice(self._usable(source, term, barred), LINKS_PER_TERM))
                # A dictionary lists every sense of a word, so the links of one type share that type's weight.
                alike = Counter(added.relation for _, added in links)
                for phrase, added in links:
                    yield phrase, replace(added, weight=added.weight / alike[added.relation])

    def _usable(self, source: str, term: Phrase, barred: set[Phrase]) -> Iterator[tuple[Phrase, AddedTerm]]:
        """The links to terms that the collection has. A rarer term is not let outweigh the one typed."""
        documents = self._ranker.index.documents
        for link in self._sources[source](written(term)):
            phrase = tuple(self._analyser.tokens(link.term))
            key = self._analyser.key(phrase)
            if link.relation not in self._relations or not key or key in barred:
                continue
            if holding := self._ranker.frequency(phrase):
                rarity = idf(holding, documents) / self._ranker.idf(term)
                weight = link.weight / max(rarity, 1)
                yield phrase, AddedTerm(link.term, weight, source, link.relation, written(term))

    def _feedback(self, query: Query, barred: set[Phrase]) -> Iterator[tuple[Phrase, AddedTerm]]:
        """Pseudo-relevance feedback: the words that characterise the plain query's best results."""
        if "related" not in self._relations:
            return
        top = self._ranker.match(query, {}, FEEDBACK_DOCUMENTS, exact_first=False).best
        most = max(top.values(), default=0.0) or 1.0
        texts = [
            (each.text, (top[each.key] / most) ** FEEDBACK_POWER) for each in self._documents.by_keys(top)
        ]
        own = set(self._analyser.key(query.words))
        # The words of a barred term stay out too, or they would bring it back in pieces.
        unwanted = {stem for key in barred for stem in key} - own
        scored = characteristic_words(self._ranker.index, texts)
        words = [(token, score) for token, score in scored if stem_of(token) not in unwanted][:FEEDBACK_TERMS]
        if total := sum(score for _, score in words):
            for token, score in words:
                weight = FEEDBACK_WEIGHT * max(len(own), 1) * score / total
                yield (token,), AddedTerm(form_of(token), weight, "collection")
