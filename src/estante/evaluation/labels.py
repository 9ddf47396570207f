"""A labelling against gold labels and against a rival. None stands for a document without a category."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import ArrayLike, NDArray

from estante.evaluation.ratios import precision_recall_f, ratio
from estante.evaluation.significance import Comparison, Floats, compare_blocks

#: Between the names of a path, as in `collection.scheme`, whose package scoring has no other need to load.
LEVEL = " > "

Labelling = Sequence[str | None]
#: For each document, all its categories.
LabelSets = Sequence[Sequence[str]]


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


@dataclass(frozen=True, slots=True)
class LevelScore:
    """The figures when every path is cut to `level` names. A shorter path stays whole."""

    level: int
    accuracy: float
    macro_f1: float
    categories: Sequence[CategoryScore]


def nearest_gold(gold: LabelSets, predicted: Labelling) -> list[str]:
    """Of each document's right categories, the one that it was given, or else the first."""
    return [
        given if given and given in right else right[0] for right, given in zip(gold, predicted, strict=True)
    ]


def level_scores(gold: LabelSets, predicted: Labelling) -> list[LevelScore]:
    """The figures of each level from the top; none for a flat scheme."""
    paths = {path: path.split(LEVEL) for path in {*chain.from_iterable(gold), *filter(None, predicted)}}
    depth = max(map(len, paths.values()))
    scores = []
    for level in range(1, depth + 1) if depth > 1 else ():
        cut = {path: LEVEL.join(names[:level]) for path, names in paths.items()}
        given = [cut[path] if path else None for path in predicted]
        truth = nearest_gold([[cut[path] for path in right] for right in gold], given)
        scores.append(
            LevelScore(level, accuracy(truth, given), macro_f1(truth, given), category_scores(truth, given))
        )
    return scores


def micro_scores(gold: LabelSets, predicted: LabelSets) -> list[float]:
    """Precision, recall and F1 over all pairs of a document and one of its categories."""
    right = sum(len(set(ours) & set(theirs)) for ours, theirs in zip(gold, predicted, strict=True))
    return [
        float(figure) for figure in precision_recall_f(right, sum(map(len, predicted)), sum(map(len, gold)))
    ]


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
    rows = zip(matrix.categories, figures, wanted.tolist(), answered.tolist(), strict=True)
    return [CategoryScore(name, p, r, f1, *counts) for name, (p, r, f1), *counts in rows if name is not None]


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


@dataclass(frozen=True, slots=True)
class LabelEvaluation:
    """The figures of a labelling, on the documents that have a gold category."""

    documents: int
    #: How many of them the labelling lacks or leaves without a category. They count as wrong.
    unlabelled: int
    accuracy: float
    macro_f1: float
    #: None when the labelling has no confidences.
    calibration_error: float | None
    categories: Sequence[CategoryScore]
    confusion: Confusion
    #: The tests of ``accuracy`` and ``macro_f1``, in which ``a`` is this labelling and ``b`` its rival.
    against: Mapping[str, Comparison] | None
    #: From the top level down to the leaves, which the figures above are for; empty if the scheme is flat.
    levels: Sequence[LevelScore] = ()
    #: Over all of each document's categories; None if neither file gives any document more than one.
    micro_precision: float | None = None
    micro_recall: float | None = None
    micro_f1: float | None = None
    #: The gold's documents that are left out, since their label is a person's answer.
    taught: int = 0


def compare_labellings(
    gold: Labelling,
    a: Labelling,
    b: Labelling,
    iterations: int = 9999,
    seed: int = 0,
    *,
    gold_b: Labelling = (),
) -> dict[str, Comparison]:
    """Test the differences in accuracy and in macro-F1. Each document is a block.

    Where documents have several right categories, `gold_b` has those nearest to `b`.
    """
    kinds = Counter(zip(gold, a, b, gold_b or gold, strict=True))
    ordered = sorted(kinds, key=str)
    place = {name: at for at, name in enumerate(sorted({name for kind in kinds for name in kind if name}))}
    # For each side, kind of document and category: right answers, answers and gold labels.
    rows = np.zeros((2, len(kinds), 3, len(place)))
    for at, (wanted_a, answer_a, answer_b, wanted_b) in enumerate(ordered):
        for side, (wanted, answer) in enumerate([(wanted_a, answer_a), (wanted_b, answer_b)]):
            for part, name in enumerate((answer if answer == wanted else None, answer, wanted)):
                if name:
                    rows[side, at, part, place[name]] = 1

    def figures(sums: Floats) -> Floats:
        right, answered, wanted = np.hsplit(sums, 3)
        f1 = precision_recall_f(right, answered, wanted)[..., 2]
        used = (answered + wanted > 0).sum(1)
        return np.stack([ratio(right.sum(1), wanted.sum(1)), ratio(f1.sum(1), used)], axis=1)

    (first, second), repeats = rows.reshape(2, len(kinds), -1), [kinds[kind] for kind in ordered]
    tests = compare_blocks(first, second, figures, iterations, seed, repeats=repeats)
    return dict(zip(("accuracy", "macro_f1"), tests, strict=True))
