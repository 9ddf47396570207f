"""Audits of real sortings, answered from the gold labels: do the intervals hold, and how close are shares?

    python -m benchmarks.audit [--answers 200] [--draws 200] [--labels FOLDER] [SET...]

Each set is sorted once; `--labels` keeps the sortings for the next run. "Small" categories have under 2% of
the documents. "Error" and "width" are against a plain random sample of the same size, with exact intervals.
"""

import argparse
import csv
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np

from benchmarks.measure import DATA, ESTANTE, run
from estante.evaluation.audit import Audited, Population, audit_figures
from estante.evaluation.estimates import proportion
from estante.evaluation.sampling import bands_of, priorities

SETS = "portugal-2014 oab folha-1994 bbc publico sib200-pt agnews banking77 camara-bills b2w-tree b2w-opinion"
ERROR_RATE = 0.1


def sorted_set(name, kept):
    """The labels, confidences and right categories of the documents that have a gold label."""
    (folder,), file = DATA.glob(f"*/{name}"), kept / f"{name}.csv"
    if not file.exists():
        run(
            *ESTANTE,
            "categorize",
            folder / "docs.jsonl",
            "--categories",
            folder / "categories.txt",
            "-o",
            file,
        )
    rows, gold = (csv.DictReader(x.read_text("utf-8-sig").splitlines()) for x in (file, folder / "gold.csv"))
    right = {row["id"]: tuple(x.strip() for x in row["category"].split(";")) for row in gold}
    found = [(x["category"], float(x["confidence"] or 0), right[x["id"]]) for x in rows if x["id"] in right]
    return zip(*found, strict=True)


def under(path, leaves):
    return np.array([f"{leaf} > ".startswith(f"{path} > ") for leaf in leaves])


def holds(found, truth):
    return found.low - 1e-9 <= truth <= found.high + 1e-9


def simulate(labels, confidences, truth, answers, draws):
    leaves = sorted({*labels, *(name for each in truth for name in each)} - {""})
    paths = sorted({*leaves, *(leaf.split(" > ")[0] for leaf in leaves)})
    confidences, right = np.array(confidences), np.array([a in b for a, b in zip(labels, truth, strict=True)])
    nearest = [a if a in b else b[0] for a, b in zip(labels, truth, strict=True)]
    belongs = np.array([under(path, [each[0] for each in truth]) for path in paths])
    given, due = (np.array([under(path, each) for path in paths]) for each in (labels, nearest))
    precision, recall = ((given & due).sum(axis=1) / np.maximum(x.sum(axis=1), 1) for x in (given, due))
    shares, bands, count = belongs.mean(axis=1), bands_of(confidences), len(labels)
    strata = Counter((0, band, label) for band, label in zip(bands.tolist(), labels, strict=True))
    population = Population(strata, Counter(confidences.tolist()), 0, {})
    codes, seen = np.unique(labels, return_inverse=True)[1], {}
    for seed in range(draws):
        random = np.random.default_rng(seed)
        drawn = np.argsort(priorities(codes, bands, random))[:answers]
        sample = [Audited(0, bands[x], labels[x], labels[x], confidences[x], truth[x]) for x in drawn]
        found = audit_figures(paths, population, sample, 0.05, ERROR_RATE)
        plain = belongs[:, random.choice(count, answers, replace=False)]
        unread = found.unread and confidences >= found.unread.confidence
        for key, value in {
            "accuracy": holds(found.accuracy, right.mean()),
            "shares": list(map(holds, found.shares.values(), shares)),
            "error": np.array([each.estimate for each in found.shares.values()]) - shares,
            "plain error": plain.mean(axis=1) - shares,
            "width": np.mean([each.margin for each in found.shares.values()]),
            "plain width": np.mean([proportion(x, np.full(answers, count / answers)).margin for x in plain]),
            "precision": np.mean([holds(a, b) for a, b in zip(found.precision.values(), precision) if a]),  # noqa: B905
            "recall": np.mean([holds(a, b) for a, b in zip(found.recall.values(), recall) if a]),  # noqa: B905
            "unread": 0 if unread is None else unread.mean(),
            "safe": unread is None or 1 - right[unread].mean() <= ERROR_RATE,
        }.items():
            seen.setdefault(key, []).append(value)
    mean = {key: np.mean(values, axis=0) for key, values in seen.items()}
    small = mean["shares"][shares < 0.02]
    covered = [mean["accuracy"], mean["shares"].mean(), small.mean() if len(small) else None]
    covered += [mean["shares"].min(), mean["precision"], mean["recall"]]
    error = np.sqrt(np.square(seen["error"]).mean() / np.square(seen["plain error"]).mean())
    percents = [
        "–" if x is None else f"{x:.1%}" for x in (right.mean(), *covered, mean["unread"], mean["safe"])
    ]
    return [
        len(leaves),
        *percents[:-2],
        f"{error:.2f}",
        f"{mean['width'] / mean['plain width']:.2f}",
        *percents[-2:],
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", default=SETS.split())
    parser.add_argument("--answers", type=int, default=200)
    parser.add_argument("--draws", type=int, default=200)
    parser.add_argument("--labels", type=Path)
    arguments = parser.parse_args()
    covers = "covers accuracy | shares | small shares | worst share | precision | recall"
    print(f"| set | categories | accuracy | {covers} | error | width | unread | bound held |")
    print("|---" + "|--:" * 12 + "|")
    with tempfile.TemporaryDirectory() as scratch:
        for name in arguments.sets:
            sorting = sorted_set(name, arguments.labels or Path(scratch))
            row = simulate(*sorting, arguments.answers, arguments.draws)
            print("|", " | ".join(map(str, [name, *row])), "|", flush=True)


if __name__ == "__main__":
    main()
