"""Forked processes, and killing one just before a chosen system call.

What is on disk changes at system calls, so these are the moments worth trying, and a count of them does not
depend on how busy the machine is. strace lists a run's calls, and sends the signal in another.
"""

import ctypes
import gc
import os
import pickle
import re
import signal
import subprocess
import sys
import tempfile
import time
import traceback
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import psutil

from estante.formats import output

#: How long workers have to notice that their parent is gone.
ORPHAN_SECONDS = 10

_CALLS = "/^(p?write(v|64)?|ftruncate|f(data)?sync|(open|rename|unlink|mkdir)(at2?)?|rmdir)$"
#: The first argument is an open file, whose path strace adds, or else a path comes first among the strings.
_LINE = re.compile(r'(?P<thread>\d+) +(?P<call>\w+)\((\d+<(?P<open>[^>]*)>|[^"]*"(?P<named>[^"]*)")')
_PR_SET_CHILD_SUBREAPER, _PR_SET_PTRACER = 36, 0x59616D61
_prctl = ctypes.CDLL(None).prctl


@dataclass(frozen=True)
class Write:
    """A system call that changes a file or flushes it: the `number`-th of that name in its thread."""

    call: str
    number: int
    file: str


class Child:
    """`work`, run in a fork whose working and temporary folders are in `folder`. It waits for `go`."""

    def __init__(self, folder: Path, work: Callable[[], object]) -> None:
        self._folder, self._tracer = folder, None
        self._trace, self.log = (folder.with_name(f"{folder.name}.{end}") for end in ("trace", "log"))
        self.log.write_bytes(b"")
        _prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)  # orphaned workers come here, to be counted
        sys.stdout.flush()
        gc.freeze()  # or a fork's collector would copy every page
        waiting, self._gate = os.pipe()
        self.pid = os.fork()
        if not self.pid:
            os.close(self._gate)
            os._exit(self._run(work, waiting))
        os.close(waiting)

    def _run(self, work: Callable[[], object], waiting: int) -> int:
        try:
            os.chdir(self._folder)
            tempfile.tempdir = os.environ["TMPDIR"] = os.environ["SQLITE_TMPDIR"] = str(self._folder / "tmp")
            output._used.clear()  # as in a new process
            log = os.open(self.log, os.O_WRONLY | os.O_APPEND)
            os.dup2(log, 1)
            os.dup2(log, 2)
            _prctl(_PR_SET_PTRACER, os.getppid(), 0, 0, 0)
            os.write(1, b"\n")
            os.read(waiting, 1)
            work()
        except SystemExit as end:
            return int(end.code or 0)
        except BaseException:
            traceback.print_exc()
            return 1
        return 0

    def trace(self, fatal: Write | None = None) -> None:
        """Record its writes, and have it killed as it enters the `fatal` one."""
        while not self.log.stat().st_size:  # until it has allowed tracing
            time.sleep(0.001)
        command = ["strace", "-f", "-y", "-s0", "-b", "execve", "-o", self._trace, f"--trace={_CALLS}"]
        command += [f"--inject={fatal.call}:signal=KILL:when={fatal.number}"] if fatal else []
        self._tracer = subprocess.Popen([*command, "-p", str(self.pid)], stderr=subprocess.PIPE, text=True)
        if "attached" not in (said := self._tracer.stderr.readline()):
            os.kill(self.pid, signal.SIGKILL)
            raise RuntimeError(said)

    def go(self) -> None:
        os.close(self._gate)

    @property
    def running(self) -> bool:
        return os.waitid(os.P_PID, self.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT) is None

    def wait(self) -> int:
        """The exit status, or minus the signal's number."""
        status = os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])
        if self._tracer:
            self._tracer.communicate()
        return status

    def writes(self) -> Iterator[Write]:
        """Those that it began in its folder, in order."""
        counts = Counter[tuple[str, str]]()
        for line in self._trace.read_text().splitlines():
            if found := _LINE.match(line):
                counts[key := (found["thread"], found["call"])] += 1
                file = found["open"] or str(self._folder / found["named"])
                changes = not found["call"].startswith("open") or "O_CREAT" in line
                if changes and Path(file).is_relative_to(self._folder):
                    yield Write(found["call"], counts[key], os.path.relpath(file, self._folder))


def in_fork(folder: Path, work: Callable[[], object]) -> object:
    """What `work` returns. Whatever it opens or caches ends with its process."""
    result = folder.with_name(f"{folder.name}.result")
    child = Child(folder, lambda: result.write_bytes(pickle.dumps(work())))
    child.go()
    if child.wait():
        raise ChildProcessError(child.log.read_text())
    return pickle.loads(result.read_bytes())


def orphans() -> list[str]:
    """The command lines of the workers that do not end by themselves, and are therefore killed."""
    end = time.monotonic() + ORPHAN_SECONDS
    while time.monotonic() < end:
        try:
            if not os.waitpid(-1, os.WNOHANG)[0]:
                time.sleep(0.02)
        except ChildProcessError:
            return []
    left = {each: " ".join(each.cmdline()) for each in psutil.Process().children(recursive=True)}
    for each in left:
        each.kill()
    psutil.wait_procs(left)
    return list(left.values())
