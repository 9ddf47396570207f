"""Three more classifiers, on tf-idf vectors. What scikit-learn trains is copied out as arrays."""

import math
import warnings
from typing import Any

import numpy as np

from estante.categorize.end.classifiers.scorers import NeighbourScorer, TfidfScorer, unit_tfidf
from estante.categorize.end.classifiers.training import TrainingSet

#: Both are regularised enough not to learn the first labels' mistakes by heart.
SVM_C, MAXENT_C = 0.1, 1.0
MOST_NEIGHBOURS = 30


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
    return NeighbourScorer(
        training.idf, known.data, known.indices, known.indptr, training.members[training.used], k
    )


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
