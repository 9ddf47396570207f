"""Discovery: how well the groups match people's labels, and what they cost.

    python -m benchmarks.discover [groups|further|small|spoilers|missed|neural|million]... [--sets NAME,...]

`neural` and `million` run only when they are named. `benchmarks.discover_peer` runs BERTopic on the texts and
the encodings of `neural`.
"""

import argparse
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from pathlib import Path
from statistics import fmean
from unittest.mock import patch

import numpy as np
from sklearn.metrics import adjusted_mutual_info_score

import estante
from benchmarks.categorize_spoiling import folder_of, load, spoiled
from benchmarks.generate import generate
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
LARGE = 4_000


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


def sampled(name, size):
    """A set; or, of one with over `LARGE` documents, a seeded sample of `size` labelled ones."""
    whole = load(name)
    if not size or len(whole.texts) <= LARGE:
        return whole
    rows = np.random.default_rng(0).permutation(np.flatnonzero(list(map(bool, whole.gold))))[:size]
    texts, gold = ([column[row] for row in rows] for column in (whole.texts, whole.gold))
    return replace(whole, name=f"{name}-{size}", texts=texts, gold=gold)


def encodings(labelled, folder):
    """The encoder's vectors of a set and their CPU seconds, kept for Estante and for the peer."""
    path = Path(folder) / f"granite-{labelled.name}.npz"
    if not path.is_file():
        encoder.encode([""])  # loading the model is not counted
        vectors, seconds = timed(encoder.encode, labelled.texts, max_tokens=encoder.MAX_TOKENS)
        np.savez(path, vectors=vectors, seconds=seconds)
    with np.load(path) as kept:
        return kept["vectors"], float(kept["seconds"])


def timed(call, *arguments, **options):
    start = time.process_time()
    return call(*arguments, **options), time.process_time() - start


def groups(names):
    """Told the number and not, and how far sorting by the written file gives the same groups."""
    columns = []
    for labelled in map(load, names):
        with collected(labelled) as collection, tempfile.TemporaryDirectory() as scratch:
            told, chosen = estante.discover(collection, true_count(labelled)), estante.discover(collection)
            chosen.write(path := Path(scratch) / "categories.txt")
            pairs = zip(chosen, estante.sort_documents(collection, path), strict=True)
            agreement = 100 * fmean(ours.category == sorted_.category for ours, sorted_ in pairs)
            scores = [mutual_information(labelled, each.places()) for each in (told, chosen)]
            print(f"{labelled.name}:", *(f"{x.path} ({x.size});" for x in chosen.leaves), file=sys.stderr)
            columns.append([*scores, len(chosen.leaves), true_count(labelled), agreement])
    titles = ["told the number", "not told", "groups chosen", "true labels", "agreement with sorting, %"]
    print_scores(names, dict(zip(titles, zip(*columns, strict=True), strict=True)))


def further():
    groups(FURTHER)


def neural(names, folder, size):
    """With the encoder and without, on the texts that the peer is given."""
    sets, columns = [sampled(name, size) for name in names], []
    for labelled in {each.language: each for each in sets}.values():
        with collected(labelled.first(100)) as collection:
            estante.discover(collection)  # as for the peer, imports and the loading of models are not counted
    for labelled in sets:
        kept = dict(zip(labelled.texts, encodings(labelled, folder)[0], strict=True))
        reuse = patch.object(
            encoder, "encode_in_layer", lambda texts, *_, kept=kept: np.array([kept[x] for x in texts])
        )
        start, count = time.process_time(), true_count(labelled)
        with collected(labelled) as collection, reuse:
            found, seconds = [estante.discover(collection)], time.process_time() - start
            found += [estante.discover(collection, count, method=x) for x in ("default", "neural")]
            columns.append([*(mutual_information(labelled, each.places()) for each in found), seconds])
    titles = ["Estante, not told", "Estante, told", "Estante, told, with the encoder", "Estante, CPU s"]
    print_scores([x.name for x in sets], dict(zip(titles, zip(*columns, strict=True), strict=True)))


def million(count=1_000_000):
    """The whole command on generated texts of 15 words, which places every document."""
    with tempfile.TemporaryDirectory() as scratch:
        source = generate(folder_of("portugal-2014") / "docs.jsonl", Path(scratch) / "docs.jsonl", count, 15)
        cost = run(*ESTANTE, "discover", source, "--output", f"{scratch}/categories.txt", "--workers", 1)
    print_table(["documents", "CPU s", "peak MiB"], [[f"{count:,}", f"{cost.cpu:.0f}", f"{cost.memory:.0f}"]])


def small():
    """Told the number, on 50 documents."""
    names, scores = [*FURTHER, "portugal-2014", "publico"], []
    for whole in map(load, names):
        rows = np.random.default_rng(0).permutation(len(whole.texts))[:50]
        labelled = replace(whole, texts=[whole.texts[x] for x in rows], gold=[whole.gold[x] for x in rows])
        with collected(labelled) as collection:
            found = estante.discover(collection, true_count(labelled))
            scores.append(mutual_information(labelled, found.places()))
    print_scores(names, {"50 documents, told": scores})


def spoilers():
    """The clean documents' score, told the number, under letterheads, copies and another language."""
    names, rows = ["portugal-2014", "folha-1994", "banking77"], {}
    for clean in (load(name).first(1_000) for name in names):
        for title, labelled in [("clean", clean), *islice(spoiled(clean), 9)]:
            with collected(labelled) as collection:
                found = estante.discover(collection, true_count(clean))
                rows.setdefault(title, []).append(mutual_information(clean, found.places()))
    print_scores(names, rows)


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
    print_scores(names, dict(zip(titles, zip(*columns, strict=True), strict=True)))


def print_scores(names, rows):
    lines = [[title, *(f"{x:.1f}" for x in [*row, fmean(row)])] for title, row in rows.items()]
    print_table(["", *names, "mean"], lines)


def argument_parser(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument(
        "--sets", type=lambda names: names.split(","), default=SETS, help="for groups and neural"
    )
    parser.add_argument("--encodings", default=tempfile.gettempdir(), help="the folder that keeps them")
    parser.add_argument("--sample", type=int, help=f"encode only so many of a set of over {LARGE:,}")
    return parser


def main():
    parser = argument_parser(__doc__)
    parser.add_argument("parts", nargs="*", default=["groups", "further", "small", "spoilers", "missed"])
    arguments = parser.parse_args()
    parts = {each.__name__: each for each in (further, small, spoilers, missed, million)}
    parts["groups"] = lambda: groups(arguments.sets)
    parts["neural"] = lambda: neural(arguments.sets, arguments.encodings, arguments.sample)
    for name in arguments.parts:
        parts[name]()


if __name__ == "__main__":
    main()
