"""Fetching a spaCy model from conda-forge: the only use that the default install makes of the network."""

import asyncio
from collections.abc import Awaitable
from concurrent.futures import ThreadPoolExecutor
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
from estante.progress import inform, track

CHANNEL = "conda-forge"
VERSIONS = "3.8.*"
#: A download has stalled when nothing has arrived for this many seconds, however long it has taken in all.
PATIENCE = 30.0

T = TypeVar("T")


def fetch_model(name: str, target: Path) -> None:
    """Put the model at `target`, whole and verified, or leave nothing."""
    inform("language.fetching-once", model=name)
    target.parent.mkdir(parents=True, exist_ok=True)
    # A thread of its own, because the caller may be inside an event loop already (a notebook).
    with (
        TemporaryDirectory(prefix="estante-", ignore_cleanup_errors=True) as scratch,
        ThreadPoolExecutor(1) as thread,
    ):
        watchdog = _Watchdog()
        try:
            download = _download(name, Path(scratch), watchdog)
            archive = thread.submit(copy_context().run, lambda: asyncio.run(download)).result()
        except Exception as error:  # py-rattler's errors share no narrower base
            reason = error if isinstance(error, EstanteError) else str(error).partition("\n")[0]
            raise EstanteError("language.not-fetched", model=name, channel=CHANNEL, reason=reason) from error
        finally:
            watchdog.abandoned = True
        with TemporaryDirectory(prefix=".", dir=target.parent) as unpacked:
            package_streaming.extract(archive, Path(unpacked))
            try:
                next(Path(unpacked).glob("site-packages/*/*/config.cfg")).parent.rename(target)
            except OSError:
                if not target.is_dir():  # else another process fetched it meanwhile
                    raise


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
                raise EstanteError("language.stalled", seconds=PATIENCE)
        return task.result()


async def _download(name: str, scratch: Path, watchdog: _Watchdog) -> Path:
    records = await _records(f"spacy-model-{name} {VERSIONS}", scratch, watchdog)
    if not records:
        raise EstanteError("language.not-listed")
    record = max(records, key=lambda record: (record.version, record.build_number))
    archive = scratch / Path(record.file_name).name
    with archive.open("w+b") as file, track("language.fetching", record.size, model=name) as advance:

        def write(chunk: bytes) -> int:
            watchdog.moved()
            advance(len(chunk))
            return file.write(chunk)

        sink = SimpleNamespace(write=write)
        await watchdog.watch(package_streaming.download_to_writer(rattler.Client(), record.url, sink))
        file.seek(0)
        if file_digest(file, "sha256").digest() != record.sha256:
            raise EstanteError("language.wrong-checksum")
    return archive


async def _records(spec: str, scratch: Path, watchdog: _Watchdog) -> list[Any]:
    """The gateway fetches little, but reports no progress: if it is slow, fetch the whole index instead."""
    gateway = rattler.Gateway(cache_dir=scratch / "shards")
    query = gateway.query([CHANNEL], ["noarch"], [spec], recursive=False)
    try:
        return [record for records in await watchdog.watch(query) for record in records]
    except EstanteError:
        if watchdog.abandoned:
            raise
    whole = rattler.fetch_repo_data(
        channels=[rattler.Channel(CHANNEL)],
        platforms=[rattler.Subdir("noarch")],
        cache_path=scratch / "index",
        callback=watchdog.moved,
    )
    with (await watchdog.watch(whole))[0] as index:
        return index.load_matching_records([rattler.MatchSpec(spec)])
