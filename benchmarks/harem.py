"""HAREM scoring against the official figures and seqeval, and the significance test against SciPy's."""

import csv
import json
import sys
import tempfile
import time
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
from scipy.stats import permutation_test
from threadpoolctl import threadpool_limits

import estante
from benchmarks.measure import DATA, ESTANTE, print_table, run
from estante.api.harem import convert_harem
from estante.evaluation.harem.blocks import blocks, ledgers
from estante.evaluation.harem.comparison import block_figures
from estante.evaluation.harem.measures import MEASURES
from estante.evaluation.harem.scoring import align_run, prepare_gold, score
from estante.evaluation.significance import compare_blocks
from estante.formats.entities import read_annotated, write_annotated

HAREM = DATA / "harem"
MINI = HAREM / "first-xml/CDPrimeiroHAREMMiniHAREM.xml"
PERTURBED = HAREM / "cases/miniharem-perturbed/system.xml"
SECOND = HAREM / "second/CDSegundoHAREMReRelEM.xml"
SECOND_RUN = HAREM / "runs/ParticipacaoSegundoHaremReRelEM.xml"
LEGAL = HAREM / "out-of-domain/lener-br-dev.conll"
ITERATIONS = 9999

SEQEVAL = """
import sys
from seqeval.metrics import f1_score
from seqeval.scheme import IOB2
def tags(path):
    sentences = open(path, encoding="utf-8").read().strip().split("\\n\\n")
    return [[x.split()[-1] for x in each.splitlines() if not x.startswith("# newdoc")] for each in sentences]
print(f1_score(tags(sys.argv[1]), tags(sys.argv[2]), mode="strict", scheme=IOB2))
"""


def timed(function, repeats=3):
    """The least CPU seconds of several calls, and the result."""
    seconds = []
    for _ in range(repeats):
        start = time.process_time()
        result = function()
        seconds.append(time.process_time() - start)
    return min(seconds), result


@cache
def measures(case, scenario):
    large = {"miniharem-perturbed": (MINI, PERTURBED), SECOND_RUN.stem: (SECOND, SECOND_RUN)}
    return estante.score_harem(
        *large.get(case) or sorted((HAREM / "cases" / case).iterdir()), scenario=scenario
    ).measures


def agreement():
    table = []
    for name in ("cases/expected.tsv", "cases/expected-errors.tsv", "runs/expected.tsv"):
        gaps = []
        for row in csv.DictReader((HAREM / name).read_text("utf-8").splitlines(), delimiter="\t"):
            figures = measures(row.pop("case"), row.pop("scenario"))[row.pop("measure", "identification")]
            gaps.append(
                max(abs(getattr(figures, key.lower()) - float(row[key])) for key in row.keys() - {"source"})
            )
        table.append([name, len(gaps), sum(gap < 1e-6 for gap in gaps), f"{max(gaps):.4f}"])
    print_table(["expected values", "rows", "equal to six places", "largest gap"], table)


def mixed_run(folder):
    """The perturbed run, with two documents in a hundred put right and two left empty."""
    right = {
        each.id: replace(each, entities=tuple(each.one_reading()), alternatives=())
        for each in read_annotated(MINI).documents
    }
    documents = [
        right[each.id] if at % 50 == 0 else replace(each, entities=()) if at % 50 == 1 else each
        for at, each in enumerate(read_annotated(PERTURBED).documents)
    ]
    write_annotated(documents, folder / "close.xml", "harem")
    return folder / "close.xml"


def with_scipy(a, b):
    """SciPy swaps paired numbers, so it is given the indices of the blocks' rows."""
    columns = np.vstack([a, b]).T.copy()

    def difference(ours, theirs, axis):
        sums = np.stack([column.take(ours).sum(axis) for column in columns], axis=-1)
        return np.abs(block_figures(sums) - block_figures(columns.sum(1) - sums))[..., 2]

    indices = np.arange(2 * len(a)).reshape(2, -1)
    options = {"permutation_type": "samples", "vectorized": True, "alternative": "greater", "batch": 100}
    return permutation_test(indices, difference, n_resamples=ITERATIONS, rng=0, **options).pvalue


def significance(name, rival):
    def scored():
        gold = prepare_gold(read_annotated(MINI))
        runs = [align_run(gold, read_annotated(path)).aligned for path in (PERTURBED, rival)]
        for each in runs:
            score(each, gold.scenario, ["identification"])
        return gold.scenario, runs

    scoring, (scenario, runs) = timed(scored)
    measure = MEASURES["identification"]
    grouping, rows = timed(
        lambda: blocks(*(ledgers(at, each, scenario, measure) for at, each in enumerate(runs)))
    )
    ours, tests = timed(lambda: compare_blocks(*rows, block_figures, ITERATIONS))
    theirs, p = timed(lambda: with_scipy(*rows), 1)
    times = [f"{seconds:.3f}" for seconds in (scoring, grouping, ours, theirs)]
    return [name, len(rows[0]), *times, f"{theirs / ours:.0f}×", f"{tests[2].p:.4f}", f"{p:.4f}"]


def whole_commands(folder):
    gold, damaged = folder / "gold.conll", folder / "run.conll"
    convert_harem(LEGAL, gold, "conll")
    random = np.random.default_rng(0)
    lines = gold.read_text("utf-8").splitlines()
    changed = (f"{x.split()[0]} O" if x and x[0] != "#" and random.random() < 0.1 else x for x in lines)
    damaged.write_text("\n".join(changed) + "\n", "utf-8")
    peer = run(sys.executable, "-c", SEQEVAL, gold, damaged)
    table = [
        [
            "seqeval, strict F alone",
            "LeNER-Br",
            f"{peer.cpu:.2f}",
            f"{peer.memory:.0f}",
            f"{float(peer.output):.6f}",
        ]
    ]
    for name, files in {
        "LeNER-Br": (gold, damaged),
        "MiniHAREM": (MINI, PERTURBED),
        "Second HAREM": (SECOND, SECOND_RUN),
    }.items():
        cost = run(*ESTANTE, "harem", "score", *files, "--json")
        strict = json.loads(cost.output)["measures"]["strict"]["f"]
        table.append(
            ["`harem score`, every measure", name, f"{cost.cpu:.2f}", f"{cost.memory:.0f}", f"{strict:.6f}"]
        )
    print_table(["process", "collection", "CPU s", "MiB", "strict F"], table)


def main():
    agreement()
    with tempfile.TemporaryDirectory() as name, threadpool_limits(1):
        rivals = {"close": mixed_run(Path(name)), "far": HAREM / "bertimbau-split/MiniHAREM-selective.json"}
        header = [
            "runs",
            "blocks",
            "scoring both",
            "making blocks",
            "iterations",
            "SciPy",
            "speed-up",
            "p",
            "SciPy's p",
        ]
        print_table(header, [significance(*rival) for rival in rivals.items()])
        whole_commands(Path(name))


if __name__ == "__main__":
    main()
