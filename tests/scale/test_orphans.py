"""What a killed command leaves, on every system."""

import psutil
import pytest

from estante.collection import pool

# The child says who it is, and then never ends.
CHILD = "import os, pathlib, time; pathlib.Path('pid').write_text(str(os.getpid())); time.sleep(600)"
PARENTS = {
    "worker": f"from estante.collection.pool import Pool; Pool(1).submit(exec, {CHILD!r}, {{}}).result()",
    "reader": "from pathlib import Path; from estante.formats.isolation import Readers\n"
    f"readers = Readers(1); list(readers.submit(Path('x'), exec, {CHILD!r}, {{}}).results())",
}
FOLDER = """
import os
from estante.formats.output import temporary_folder
with temporary_folder("copies") as folder:
    (folder / "copy.txt").write_text("segredo")
    print(os.getpid(), flush=True)
    input()
"""


@pytest.mark.parametrize("parent", PARENTS)
def test_a_child_ends_with_its_killed_parent(start, until, ended, tmp_path, parent):
    process = start("-c", f"import os; print(os.getpid(), flush=True)\n{PARENTS[parent]}")
    file = tmp_path / "pid"
    child = psutil.Process(int(until(lambda: file.exists() and file.read_text())))
    psutil.Process(int(process.stdout.readline())).kill()  # on Windows, `process` is only a launcher
    until(lambda: ended(child))


def test_the_copies_of_a_killed_command_go_with_the_next_and_those_of_a_live_one_stay(start, tmp_path):
    process = start("-c", FOLDER)
    pid = int(process.stdout.readline())
    start("-c", FOLDER).communicate("\n")
    assert len(list(tmp_path.rglob("copy.txt"))) == 1
    psutil.Process(pid).kill()
    process.wait()
    start("-c", FOLDER).communicate("\n")
    assert not list((tmp_path / "tmp").iterdir())


def test_the_default_number_of_workers_fits_the_memory(monkeypatch):
    monkeypatch.setattr(pool.loky, "cpu_count", lambda: 16)
    memory = psutil.virtual_memory()._replace(total=8 * 2**30)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: memory)
    assert pool.default_size() == 5
