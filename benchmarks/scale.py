"""How time and memory grow with the collection.

    python -m benchmarks.scale categorize   # 100,000 and 1,000,000 short documents
    python -m benchmarks.scale analyse      # 1 and 10 million words: parse, discourse, entities, thesaurus
    python -m benchmarks.scale sample       # accuracy when the categoriser is fitted on a sample
    python -m benchmarks.scale dask         # two Dask workers against the local pool
    python -m benchmarks.scale dask --namespaces   # the same across two network namespaces, as root

Inputs come from `benchmarks.generate`. Memory is that of the command and its workers together.
"""

import argparse
import csv
import json
import sys
import tempfile
import threading
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np
import psutil

import estante
from benchmarks.cluster import local_cluster
from benchmarks.generate import documents, generate
from benchmarks.measure import DATA, ESTANTE, Cost, print_table, run
from benchmarks.namespaces import Host, joined_hosts
from estante.categorize.parameters import SorterParameters
from estante.text.sampling import SamplingParameters

NEWS = DATA / "categorize" / "portugal-2014"
PROSE = DATA / "categorize" / "folha-1994"
SHORT, LONG = 30, 500  # words in a document

# No command only parses. The arguments are those of one: --collection DIR, and perhaps --scheduler ADDRESS.
PARSE = (
    sys.executable,
    "-c",
    """
import sys, estante
from estante.text.recognition import language_for
from estante.language.tokens import token_layer
given = dict(zip(sys.argv[1::2], sys.argv[2::2]))
with estante.open_collection(given["--collection"], scheduler=given.get("--scheduler")) as collection:
    collection.layers.product(token_layer(language_for(collection))).build()
""",
)


def measure(*command: object) -> Cost:
    """Run a command, sampling the resident memory of all its processes five times a second."""
    done, peak = threading.Event(), 0

    def watch() -> None:
        nonlocal peak
        while not done.wait(0.2):
            with suppress(psutil.Error):
                peak = max(peak, sum(each.memory_info().rss for each in psutil.Process().children(True)))

    threading.Thread(target=watch, daemon=True).start()
    try:
        cost = run(*command)
    finally:
        done.set()
    return replace(cost, memory=max(cost.memory, peak / 2**20))


