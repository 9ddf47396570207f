"""Widening a query with weighted terms: from the best results, a thesaurus and the user's synonyms."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from itertools import islice, product
from typing import TYPE_CHECKING

from estante.collection.documents import Documents
from estante.errors import UnknownNameError
from estante.search.bm25 import idf, saturation
from estante.search.query import Query, query_terms
from estante.search.ranking import Ranker
from estante.search.reader import Index
from estante.text.analyser import Analyser, Phrase, form_of, stem_of, written
from estante.text.words import fold

if TYPE_CHECKING:
    from estante.thesaurus.reader import Thesaurus

#: The weight of a term's sure links of each type, beside 1 for a word of the query.
LINK_WEIGHTS = {"synonym": 0.7, "narrower": 0.5, "broader": 0.3, "related": 0.3}
#: The share of that weight for a link that was found by machine and that no judge has approved.
UNJUDGED = 0.5
#: A neighbour that has no type and no judge's approval is followed only down to this rank.
NEAREST = 3
#: The most terms that one source adds for one term of the query.
LINKS_PER_TERM = 10

FEEDBACK_DOCUMENTS, FEEDBACK_TERMS = 20, 30
#: A result counts as its share of the best score to this power, so a clear winner all but stands alone.
FEEDBACK_POWER = 6
#: The weight of all the feedback terms together, beside 1 for all the words of the query.
FEEDBACK_WEIGHT = 0.3
#: A language whose results count for less than this share adds no terms.
LEAST_FEEDBACK = 0.05
#: How much of a long document is read.
OPENING = 100_000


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


#: From a term as it was typed to its links, the surest first.
Links = Callable[[str], Iterable[AddedTerm]]


def synonym_links(synonyms: Mapping[str, Sequence[str]], analyser: Analyser) -> Links:
    """Looks a term up in any inflection: "casas" takes the synonyms of "casa", not those of "casar"."""
    entries: dict[Phrase, list[str]] = {}
    for term in synonyms:
        entries.setdefault(analyser.key(analyser.tokens(term)), []).append(term)

    def links(typed: str) -> list[AddedTerm]:
        def likeness(term: str) -> tuple[bool, float]:
            return term == typed, SequenceMatcher(None, fold(term), fold(typed)).ratio()

        terms = entries.get(analyser.key(analyser.tokens(typed)))
        others = synonyms[max(terms, key=likeness)] if terms else ()
        return [AddedTerm(other, LINK_WEIGHTS["synonym"], "synonyms", "synonym", typed) for other in others]

    return links


def thesaurus_links(thesaurus: "Thesaurus") -> Links:
    """A part, or a link whose type is a guess, counts as related; an opposite not at all."""

    def links(typed: str) -> Iterator[AddedTerm]:
        if typed not in thesaurus:
            return
        # Its synonyms take in the other labels that people gave it.
        others = (link for link in thesaurus.entry(typed).links if link.relation != "synonym")
        for link in (*thesaurus.synonyms(typed), *others):
            relation = "related" if link.relation == "part" or not link.sure else link.relation
            followed = link.approved or link.relation != "related" or link.rank <= NEAREST
            if followed and relation in LINK_WEIGHTS:
                share = 1 if link.approved else UNJUDGED
                yield AddedTerm(link.label, LINK_WEIGHTS[relation] * share, "thesaurus", relation, typed)

    return links


class Expander:
    """Chooses the terms to add, by links of these `relations`, and never by a `vetoed` one."""

    def __init__(
        self,
        ranker: Ranker,
        documents: Documents,
        sources: Sequence[Links],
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

    def expand(self, query: Query, results: Mapping[int, float]) -> dict[Phrase, AddedTerm]:
        """The terms to add, heaviest first. Those that the query has already only gain weight.

        `results` are the plain query's best in this language, each with its share of the best score in any:
        weak results add as little.
        """
        terms = query_terms(query, self._analyser)
        own = {self._analyser.key(term) for term in terms}
        barred = {self._analyser.key(phrase) for phrase in query.excluded}
        barred.update(*(self._vetoed.get(key, ()) for key in own))
        barred -= own
        chosen: dict[Phrase, tuple[Phrase, AddedTerm]] = {}
        found = [*self._linked(terms, barred | own), *self._feedback(query, barred, results)]
        for phrase, added in sorted(found, key=lambda item: -item[1].weight):
            chosen.setdefault(self._analyser.key(phrase), (phrase, added))
        return dict(chosen.values())

    def _linked(self, terms: Sequence[Phrase], barred: set[Phrase]) -> Iterator[tuple[Phrase, AddedTerm]]:
        for source, term in product(self._sources, terms):
            links = list(islice(self._usable(source, term, barred), LINKS_PER_TERM))
            # A dictionary lists every sense of a word, so the links of one type share that type's weight.
            alike = Counter(added.relation for _, added in links)
            for phrase, added in links:
                yield phrase, replace(added, weight=added.weight / alike[added.relation])

    def _usable(self, source: Links, term: Phrase, barred: set[Phrase]) -> Iterator[tuple[Phrase, AddedTerm]]:
        """The links to terms that the collection has. A rarer term is not let outweigh the one typed."""
        documents = self._ranker.index.documents
        for link in source(written(term)):
            phrase = tuple(self._analyser.tokens(link.term))
            key = self._analyser.key(phrase)
            if link.relation not in self._relations or not key or key in barred:
                continue
            if holding := self._ranker.frequency(phrase):
                rarity = idf(holding, documents) / self._ranker.idf(term)
                yield phrase, replace(link, weight=link.weight / max(rarity, 1))

    def _feedback(
        self, query: Query, barred: set[Phrase], top: Mapping[int, float]
    ) -> Iterator[tuple[Phrase, AddedTerm]]:
        """Pseudo-relevance feedback: the words that characterise the plain query's best results."""
        if "related" not in self._relations:
            return
        most = max(top.values(), default=0.0)
        if (share := most**FEEDBACK_POWER) < LEAST_FEEDBACK:
            return
        texts = [(x.text, (top[x.key] / most) ** FEEDBACK_POWER) for x in self._documents.by_keys(top)]
        own = set(self._analyser.key(query.words))
        # The words of a barred term stay out too, or they would bring it back in pieces.
        unwanted = {stem for key in barred for stem in key} - own
        scored = characteristic_words(self._ranker.index, texts)
        words = [(token, score) for token, score in scored if stem_of(token) not in unwanted][:FEEDBACK_TERMS]
        if total := sum(score for _, score in words):
            for token, score in words:
                weight = share * FEEDBACK_WEIGHT * max(len(own), 1) * score / total
                yield (token,), AddedTerm(form_of(token), weight, "collection")


