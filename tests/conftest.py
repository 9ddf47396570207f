import os
from contextlib import suppress
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from estante.cli import cli

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ["ESTANTE_LOCALE"] = "en"

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

ROOT = Path(__file__).resolve().parents[1]


@pytest.fixture(scope="session")
def data():
    """The folder of public evaluation data; a test that asks for it is skipped where it is absent."""
    folder = Path(os.environ.get("ESTANTE_DATA", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("needs the evaluation data: set ESTANTE_DATA to its folder")
    return folder


@pytest.fixture
def symlink():
    """Make a symbolic link, or skip: Windows may ask for a privilege, and Wine only pretends to make one."""

    def make(path, target):
        with suppress(OSError):
            path.symlink_to(target)
        if os.name == "nt" and not path.is_symlink():
            pytest.skip("needs symbolic links")
        assert path.is_symlink()

    return make


@pytest.fixture
def run():
    """Run `estante ARGUMENTS...` in this process and check its exit status."""

    def invoke(*arguments, status=0, stdin=None):
        result = CliRunner().invoke(cli, list(map(str, arguments)), input=stdin, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return invoke
