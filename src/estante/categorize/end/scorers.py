"""Trained classifiers. Their fields are all arrays, which is how they are saved.

Each has `scores`, (documents, categories), on a scale that does not grow in step with a document's length;
and `influence`, (words, categories): how much one occurrence speaks for each.
"""

from collections.abc import Mapping
from dataclasses import dataclass, fields

import numpy as np
from scipy.sparse import csr_array

#: Documents compared with all the training documents at a time.
BLOCK = 256


@dataclass(frozen=True, slots=True)
class CountScorer:
    """``(counts @ weights + bias) / length ** power``, for (words, categories) weights."""

    weights: np.ndarray
    bias: np.ndarray
    power: np.ndarray

    def totals(self, counts: csr_array) -> np.ndarray:
        return np.asarray(counts @ self.weights + self.bias)

    def scores(self, counts: csr_array) -> np.ndarray:
        return np.asarray(self.totals(counts) / lengths(counts)[:, None] ** self.power)

    def influence(self) -> np.ndarray:
        return self.weights


@dataclass(frozen=True, slots=True)
class TfidfScorer:
    """``unit(counts * idf) @ weights + bias``, for (words, categories) weights."""

    idf: np.ndarray
    weights: np.ndarray
    bias: np.ndarray

    def scores(self, counts: csr_array) -> np.ndarray:
        return np.asarray(unit_tfidf(counts, self.idf) @ self.weights + self.bias)

    def influence(self) -> np.ndarray:
        return np.asarray(self.idf[:, None] * self.weights)


@dataclass(frozen=True, slots=True)
class NeighbourScorer:
    """The votes of the `k` nearest training documents by cosine, and of any as near as the last of them."""

    idf: np.ndarray
    #: The training documents' vectors, as a sparse matrix of words by documents.
    data: np.ndarray
    indices: np.ndarray
    indptr: np.ndarray
    members: np.ndarray
    k: np.ndarray

    def scores(self, counts: csr_array) -> np.ndarray:
        known, vectors, k = self._known(), unit_tfidf(counts, self.idf), int(self.k)
        votes = np.zeros((counts.shape[0], self.members.shape[1]))
        for start in range(0, len(votes), BLOCK):
            cosines = (vectors[start : start + BLOCK] @ known).toarray()
            near = (cosines >= np.partition(cosines, -k, axis=1)[:, [-k]]) & (cosines > 0)
            # The cosine only settles a draw: as a weight, it would have a training document elect itself.
            votes[start : start + BLOCK] = csr_array(near * (1 + cosines / k)) @ self.members
        return votes / k

    def influence(self) -> np.ndarray:
        return np.asarray(self.idf[:, None] * (self._known() @ (self.members / self.members.sum(axis=0))))

    def _known(self) -> csr_array:
        return csr_array((self.data, self.indices, self.indptr), (len(self.idf), len(self.members)))


Scorer = CountScorer | TfidfScorer | NeighbourScorer
#: By the names that saved models have for them.
_KINDS: dict[str, type[Scorer]] = {"sum": CountScorer, "plane": TfidfScorer, "neighbours": NeighbourScorer}


def to_arrays(scorer: Scorer) -> tuple[str, dict[str, np.ndarray]]:
    """A scorer's kind and fields."""
    kind = next(kind for kind, class_ in _KINDS.items() if isinstance(scorer, class_))
    return kind, {field.name: getattr(scorer, field.name) for field in fields(scorer)}


def from_arrays(kind: str, arrays: Mapping[str, np.ndarray]) -> Scorer:
    return _KINDS[kind](*(arrays[field.name] for field in fields(_KINDS[kind])))


def lengths(counts: csr_array) -> np.ndarray:
    """Each document's number of words, or 1 if it has none."""
    return np.asarray(np.maximum(counts.sum(axis=1), 1))


def unit_tfidf(counts: csr_array, idf: np.ndarray) -> csr_array:
    vectors = csr_array((counts.data * idf[counts.indices], counts.indices, counts.indptr), counts.shape)
    norms = np.sqrt(vectors.power(2).sum(axis=1))
    vectors.data /= np.repeat(np.where(norms > 0, norms, 1), np.diff(counts.indptr))
    return vectors
