"""Commands as they are typed on Windows, whose shells neither expand wildcards nor know single quotes."""

import json
import subprocess
import sys

import pytest

import estante
from estante.cli import _run, commands


@pytest.mark.parametrize(
    ("command", "typed", "expected"),
    [
        ("search", "ata*", ["ata*"]),
        ("concordance", "ata*", ["ata*"]),
        ("add", "ata*", ["ata1.txt", "ata[1].txt"]),
        ("add", "ata[1]*", ["ata[1].txt"]),
        ("add", "lei*", ["lei*"]),
        ("remove", "ata[1].txt", ["ata[1].txt"]),
    ],
)
def test_stars_stand_for_files_except_in_a_query_and_brackets_never(
    monkeypatch, tmp_path, command, typed, expected
):
    for name in ("ata1.txt", "ata[1].txt"):
        (tmp_path / name).touch()
    given = []
    with monkeypatch.context() as patch:
        patch.chdir(tmp_path)
        patch.setattr(commands.cli, "main", lambda arguments, name: given.extend(arguments))
        patch.setattr(sys, "argv", ["estante", command, typed])
        patch.setattr(sys, "platform", "win32")
        _run()
    assert sorted(given[1:]) == expected


@pytest.mark.parametrize("locale", ["en", "pt"])
def test_the_examples_of_search_s_help_work_in_the_system_s_shell(run, monkeypatch, tmp_path, locale):
    """That is cmd.exe on Windows, and sh elsewhere."""
    texts = {
        "phrase": "Vazaram dados pessoais.",
        "excluded": "Vazaram dados pessoais de saúde.",
        "apart": "Os dados não são pessoais.",
        "near": "A licitação teve fraude.",
        "also-near": "Um cartel de licitantes.",
        "far": "A licitação do ano passado correu bem e não teve fraude.",
    }
    with estante.open_collection(tmp_path / "c", create=True, language="pt") as collection:
        estante.add_documents(collection, [estante.Document(*each) for each in texts.items()])
    monkeypatch.setenv("ESTANTE_LOCALE", locale)
    lines = map(str.strip, run("search", "--help").stdout.splitlines())
    queries = [line.removeprefix("estante search ") for line in lines if line.startswith("estante search ")]

    def found(query):
        command = f'"{sys.executable}" -m estante search {query} --collection c --json'
        report = json.loads(subprocess.check_output(command, shell=True, cwd=tmp_path))
        return {hit["id"] for hit in report["hits"]}

    assert list(map(found, [*queries, '"«dados pessoais» -saúde"'])) == [
        {"phrase"},
        {"near", "also-near"},
        {"phrase"},
    ]
