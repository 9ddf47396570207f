"""The package works away from the checkout."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
PIP = [sys.executable, "-m", "pip", "--quiet"]
ALONE = ["--no-deps", "--no-build-isolation", "--no-index"]


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_installed_elsewhere(tmp_path, source):
    if source == "wheel":
        subprocess.run([*PIP, "wheel", *ALONE, "--wheel-dir", tmp_path, ROOT], check=True)
        (package,) = tmp_path.glob("*.whl")
    elif (ROOT / ".git").exists() and shutil.which("git"):
        package = f"git+{ROOT.as_uri()}"
    else:
        pytest.skip("needs git, and a checkout")
    subprocess.run(
        [*PIP, "install", *ALONE, "--no-compile", "--target", tmp_path / "site", package], check=True
    )

    def python(*arguments):
        environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
        return subprocess.check_output(
            [sys.executable, *arguments], cwd=tmp_path, env=environment, encoding="utf-8"
        )

    assert str(tmp_path) in python("-c", "import estante; print(estante.__file__)")
    assert "report.html" in python("-m", "estante", "demo")
    assert "LOCAL" in python("-m", "estante", "entities", "estante-demo/noticias", "--format", "jsonl")
