"""From a query to its documents in order: the stages of a search, put together."""

from collections.abc import Mapping, Set
from dataclasses import dataclass, field, replace
from functools import reduce
from operator import or_
from typing import TYPE_CHECKING

from estante.search.matches import Matches, ordered
from estante.search.query import Query
from estante.search.ranking import Ranker
from estante.search.reader import Index
from estante.search.rescoring import best_matches, rescore
from estante.search.scoring import Scores, score
from estante.search.syntax import parse, wanted_text
from estante.search.weighted import WeightedQuery
from estante.text.analyser import Phrase, form_of

if TYPE_CHECKING:
    from estante.search.expansion import AddedTerm, Expander
    from estante.search.semantic import SemanticRanker

    #: The terms that joined a query in each language.
    Added = Mapping[str, Mapping[Phrase, AddedTerm]]


@dataclass(frozen=True, slots=True)
class Searcher:
    """Ranks an index's documents: those whose keys are `allowed`, or all."""

    index: Index
    allowed: Set[int] | None = None
    #: For each language, if queries are expanded.
    expanders: "Mapping[str, Expander]" = field(default_factory=dict)
    semantic: "SemanticRanker | None" = None

    def expand(self, queries: Mapping[str, Query]) -> "Added":
        """The terms to add to a query as each language reads it.

        They come from the whole collection, so that a filter only ever narrows what is found.
        """
        if not self.expanders:
            return {}
        from estante.search.expansion import FEEDBACK_DOCUMENTS

        tops = {}
        for code, query in queries.items():
            plain = replace(self._weighted({code: query}, {}), typed=(), allowed=None)
            tops[code] = ordered(rescore(self.index, plain, self._scores(plain), 1)[0], FEEDBACK_DOCUMENTS)
        best = max((score for top in tops.values() for score in top.values()), default=0.0) or 1.0
        return {
            code: self.expanders[code].expand(queries[code], {key: x / best for key, x in top.items() if x})
            for code, top in tops.items()
        }

    def matches(self, text: str, queries: Mapping[str, Query], added: "Added", count: int) -> Matches:
        """The `count` best documents for a `text`, which the languages read as these `queries`."""
        query = self._weighted(queries, added)
        scores = self._scores(query)
        if self.semantic is None or not self._says_something(queries):
            return best_matches(self.index, query, scores, count)
        from estante.search.semantic import WordScores

        every, typed, _ = rescore(self.index, query, scores, self.index.documents)
        most = min((sum(term.weight for term in words) for words in query.typed), default=0.0)
        strength = sum(scores.best(1).values()) / most if most else 1.0
        if any(each.only is not None or each.excluded for each in queries.values()):
            text = wanted_text(parse(text))
        return self.semantic.matches(text, query, WordScores(every, typed, strength), count)

    def _says_something(self, queries: Mapping[str, Query]) -> bool:
        """Whether an encoder has anything to go by: a prefix, or a word that is nowhere a stop word."""
        stops = self.index.stop_forms()
        return any(each.groups or not stops.issuperset(map(form_of, each.words)) for each in queries.values())

    def _weighted(self, queries: Mapping[str, Query], added: "Added") -> WeightedQuery:
        each = (
            Ranker(self.index.views[code]).weigh(query, {x: y.weight for x, y in added.get(code, {}).items()})
            for code, query in queries.items()
        )
        query = reduce(or_, each)
        return query if self.allowed is None else replace(query, allowed=self.allowed)

    def _scores(self, query: WeightedQuery) -> Scores:
        return score(query, self.index.mean_length, self.index.last_key + 1)