def characteristic_words(index: Index, texts: Sequence[tuple[str, float]]) -> list[tuple[str, float]]:
    """Each stem's commonest token and its score, best first: the centroid of BM25 vectors (Rocchio 1971).

    score(t) = idf(t) · Σ_d weight(d) · saturation(t, d).
    A word must be in two documents of the collection and, given several texts, in two of those.
    """
    sums: defaultdict[str, float] = defaultdict(float)
    holding: Counter[str] = Counter()
    tokens: Counter[str] = Counter()
    for text, weight in texts:
        content = index.analyser.content(index.analyser.tokens(text[:OPENING]))
        tokens.update(content)
        for stem, count in Counter(map(stem_of, content)).items():
            holding[stem] += 1
            sums[stem] += weight * saturation(count, len(content), index.mean_length)
    usual = {stem_of(token): token for token, _ in reversed(tokens.most_common())}
    wanted = (stem for stem in sums if holding[stem] >= min(len(texts), 2) and _telling(form_of(usual[stem])))
    found = index.frequencies(wanted).items()
    scored = [(usual[stem], sums[stem] * idf(df, index.documents)) for stem, df in found if df > 1]
    return sorted(scored, key=lambda item: (-item[1], item[0]))


def _telling(form: str) -> bool:
    """A lone letter, or the number of a day or a paragraph, says nothing of a subject."""
    return len(form) > (2 if form[0].isdigit() else 1)
