"""What the runs of a study share: their design, the documents, read and counted once, and the true labels."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from estante.categorize.end.bootstrapping import UNLABELLED, characteristic_words, expand, first_labels
from estante.categorize.end.classifiers import Classifier, TrainingSet
from estante.categorize.end.counts import count_sample, memberships
from estante.categorize.end.trees import read_trees
from estante.categorize.model import SortingTask
from estante.collection import Collection
from estante.errors import EstanteError
from estante.progress import inform, track

MOST_RUNS = 10_000


@dataclass(frozen=True, slots=True)
class Split:
    """The rows that have a true label, in two parts, each in random order."""

    test: np.ndarray
    train: np.ndarray


@dataclass(frozen=True, slots=True)
class Design:
    """Random splits into training and test documents. The defaults are those of the thesis."""

    runs: int = 100
    test_share: float = 0.3
    seed: int = 0

    def __post_init__(self) -> None:
        if not 1 <= self.runs <= MOST_RUNS:
            raise EstanteError("experiments.bad-runs", runs=self.runs, most=MOST_RUNS)
        if not 0 < self.test_share < 1:
            raise EstanteError("experiments.bad-test-share", share=self.test_share)
        if self.seed < 0:
            raise EstanteError("experiments.bad-seed", seed=self.seed)

    def test_size(self, documents: int) -> int:
        """Neither part is ever empty."""
        return min(max(round(self.test_share * documents), 1), documents - 1)

    def splits(self, rows: np.ndarray) -> Iterator[Split]:
        random, size = np.random.default_rng(self.seed), self.test_size(len(rows))
        for _ in range(self.runs):
            shuffled = random.permutation(rows)
            yield Split(shuffled[:size], shuffled[size:])


class StudyData:
    """`gold` has the true category, by its place, of each document's key."""

    def __init__(
        self,
        collection: Collection,
        task: SortingTask,
        gold: Mapping[int, int],
        modes: Sequence[int],
        design: Design,
    ) -> None:
        self.collection, self.task, self.design = collection, task, design
        language, rows = task.language.code, task.sample.rows
        self._trees, texts = read_trees(collection, task.language, task.sample, modes)
        self.counted = {mode: count_sample(texts[mode], task.categories, language) for mode in modes}
        expanded = [expand(category, task.synonyms) for category in task.categories]
        self._words = characteristic_words(self._trees, expanded, language)
        #: Each row's true label, or `UNLABELLED`.
        self.truth = np.full(len(task.sample.texts), UNLABELLED)
        for key in gold.keys() & rows.keys():
            self.truth[rows[key]] = max(self.truth[rows[key]], gold[key])
        self.scored = np.flatnonzero(self.truth != UNLABELLED)
        if len(self.scored) < 2:
            raise EstanteError("experiments.too-few-labels")
        if len(self.scored) < len(gold):
            inform("experiments.sampled", used=len(self.scored), labelled=len(gold))

    def first_labels(self, keywords: int) -> np.ndarray:
        """The bootstrapped labels. Like the thesis's, they draw on every text, and on no true label."""
        return first_labels(self._trees, self._words, keywords)

    def training(self, mode: int, labels: np.ndarray, split: Split) -> TrainingSet:
        """All the labelled rows but those of the test."""
        members = memberships(labels, len(self.task.categories))
        members[split.test] = 0
        return TrainingSet(self.counted[mode].counts, members)

    def test_counts(self, mode: int, split: Split) -> csr_array:
        return self.counted[mode].counts[split.test]

    def accuracy(self, answers: np.ndarray, split: Split) -> float:
        """Of answers for the test's rows, against their true labels."""
        return float((answers == self.truth[split.test]).mean())

    def score(self, classifier: Classifier, training: TrainingSet, tested: csr_array, split: Split) -> float:
        return self.accuracy(classifier(training).scores(tested).argmax(axis=1), split)

    def repeat(self, run: Callable[[Split], Sequence[Sequence[float]]]) -> np.ndarray:
        """One table of accuracies for each of the design's splits."""
        tables = []
        with track("experiments.running", self.design.runs) as advance:
            for split in self.design.splits(self.scored):
                tables.append(run(split))
                advance(1)
        return np.array(tables)
