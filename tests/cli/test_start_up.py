"""The commands that answer at once load no library that they do not use."""

import subprocess
import sys

import pytest

import estante

SCRIPT = """
import sys
from estante.cli import cli
cli(sys.argv[1:], standalone_mode=False)
sys.exit(sorted({"chardet", "lxml", "narwhals", "numpy", "arro3", "rich", "spacy"} & set(sys.modules)) or 0)
"""


@pytest.mark.parametrize("words", [["info"], ["search", "vacina"]], ids=" ".join)
def test_a_quick_command_imports_little(run, tmp_path, words):
    with estante.open_collection(tmp_path, create=True, language="pt") as collection:
        collection.documents.add([estante.Document("a", "A vacina chegou ao hospital.")])
    arguments = [*words, "--collection", tmp_path]
    run(*arguments)
    done = subprocess.run([sys.executable, "-c", SCRIPT, *arguments], capture_output=True, encoding="utf-8")
    assert (done.returncode, done.stderr) == (0, "")
