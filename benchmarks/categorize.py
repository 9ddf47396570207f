"""The categoriser beside keyword matching, two encoders and a supervised SVM, on every labelled set.

    python -m benchmarks.categorize [--quick] [SET...]

Every system is a process of its own. `--quick` leaves out the slow ones, which need PyTorch.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path
from statistics import geometric_mean

import numpy as np

import estante
from benchmarks import categorize_checks as checks
from benchmarks.measure import DATA, ESTANTE, print_table, run

LARGE = 2_000  # the sets with more documents than this count towards the speed ratio


def estante_process(folder, scratch, names_only):
    categories, labels = folder / "categories.txt", scratch / "labels.csv"
    if names_only:
        names = [category.name for category in estante.read_categories(categories)]
        categories = scratch / "names.txt"
        categories.write_text("\n".join(names), "utf-8")
    cost = run(*ESTANTE, "categorize", folder / "docs.jsonl", "--categories", categories, "--output", labels)
    return cost, estante.evaluate_labels(labels, folder / "gold.csv")


def measure_set(folder, quick):
    """Each system's accuracy (with words, then names only) and cost."""
    results = {}
    for system in ["keywords", "svm"] + ([] if quick else ["minilm", "granite", "neural"]):
        cost = run(sys.executable, "-m", "benchmarks.categorize_peers", system, folder)
        results[system] = {"cpu": cost.cpu, "memory": cost.memory, **json.loads(cost.output)}
    with tempfile.TemporaryDirectory() as scratch:
        (cost, words), (_, names) = (estante_process(folder, Path(scratch), only) for only in (False, True))
    results["estante"] = {
        "cpu": cost.cpu,
        "memory": cost.memory,
        "words": words.accuracy,
        "names": names.accuracy,
    }
    results["estante"] |= {"calibration": words.calibration_error, "documents": words.documents}
    print(folder.name, "done", file=sys.stderr)
    return results


SYSTEMS = {
    "keywords": "keyword matching",
    "minilm": "MiniLM peer",
    "granite": "granite peer",
    "estante": "Estante",
    "neural": "Estante, `--method neural`",
    "svm": "SVM, with labels",
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*")
    parser.add_argument("--quick", action="store_true")
    arguments = parser.parse_args()
    names = arguments.sets or sorted(path.parent.name for path in DATA.glob("categorize/*/gold.csv"))
    folders = [DATA / "categorize" / name for name in names]
    results = [measure_set(folder, arguments.quick) for folder in folders]

    def table(title, key, scale=100, digits=1):
        rows = [
            (label, [each[system][key] * scale for each in results])
            for system, label in SYSTEMS.items()
            if key in results[0].get(system, {})
        ]
        print_table(
            [title, *names, "mean"],
            [[label, *(f"{x:.{digits}f}" for x in [*row, np.mean(row)])] for label, row in rows],
        )

    table("accuracy, %", "words")
    table("names only, %", "names")
    table("CPU seconds", "cpu", 1)
    table("peak MiB", "memory", 1, 0)
    table("calibration error", "calibration", 1, 3)
    if not arguments.quick:
        rates = [
            (
                each["estante"]["documents"],
                each["estante"]["documents"] / each["estante"]["cpu"],
                each["minilm"]["rate"],
            )
            for each in results
        ]
        rows = [
            ["MiniLM peer, encoding alone", *(f"{peer:.0f}" for _, _, peer in rates)],
            ["Estante, whole process", *(f"{ours:.0f}" for _, ours, _ in rates)],
        ]
        print_table(["documents per CPU second", *names], rows)
        if ratios := [ours / peer for count, ours, peer in rates if count > LARGE]:
            print(
                f"Speed against the peer, geometric mean of the large sets: {geometric_mean(ratios):.0f}×\n"
            )
    checks.report(folders)


if __name__ == "__main__":
    main()
