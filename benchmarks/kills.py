"""Kill add, parse, categorise and judge at random moments, and check that nothing is lost.

    python -m benchmarks.kills [KILLS]

Each trial copies a collection that holds corrections and judgements, sends one command SIGKILL, checks the
collection, runs the command again, and compares the result with that of a run that was left alone.
"""

import json
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

import psutil

import estante
from benchmarks.generate import generate
from benchmarks.measure import ESTANTE, print_table, run
from benchmarks.scale import NEWS, PARSE, SHORT
from estante.collection import Collection
from estante.thesaurus.judging.model import Proposal
from estante.thesaurus.judging.store import Judgements

PAIRS = 1_000

# As the web page does: a verdict and a correction at a time, each confirmed once its call has returned.
JUDGE = (
    sys.executable,
    "-c",
    f"""
import sys, estante
from estante.api.judging import record_verdict
with estante.open_collection(sys.argv[2]) as collection:
    for number in range(1, {PAIRS}):
        record_verdict(collection, "Judge", f"t{{number // 10}}", f"r{{number}}", "similar")
        collection.labels.correct({{f"g{{number}}": "Cultura"}})
        print(number, flush=True)
""",
)
CHECKS = ("Opens and is sound", "No confirmed write lost", "No stray process", "Same result", "No stray file")


@dataclass(frozen=True)
class Job:
    name: str
    #: The collection that it starts from.
    base: Path
    command: tuple[object, ...]
    result: Callable[[Collection], object]


def jobs(folder: Path) -> list[Job]:
    small, large = (_base(folder / str(count), count) for count in (7_000, 30_000))
    return [
        Job(
            "add",
            small,
            (*ESTANTE, "add", large.with_suffix(".jsonl"), "--prefix", "more-"),
            lambda c: list(c.documents),
        ),
        Job("parse", small, PARSE, _tokens),
        Job(
            "categorise",
            large,
            (
                *ESTANTE,
                "categorize",
                "--categories",
                NEWS / "categories.txt",
                "--output",
                folder / "labels.csv",
            ),
            lambda c: (list(c.labels), (folder / "labels.csv").read_bytes()),
        ),
        Job("judge", small, JUDGE, _work),
    ]


def _base(path: Path, count: int) -> Path:
    source = generate(NEWS / "docs.jsonl", path.with_suffix(".jsonl"), count, SHORT)
    with estante.open_collection(path, create=True) as collection:
        estante.add_documents(collection, source)
        study = Judgements(collection.database)
        study.propose(Proposal(f"t{n // 10}", f"r{n}", "t1", n, f"t{n // 10}", f"r{n}") for n in range(PAIRS))
        study.record("Judge", "t0", "r0", "similar", None)
        collection.labels.correct({"g0": "Cultura"})
    return path


def _tokens(collection: Collection) -> object:
    parts = collection.layers.parts
    return [parts.load(part) for _, part in sorted(parts.of_layer("tokens").items())]


def _work(collection: Collection) -> tuple[list[str], list[str]]:
    verdicts = Judgements(collection.database).judgements()
    return sorted(each.related for each in verdicts), sorted(collection.labels.corrections())


def _fresh(job: Job) -> Path:
    shutil.rmtree(path := job.base.with_name("trial"), ignore_errors=True)
    return shutil.copytree(job.base, path)


def _finish(job: Job, path: Path) -> tuple[float, bytes]:
    """Run the command to its end: the seconds that it took, and a digest of what it made."""
    wall = run(*job.command, "--collection", path).wall
    with Collection(path) as collection:
        return wall, sha256(repr(job.result(collection)).encode()).digest()


def trial(job: Job, after: float, expected: bytes) -> list[bool] | None:
    """Each of `CHECKS` for a kill after so many seconds; None if the command ended first."""
    path = _fresh(job)
    with tempfile.TemporaryFile() as said:
        command = [*map(str, job.command), "--collection", str(path)]
        process = psutil.Popen(command, stdout=said, stderr=subprocess.DEVNULL)
        time.sleep(after)
        workers = process.children(recursive=True)
        process.kill()
        if process.wait() == 0:
            return None
        said.seek(0)
        confirmed = [0, *(int(line) for line in said if line.strip().isdigit())]
    described = json.loads(run(*ESTANTE, "info", "--json", "--collection", path).output)
    with Collection(path) as collection, Collection(job.base) as before:
        sound = collection.database.value("PRAGMA integrity_check") == "ok"
        verdicts, corrections = map(set, _work(collection))
        kept = described["documents"] >= len(before.documents)
    kept &= all(f"r{number}" in verdicts and f"g{number}" in corrections for number in confirmed)
    alone = not any(map(_runs, psutil.wait_procs(workers, timeout=10)[1]))
    same = _finish(job, path)[1] == expected
    return [sound, kept, alone, same, not any(path.parent.rglob("*.partial"))]


def _runs(process: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def main(kills: int = 50) -> None:
    chance, rows = random.Random(0), []
    with tempfile.TemporaryDirectory() as folder:
        listed = jobs(Path(folder))
        for place, job in enumerate(listed):
            seconds, expected = _finish(job, _fresh(job))
            wanted, passed = len(range(place, kills, len(listed))), Counter()
            while passed["kills"] < wanted:
                if (checks := trial(job, chance.uniform(0, seconds), expected)) is not None:
                    passed.update(["kills", *(name for name, ok in zip(CHECKS, checks, strict=True) if ok)])
            rows.append([job.name, wanted, *(passed[name] for name in CHECKS)])
    print_table(["Command", "Kills", *CHECKS], rows)
    sys.exit(any(count != row[1] for row in rows for count in row[2:]))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
