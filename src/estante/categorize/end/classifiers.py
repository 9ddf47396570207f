"""The classifiers that can learn from the first labels. Adding one takes a function and an entry.

The thesis only names its five; these are their usual definitions. The other three work on tf-idf vectors,
and what scikit-learn trains is copied out as arrays.
"""

import math
import re
import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from estante.categorize.end.scorers import (
    CountScorer,
    NeighbourScorer,
    Scorer,
    TfidfScorer,
    lengths,
    unit_tfidf,
)
from estante.errors import UnknownNameError
from estante.text.algebra import unit

#: Both are regularised enough not to learn the first labels' mistakes by heart.
SVM_C, MAXENT_C = 0.1, 1.0
MOST_NEIGHBOURS = 30


@dataclass(frozen=True)
class TrainingSet:
    """Its sums are worked out once, however many classifiers ask for them."""

    #: Documents by words.
    counts: csr_array
    #: Documents by categories: how much each teaches of each. A row of zeros leaves a document out.
    members: np.ndarray

    @cached_property
    def used(self) -> np.ndarray:
        """Whether each document teaches anything."""
        return np.asarray(self.members.any(axis=1))

    @cached_property
    def sums(self) -> np.ndarray:
        """Words by categories: the occurrences."""
        return np.asarray(self.counts.T @ self.members)

    @cached_property
    def occurrences(self) -> np.ndarray:
        """Each word's occurrences in all categories."""
        return np.asarray(self.sums @ np.ones(self.members.shape[1]))

    @cached_property
    def idf(self) -> np.ndarray:
        """log(documents / documents with the word)."""
        return log_ratio(self.used.sum(), self.counts.sign().T @ self.used)


def log_ratio(whole: float, parts: np.ndarray) -> np.ndarray:
    """log(whole / part), and 0 for a word that was never seen."""
    return np.asarray(np.log(np.divide(whole, parts, out=np.ones(len(parts)), where=parts > 0)))


def naive_bayes(training: TrainingSet) -> CountScorer:
    """Multinomial naive Bayes with add-one smoothing, and priors from the labels."""
    sizes = training.members.sum(axis=0)
    priors = np.log(sizes / sizes.sum(), out=np.full(len(sizes), -np.inf), where=sizes > 0)
    return replace(simple_naive_bayes(training), bias=priors)


def simple_naive_bayes(training: TrainingSet) -> CountScorer:
    """Equal priors, and ``log((n[w, c] + 1) / (n[c] + words))``. A word that was never seen says nothing."""
    seen = training.occurrences > 0
    totals = training.members.T @ training.counts.sum(axis=1) + max(seen.sum(), 1)
    weights = np.log1p(training.sums) - np.log(totals)
    weights[~seen] = 0
    return CountScorer(weights, np.zeros(len(totals)), np.array(0.5))


def tfidf(training: TrainingSet) -> TfidfScorer:
    """Rocchio: the cosine to each category's summed counts, weighted by inverse document frequency."""
    return _centroids(training, training.idf)


def tfidf_words(training: TrainingSet) -> TfidfScorer:
    """The same, weighted by log(all occurrences / the word's occurrences)."""
    return _centroids(training, log_ratio(training.occurrences.sum(), training.occurrences))


def prind(training: TrainingSet) -> CountScorer:
    """Fuhr's probabilistic indexing, as in PrTFIDF: the sum over the words of P(c | w) · P(w | d)."""
    joint = TrainingSet(training.counts, training.members / lengths(training.counts)[:, None])
    given_word = joint.sums / np.where(joint.occurrences > 0, joint.occurrences, 1)[:, None]
    return CountScorer(given_word, np.zeros(given_word.shape[1]), np.array(1.0))


def _centroids(training: TrainingSet, idf: np.ndarray) -> TfidfScorer:
    return TfidfScorer(idf, unit(training.sums.T * idf).T, np.zeros(training.members.shape[1]))


def svm(training: TrainingSet) -> TfidfScorer:
    """A linear support vector machine for each category against the rest."""
    from sklearn.svm import LinearSVC

    return _plane(LinearSVC(class_weight="balanced", random_state=0), training, SVM_C)


def maxent(training: TrainingSet) -> TfidfScorer:
    """Maximum entropy, which is multinomial logistic regression."""
    from sklearn.linear_model import LogisticRegression

    return _plane(LogisticRegression(class_weight="balanced", max_iter=1000), training, MAXENT_C)


def knn(training: TrainingSet) -> NeighbourScorer:
    """As many nearest neighbours as the root of the number of documents, up to `MOST_NEIGHBOURS`."""
    known = unit_tfidf(training.counts[training.used], training.idf).T.tocsr()
    k = np.array(min(MOST_NEIGHBOURS, math.isqrt(known.shape[1])))
    members = training.members[training.used]
    return NeighbourScorer(training.idf, known.data, known.indices, known.indptr, members, k)


def _plane(estimator: Any, training: TrainingSet, cost: float) -> TfidfScorer:
    """The cost of an error goes in as a weight, since its parameter's name differs between releases."""
    members = training.members[training.used]
    vectors = unit_tfidf(training.counts[training.used], training.idf)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The number of unique classes")  # few documents to a category
        estimator.fit(vectors, members.argmax(axis=1), sample_weight=cost * members.sum(axis=1))
    weights, bias = estimator.coef_.T, estimator.intercept_
    if members.shape[1] == 2:  # one function tells two categories apart
        weights, bias = np.hstack([-weights, weights]), np.append(-bias, bias)
    return TfidfScorer(training.idf, np.ascontiguousarray(weights), bias)


Classifier = Callable[[TrainingSet], Scorer]

#: The five of the thesis (Table 5.4), then the others.
THESIS: dict[str, Classifier] = {
    "naive-bayes": naive_bayes,
    "simple-naive-bayes": simple_naive_bayes,
    "tfidf": tfidf,
    "tfidf-words": tfidf_words,
    "prind": prind,
}
CLASSIFIERS: dict[str, Classifier] = {**THESIS, "svm": svm, "knn": knn, "maxent": maxent}
_ALSO_CALLED = {
    "nb": "naive-bayes",
    "nb-simple": "simple-naive-bayes",
    "rocchio": "tfidf",
    "tfidf-rocchio": "tfidf",
    "maximum-entropy": "maxent",
}


def classifier_name(typed: str) -> str:
    """The name in `CLASSIFIERS`, whatever the case and the signs between its words."""
    spellings = {name: name for name in CLASSIFIERS} | _ALSO_CALLED
    for spelling, name in spellings.items():
        if spelling.replace("-", "") == re.sub(r"[\W_]", "", typed.lower()):
            return name
    raise UnknownNameError("unknown.classifier", typed, CLASSIFIERS)
