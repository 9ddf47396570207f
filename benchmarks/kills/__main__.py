"""Kill all that writes, just before a write, and check that nothing is lost.

    python -m benchmarks.kills 1000
    python -m benchmarks.kills 20 --only migration --sabotage transactions

Each trial copies a small collection that holds people's work, sends a command or the server SIGKILL, looks at
what is left, runs it again, and compares the result with that of a run that was left alone.
"""

import argparse
import os
import random
import sys
import tempfile
from collections import Counter, defaultdict
from contextlib import nullcontext
from itertools import accumulate, islice, pairwise
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"  # threads do not survive a fork

from benchmarks.kills.cases import CASES
from benchmarks.kills.starts import write_inputs
from benchmarks.kills.trials import CHECKS, Case, Trials
from benchmarks.measure import print_table
from estante.collection import derived, documents, pool
from estante.collection.database import Database

#: Draws for each kill that is wanted, after which a case is given up.
_DRAWS = 20


def _without_transactions() -> None:
    Database.transaction = lambda database: nullcontext(database._connection)


def _without_log() -> None:
    for log in Path.cwd().rglob("*-wal"):
        log.unlink()


def _without_watch() -> None:
    pool._serve = slice  # it takes the same arguments, and does not watch the parent


SABOTAGE = {"transactions": _without_transactions, "log": _without_log, "watch": _without_watch}


def main(kills: int, cases: list[Case], seed: int, sabotage: str | None) -> bool:
    """Whether every check passed. Each fault is printed as it is found."""
    # So that a small collection has several shards, and its index a commit for each.
    documents.SHARD_DOCUMENTS, derived.COMMIT_SECONDS = 25, 0
    bounds = list(accumulate((case.weight for case in cases), initial=0))
    shares = [high - low for low, high in pairwise(round(kills * x / bounds[-1]) for x in bounds)]
    passed = defaultdict(Counter[str])
    with tempfile.TemporaryDirectory() as folder:
        write_inputs((root := Path(folder).resolve()) / "in")
        for case, wanted in filter(all, zip(cases, shares, strict=True)):
            before, trials = _cpu(), Trials(case, root, SABOTAGE.get(sabotage, int))
            moments = islice(trials.moments(random.Random(f"{seed} {case.name}")), _DRAWS * wanted)
            outcomes = ((moment, faults) for moment in moments if (faults := trials.kill(moment)) is not None)
            for moment, faults in islice(outcomes, wanted):
                passed[case.group].update(["Kills", *(check for check in CHECKS if check not in faults)])
                for check, fault in faults.items():
                    print(f"FAILED {case.name}, {moment}: {check}: {fault}"[:1000], file=sys.stderr)
            print(f"{case.name}: {wanted} kills, {_cpu() - before:.1f} CPU s", file=sys.stderr)
    passed["all"] = total = sum(passed.values(), Counter[str]())
    columns = ["Kills", *CHECKS]
    print_table(["What", *columns], [[group, *(row[x] for x in columns)] for group, row in passed.items()])
    print(f"{_cpu():.0f} CPU seconds")
    return all(total[column] == kills for column in columns)


def _cpu() -> float:
    return sum(os.times()[:4])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("kills", type=int, nargs="?", default=100)
    parser.add_argument("--only", nargs="+", metavar="WORD", help="cases with one of these in their name")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--sabotage", choices=SABOTAGE, help="break Estante, to see the checks fail")
    given = parser.parse_args()
    chosen = [x for x in CASES if any(word in f"{x.group} {x.name}" for word in given.only or [""])]
    if not chosen:
        parser.error("no case has any of those words")
    sys.exit(not main(given.kills, chosen, given.seed, given.sabotage))
