"""Joining an encoder's similarity to the ranking by words, and finding documents that have none of them."""

from collections.abc import Mapping, Set
from dataclasses import dataclass

import numpy as np

from estante.collection import Collection
from estante.search.encodings import Encodings
from estante.search.matches import Matches, typed_first
from estante.search.weighted import WeightedQuery
from estante.text.encoder import encode_in_layer


@dataclass(frozen=True, slots=True)
class SemanticParameters:
    """The weights are beside 1 for the best score by words."""

    #: The weights of the query's similarity to a document's nearest passage, and of the best results'.
    encoder_weight: float = 0.5
    feedback_weight: float = 0.25
    #: Each of the best results counts as its share of the best score to this power.
    feedback_documents: int = 5
    feedback_power: int = 8
    #: Words count in full once the best document has this share of the highest BM25 that there can be.
    full_strength: float = 0.4
    #: A document with none of the words is found if it is among so many of the nearest, and this near.
    nearest: int = 50
    min_similarity: float = 0.5
    #: The word pieces of a query that are read.
    query_tokens: int = 512


@dataclass(frozen=True, slots=True)
class WordScores:
    """What the ranking by words says of all the documents that match."""

    scores: Mapping[int, float]
    #: Those that have every word as typed.
    typed: Set[int]
    #: The best BM25, as a share of the highest that there can be.
    strength: float


_P = SemanticParameters()


class SemanticRanker:
    """Ranks by one encoder. `languages` has the keys of the documents in each but the main language."""

    def __init__(self, collection: Collection, encoder: str, languages: Mapping[str, Set[int]]) -> None:
        self._encoder, self._encodings = encoder, Encodings.of(collection, encoder)
        keys = self._encodings.keys
        self._mean = self._encodings.mean() if len(keys) else None
        self._languages = np.zeros(len(keys), np.intp)
        for number, own in enumerate(languages.values(), 1):
            self._languages[self._among(own)] = number

    def matches(self, text: str, query: WeightedQuery, words: WordScores, count: int) -> Matches:
        """``strength · words(d) / max(words) + encoder_weight · near(d) + feedback_weight · feedback(d)``."""
        encodings, keys = self._encodings, self._encodings.keys
        if self._mean is None:
            return Matches(len(words.scores), typed_first(dict(words.scores), words.typed, 0, count))
        cosines = encodings.cosines(encode_in_layer([text], self._encoder, _P.query_tokens)[0])
        near = self._scaled(np.maximum.reduceat(cosines, encodings.firsts))
        matching = self._among(words.scores.keys())
        found = matching | self._related(near, query)
        lexical = np.array([words.scores.get(key, 0.0) for key in keys.tolist()])
        lexical *= min(1, words.strength / _P.full_strength) / (lexical.max() or 1)
        scores = self._across(lexical, near) + _P.encoder_weight * near
        scores += _P.feedback_weight * self._feedback(np.where(found, np.maximum(scores, 0), 0))
        scores -= min(scores.min(), 0)
        # A document with no words has no passage, yet `-word` matches it.
        joined = dict.fromkeys(words.scores, 0.0)
        joined.update(zip(keys[found].tolist(), scores[found].tolist(), strict=True))
        best = typed_first(joined, words.typed, float(scores.max()), count)
        nearest = {}
        for at in np.flatnonzero(self._among(best.keys())).tolist():
            own = encodings.passages_of(at)
            start, end = encodings.spans[own][cosines[own].argmax()].tolist()
            nearest[int(keys[at])] = start, end
        return Matches(len(joined), best, frozenset(keys[found & ~matching].tolist()), nearest)

    def _among(self, keys: Set[int]) -> np.ndarray:
        """(documents,): whether each has one of these keys."""
        return np.isin(self._encodings.keys, np.fromiter(keys, np.int64, len(keys)))

    def _related(self, near: np.ndarray, query: WeightedQuery) -> np.ndarray:
        """(documents,): those of the nearest that the filters and the query's operators let in.

        The nearest are chosen first, so that a filter or an exclusion never brings in another document.
        """
        least = max(np.sort(near)[-_P.nearest :][0], _P.min_similarity)
        related = (near >= least) & ~self._among(query.without) & (query.only is None)
        return np.asarray(related if query.allowed is None else related & self._among(query.allowed))

    def _scaled(self, cosines: np.ndarray) -> np.ndarray:
        """1 for the highest and 0 for the mean. Cosines differ by language, so each has its own mean.

        A language's mean is drawn to the common one, as a lone document would otherwise be its own mean.
        """
        above = cosines - cosines.mean()
        above -= (np.bincount(self._languages, above) / (np.bincount(self._languages) + 10))[self._languages]
        return np.asarray(above / above.max()) if above.max() > 1e-6 else np.ones_like(above)

    def _across(self, lexical: np.ndarray, near: np.ndarray) -> np.ndarray:
        """A document in another language cannot have the words. It scores as those that are as near do."""
        home = self._languages == self._languages[lexical.argmax()]
        if home.all():
            return lexical
        expected = np.interp(near, np.sort(near[home]), np.sort(lexical[home]))
        return np.where(home, lexical, np.maximum(lexical, expected))

    def _feedback(self, scores: np.ndarray) -> np.ndarray:
        """(documents,): each one's similarity to what sets the best results apart from the collection."""
        encodings, first = self._encodings, np.argsort(-scores, kind="stable")[: _P.feedback_documents]
        weights = (scores[first] / (scores.max() or 1)) ** _P.feedback_power
        apart = np.array([encodings.mean(encodings.passages_of(at)) for at in first.tolist()]) - self._mean
        sums = np.add.reduceat(encodings.cosines(weights @ apart), encodings.firsts)
        return self._scaled(sums / np.diff(encodings.firsts, append=len(encodings.spans)))