def categorize(folder: Path, size: int = 1_000_000) -> None:
    rows, costs = [], []
    for count in (size // 10, size):
        source = generate(NEWS / "docs.jsonl", folder / f"news-{count}.jsonl", count, SHORT)
        collection, labels = folder / f"news-{count}", folder / "labels.csv"
        options = ["--categories", NEWS / "categories.txt", "--collection", collection, "--output", labels]
        costs.append(cost := measure(*ESTANTE, "categorize", source, *options))
        rows.append([f"{count:,}", *_cells(cost), _disk(collection), f"{_accuracy(labels):.3f}"])
    print_table(["Documents", "CPU s", "MiB", "Disk MiB", "Accuracy"], rows)
    print(f"CPU ratio: {costs[1].cpu / costs[0].cpu:.1f}")


def analyse(folder: Path, size: int = 10_000_000) -> None:
    stages: dict[str, list[Cost]] = {}
    additions = []
    for words in (size // 10, size):
        source = generate(PROSE / "docs.jsonl", folder / f"prose-{words}.jsonl", words // LONG, LONG)
        collection = folder / f"prose-{words}"
        commands = {
            "add": [*ESTANTE, "add", source],
            "parse": PARSE,
            "discourse": [*ESTANTE, "discourse", "--format", "json", "--output", folder / "trees.jsonl"],
            "entities": [*ESTANTE, "entities", "--format", "jsonl", "--output", folder / "names.jsonl"],
            "thesaurus": [*ESTANTE, "thesaurus", "build"],
        }
        for stage, command in commands.items():
            stages.setdefault(stage, []).append(cost := measure(*command, "--collection", collection))
            print(f"{words:,} words, {stage}:", *_cells(cost), file=sys.stderr)
        additions.append([f"{words:,}", _disk(collection), *_hundred_more(collection)])
    stages["all"] = [
        Cost(sum(x.cpu for x in costs), sum(x.wall for x in costs), max(x.memory for x in costs), "")
        for costs in zip(*stages.values(), strict=True)
    ]
    print_table(
        ["Stage", "CPU s, small", "MiB, small", "CPU s, large", "MiB, large", "CPU ratio"],
        [
            [stage, *_cells(small), *_cells(large), f"{large.cpu / small.cpu:.1f}"]
            for stage, (small, large) in stages.items()
        ],
    )
    alone = ["0", 0, *_hundred_more(folder / "empty")]
    print_table(["Words", "Disk MiB", "100 more: add, CPU s", "Parse", "Index"], [alone, *additions])


def _hundred_more(collection: Path) -> list[str]:
    """The CPU of adding, parsing and indexing 100 documents, in a collection that was up to date."""
    search, where = [*ESTANTE, "search", "governo"], ["--collection", collection]
    if collection.exists():
        run(*search, *where)
    source = collection.with_name("more.jsonl")
    records = documents(PROSE / "docs.jsonl", 100, LONG, seed=1)
    source.write_text("".join(json.dumps({**each, "id": f"more-{each['id']}"}) + "\n" for each in records))
    return [f"{run(*command, *where).cpu:.2f}" for command in ([*ESTANTE, "add", source], PARSE, search)]


def sample(folder: Path) -> None:
    """The limit is lowered until it bites on real labelled sets."""
    rows, limits = [], (20_000, 2_000, 1_000)
    for source in (DATA / "categorize" / name for name in ("agnews", "portugal-2014", "bbc", "folha-1994")):
        gold = estante.read_labels(source / "gold.csv")
        with estante.open_collection(folder / source.name, create=True) as collection:
            estante.add_documents(collection, source / "docs.jsonl")
            rows.append(row := [source.name, f"{len(collection.documents):,}"])
            for limit in limits:
                with patch(
                    "estante.categorize.fitting.PARAMETERS", SorterParameters(SamplingParameters(limit))
                ):
                    sorting = estante.sort_documents(collection, source / "categories.txt")
                right = [label.category == gold[label.id] for label in sorting if label.id in gold]
                row.append(f"{sum(right) / len(right):.3f}")
    print_table(["Set", "Documents", "Fitted on all", *(f"On {limit:,}" for limit in limits[1:])], rows)


def dask(folder: Path, size: int = 2_000_000, *, namespaces: bool = False) -> None:
    """Parsing. Both sets of workers start cold, so that each loads the parser."""
    (data := folder / "data").mkdir()
    source = generate(PROSE / "docs.jsonl", data / "prose.jsonl", size // LONG, LONG)
    for name in ("pool", "dask"):
        run(*ESTANTE, "add", source, "--collection", data / name)
    pool = run(*PARSE, "--collection", data / "pool")
    with ExitStack() as stack:
        near, far = stack.enter_context(joined_hosts()) if namespaces else (Host(), Host())
        far = far.hiding(data) if namespaces else far
        cluster = stack.enter_context(local_cluster(folder / "cluster", near=near, far=far))
        if namespaces and any(
            Path(f"/proc/{x.pid}/root{source.resolve()}").exists() for x in cluster.workers
        ):
            sys.exit("The workers can see the collection's folder.")

        def spent() -> np.ndarray:
            times = [psutil.Process(each.pid).cpu_times() for each in (cluster.scheduler, *cluster.workers)]
            return np.array([sum(x.user + x.system for x in times), *(near.traffic() if namespaces else ())])

        before = spent()
        remote = run(*near.enter, *PARSE, "--collection", data / "dask", "--scheduler", cluster.address)
        cpu, *moved = spent() - before
    local, distant = (
        {x.name: x.read_bytes() for x in data.glob(f"{y}/layers/*/*")} for y in ("pool", "dask")
    )
    if not local or local != distant:
        sys.exit("Dask's result differs from the local pool's.")
    rows = [["Local pool", pool.wall, pool.cpu], ["Dask", remote.wall, remote.cpu + cpu]]
    print_table([f"{size:,} words", "Clock s", "CPU s"], [[x, f"{y:.1f}", f"{z:.1f}"] for x, y, z in rows])
    sizes = {"text": source.stat().st_size, f"{len(local)} equal files": sum(map(len, local.values()))}
    sizes |= zip(("to the workers", "from the workers"), moved, strict=False)
    print("MiB:", ", ".join(f"{name} {count / 2**20:.1f}" for name, count in sizes.items()))


def _cells(cost: Cost) -> list[str]:
    return [f"{cost.cpu:,.1f}", f"{cost.memory:,.0f}"]


def _disk(collection: Path) -> str:
    return f"{sum(file.stat().st_size for file in collection.rglob('*')) / 2**20:,.0f}"


def _accuracy(labels: Path) -> float:
    """A generated document has the category of the real one that it was drawn from."""
    gold = estante.read_labels(NEWS / "gold.csv")
    with labels.open(encoding="utf-8-sig", newline="") as stream:
        right = [row["category"] == gold[row["source"]] for row in csv.DictReader(stream)]
    return sum(right) / len(right)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (categorize, analyse, sample, dask)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("part", choices=parts)
    parser.add_argument("size", type=int, nargs="*", help="documents or words, in place of the large size")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="work in this new folder, and leave it")
    parser.add_argument("--namespaces", action="store_true", help="dask: workers in a network namespace")
    given = parser.parse_args()
    parts["dask"] = partial(dask, namespaces=given.namespaces)
    with tempfile.TemporaryDirectory() as scratch:
        (given.keep or Path(scratch)).mkdir(parents=True, exist_ok=given.keep is None)
        parts[given.part](given.keep or Path(scratch), *given.size)
