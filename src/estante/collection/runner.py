"""Running one function over many shards: in this process, on a pool of processes or on Dask."""

import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import ExitStack
from typing import TypeVar

from estante.errors import EstanteError, MissingExtraError

T = TypeVar("T")
R = TypeVar("R")

#: Work that one core does in less time than this is not worth starting processes for.
POOL_SECONDS = 6.0
#: Jobs in flight for each worker: enough to hide one slow shard, and the bound on memory.
JOBS_AHEAD = 4


class Runner:
    """Where shards are worked on. Workers start on first need and stop with `close`."""

    def __init__(self, workers: int | None = None, scheduler: str | None = None) -> None:
        if workers is not None and workers < 1:
            raise EstanteError(f"The number of workers must be 1 or more, not {workers}.")
        self._workers, self._scheduler = workers, scheduler
        self._executor: Executor | None = None
        self._size = 1
        self._stack = ExitStack()

    def map(self, function: Callable[[T], R], jobs: Iterable[T], seconds: float) -> Iterator[R]:
        """Yield `function(job)` in order. `seconds` estimates what can be shared out of the work."""
        executor = self._start(seconds)
        if executor is None:
            yield from map(function, jobs)
            return
        running: deque[Future[R]] = deque()
        try:
            for job in jobs:
                running.append(executor.submit(function, job))
                while running and (running[0].done() or len(running) >= JOBS_AHEAD * self._size):
                    yield running.popleft().result()
            while running:
                yield running.popleft().result()
        except BrokenExecutor as error:
            self.close()
            raise EstanteError(
                "A worker process died, most often for lack of memory. Run the command again, with fewer "
                "--workers if it recurs: what was finished is kept."
            ) from error

    def close(self) -> None:
        """Stop the workers at once."""
        self._executor = None
        self._stack.close()

    def _start(self, seconds: float) -> Executor | None:
        if self._scheduler is None and (seconds < POOL_SECONDS or self._workers == 1):
            return None
        if self._executor is None:
            self._executor = self._pool() if self._scheduler is None else self._cluster(self._scheduler)
        return self._executor

    def _pool(self) -> Executor | None:
        import loky  # unlike multiprocessing, it does not run the user's script again in each worker

        self._size = self._workers or loky.cpu_count()
        if self._size == 1:
            return None
        pool: Executor = loky.ProcessPoolExecutor(
            self._size,
            initializer=_serve,
            initargs=(os.getpid(),),
            env={"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"},
        )
        self._stack.callback(pool.shutdown, kill_workers=True)  # type: ignore[call-arg]
        return pool

    def _cluster(self, address: str) -> Executor:
        try:
            from distributed import Client
        except ImportError as error:
            raise MissingExtraError("--scheduler", "cluster") from error
        try:
            client = self._stack.enter_context(Client(address, timeout=10, set_as_default=False))
            client.wait_for_workers(1, timeout=30)
        except (OSError, ValueError) as error:
            raise EstanteError(
                f"No Dask scheduler with a worker answers at {address}. Start `dask scheduler` and "
                "`dask worker ADDRESS`, or leave out --scheduler."
            ) from error
        self._size = sum(client.nthreads().values())
        executor: Executor = client.get_executor(pure=False)
        return executor


def _serve(parent: int) -> None:
    """Leave Ctrl-C to the coordinating process, and end when it ends, however that happens."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
