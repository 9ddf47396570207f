"""Confidences that mean something, without any true label.

Naive Bayes's own probabilities are nearly all 0 or 1, and most classifiers have none. So the scores are
scaled until the mean confidence is the share of first labels that the classifier foretells unseen.
"""

import numpy as np

from estante.categorize.algebra import softmax, spread
from estante.categorize.end.classifiers import Classifier, TrainingSet

FOLDS = 3
#: A small collection's agreement is drawn towards this, as if by so many more documents.
USUAL_AGREEMENT, USUAL_DOCUMENTS = 0.65, 20
#: The range of the scale, for scores that lie 1 from their mean.
GENTLEST, SHARPEST = 0.3, 5.0


def agreement(classifier: Classifier, training: TrainingSet, documents: int) -> float:
    """The cross-validated accuracy on the labels of the first `documents`; the other rows always teach."""
    labelled = np.flatnonzero(training.used[:documents])
    right = 0
    for held in (labelled[fold::FOLDS] for fold in range(min(FOLDS, len(labelled)))):
        members = training.members.copy()
        members[held] = 0
        scores = classifier(TrainingSet(training.counts, members)).scores(training.counts[held])
        right += int((scores.argmax(axis=1) == training.members[held].argmax(axis=1)).sum())
    return (right + USUAL_AGREEMENT * USUAL_DOCUMENTS) / (len(labelled) + USUAL_DOCUMENTS)


def sharpness(scores: np.ndarray, confidence: float) -> float:
    """The factor on the scores at which the best category's probability is `confidence` on average."""
    low, high = GENTLEST / spread(scores), SHARPEST / spread(scores)
    for _ in range(20):
        middle = (low + high) / 2
        too_gentle = softmax(middle * scores).max(axis=1).mean() < confidence
        low, high = (middle, high) if too_gentle else (low, middle)
    return low
