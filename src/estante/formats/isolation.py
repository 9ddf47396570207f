"""Calling readers in child processes, so that a file which crashes one, or takes too much, is only refused.

A native library cannot be interrupted from within, so each process is watched from outside and killed. What
it yields waits in an unnamed temporary file: a job gives all of it or none, and never waits for its reader.
"""

import gc
import logging
import os
import pickle
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, wait
from contextlib import ExitStack, suppress
from contextvars import copy_context
from functools import cached_property
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO, Any, NamedTuple

from estante.errors import EstanteError, InputError
from estante.formats import job_object, limits
from estante.formats.output import temporary_folder
from estante.progress import log

#: A further process starts for each so many bytes, where a file counts for at least `_LEAST_BYTES`.
_BYTES_PER_PROCESS, _LEAST_BYTES = 2 * limits.MIB, 2**16
#: Once this many wait in memory for their reader, the rest go to the spool.
_EARLY_RESULTS = 128
_TICK_SECONDS = 0.03


class Job(NamedTuple):
    #: The file that errors name.
    path: Path
    #: The pickled function and arguments.
    call: bytes
    memory: int
    seconds: float
    spool: Future[IO[bytes]]
    #: If its reader does not wait for the end: each result as it comes, which then skips the spool.
    early: SimpleQueue[bytes] | None = None

    def results(self, waiting: Callable[[], object] = lambda: None) -> Iterator[Any]:
        """What the function yielded, with notices as `LogRecord`s: all or none, unless `early`."""
        while self.early and not (self.spool.done() and self.early.empty()):
            try:
                yield pickle.loads(self.early.get(timeout=_TICK_SECONDS))
            except Empty:
                waiting()
        while wait([self.spool], timeout=0.5).not_done:
            waiting()
        with self.spool.result() as spool:
            end = spool.tell()
            spool.seek(0)
            while spool.tell() < end:
                yield pickle.load(spool)


class Readers:
    """Up to `size` processes, every core by default, which start only as work for them comes."""

    def __init__(self, size: int | None = None) -> None:
        self.size = size or _default_size()
        self._jobs: SimpleQueue[Job | None] = SimpleQueue()
        self._children: list[_Child] = []
        self._closed = threading.Event()
        self._bytes = 0
        self._stack = ExitStack()

    @cached_property
    def scratch(self) -> Path:
        """A private folder that also holds the processes' temporary files, and goes when they do."""
        return self._stack.enter_context(temporary_folder("reading"))

    def submit(
        self, path: Path, function: Callable[..., Iterable[Any]], *arguments: Any, early: bool = False
    ) -> Job:
        """Queue a call that reads `path`, whose size sets the memory and time that it may take."""
        size = 0
        with suppress(OSError):
            size = path.stat().st_size
        if len(self._children) < min(self.size, 1 + self._bytes // _BYTES_PER_PROCESS):
            self._children.append(_Child(self._jobs, self.scratch, self._closed))
        self._bytes += max(size, _LEAST_BYTES)
        job = Job(path, pickle.dumps((function, arguments)), *limits.allowance(size), Future())
        job = job._replace(early=SimpleQueue()) if early else job
        self._jobs.put(job)
        return job

    def close(self) -> None:
        """Stop the processes at once, and remove every temporary copy."""
        self._closed.set()
        for _ in self._children:
            self._jobs.put(None)
        for child in self._children:
            child.stop()
        self._stack.close()


def _default_size() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, limits.READING_PROCESSES)


