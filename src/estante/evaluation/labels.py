"""How well a labelling agrees with gold labels. None stands for a document left without a category."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from estante.errors import EstanteError
from estante.evaluation.ratios import precision_recall_f, ratio

Labelling = Sequence[str | None]


@dataclass(frozen=True, slots=True)
class CategoryScore:
    """The figures of one category, with the number of its documents in the gold and in the labelling."""

    category: str
    precision: float
    recall: float
    f1: float
    gold: int
    predicted: int


@dataclass(frozen=True, slots=True)
class Confusion:
    """``counts[i][j]`` documents of gold category ``categories[i]`` were labelled ``categories[j]``."""

    categories: tuple[str | None, ...]
    counts: NDArray[np.int64]


def accuracy(gold: Labelling, predicted: Labelling) -> float:
    """The share of documents whose category is the gold one."""
    return float(ratio(sum(ours == theirs for ours, theirs in zip(gold, predicted, strict=True)), len(gold)))


def confusion(gold: Labelling, predicted: Labelling) -> Confusion:
    """The confusion matrix, with categories in alphabetical order and None last."""
    categories = tuple(sorted({*gold, *predicted}, key=lambda name: (name is None, name)))
    place = {name: at for at, name in enumerate(categories)}
    cells = [place[ours] * len(place) + place[theirs] for ours, theirs in zip(gold, predicted, strict=True)]
    counts = np.bincount(np.array(cells, dtype=np.int64), minlength=len(place) ** 2)
    return Confusion(categories, counts.reshape(len(place), len(place)))


def category_scores(gold: Labelling, predicted: Labelling) -> list[CategoryScore]:
    """Precision, recall and F1 of every category that either side uses."""
    matrix = confusion(gold, predicted)
    wanted, answered = matrix.counts.sum(1), matrix.counts.sum(0)
    figures = precision_recall_f(matrix.counts.diagonal(), answered, wanted).tolist()
    return [
        CategoryScore(
            name, figures[at][0], figures[at][1], figures[at][2], int(wanted[at]), int(answered[at])
        )
        for at, name in enumerate(matrix.categories)
        if name is not None
    ]


def macro_f1(gold: Labelling, predicted: Labelling) -> float:
    """The mean F1 of the categories that either side uses, as scikit-learn takes it."""
    scores = category_scores(gold, predicted)
    return float(ratio(sum(score.f1 for score in scores), len(scores)))


def expected_calibration_error(confidences: ArrayLike, correct: ArrayLike, bins: int = 10) -> float:
    """The mean gap between confidence and accuracy, over equal-width bins (Naeini et al. 2015).

    ECE = Σ_bins |Σ (confidence − correct)| / documents; both arrays are (documents,).
    """
    confidence, right = np.asarray(confidences, dtype=float), np.asarray(correct, dtype=float)
    place = np.clip(np.ceil(confidence * bins - 1e-9).astype(int) - 1, 0, bins - 1)
    return float(ratio(np.abs(np.bincount(place, weights=confidence - right)).sum(), len(confidence)))


def auroc(scores: ArrayLike, positive: ArrayLike) -> float:
    """The chance that a positive item scores above a negative one; a tie counts half."""
    values, wanted = np.asarray(scores, dtype=float), np.asarray(positive, dtype=bool)
    negatives = np.sort(values[~wanted])
    if not wanted.any() or not len(negatives):
        raise EstanteError("evaluation.one-class")
    beaten = np.searchsorted(negatives, values[wanted], "left") + np.searchsorted(
        negatives, values[wanted], "right"
    )
    return float(beaten.mean() / (2 * len(negatives)))
