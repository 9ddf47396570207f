"""Running Tesseract. Pictures go to it through a pipe, so that no page is written to a temporary file."""

import io
import os
import subprocess
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from estante.errors import EstanteError
from estante.formats import job_object, limits

if TYPE_CHECKING:
    from PIL.Image import Image

#: Tesseract's models for the languages that Estante reads. A page is read with all of them at once.
MODELS = ("por", "eng")


class Word(NamedTuple):
    text: str
    #: From 0 to 100.
    confidence: float
    #: The numbers of its block, paragraph and line.
    line: tuple[str, ...]
    width: int
    height: int


class Tesseract:
    """One installation, which several threads may run at once."""

    def __init__(self, program: Path, environment: Mapping[str, str] | None = None) -> None:
        self.program = program
        # Its own threads only slow it down when each core has a page.
        self._environment = {**os.environ, **(environment or {}), "OMP_THREAD_LIMIT": "1"}
        self._running: set[subprocess.Popen[bytes]] = set()
        self._stopped = False

    def works(self) -> bool:
        """Whether it runs, and has every one of `MODELS`."""
        try:
            return set(MODELS) <= set(self._run(["--list-langs"], b"", limits.OCR_SECONDS).split())
        except EstanteError:
            return False

    def words(self, picture: "Image", seconds: float) -> list[Word]:
        """The words of a page in reading order."""
        picture.save(data := io.BytesIO(), "PPM")
        options = ["-l", "+".join(MODELS), "--dpi", "300", "-c", "tessedit_create_tsv=1"]
        table = self._run(["stdin", "stdout", *options], data.getvalue(), seconds)
        rows = [row for line in table.splitlines() if len(row := line.split("\t")) == 12 and row[0] == "5"]
        return [
            Word(row[11].strip(), float(row[10]), tuple(row[2:5]), int(row[8]), int(row[9]))
            for row in rows
            if row[11].strip()
        ]

    def stop(self) -> None:
        """End the pages that are being read, and begin no other."""
        self._stopped = True
        for process in list(self._running):
            process.kill()

    def _run(self, arguments: list[str], data: bytes, seconds: float) -> str:
        try:
            process = subprocess.Popen(
                [self.program, *arguments],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                env=self._environment,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        except OSError as error:
            raise EstanteError("scans.failed", reason=error.strerror) from error
        with process:
            self._running.add(process)
            try:
                job_object.join(job_object.own_job(), process.pid)
                output, complaint = process.communicate(data, 0 if self._stopped else max(0, seconds))
            except subprocess.TimeoutExpired as error:
                raise EstanteError("scans.too-slow", seconds=limits.OCR_SECONDS) from error
            finally:
                process.kill()
                self._running.discard(process)
        if process.returncode:
            reason = complaint.decode(errors="replace").strip().rpartition("\n")[2]
            raise EstanteError("scans.failed", reason=reason or process.returncode)
        return output.decode(errors="replace")
