"""What answers and examples are worth, beside supervised classifiers. Gold labels only answer and score.

    python -m benchmarks.learning {queue,half,flips,speed} [SET...] [--seed N] [--encodings FOLDER]

Each set is split at random: one half may be asked about, and the other is scored. A document with several
gold categories is answered with them all, and is right with any. `--encodings` holds granite-SET.npy, a row
for each document, for the SetFit-style peer; without it the texts are encoded, which needs PyTorch.
"""

import argparse
import json
import logging
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np

import estante
from benchmarks.measure import DATA, print_table

BATCH, ANSWERS, FLIPPED = 25, 300, 0.05
ASKED_SETS = ["banking77", "camara-bills", "portugal-2014"]
FOLDERS = {
    x.parent.name: x.parent
    for kind in ("categorize", "schemes")
    for x in sorted(DATA.glob(f"{kind}/*/gold.csv"))
}


class Trial:
    def __init__(self, name, seed):
        self.name, self.folder, self.random = name, FOLDERS[name], np.random.default_rng(seed)
        lines = (self.folder / "docs.jsonl").read_text("utf-8").splitlines()
        self.texts = {str(record["id"]): record["text"] for record in map(json.loads, filter(None, lines))}
        self.gold = {
            id_: x.split(";") for id_, x in estante.read_labels(self.folder / "gold.csv").items() if x
        }
        ids = self.random.permutation(list(self.gold)).tolist()
        self.asked, self.scored = ids[: len(ids) // 2], ids[len(ids) // 2 :]

    @contextmanager
    def sorted(self, examples=None):
        with (
            tempfile.TemporaryDirectory() as folder,
            estante.open_collection(folder, create=True) as collection,
        ):
            estante.add_documents(collection, [estante.Document(*pair) for pair in self.texts.items()])
            cells = {id_: ";".join(answer) for id_, answer in (examples or {}).items()}
            estante.sort_documents(collection, self.folder / "categories.txt", examples=cells)
            yield collection

    def accuracy(self, predicted):
        return 100 * np.mean([x in self.gold[id_] for id_, x in zip(self.scored, predicted, strict=True)])

    def score(self, collection):
        """The accuracy, and the calibration error over ten bins of confidence."""
        labels = list(map(collection.labels.of(self.scored).get, self.scored))
        confidence = np.array([label.confidence or 0 for label in labels])
        gaps = confidence - [label.category in self.gold[label.id] for label in labels]
        error = np.abs(np.bincount(np.minimum(10 * confidence, 9).astype(int), gaps)).sum() / len(gaps)
        return self.accuracy(label.category for label in labels), error

    def supervised(self, classifier, rows, ids):
        """A classifier's accuracy, where each of a document's categories is an example."""
        place = {id_: row for row, id_ in enumerate(self.texts)}
        taught, answers = zip(*((place[id_], x) for id_ in ids for x in self.gold[id_]), strict=True)
        classifier.fit(rows[list(taught)], answers)
        return self.accuracy(classifier.predict(rows[[place[id_] for id_ in self.scored]]))


def queue(trial, arguments):
    from sklearn.linear_model import LogisticRegression

    if arguments.encodings:
        encoded = np.load(arguments.encodings / f"granite-{trial.name}.npy").astype(float)
    else:
        from estante.text.encoder import encode

        encoded = encode(list(trial.texts.values()))
    peer = trial.supervised(LogisticRegression(C=100, max_iter=500), encoded, trial.asked[:ANSWERS])
    askable = set(trial.asked)
    with trial.sorted() as collection:
        scores = {0: trial.score(collection)}
        for answers in range(BATCH, ANSWERS + 1, BATCH):
            ids = [doubt.label.id for doubt in estante.review_queue(collection, 8 * BATCH)]
            for id_ in [id_ for id_ in ids if id_ in askable][:BATCH]:
                estante.correct_label(collection, id_, trial.gold[id_])
            estante.relearn(collection)
            scores[answers] = trial.score(collection)
    matched = min((answers for answers, (accuracy, _) in scores.items() if accuracy >= peer), default=np.inf)
    row = {f"{answers} answers": scores[answers][0] for answers in (0, 50, 100, 200, ANSWERS)}
    return row | {"calibration": scores[ANSWERS][1], "peer": peer, "answers to match": matched}


def half(trial, arguments):
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.svm import LinearSVC

    with trial.sorted({id_: trial.gold[id_] for id_ in trial.asked}) as collection:
        row = dict(zip(["Estante", "calibration"], trial.score(collection), strict=True))
    for name, longest in {"SVM, words": 1, "SVM, words and pairs": 2}.items():
        rows = TfidfVectorizer(sublinear_tf=True, ngram_range=(1, longest), min_df=longest).fit_transform(
            trial.texts.values()
        )
        row[name] = trial.supervised(LinearSVC(), rows, trial.asked)
    return row


def flips(trial, arguments):
    examples = {id_: trial.gold[id_] for id_ in trial.asked}
    names = sorted({name for answer in trial.gold.values() for name in answer})
    flipped = trial.asked[: round(FLIPPED * len(examples))]
    for id_ in flipped:
        examples[id_] = [str(trial.random.choice([name for name in names if name not in examples[id_]]))]
    with trial.sorted(examples) as collection:
        suspects = {suspect.id for suspect in estante.last_sorting(collection).suspects()}
    found = 100 * len(suspects.intersection(flipped))
    return {"precision": found / max(len(suspects), 1), "recall": found / len(flipped)}


def speed(trial, arguments):
    def seconds(work, *values):
        start = time.process_time()
        work(*values)
        return time.process_time() - start

    with trial.sorted() as collection:
        row = {"documents": len(trial.texts), "queue": seconds(estante.review_queue, collection)}
        for name, start, end in (
            ("first batch", 0, BATCH),
            ("second", BATCH, 2 * BATCH),
            ("at 300", 0, ANSWERS),
        ):
            for id_ in trial.asked[start:end]:
                estante.correct_label(collection, id_, trial.gold[id_])
            row[name] = seconds(estante.relearn, collection)
    return row


def main():
    measures = {each.__name__: each for each in (queue, half, flips, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("sets", nargs="*")
    parser.add_argument("--seed", type=int, default=7)
    parser.add_argument("--encodings", type=Path)
    arguments = parser.parse_args()
    logging.getLogger("estante").setLevel(logging.ERROR)
    names = arguments.sets or (ASKED_SETS if arguments.measure == "queue" else FOLDERS)
    rows = {name: measures[arguments.measure](Trial(name, arguments.seed), arguments) for name in names}
    columns = list(next(iter(rows.values())))
    rows["mean"] = {column: np.mean([row[column] for row in rows.values()]) for column in columns}
    print_table(
        ["set", *columns], [[name, *(f"{x:.4g}" for x in row.values())] for name, row in rows.items()]
    )


if __name__ == "__main__":
    main()
