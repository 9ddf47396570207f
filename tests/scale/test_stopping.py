"""Ctrl-C, SIGTERM, SIGKILL and a full disk, on real processes."""

import json
import os
import signal

import psutil
import pytest

from estante import Collection
from estante.formats.output import text_output

resource = pytest.importorskip("resource", reason="needs POSIX signals and limits")

# `estante work`, which does as the test says with the real entry point, console and workers.
COMMAND = """
import signal, sys, time, click, estante
from estante.cli import cli, commands, main
from estante.formats.output import text_output
signal.signal(signal.SIGINT, signal.default_int_handler)

def sleep(batch):
    print(flush=True)
    time.sleep(600)

@click.command()
def work():
    with estante.open_collection(workers=2) as collection, text_output("out.txt"):
        collection.documents.add(estante.Document(str(n), "x" * 400_000) for n in range(20))
        {}

type(cli).get_command = lambda *_: work
sys.argv[1:] = ["work"]
main()
"""
WORKERS = 'list(collection.layers.map(sleep, doing="Sleeping", cost=100))'
ENDLESS = "WITH RECURSIVE n AS (SELECT 1 UNION ALL SELECT 1 FROM n) SELECT count(*) FROM n"


def left(folder):
    return [path.name for path in folder.rglob("*") if path.name != "tmp"]


@pytest.mark.parametrize(
    ("number", "send"),
    [
        pytest.param(signal.SIGINT, os.killpg, id="ctrl-c"),
        pytest.param(signal.SIGTERM, os.kill, id="sigterm"),
        pytest.param(signal.SIGTERM, os.killpg, id="sigterm-to-all"),
    ],
)
@pytest.mark.parametrize("moment", ["workers-starting", "workers-busy"])
def test_a_signal_leaves_no_traceback_worker_or_file(start, until, ended, tmp_path, number, send, moment):
    process = start("-c", COMMAND.format(WORKERS))
    until(lambda: len(psutil.Process(process.pid).children()) >= 3)
    if moment == "workers-busy":
        process.stdout.readline()
    children = psutil.Process(process.pid).children()
    send(process.pid, number)
    _, errors = process.communicate(timeout=60)
    assert process.returncode == 128 + number
    assert "Traceback" not in errors
    until(lambda: all(map(ended, children)))
    assert left(tmp_path) == []


@pytest.mark.parametrize(
    "work",
    [
        pytest.param(
            f'print(flush=True); collection.database.query("{ENDLESS}")', id="in-a-long-call-into-c"
        ),
        pytest.param(
            "try: sleep(0)\n        except BaseException: time.sleep(600)", id="swallowed-by-a-library"
        ),
        pytest.param(
            "try: sleep(0)\n        except BaseException: raise ImportError", id="turned-into-an-error"
        ),
    ],
)
def test_ctrl_c_stops_code_that_does_not_heed_it(start, tmp_path, work):
    process = start("-c", COMMAND.format(work))
    process.stdout.readline()
    process.send_signal(signal.SIGINT)
    _, errors = process.communicate(timeout=60)
    assert (process.returncode, "Traceback" in errors, left(tmp_path)) == (130, False, [])


@pytest.mark.parametrize("module", ["estante.cli.stopping", "click", "estante.cli.options", "sqlite3"])
def test_ctrl_c_during_start_up_is_quiet(start, module):
    script = f"""
import signal, sys
from estante.cli import main
signal.signal(signal.SIGINT, signal.default_int_handler)
sys.addaudithook(lambda event, about: event == "import" and about[0] == "{module}" and signal.raise_signal(2))
main()
"""
    process = start("-c", script, "info", "--collection", "c")
    _, errors = process.communicate(timeout=60)
    assert (process.returncode, "Traceback" in errors) == (130, False)


def test_after_sigkill_the_workers_end_and_the_next_command_clears_up(start, until, ended, tmp_path):
    process = start("-c", COMMAND.format(WORKERS))
    process.stdout.readline()
    children = psutil.Process(process.pid).children()
    while_alive = sorted(left(tmp_path))
    assert start("-c", COMMAND.format("pass")).wait() == 0
    assert sorted(left(tmp_path)) == sorted([*while_alive, "out.txt"])
    process.kill()
    process.wait()
    until(lambda: all(map(ended, children)))
    assert start("-c", COMMAND.format("pass")).wait() == 0
    assert left(tmp_path) == ["out.txt"]


def test_files_of_other_machines_and_programs_are_left(tmp_path):
    names = [".a.csv.estante-00000000-999999999-00000000.partial", "film.partial"]
    for name in names:
        (tmp_path / name).touch()
    with text_output(tmp_path / "a.csv"):
        pass
    assert sorted(left(tmp_path)) == sorted([*names, "a.csv"])


@pytest.mark.parametrize(
    "command",
    [("add", "docs.jsonl"), ("search", "word1"), ("export", "--output", "out"), ("remove", "0")],
    ids=lambda command: command[0],
)
def test_a_full_disk_gives_a_message_and_the_command_can_be_run_again(
    start, run, tmp_path, monkeypatch, command
):
    monkeypatch.chdir(tmp_path)
    records = ({"id": str(n), "text": " ".join(f"word{n * m}" for m in range(200))} for n in range(1000))
    (tmp_path / "docs.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    if command[0] != "add":
        run("add", "docs.jsonl", "--collection", "c", "--language", "en")

    def fill():
        resource.setrlimit(resource.RLIMIT_FSIZE, (900_000, 900_000))

    process = start("-m", "estante", *command, "--collection", "c", preexec_fn=fill)
    _, errors = process.communicate()
    assert (process.returncode, errors.count("\n")) == (2, 1)
    assert "the disk has room" in errors
    assert not list(tmp_path.rglob("*.partial"))
    run(*command, "--collection", "c")
    with Collection("c") as collection:
        assert collection.database.value("PRAGMA integrity_check") == "ok"
        assert len(collection.documents) == 1000 - (command[0] == "remove")
