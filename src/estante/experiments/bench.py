"""What the runs of a study share: the documents, read and counted once, and their true labels."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from scipy.sparse import csr_array

from estante.categorize.end.bootstrapping import UNLABELLED, characteristic_words, expand, first_labels
from estante.categorize.end.classifiers import Classifier
from estante.categorize.end.classifiers.training import Training
from estante.categorize.end.counts import count_sample, memberships
from estante.categorize.end.reading import read_sample
from estante.categorize.model import Task
from estante.collection import Collection
from estante.errors import EstanteError
from estante.experiments.design import Design, Split
from estante.progress import log, track


class Bench:
    """`gold` has the true category, by its place, of each document's key."""

    def __init__(
        self,
        collection: Collection,
        task: Task,
        gold: Mapping[int, int],
        modes: Sequence[int],
        design: Design,
    ) -> None:
        self.collection, self.task, self.design = collection, task, design
        language = task.language.code
        self.reading = reading = read_sample(collection, task.language, modes, list(gold))
        self.counted = {mode: count_sample(reading.texts[mode], task.categories, language) for mode in modes}
        expanded = [expand(category, task.synonyms) for category in task.categories]
        self._words = characteristic_words(reading.trees, expanded, language)
        #: Each row's true label, or `UNLABELLED`.
        self.truth = np.full(len(reading.texts[modes[0]]), UNLABELLED)
        for key in gold.keys() & reading.rows.keys():
            self.truth[reading.rows[key]] = max(self.truth[reading.rows[key]], gold[key])
        self.scored = np.flatnonzero(self.truth != UNLABELLED)
        if len(self.scored) < 2:
            raise EstanteError("An experiment needs true labels for at least two different texts. Add more.")
        if len(self.scored) < len(gold):
            log.info(
                "Using %d of the %d labelled documents: a bounded sample, each text once.",
                len(self.scored),
                len(gold),
            )

    def first_labels(self, keywords: int) -> np.ndarray:
        """The bootstrapped labels. Like the thesis's, they draw on every text, and on no true label."""
        return first_labels(self.reading.trees, self._words, keywords)

    def training(self, mode: int, labels: np.ndarray, split: Split) -> Training:
        """All the labelled rows but those of the test."""
        members = memberships(labels, len(self.task.categories))
        members[split.test] = 0
        return Training(self.counted[mode].counts, members)

    def test_counts(self, mode: int, split: Split) -> csr_array:
        return self.counted[mode].counts[split.test]

    def accuracy(self, answers: np.ndarray, split: Split) -> float:
        """Of answers for the test's rows, against their true labels."""
        return float((answers == self.truth[split.test]).mean())

    def score(self, classifier: Classifier, training: Training, tested: csr_array, split: Split) -> float:
        return self.accuracy(classifier(training).scores(tested).argmax(axis=1), split)

    def repeat(self, run: Callable[[Split], Sequence[Sequence[float]]]) -> np.ndarray:
        """One table of accuracies for each of the design's splits."""
        tables = []
        with track("Running the experiment", self.design.runs) as advance:
            for split in self.design.splits(self.scored):
                tables.append(run(split))
                advance(1)
        return np.array(tables)
