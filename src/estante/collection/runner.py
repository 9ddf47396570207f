"""Running one function over many shards: in this process, on a pool of processes or on Dask."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from estante.errors import EstanteError, WorkersLostError
from estante.progress import track

if TYPE_CHECKING:
    from concurrent.futures import Future

    from estante.collection.cluster import Cluster
    from estante.collection.pool import Pool

T = TypeVar("T")
R = TypeVar("R")

#: Work that one core does in less time than this is not worth starting processes for.
POOL_SECONDS = 6.0
#: Jobs in flight for each worker: enough to hide one slow shard, and the bound on memory.
JOBS_AHEAD = 4


class Runner:
    """Where shards are worked on. Workers start on first need, and stop with `close` or when lost."""

    def __init__(self, workers: int | None = None, scheduler: str | None = None) -> None:
        if workers is not None and workers < 1:
            raise EstanteError("collection.too-few-workers", workers=workers)
        #: How many the user asked for; None leaves it to the machine.
        self.workers = workers
        self._scheduler = scheduler
        self._pool: Pool | Cluster | None = None

    def map(self, function: Callable[[T], R], jobs: Iterable[T], seconds: float) -> Iterator[R]:
        """Yield `function(job)` in order. `seconds` estimates what can be shared out of the work."""
        workers = self._pool = self._pool or self._start(seconds)
        try:
            yield from map(function, jobs) if workers is None else _share(workers, function, jobs)
        except WorkersLostError:
            self.close()
            raise

    def map_shards(
        self, function: Callable[[T], R], jobs: Iterable[T], sizes: Sequence[int], doing: str, cost: float
    ) -> Iterator[R]:
        """`map` with a progress bar, for jobs of `sizes` characters at `cost` seconds a million."""
        seconds = cost * (sum(sizes) - max(sizes, default=0)) / 1e6
        results = self.map(function, jobs, seconds) if cost and sizes else map(function, jobs)
        with track(doing, sum(sizes)) as advance:
            for size, result in zip(sizes, results, strict=True):
                yield result
                advance(size)

    def close(self) -> None:
        """Stop the workers at once."""
        workers, self._pool = self._pool, None
        if workers is not None:
            workers.close()

    def _start(self, seconds: float) -> "Pool | Cluster | None":
        if self._scheduler is not None:
            from estante.collection.cluster import Cluster

            return Cluster(self._scheduler)
        if seconds < POOL_SECONDS or self.workers == 1:
            return None
        from estante.collection.pool import Pool, default_size

        size = self.workers or default_size()
        return Pool(size) if size > 1 else None


def _share(workers: "Pool | Cluster", function: Callable[[T], R], jobs: Iterable[T]) -> Iterator[R]:
    """The function may hold a large model, so it travels only with the first jobs and to those who ask."""
    name = os.urandom(8).hex()
    running: deque[tuple[T, Future[list[R]]]] = deque()

    def oldest() -> R:
        job, future = running.popleft()
        return (workers.result(future) or workers.result(workers.submit(_call, name, function, job)))[0]

    try:
        for number, job in enumerate(jobs):
            sent = function if number < JOBS_AHEAD * workers.size else None
            running.append((job, workers.submit(_call, name, sent, job)))
            while running and (running[0][1].done() or len(running) >= JOBS_AHEAD * workers.size):
                yield oldest()
        while running:
            yield oldest()
    finally:
        for _, future in running:
            future.cancel()


#: In a worker, the last few functions that it was sent.
_received: deque[tuple[str, Callable[[Any], Any]]] = deque(maxlen=3)
#: A process has one parser, so a Dask worker's threads take turns.
_job_lock = threading.Lock()


def _call(name: str, function: Callable[[T], R] | None, job: T) -> list[R]:
    """The job's result in a list, which is empty if this worker has yet to be sent the function."""
    with _job_lock:
        known = dict(_received).get(name)
        if known is None and function is not None:
            _received.append((name, known := function))
        return [] if known is None else [known(job)]