class _Child:
    """A process, the thread that feeds it and the thread that watches it. A lost process is replaced."""

    def __init__(self, jobs: SimpleQueue[Job | None], scratch: Path, closed: threading.Event) -> None:
        self._scratch, self._closed = scratch, closed
        self._pipes: subprocess.Popen[bytes] | None = None
        self._process: Any = None
        self._job: Job | None = None
        #: Why the watch killed the process.
        self._kill_reason: InputError | None = None
        self._lock = threading.Lock()
        # The context holds the language in which errors are worded.
        self._feeder = threading.Thread(target=copy_context().run, args=[self._feed, jobs], daemon=True)
        self._feeder.start()
        threading.Thread(target=copy_context().run, args=[self._watch], daemon=True).start()

    def stop(self) -> None:
        while self._feeder.is_alive():
            self._kill()
            self._feeder.join(_TICK_SECONDS)

    def _feed(self, jobs: SimpleQueue[Job | None]) -> None:
        while (job := jobs.get()) and not self._closed.is_set():
            spool = tempfile.SpooledTemporaryFile(limits.MIB)  # noqa: SIM115 (`Job.results` closes it)
            try:
                self._run(job, spool)
            except Exception as error:
                spool.close()
                job.spool.set_exception(error)
            else:
                job.spool.set_result(spool)
        self._end()

    def _run(self, job: Job, spool: IO[bytes]) -> None:
        pipes: Any = self._pipes or self._start()
        self._job = job
        try:
            pickle.dump(job.call, pipes.stdin)
            pipes.stdin.flush()
            while isinstance(reply := pickle.load(pipes.stdout), bytes):
                if job.early and not spool.tell() and job.early.qsize() < _EARLY_RESULTS:
                    job.early.put(reply)
                    continue
                spool.write(reply)
                if spool.tell() > job.memory:
                    raise MemoryError
            if reply == "memory":
                raise MemoryError
        except MemoryError:
            self._end()
            raise _too_much_memory(job) from None
        except (EOFError, BrokenPipeError, pickle.UnpicklingError):
            crash = self._kill_reason or InputError(job.path, "reading.crashed")
            self._end()
            raise crash from None
        except OSError as error:
            self._end()
            raise EstanteError("reading.no-room", folder=self._scratch.parent, cause=error) from error
        finally:
            with self._lock:
                self._job = None
            if self._kill_reason or self._holds_much_memory():  # it may be killed just as it finishes
                self._end()
        if reply is not None:
            raise InputError(job.path, "reading.failed", cause=reply) if isinstance(reply, str) else reply

    def _holds_much_memory(self) -> bool:
        """Memory that one file leaves behind must not count against the next."""
        with suppress(Exception):  # it may have ended
            return bool(self._process.memory_info().rss > limits.READING_BYTES // 4)
        return True

    def _start(self) -> subprocess.Popen[bytes]:
        settings = {"PYTHONPATH": os.pathsep.join(filter(None, sys.path)), "TMPDIR": str(self._scratch)}
        settings |= {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
        pipes: Any
        # -P keeps the user's files off the import path; a session of its own leaves Ctrl-C to this process.
        self._pipes = pipes = subprocess.Popen(
            [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | settings,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        import psutil

        try:  # on Windows the process started may be only a launcher, so the real one says who it is
            self._process = psutil.Process(int(pipes.stdout.readline().split()[-1]))
        except (IndexError, ValueError, psutil.Error) as error:
            self._end()
            raise EstanteError("reading.no-process", python=sys.executable) from error
        job_object.join(job_object.own_job(), self._process.pid)
        return pipes

    def _watch(self) -> None:
        """Time is the processor's, so that a busy machine refuses nothing, plus any spent standing still."""
        watched, spent, last = None, 0.0, 0.0
        while not self._closed.wait(_TICK_SECONDS):
            with self._lock, suppress(Exception):  # the process may end at any moment
                if (job := self._job) is None:
                    continue
                clock = sum(self._process.cpu_times()[:2])
                spent = (spent + (clock - last or _TICK_SECONDS)) if job is watched else 0.0
                watched, last = job, clock
                if self._process.memory_info().rss > job.memory:
                    self._kill_reason = _too_much_memory(job)
                elif spent > job.seconds:
                    self._kill_reason = InputError(job.path, "reading.too-slow", limit=round(job.seconds))
                if self._kill_reason:
                    self._kill()

    def _kill(self) -> None:
        for process in filter(None, (self._process, self._pipes)):
            with suppress(Exception):  # it has ended already
                process.kill()

    def _end(self) -> None:
        self._kill()
        with self._lock:
            pipes, self._pipes, self._process, self._kill_reason = self._pipes, None, None, None
        if pipes:
            with suppress(OSError), pipes:  # which closes them, and waits
                pass


def _too_much_memory(job: Job) -> InputError:
    return InputError(job.path, "reading.too-much-memory", limit=job.memory // limits.MIB)


def serve() -> None:
    """The child's life: it answers each call with pickled results, then None, an error or its name."""
    replies, calls = os.fdopen(os.dup(1), "wb"), SimpleQueue[bytes]()
    os.dup2(2, 1)  # libraries print
    # On Windows a library that looks at the standard input as it loads would wait for the read to end.
    requests = os.fdopen(os.dup(0), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    replies.write(b" %d\n" % os.getpid())
    replies.flush()

    def listen() -> None:
        with suppress(EOFError, pickle.UnpicklingError):
            while True:
                calls.put(pickle.load(requests))
        shutil.rmtree(os.environ["TMPDIR"], ignore_errors=True)  # the parent is gone, and cannot
        os._exit(1)

    def send(result: Any) -> bool:
        pickle.dump(pickle.dumps(result, pickle.HIGHEST_PROTOCOL), replies)
        return False

    _no_core_dumps()
    gc.set_threshold(50_000)  # rows are many objects and no cycles
    threading.Thread(target=listen, daemon=True).start()
    log.setLevel(logging.INFO)
    log.addFilter(send)
    while True:
        outcome: EstanteError | str | None = None
        try:
            function, arguments = pickle.loads(calls.get())
            for result in function(*arguments):
                send(result)
        except BaseException as error:  # a panic in Rust is no `Exception`
            outcome = error if isinstance(error, EstanteError) else type(error).__name__
            if isinstance(error, MemoryError) or isinstance(error.__cause__, MemoryError):
                outcome = "memory"
        pickle.dump(outcome, replies)
        replies.flush()


def _no_core_dumps() -> None:
    """A crash would leave the file's text on the disk."""
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
