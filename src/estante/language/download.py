"""Fetching a spaCy model."""

from pathlib import Path
from tempfile import TemporaryDirectory

from estante import conda
from estante.errors import EstanteError
from estante.progress import inform

VERSIONS = "3.8.*"


def fetch_model(name: str, target: Path) -> None:
    """Put the model at `target`, whole and verified, or leave nothing."""
    inform("language.fetching-once", model=name)
    target.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".", dir=target.parent) as unpacked:
        try:
            conda.unpack(f"spacy-model-{name} {VERSIONS}", Path(unpacked), name)
        except conda.FetchError as error:
            raise EstanteError(
                "language.not-fetched", model=name, channel=conda.CHANNEL, reason=error
            ) from error
        try:
            next(Path(unpacked).glob("site-packages/*/*/config.cfg")).parent.rename(target)
        except OSError:
            if not target.is_dir():  # else another process fetched it meanwhile
                raise
