"""Fetching a spaCy model from conda-forge: the only use that the default install makes of the network."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

from rattler import Client, Gateway, package_streaming

from estante.errors import EstanteError
from estante.progress import Advance, log, track

CHANNEL = "conda-forge"
VERSIONS = "3.8.*"


def fetch_model(name: str, target: Path) -> None:
    """Put the model at `target`, whole and verified, or leave nothing."""
    log.info("Fetching the language model %s. This happens once.", name)
    target.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix="estante-") as scratch:
        # A thread of its own, because the caller may be inside an event loop already (a notebook).
        thread = ThreadPoolExecutor(1)
        try:
            archive = thread.submit(
                copy_context().run, lambda: asyncio.run(_download(name, Path(scratch)))
            ).result()
        except Exception as error:  # py-rattler's errors share no narrower base
            raise EstanteError(
                f"Could not fetch the language model {name} from {CHANNEL} ({str(error).splitlines()[0]}). "
                f"Connect to the internet and try again, or run `estante fetch` on another computer, "
                "copy the folder that it prints to this one and add --language-model FOLDER."
            ) from error
        finally:
            thread.shutdown(wait=False)
        with TemporaryDirectory(prefix=".", dir=target.parent) as unpacked:
            package_streaming.extract(archive, Path(unpacked))
            try:
                next(Path(unpacked).glob("site-packages/*/*/config.cfg")).parent.rename(target)
            except OSError:
                if not target.is_dir():  # else another process fetched it meanwhile
                    raise


async def _download(name: str, scratch: Path) -> Path:
    gateway = Gateway(cache_dir=scratch / "index")
    found = await gateway.query([CHANNEL], ["noarch"], [f"spacy-model-{name} {VERSIONS}"], recursive=False)
    records: list[Any] = [record for records in found for record in records]
    if not records:
        raise LookupError("the channel does not list it")
    record = max(records, key=lambda record: (record.version, record.build_number))
    archive = scratch / Path(record.file_name).name
    with archive.open("wb") as file, track(f"Fetching {name}", record.size) as advance:
        sink = _Sink(file, advance)
        await package_streaming.download_to_writer(Client(), record.url, sink)
    if sink.digest.digest() != record.sha256:
        raise ValueError("the download does not match its checksum")
    return archive


class _Sink:
    def __init__(self, file: BinaryIO, advance: Advance) -> None:
        self._file, self._advance, self.digest = file, advance, sha256()

    def write(self, chunk: bytes) -> int:
        self.digest.update(chunk)
        self._advance(len(chunk))
        return self._file.write(chunk)
