"""What every benchmark shares: the data folder, the cost of a process, and a Markdown table."""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

DATA = Path(os.environ.get("ESTANTE_DATA", Path(__file__).resolve().parents[2] / "shared" / "data"))
ESTANTE = (sys.executable, "-m", "estante")

# A child starts with its parent's peak memory, so a small process stands between the two.
_LAUNCHER = """
import os, subprocess, sys
_, status, usage = os.wait4(subprocess.Popen(sys.argv[2:]).pid, 0)
with open(sys.argv[1], "w") as report:
    print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss, file=report)
sys.exit(os.waitstatus_to_exitcode(status))
"""


@dataclass(frozen=True)
class Cost:
    cpu: float  # seconds, workers included
    wall: float  # seconds
    memory: float  # MiB at the peak of the largest process
    output: str


def run(*command: object, cwd: Path | None = None, env: dict[str, str] | None = None) -> Cost:
    """Run a command as a whole process, start-up included."""
    with tempfile.NamedTemporaryFile("r") as report:
        start = time.perf_counter()
        launch = [sys.executable, "-S", "-c", _LAUNCHER, report.name, *map(str, command)]
        done = subprocess.run(launch, capture_output=True, text=True, cwd=cwd, env=env)
        wall = time.perf_counter() - start
        if done.returncode:
            raise RuntimeError(f"{command} failed:\n{done.stderr}")
        cpu, peak = map(float, report.read().split())
    return Cost(cpu, wall, peak / (2**20 if sys.platform == "darwin" else 2**10), done.stdout)


def print_table(header: list[str], rows: list[list[object]]) -> None:
    """Print a table as the docs show it."""
    for line in [header, ["---"] + ["--:"] * (len(header) - 1), *rows]:
        print("| " + " | ".join(map(str, line)) + " |")
    print(flush=True)
