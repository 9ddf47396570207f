"""A real Dask scheduler and workers, each a process of its own, listening on this machine's loopback only."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from distributed import Client

_LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


@dataclass(frozen=True)
class Cluster:
    address: str
    scheduler: subprocess.Popen
    workers: list[subprocess.Popen]


@contextmanager
def local_cluster(folder: Path, workers: int = 2, env: Mapping[str, str] | None = None) -> Iterator[Cluster]:
    """Start them in `folder`, wait until all have joined, and kill them at the end."""
    folder.mkdir(parents=True)
    settings = {
        **os.environ,
        "OPENBLAS_NUM_THREADS": "1",
        "DASK_TEMPORARY_DIRECTORY": str(folder),
        **(env or {}),
    }
    with ExitStack() as stack:
        log = stack.enter_context((folder / "log").open("w"))

        def start(*arguments: str) -> subprocess.Popen:
            command = [sys.executable, "-m", "dask", *arguments, *_LOOPBACK]
            process = subprocess.Popen(command, cwd=folder, env=settings, stdout=log, stderr=log)
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        scheduler = start("scheduler", "--port", "0", "--scheduler-file", "scheduler.json")
        address = _address(folder / "scheduler.json", scheduler)
        started = [start("worker", address, "--nthreads", "1", "--no-nanny") for _ in range(workers)]
        with Client(address, set_as_default=False) as client:
            client.wait_for_workers(workers, timeout=120)
        yield Cluster(address, scheduler, started)


def _address(file: Path, scheduler: subprocess.Popen) -> str:
    while scheduler.poll() is None:
        with suppress(FileNotFoundError, ValueError):
            return json.loads(file.read_text())["address"]
        time.sleep(0.1)
    raise RuntimeError(file.with_name("log").read_text())
