"""A real Dask scheduler and workers, each a process of its own, on loopback or in two network namespaces."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from benchmarks.namespaces import Host

_LOOPBACK = Host()
_NO_DASHBOARD = ("--no-dashboard", "--dashboard-address", "127.0.0.1:0")
_WAIT = """
import sys, distributed
with distributed.Client(sys.argv[1]) as client:
    client.wait_for_workers(int(sys.argv[2]), timeout=120)
"""


@dataclass(frozen=True)
class Cluster:
    address: str
    scheduler: subprocess.Popen
    workers: list[subprocess.Popen]


@contextmanager
def local_cluster(
    folder: Path,
    workers: int = 2,
    env: Mapping[str, str] | None = None,
    near: Host = _LOOPBACK,
    far: Host = _LOOPBACK,
) -> Iterator[Cluster]:
    """Start the scheduler `near` and the workers `far`, wait until they join, and kill them at the end."""
    folder.mkdir(parents=True)
    settings = {
        **os.environ,
        "OPENBLAS_NUM_THREADS": "1",
        "DASK_TEMPORARY_DIRECTORY": str(folder),
        **(env or {}),
    }
    with ExitStack() as stack:
        log = stack.enter_context((folder / "log").open("w"))

        def start(host: Host, *arguments: str) -> subprocess.Popen:
            command = [*host.enter, sys.executable, "-m", "dask", *arguments, "--host", host.address]
            command += _NO_DASHBOARD
            process = subprocess.Popen(command, cwd=folder, env=settings, stdout=log, stderr=log)
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        scheduler = start(near, "scheduler", "--port", "0", "--scheduler-file", "scheduler.json")
        address = _address(folder / "scheduler.json", scheduler)
        started = [start(far, "worker", address, "--nthreads", "1", "--no-nanny") for _ in range(workers)]
        subprocess.run([*near.enter, sys.executable, "-c", _WAIT, address, str(workers)], check=True)
        yield Cluster(address, scheduler, started)


def _address(file: Path, scheduler: subprocess.Popen) -> str:
    while scheduler.poll() is None:
        with suppress(FileNotFoundError, ValueError):
            return json.loads(file.read_text())["address"]
        time.sleep(0.1)
    raise RuntimeError(file.with_name("log").read_text())
