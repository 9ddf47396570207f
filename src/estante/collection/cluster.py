"""Workers of a Dask scheduler. They are sent text and Parquet bytes, and need no file of the collection."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future, wait
from contextlib import ExitStack, contextmanager
from importlib.metadata import version
from socket import gethostname
from typing import Any, TypeVar

from estante.errors import EstanteError, WorkersLostError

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

_AGAIN = "then run the command again: what was finished is kept."


class Cluster:
    def __init__(self, address: str) -> None:
        self._address = address
        with ExitStack() as stack:
            # A job carries a shard, and at first a model: Dask would warn of each as a large graph.
            stack.enter_context(dask.config.set({"distributed.admin.large-graph-warning-threshold": "2GB"}))
            try:
                self._client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
            except (OSError, ValueError) as error:
                raise EstanteError(
                    f"No Dask scheduler answers at {address}. Start `dask scheduler` and "
                    "`dask worker ADDRESS`, or leave out --scheduler."
                ) from error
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
                raise WorkersLostError(
                    f"The Dask scheduler at {self._address} has no worker. "
                    f"Start one with `dask worker {self._address}`, {_AGAIN}"
                )
            time.sleep(0.2)
        self.size, self._looked = len(workers), time.monotonic()

    def _check_versions(self) -> None:
        own = version("estante")
        for worker, theirs in self._client.run(version, "estante", on_error="return").items():
            if theirs != own and not isinstance(theirs, OSError):
                has = f"Estante {theirs}" if isinstance(theirs, str) else "no Estante"
                raise EstanteError(f"The Dask worker at {worker} has {has}. Install Estante {own} there.")

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except KilledWorker as error:
            raise WorkersLostError(
                "Several Dask workers died on the same shard, most often for lack of memory. "
                f"Raise their --memory-limit, {_AGAIN}"
            ) from error
        except (CancelledError, ClosedClientError, OSError) as error:
            raise WorkersLostError(
                f"The Dask scheduler at {self._address} no longer answers. Start it, {_AGAIN}"
            ) from error


def _naming_host(function: Callable[..., R], *arguments: Any) -> R:
    """A path in a worker's message is one on the worker's machine."""
    try:
        return function(*arguments)
    except (EstanteError, OSError) as error:
        raise EstanteError(f"On the Dask worker {gethostname()}: {error}") from None
