"""The five classifiers of the thesis. It only names them; these are their usual definitions."""

from dataclasses import replace

import numpy as np

from estante.categorize.end.classifiers.scorers import Plane, Sum, lengths
from estante.categorize.end.classifiers.training import Training, log_ratio
from estante.text.algebra import unit


def naive_bayes(training: Training) -> Sum:
    """Multinomial naive Bayes with add-one smoothing, and priors from the labels."""
    sizes = training.members.sum(axis=0)
    priors = np.log(sizes / sizes.sum(), out=np.full(len(sizes), -np.inf), where=sizes > 0)
    return replace(simple_naive_bayes(training), bias=priors)


def simple_naive_bayes(training: Training) -> Sum:
    """The same with equal priors. A word that no training document has says nothing."""
    seen = training.occurrences > 0
    totals = training.members.T @ training.counts.sum(axis=1) + max(seen.sum(), 1)
    weights = np.log1p(training.sums) - np.log(totals)
    weights[~seen] = 0
    return Sum(weights, np.zeros(len(totals)), np.array(0.5))


def tfidf(training: Training) -> Plane:
    """Rocchio: the cosine to each category's summed counts, weighted by inverse document frequency."""
    return _centroids(training, training.idf)


def tfidf_words(training: Training) -> Plane:
    """The same, weighted by log(all occurrences / the word's occurrences)."""
    return _centroids(training, log_ratio(training.occurrences.sum(), training.occurrences))


def prind(training: Training) -> Sum:
    """Fuhr's probabilistic indexing, as in PrTFIDF: the sum over the words of P(c | w) · P(w | d)."""
    joint = Training(training.counts, training.members / lengths(training.counts)[:, None])
    given_word = joint.sums / np.where(joint.occurrences > 0, joint.occurrences, 1)[:, None]
    return Sum(given_word, np.zeros(given_word.shape[1]), np.array(1.0))


def _centroids(training: Training, idf: np.ndarray) -> Plane:
    return Plane(idf, unit(training.sums.T * idf).T, np.zeros(training.members.shape[1]))
