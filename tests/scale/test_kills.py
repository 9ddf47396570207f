import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(not shutil.which("strace"), reason="needs strace")


@pytest.mark.parametrize(
    ("sabotage", "status", "said"),
    [
        pytest.param([], 0, "| all | 8 | 8 | 8 | 8 | 8 | 8 | 8 |", id="as-it-is"),
        pytest.param(["--sabotage", "transactions"], 1, "FAILED info", id="without-transactions"),
    ],
)
def test_a_migration_survives_kills_by_its_transaction(sabotage, status, said):
    command = [sys.executable, "-m", "benchmarks.kills", "8", "--only", "migration", *sabotage]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert (done.returncode, said in done.stdout + done.stderr) == (status, True), done.stderr
