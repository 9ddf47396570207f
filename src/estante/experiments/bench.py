"""What the runs of a study share: the documents, read and counted once, and their true labels."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from scipy.sparse import csr_array

from estante.categorize.end.bootstrapping import UNLABELLED, characteristic_words, expand, first_labels
from estante.categorize.end.classifiers import Classifier
from estante.categorize.end.classifiers.training import TrainingSet
from estante.categorize.end.counts import count_sample, memberships
from estante.categorize.end.trees import read_trees
from estante.categorize.model import SortingTask
from estante.collection import Collection
from estante.errors import EstanteError
from estante.experiments.design import Design, Split
from estante.progress import inform, track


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
