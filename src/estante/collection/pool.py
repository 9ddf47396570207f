"""Workers on this machine, which never outlive the process that started them."""

import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Future
from contextlib import contextmanager
from multiprocessing import resource_tracker
from typing import Any, TypeVar

import loky  # unlike multiprocessing, it does not run the user's script again in each worker
import psutil

from estante.errors import WorkersLostError
from estante.formats import job_object

R = TypeVar("R")

#: The memory to allow for a worker, which holds a parser and a few shards.
WORKER_BYTES = 1536 * 2**20


def default_size() -> int:
    """A worker for each core, as far as the memory goes."""
    return int(min(loky.cpu_count(), psutil.virtual_memory().total // WORKER_BYTES))


class Pool:
    def __init__(self, size: int) -> None:
        self.size = size
        self._executor = loky.ProcessPoolExecutor(
            size,
            initializer=_serve,
            initargs=(os.getpid(), job_object.own_job()),
            env={"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"},
        )

    def submit(self, function: Callable[..., R], *arguments: Any) -> Future[R]:
        with _explaining(), _deaf_to_ctrl_c():
            future: Future[R] = self._executor.submit(function, *arguments)
        # Loky's thread fails if it is shut down holding a cancelled job.
        future.cancel = lambda: False  # type: ignore[method-assign]
        return future

    def result(self, future: Future[R]) -> R:
        with _explaining():
            return future.result()

    def close(self) -> None:
        self._executor.shutdown(kill_workers=True)


@contextmanager
def _explaining() -> Iterator[None]:
    try:
        yield
    except BrokenExecutor as error:
        raise WorkersLostError("collection.worker-died") from error


@contextmanager
def _deaf_to_ctrl_c() -> Iterator[None]:
    """Workers started in the block inherit the blocked signal, and so print no traceback while they load."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    resource_tracker.ensure_running()  # starting it would unblock the signal
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve(parent: int, job: str) -> None:
    """Leave Ctrl-C to the coordinating process, and end when it ends, however that happens."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if not job_object.join(job, os.getpid()):
        os._exit(1)
    if os.name == "posix":
        threading.Thread(target=watch, daemon=True).start()
