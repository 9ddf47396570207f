"""Where Tesseract comes from: the system, or conda-forge, once."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock

from estante.cache import cache_folder
from estante.errors import EstanteError
from estante.formats.scans.tesseract import Tesseract
from estante.progress import inform

#: Names the program to use. No other is then looked for or fetched, so "none" turns OCR off.
VARIABLE = "ESTANTE_TESSERACT"
_PACKAGE = "tesseract 5.*"
#: Installers leave it in these folders, which a program started from an icon may not have on its path.
_FOLDERS = (
    "%ProgramFiles%/Tesseract-OCR",
    "%ProgramFiles(x86)%/Tesseract-OCR",
    "%LOCALAPPDATA%/Programs/Tesseract-OCR",
    "%LOCALAPPDATA%/Tesseract-OCR",
    "/opt/homebrew/bin",
    "/usr/local/bin",
    "/opt/local/bin",
)
_WHOLE = ".whole"


def find_tesseract() -> Tesseract:
    """One that has the languages' models. It is fetched if this computer has none."""
    if named := os.environ.get(VARIABLE):
        if not (tesseract := Tesseract(Path(named))).works():
            raise EstanteError("scans.not-usable", program=named, variable=VARIABLE)
        return tesseract
    prefix = cache_folder() / "tesseract"
    if found := next((tesseract for tesseract in _installed(prefix) if tesseract.works()), None):
        return found
    _fetch(prefix)
    if not (tesseract := _fetched(prefix)).works():
        raise EstanteError("scans.not-usable", program=tesseract.program, variable=VARIABLE)
    return tesseract


def _installed(prefix: Path) -> Iterator[Tesseract]:
    folders = [*os.get_exec_path(), *map(os.path.expandvars, _FOLDERS)]
    # Windows would also look in the current folder, which may be a stranger's documents.
    programs = (shutil.which(Path(folder, "tesseract")) for folder in folders if Path(folder).is_absolute())
    yield from (Tesseract(Path(program)) for program in dict.fromkeys(programs) if program)
    if (prefix / _WHOLE).exists():
        yield _fetched(prefix)


def _fetched(prefix: Path) -> Tesseract:
    program = prefix / ("Library/bin/tesseract.exe" if os.name == "nt" else "bin/tesseract")
    models = next(
        (x for x in (prefix / "share/tessdata", prefix / "Library/share/tessdata") if x.is_dir()), prefix
    )
    path = os.pathsep.join([str(program.parent), str(prefix), *os.get_exec_path()])
    return Tesseract(program, {"TESSDATA_PREFIX": str(models), "PATH": path})


def _fetch(prefix: Path) -> None:
    """Packages note the folder that they are put in, so it cannot be filled elsewhere and renamed."""
    from estante import conda

    try:
        prefix.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(prefix.with_suffix(".lock")):
            if not (prefix / _WHOLE).exists():  # else another process fetched it meanwhile
                inform("scans.fetching-once")
                shutil.rmtree(prefix, ignore_errors=True)
                conda.install(_PACKAGE, prefix, "Tesseract")
                (prefix / _WHOLE).touch()
    except (conda.FetchError, OSError) as error:
        raise EstanteError("scans.not-fetched", channel=conda.CHANNEL, reason=error) from error
