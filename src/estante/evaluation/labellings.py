"""A whole labelling against its gold, and against a rival labelling."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from estante.evaluation.labels import CategoryScore, Confusion, Labelling
from estante.evaluation.ratios import precision_recall_f, ratio
from estante.evaluation.significance import Comparison, Floats, compare_blocks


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


def compare_labellings(
    gold: Labelling, a: Labelling, b: Labelling, iterations: int = 9999, seed: int = 0
) -> dict[str, Comparison]:
    """Test the differences in accuracy and in macro-F1. Each document is a block."""
    kinds = Counter(zip(gold, a, b, strict=True))
    ordered = sorted(kinds, key=str)
    place = {name: at for at, name in enumerate(sorted({name for kind in kinds for name in kind if name}))}
    # For each side, kind of document and category: right answers, answers and gold labels.
    rows = np.zeros((2, len(kinds), 3, len(place)))
    for at, (wanted, *answers) in enumerate(ordered):
        for side, answer in enumerate(answers):
            for part, name in enumerate((answer if answer == wanted else None, answer, wanted)):
                if name:
                    rows[side, at, part, place[name]] = 1

    def figures(sums: Floats) -> Floats:
        right, answered, wanted = np.hsplit(sums, 3)
        f1 = precision_recall_f(right, answered, wanted)[..., 2]
        used = (answered + wanted > 0).sum(1)
        return np.stack([ratio(right.sum(1), wanted.sum(1)), ratio(f1.sum(1), used)], axis=1)

    first, second = rows.reshape(2, len(kinds), -1)
    tests = compare_blocks(
        first, second, figures, iterations, seed, repeats=[kinds[kind] for kind in ordered]
    )
    return dict(zip(("accuracy", "macro_f1"), tests, strict=True))
