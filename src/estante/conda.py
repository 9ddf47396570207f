"""Fetching packages from conda-forge: the only use that the default install makes of the network."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from contextvars import copy_context
from hashlib import file_digest
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic
from types import SimpleNamespace
from typing import Any, TypeVar

import rattler
from rattler import package_streaming

from estante.errors import EstanteError
from estante.progress import Advance, track

CHANNEL = "conda-forge"
#: A download has stalled when nothing has arrived for this many seconds, however long it has taken in all.
PATIENCE = 30.0

T = TypeVar("T")


class FetchError(EstanteError):
    """Its message is only the cause, for the caller to put in a sentence."""


def unpack(spec: str, folder: Path, name: str) -> None:
    """Put the files of the newest package that `spec` matches, which is for any platform, in `folder`."""

    async def work(scratch: Path, watchdog: _Watchdog) -> None:
        async def query(gateway: rattler.Gateway) -> list[Any]:
            found = await gateway.query([CHANNEL], ["noarch"], [spec], recursive=False)
            return [record for records in found for record in records]

        records = await _quickly(query, scratch, watchdog)
        if records is None:
            with await _indexes(["noarch"], scratch, watchdog) as indexes:
                records = indexes[0].load_matching_records([rattler.MatchSpec(spec)])
        if not records:
            raise EstanteError("conda.not-listed")
        record = max(records, key=lambda record: (record.version, record.build_number))
        with track("conda.fetching", record.size, name=name) as advance:
            package_streaming.extract(await _download(record, scratch, watchdog, advance), folder)

    _run(work)


def install(spec: str, prefix: Path, name: str) -> None:
    """Install a program with all that it needs in `prefix`. The packages' own scripts are not run."""

    async def work(scratch: Path, watchdog: _Watchdog) -> None:
        system, platforms = rattler.VirtualPackage.detect(), [str(rattler.Subdir.current()), "noarch"]

        def solve(gateway: rattler.Gateway) -> Awaitable[list[Any]]:
            return rattler.solve([CHANNEL], [spec], gateway, virtual_packages=system)

        records = await _quickly(solve, scratch, watchdog)
        if records is None:
            with await _indexes(platforms, scratch, watchdog) as indexes:
                records = await rattler.solve(indexes, [spec], virtual_packages=system)
        with track("conda.fetching", sum(record.size or 0 for record in records), name=name) as advance:
            for record in records:
                record.url = (await _download(record, scratch, watchdog, advance)).as_uri()
            await rattler.install(
                records, prefix, scratch / "packages", execute_link_scripts=False, show_progress=False
            )

    _run(work)


def _run(work: "Callable[[Path, _Watchdog], Coroutine[Any, Any, None]]") -> None:
    """On a thread of its own, because the caller may be inside an event loop already (a notebook)."""
    with (
        TemporaryDirectory(prefix="estante-", ignore_cleanup_errors=True) as scratch,
        ThreadPoolExecutor(1) as thread,
    ):
        watchdog = _Watchdog()
        try:
            thread.submit(copy_context().run, lambda: asyncio.run(work(Path(scratch), watchdog))).result()
        except Exception as error:  # py-rattler's errors share no narrower base
            reason = error if isinstance(error, EstanteError) else str(error).partition("\n")[0]
            raise FetchError("conda.cause", reason=reason) from error
        finally:
            watchdog.abandoned = True


class _Watchdog:
    """Ends a transfer that has stalled, or that nobody waits for any longer."""

    abandoned = False

    def moved(self, *_: int) -> None:
        self._deadline = monotonic() + PATIENCE

    async def watch(self, transfer: Awaitable[T]) -> T:
        task = asyncio.ensure_future(transfer)
        self.moved()
        while not (await asyncio.wait([task], timeout=0.1))[0]:
            if self.abandoned or monotonic() > self._deadline:
                task.cancel()
                raise EstanteError("conda.stalled", seconds=PATIENCE)
        return task.result()


async def _download(record: Any, scratch: Path, watchdog: _Watchdog, advance: Advance) -> Path:
    archive = scratch / Path(record.file_name).name
    with archive.open("w+b") as file:

        def write(chunk: bytes) -> int:
            watchdog.moved()
            advance(len(chunk))
            return file.write(chunk)

        sink = SimpleNamespace(write=write)
        await watchdog.watch(package_streaming.download_to_writer(rattler.Client(), record.url, sink))
        file.seek(0)
        if file_digest(file, "sha256").digest() != record.sha256:
            raise EstanteError("conda.wrong-checksum")
    return archive


async def _quickly(
    ask: Callable[[rattler.Gateway], Awaitable[T]], scratch: Path, watchdog: _Watchdog
) -> T | None:
    """The gateway fetches little, but reports no progress. None if it is slow: whole indexes then serve."""
    try:
        return await watchdog.watch(ask(rattler.Gateway(cache_dir=scratch / "shards")))
    except EstanteError:
        if watchdog.abandoned:
            raise
        return None


async def _indexes(platforms: list[Any], scratch: Path, watchdog: _Watchdog) -> Any:
    """The channel's whole index for each platform, to be used in a ``with`` block."""
    indexes = rattler.fetch_repo_data(
        channels=[rattler.Channel(CHANNEL)],
        platforms=list(map(rattler.Subdir, platforms)),
        cache_path=scratch / "index",
        callback=watchdog.moved,
    )
    return _closing_all(await watchdog.watch(indexes))


@contextmanager
def _closing_all(indexes: list[Any]) -> Iterator[list[Any]]:
    with ExitStack() as stack:
        yield [stack.enter_context(index) for index in indexes]
