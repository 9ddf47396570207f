"""The categoriser on large schemes, spoiled collections, and schemes that do not fit.

    python -m benchmarks.categorize_schemes [large|spoilers|stock|misfit|catch_alls|scale|neural|peers]...

`neural` and `peers` need PyTorch and some CPU minutes, and run only when they are named.
"""

import argparse
import json
import re
import tempfile
from collections import Counter
from dataclasses import replace
from itertools import islice
from pathlib import Path
from statistics import fmean

import numpy as np

import estante
from benchmarks.categorize_peers import ENCODERS, nearest_lines
from benchmarks.categorize_spoiling import load, scheme_file, spoiled
from benchmarks.categorize_stock import complaints
from benchmarks.measure import ESTANTE, print_table, run
from estante.collection.scheme import leaves

LARGE = ["banking77", "camara-bills", "senado-bills", "senado-bills, definitions", "b2w-tree"]
#: The sets that are spoiled, and how many of their first documents are taken.
SPOILED = {"portugal-2014": 2_000, "folha-1994": 300, "sib200-pt": 1_004, "agnews": 1_000}
SPOILED |= {"banking77": 1_500, "camara-bills": 1_500, "b2w-tree": 1_500}
FOOD = ["Sobremesas", "Sopas", "Peixes"]
NATURE = [
    "Flores: rosa, tulipa, jardim",
    "Insetos: abelha, formiga",
    "Rochas: granito, basalto",
    "Aves: pardal",
]
HOBBIES = ["Astronomy", "Gardening", "Opera", "Medieval history", "Football"]
SURE = 0.7


def sort(labelled, **options):
    with estante.open_collection(workers=1) as collection:
        estante.add_documents(collection, [estante.Document(str(n), x) for n, x in enumerate(labelled.texts)])
        return list(estante.sort_documents(collection, labelled.scheme, **options))


def scored(labelled, labels):
    return [(label, right) for label, right in zip(labels, labelled.gold, strict=False) if right]


def accuracy(labelled, **options):
    return 100 * fmean(
        label.category in right for label, right in scored(labelled, sort(labelled, **options))
    )


def large():
    """Accuracy, calibration and several labels."""
    columns = []
    for labelled in map(load, LARGE):
        pairs = scored(labelled, sort(labelled, multi_label=True))
        hits, confidences = np.array([(x.category in right, x.confidence or 0) for x, right in pairs]).T
        error = np.abs(np.bincount(np.minimum(10 * confidences, 9).astype(int), confidences - hits)).sum()
        found = [({x.category, *x.also}, right) for x, right in pairs]
        f1 = 2 * sum(len(a & b) for a, b in found) / sum(len(a) + len(b) for a, b in found)
        columns.append([100 * hits.mean(), 100 * error / len(hits), 100 * f1])
    names = ["accuracy", "calibration error", "micro-F1 of `--multi-label`"]
    _table("%", LARGE, dict(zip(names, zip(*columns, strict=True), strict=True)))


def neural():
    _table("accuracy, %", LARGE, {"`--method neural`": [accuracy(load(x), method="neural") for x in LARGE]})


def peers():
    """The cosine between each labelled document and each category's path, words and definition."""
    rows = {}
    for peer in ENCODERS:
        for labelled in map(load, LARGE):
            listed, pairs = leaves(labelled.scheme), scored(labelled, labelled.texts)
            lines = [" ".join([x.path, *x.words, x.definition]).strip() for x in listed]
            (best,), _ = nearest_lines(peer, [text for text, _ in pairs], lines)
            hits = (listed[place].path in right for place, (_, right) in zip(best, pairs, strict=True))
            rows.setdefault(peer, []).append(100 * fmean(hits))
    _table("accuracy, %", LARGE, rows)


def spoilers():
    rows = {}
    for name, count in SPOILED.items():
        clean = load(name).first(count)
        rows.setdefault("accuracy when clean, %", []).append(before := accuracy(clean))
        for spoiler, labelled in spoiled(clean):
            rows.setdefault(spoiler, []).append(before - accuracy(labelled))
    _table("points lost to", SPOILED, rows)


def stock():
    """Piles of stock sentences, alone and with the spoilers that repeat text too."""
    piles = [(f"{count:,} documents", complaints(count)) for count in (40, 240, 2_000)]
    piles += [(f"240, with {name}", labelled) for name, labelled in islice(spoiled(complaints(240)), 5)]
    print_table(["stock sentences", "accuracy, %"], [[name, f"{accuracy(x):.1f}"] for name, x in piles])


