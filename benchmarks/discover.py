"""Discovery beside BERTopic: how well the groups match people's labels, and what they cost.

    python -m benchmarks.discover [groups|further|spoilers|missed|neural|peer|speed]... [--encodings DIR]

`neural` needs PyTorch, and `peer` and `speed` need BERTopic too; they run only when they are named.
"""

import argparse
import json
import sys
import tempfile
import time
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from statistics import fmean

import numpy as np
from sklearn.metrics import adjusted_mutual_info_score

import estante
from benchmarks.categorize_spoiling import folder_of, load, spoiled
from benchmarks.measure import ESTANTE, print_table, run
from estante.text import encoder

SETS = [
    "banking77",
    "camara-bills",
    "senado-bills",
    "b2w-tree",
    "oab",
    "publico",
    "portugal-2014",
    "sib200-pt",
]
FURTHER = ["bbc", "agnews", "folha-1994"]
TIMED = ["banking77", "camara-bills"]
PEER = (sys.executable, "-m", "benchmarks.discover_peer")


def mutual_information(labelled, groups):
    """Adjusted, × 100, over the labelled documents. One with several labels is given one at random."""
    random = np.random.default_rng(0)
    pairs = [(random.choice(sorted(x)), group) for x, group in zip(labelled.gold, groups, strict=False) if x]
    return 100 * adjusted_mutual_info_score(*zip(*pairs, strict=True))


def true_count(labelled):
    return len(set().union(*labelled.gold))


@contextmanager
def collected(labelled):
    with estante.open_collection(workers=1) as collection:
        estante.add_documents(collection, [estante.Document(str(n), x) for n, x in enumerate(labelled.texts)])
        yield collection


def encodings(name, folder):
    """The encoder's vectors of a set and their CPU seconds, kept for Estante and for the peer."""
    path = Path(folder) / f"granite-{name}.npz"
    if not path.is_file():
        encoder.encode([""])  # loading the model is not counted
        start, texts = time.process_time(), load(name).texts
        vectors = encoder.encode(texts, max_tokens=encoder.MAX_TOKENS)
        np.savez(path, vectors=vectors, seconds=time.process_time() - start)
    with np.load(path) as kept:
        return kept["vectors"], float(kept["seconds"])


def groups(names=SETS):
    """Told the number and not, and how far sorting by the written file gives the same groups."""
    columns = []
    for labelled in map(load, names):
        with collected(labelled) as collection, tempfile.TemporaryDirectory() as scratch:
            told, chosen = estante.discover(collection, true_count(labelled)), estante.discover(collection)
            chosen.write(path := Path(scratch) / "categories.txt")
            pairs = zip(chosen, estante.sort_documents(collection, path), strict=True)
            agreement = 100 * fmean(ours.category == sorted_.category for ours, sorted_ in pairs)
            scores = [mutual_information(labelled, each.places()) for each in (told, chosen)]
            columns.append([*scores, len(chosen.leaves), true_count(labelled), agreement])
    titles = ["told the number", "not told", "groups chosen", "true labels", "agreement with sorting, %"]
    _table(names, dict(zip(titles, zip(*columns, strict=True), strict=True)))


def further():
    groups(FURTHER)


def neural():
    scores = []
    for labelled in map(load, SETS):
        with collected(labelled) as collection:
            found = estante.discover(collection, true_count(labelled), method="neural")
            scores.append(mutual_information(labelled, found.places()))
    _table(SETS, {"told, `--method neural`": scores})


def peer(encodings):
    found = json.loads(run(*PEER, "groups", encodings, *SETS).output)
    titles = {"told": "BERTopic's UMAP and k-means, told", "chosen": "BERTopic, not told"}
    _table(
        SETS, {titles[x]: [mutual_information(load(name), found[name][x]) for name in SETS] for x in titles}
    )


def speed():
    """Whole processes, one after the other."""
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        for name in TIMED:
            outputs = "--output", f"{scratch}/categories.txt", "--labels", f"{scratch}/groups.csv"
            ours, theirs = (
                run(*ESTANTE, "discover", folder_of(name) / "docs.jsonl", *outputs),
                run(*PEER, "whole", name),
            )
            figures = ours.cpu, theirs.cpu, theirs.cpu / ours.cpu, ours.memory, theirs.memory
            rows.append([name, *(f"{x:.1f}" for x in figures)])
    print_table(["", "Estante, CPU s", "BERTopic, CPU s", "ratio", "Estante, MiB", "BERTopic, MiB"], rows)


def spoilers():
    """The clean documents' score, told the number, under letterheads, copies and another language."""
    names, rows = ["portugal-2014", "folha-1994", "banking77"], {}
    for clean in (load(name).first(1_000) for name in names):
        for title, labelled in [("clean", clean), *islice(spoiled(clean), 9)]:
            with collected(labelled) as collection:
                found = estante.discover(collection, true_count(clean))
                rows.setdefault(title, []).append(mutual_information(clean, found.places()))
    _table(names, rows)


def missed():
    """Each of a set's first four categories is left out in turn, and then none."""
    names, columns = ["portugal-2014", "folha-1994", "oab", "bbc"], []
    for labelled in (load(name).first(1_000) for name in names):
        with collected(labelled) as collection:
            trials = []
            for lacking in labelled.scheme[:4]:
                found = estante.discover(collection, categories=[x for x in labelled.scheme if x != lacking])
                own, places = np.array([lacking.path in x for x in labelled.gold]), found.places()
                right = [
                    x
                    for x in range(len(found.leaves))
                    if (own & (places == x)).sum() > (places == x).sum() / 2
                ]
                trials.append(
                    [100 * bool(right), 100 * np.isin(places[own], right).mean(), len(found.leaves)]
                )
            needless = len(estante.discover(collection, categories=labelled.scheme).leaves)
        columns.append([*np.mean(trials, axis=0), needless])
    titles = [
        "offered, %",
        "its documents gathered, %",
        "groups offered",
        "groups offered when none is left out",
    ]
    _table(names, dict(zip(titles, zip(*columns, strict=True), strict=True)))


def _table(names, rows):
    lines = [[title, *(f"{x:.1f}" for x in [*row, fmean(row)])] for title, row in rows.items()]
    print_table(["", *names, "mean"], lines)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["groups", "further", "spoilers", "missed"])
    parser.add_argument("--encodings", default=tempfile.gettempdir(), help="where the peer's are kept")
    arguments = parser.parse_args()
    parts = {each.__name__: each for each in (groups, further, spoilers, missed, neural, speed)}
    for name in arguments.parts:
        (parts | {"peer": lambda: peer(arguments.encodings)})[name]()


if __name__ == "__main__":
    main()
