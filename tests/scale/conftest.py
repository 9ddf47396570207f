import os
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest


@pytest.fixture
def start(tmp_path):
    """Start Python in a process group of its own, as a shell would; its temporary files go in `tmp`."""
    (tmp_path / "tmp").mkdir()
    started = []

    def launch(*arguments, **options):
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        process = subprocess.Popen(
            [sys.executable, *map(str, arguments)],
            env={**os.environ, "TMPDIR": str(tmp_path / "tmp")},
            cwd=tmp_path,
            text=True,
            process_group=0 if os.name == "posix" else None,
            **pipes | options,
        )
        started.append(process)
        return process

    yield launch
    for process in started:
        with process:
            process.kill()


@pytest.fixture(scope="session")
def until():
    """Wait for a condition, and return its value."""

    def wait(condition):
        end = time.monotonic() + 120
        while not (value := condition()):
            assert time.monotonic() < end
            time.sleep(0.01)
        return value

    return wait


@pytest.fixture(scope="session")
def ended():
    def has_ended(process):
        with suppress(psutil.NoSuchProcess):
            return process.status() == psutil.STATUS_ZOMBIE
        return True

    return has_ended