def misfit():
    """Collections under a scheme that nothing in them fits, and saved models on unrelated collections."""
    schemes = {"food": FOOD, "nature": NATURE, "hobbies": HOBBIES}
    rows = []
    for name, other in [
        *((name, "food") for name in ("folha-1994", "camara-bills", "publico", "bbc")),
        *((name, "nature") for name in ("oab", "portugal-2014")),
        ("banking77", "hobbies"), ("b2w-tree", "oab"), ("agnews", "banking77"), ("oab", "b2w-tree"),
        ("b2w-opinion", "senado-bills, definitions"),
    ]:  # fmt: skip
        labels = sort(load(name).first(2_200).under(schemes.get(other) or scheme_file(other)))
        rows.append([f"{name} sorted as {other}", *_sureness(labels)])
    for source, target in [
        ("folha-1994", "b2w-opinion"), ("camara-bills", "b2w-opinion"), ("bbc", "banking77"),
        ("oab", "portugal-2014"),
    ]:  # fmt: skip
        model = estante.Categorizer(load(source).scheme).fit(load(source).texts)
        rows.append(
            [f"the model of {source} on {target}", *_sureness(model.explain(load(target).texts[:1_000]))]
        )
    print_table(["%", f"above {SURE}", "flagged as fitting nothing"], rows)


def catch_alls():
    """b2w-tree with every third leaf of some parents replaced by one "Outros" under each."""
    tree, rows = load("b2w-tree"), []
    sizes = Counter(leaf.parents for leaf in leaves(tree.scheme))
    for start in range(2):
        heirs = {}
        for parents, _ in sizes.most_common(16)[start::2]:
            siblings = [leaf for leaf in leaves(tree.scheme) if leaf.parents == parents]
            heirs |= {leaf.path: estante.Category("Outros", parents=parents) for leaf in siblings[start::3]}
        scheme = [*(x for x in leaves(tree.scheme) if x.path not in heirs), *dict.fromkeys(heirs.values())]
        gold = [{heirs[x].path if x in heirs else x for x in right} for right in tree.gold]
        labelled, others = replace(tree, gold=gold).under(scheme), {x.path for x in heirs.values()}
        pairs = scored(labelled, sort(labelled))
        hits = np.array([label.category in right for label, right in pairs])
        theirs, given = np.array([(bool(right & others), x.category in others) for x, right in pairs]).T
        rows.append(
            [f"draw {start + 1}", *(f"{100 * x.mean():.1f}" for x in (hits, hits[theirs], hits[given]))]
        )
    print_table(['eight nested "Outros", %', "accuracy", "their recall", "their precision"], rows)


def scale():
    """The whole command on 20,000 documents and 1,000 categories of four frequent words each."""
    names = "portugal-2014", "b2w-tree", "senado-bills", "camara-bills", "b2w-opinion", "sib200-pt", "oab"
    texts = [text for name in names for text in load(name).texts][:20_000]
    counts = Counter(re.findall(r"[^\W\d_]{5,}", " ".join(texts).lower()))
    words = [word for word, _ in counts.most_common(4_100)[100:]]
    with tempfile.TemporaryDirectory() as scratch:
        documents, categories, labels = (
            Path(scratch, x) for x in ("docs.jsonl", "categories.txt", "labels.csv")
        )
        documents.write_text("\n".join(json.dumps({"id": n, "text": x}) for n, x in enumerate(texts)))
        lines = (f"{words[n]} {n}: {', '.join(words[n + 1_000 :: 1_000])}" for n in range(1_000))
        categories.write_text("\n".join(lines), "utf-8")
        cost = run(*ESTANTE, "categorize", documents, "--categories", categories, "--output", labels)
    row = [f"{len(texts):,} documents, 1,000 categories", f"{cost.cpu:.1f}", f"{cost.memory:.0f}"]
    print_table(["", "CPU seconds", "peak MiB"], [row])


def _sureness(labels):
    shares = (
        fmean((x.confidence or 0) > SURE for x in labels),
        fmean(x.flag == "fits-nothing" for x in labels),
    )
    return [f"{100 * share:.1f}" for share in shares]


def _table(title, names, rows):
    cells = [[name, *(f"{x:.1f}" for x in [*row, fmean(row)])] for name, row in rows.items()]
    print_table([title, *names, "mean"], cells)


if __name__ == "__main__":
    quick = {part.__name__: part for part in (large, spoilers, stock, misfit, catch_alls, scale)}
    parts = quick | {"neural": neural, "peers": peers}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    for name in parser.parse_args().parts or quick:
        parts[name]()
