"""The five classifiers of the thesis. It only names them; these are their usual definitions."""

from dataclasses import replace

import numpy as np

from estante.categorize.end.classifiers.scorers import CountScorer, TfidfScorer, lengths
from estante.categorize.end.classifiers.training import TrainingSet, log_ratio
from estante.text.algebra import unit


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
