"""What each study measures. Every classifier is scored against the true labels, whatever it learned from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from estante.categorize.end.bootstrapping import UNLABELLED
from estante.categorize.end.classifiers import CLASSIFIERS, THESIS, TrainingSet, naive_bayes
from estante.categorize.end.method import EndSettings
from estante.categorize.model import load_method
from estante.categorize.options import SortOptions
from estante.categorize.sorter import Sorter
from estante.discourse.modes import MODES
from estante.experiments.bench import Split, StudyData
from estante.experiments.keyword_em import expectation_maximisation, keyword_labels
from estante.experiments.results import Accuracies

MOST_KEYWORDS = 20
PLAIN_TEXT = 1


def keyword_sweep(bench: StudyData, settings: EndSettings) -> Accuracies:
    """Section 5.4.2.1: from no keywords to `MOST_KEYWORDS`, the classifier beside its first labels."""
    mode, classifier = settings.text_mode, CLASSIFIERS[settings.classifier]
    labellings = [bench.first_labels(keywords) for keywords in range(MOST_KEYWORDS + 1)]

    def run(split: Split) -> list[list[float]]:
        tested = bench.test_counts(mode, split)
        learnt = (bench.score(classifier, bench.training(mode, x, split), tested, split) for x in labellings)
        return [
            [score, bench.accuracy(x[split.test], split)] for score, x in zip(learnt, labellings, strict=True)
        ]

    columns = [settings.classifier, "first labels"]
    return Accuracies.of("keywords", range(len(labellings)), columns, bench.repeat(run))


def learning_curve(bench: StudyData, settings: EndSettings) -> Accuracies:
    """Section 5.4.2.2: naive Bayes on more and more true labels, against the methods that use none."""
    categories, plain = bench.task.categories, bench.counted[PLAIN_TEXT]
    mode, classifier = settings.text_mode, CLASSIFIERS[settings.classifier]
    first, default = bench.first_labels(settings.keywords), _default_labels(bench)
    matched = keyword_labels(plain, categories, bench.task.language.code)
    sizes = training_sizes(len(bench.scored) - bench.design.test_size(len(bench.scored)))
    true_members = np.eye(len(categories))

    def run(split: Split) -> list[list[float]]:
        tested, others = bench.test_counts(PLAIN_TEXT, split), np.delete(np.arange(len(first)), split.test)
        by_em = expectation_maximisation(bench.training(PLAIN_TEXT, matched, split), others)
        training = bench.training(mode, first, split)
        label_free = [
            bench.score(classifier, training, bench.test_counts(mode, split), split),
            bench.accuracy(by_em.scores(tested).argmax(axis=1), split),
            bench.accuracy(default[split.test], split),
        ]
        parts = (split.train[:size] for size in sizes)
        trainings = (TrainingSet(plain.counts[rows], true_members[bench.truth[rows]]) for rows in parts)
        return [[bench.score(naive_bayes, training, tested, split), *label_free] for training in trainings]

    columns = ["supervised naive Bayes", "end", "McCallum and Nigam", "default"]
    return Accuracies.of("labelled documents", sizes, columns, bench.repeat(run))


def text_modes(bench: StudyData, settings: EndSettings) -> Accuracies:
    """Section 5.4.2.3: the thesis's five classifiers on each of the four text modes."""
    labels, classifiers = bench.first_labels(settings.keywords), THESIS.values()

    def run(split: Split) -> list[list[float]]:
        by_mode = [(bench.training(mode, labels, split), bench.test_counts(mode, split)) for mode in MODES]
        return [[bench.score(classifier, *each, split) for each in by_mode] for classifier in classifiers]

    return Accuracies.of("classifier", list(THESIS), [f"mode {mode}" for mode in MODES], bench.repeat(run))


def training_sizes(most: int) -> list[int]:
    """5, 10, 20, 50 and so on, ending with `most`."""
    steps = (step * 10**power for power in range(len(str(most))) for step in (5, 10, 20))
    return [*(size for size in steps if size < most), most]


def _default_labels(bench: StudyData) -> np.ndarray:
    """What `estante categorize` gives each row. It is fitted once, on the texts alone."""
    task = replace(bench.task, options=SortOptions())
    model, predicted = load_method("default").fit(bench.collection, task)
    labels, rows = np.full(len(bench.truth), UNLABELLED), bench.task.sample.rows
    for keys, predictions in predicted or Sorter("default", model).predict_shards(bench.collection):
        for key, best in zip(keys, predictions.probabilities.argmax(axis=1), strict=True):
            if key in rows:
                labels[rows[key]] = best
    return labels


@dataclass(frozen=True, slots=True)
class StudyPlan:
    measure: Callable[[StudyData, EndSettings], Accuracies]
    #: The text modes that it reads, besides that of the settings.
    modes: Sequence[int]
    #: The settings that it runs through, and that therefore cannot be chosen.
    varies: Sequence[str]


STUDIES = {
    "keywords": StudyPlan(keyword_sweep, (), ("keywords",)),
    "learning-curve": StudyPlan(learning_curve, (PLAIN_TEXT,), ()),
    "modes": StudyPlan(text_modes, tuple(MODES), ("text_mode", "classifier")),
}
