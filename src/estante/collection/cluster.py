"""Workers of a Dask scheduler. They are sent text and Parquet bytes, and need no file of the collection."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future, wait
from contextlib import ExitStack, contextmanager
from importlib.metadata import version
from socket import gethostname
from typing import Any, TypeVar

from estante.errors import EstanteError, WorkersLostError
from estante.messages import Message

try:
    import dask
    from distributed import Client, KilledWorker
    from distributed.client import ClosedClientError
except ImportError as error:
    raise EstanteError("common.missing-extra", feature="--scheduler", extra="cluster") from error

R = TypeVar("R")

CONNECT_SECONDS = 10
#: How long a scheduler may be without workers before the command gives up.
WORKERLESS_SECONDS = 30
_LOOK_SECONDS = 2


class Cluster:
    def __init__(self, address: str) -> None:
        self._address = address
        with ExitStack() as stack:
            # A job carries a shard, and at first a model: Dask would warn of each as a large graph.
            stack.enter_context(dask.config.set({"distributed.admin.large-graph-warning-threshold": "2GB"}))
            try:
                self._client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
            except (OSError, ValueError) as error:
                raise EstanteError("collection.no-scheduler", address=address) from error
            stack.callback(self._client.close)
            with self._explaining():
                self._await_workers()
                self._check_versions()
            self._executor = self._client.get_executor(pure=False)
            self._stack = stack.pop_all()

    def submit(self, function: Callable[..., R], *arguments: Any) -> Future[R]:
        with self._explaining():
            future: Future[R] = self._executor.submit(_naming_host, function, *arguments)
        return future

    def result(self, future: Future[R]) -> R:
        with self._explaining():
            while True:
                if time.monotonic() - self._looked > _LOOK_SECONDS:
                    self._await_workers()
                if future.done() or wait([future], _LOOK_SECONDS).done:
                    return future.result()

    def close(self) -> None:
        self._stack.close()

    def _await_workers(self) -> None:
        """Count the workers, which come and go."""
        end = time.monotonic() + WORKERLESS_SECONDS
        while not (workers := self._client.nthreads()):
            if time.monotonic() > end:
                raise WorkersLostError("collection.no-worker", address=self._address)
            time.sleep(0.2)
        self.size, self._looked = len(workers), time.monotonic()

    def _check_versions(self) -> None:
        own = version("estante")
        for worker, theirs in self._client.run(version, "estante", on_error="return").items():
            if theirs != own and not isinstance(theirs, OSError):
                code = "collection.worker-version" if isinstance(theirs, str) else "collection.bare-worker"
                raise EstanteError(code, worker=worker, theirs=str(theirs), own=own)

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except KilledWorker as error:
            raise WorkersLostError("collection.workers-died") from error
        except (CancelledError, ClosedClientError, OSError) as error:
            raise WorkersLostError("collection.scheduler-lost", address=self._address) from error


def _naming_host(function: Callable[..., R], *arguments: Any) -> R:
    """A path in a worker's message is one on the worker's machine."""
    try:
        return function(*arguments)
    except EstanteError as error:  # it keeps its class and its code
        error.message = Message("collection.on-worker", host=gethostname(), problem=error.message)
        raise
    except OSError as error:
        raise EstanteError("collection.on-worker", host=gethostname(), problem=str(error)) from None
