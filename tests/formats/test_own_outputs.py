"""Outputs stay out of collections, and out of the way of the documents that they lie among."""

import openpyxl
import pytest

import estante
from estante.errors import EstanteError
from estante.formats.own_outputs import is_replaceable
from estante.formats.sources import read_documents
from estante.reports.report import Report

LABELS = ["id", "category", "confidence", "runner_up", "runner_up_confidence", "excerpt"]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "atas").mkdir()
    (tmp_path / "atas" / "a.txt").write_text("A vacina chegou ao posto de saúde.", "utf-8")
    (tmp_path / "assuntos.txt").write_text("Saúde\nEnsino", "utf-8")
    return tmp_path / "atas"


def ids(*sources):
    return [document.id for document in read_documents(sources, skipped=[])]


@pytest.mark.parametrize("place", ["c", "c/derived", "link", "atas/../c/new"])
@pytest.mark.parametrize(
    "command",
    [
        "entities -o {}/x.jsonl",
        "concordance vacina --output {}/x.csv",
        "categorize --report {}/x.html",
        "categorize --save {}/x.model",
        "discourse -o {}/x.txt",
        "thesaurus export -o {}/x.ttl",
    ],
)
def test_no_command_writes_inside_a_collection(run, symlink, folder, command, place):
    estante.open_collection("c", create=True).close()
    if place == "link":
        symlink(folder.parent / "link", "c")
    assert "own folder" in run(*command.format(place).split(), "--collection", "c", status=2).stderr
    assert not list(folder.parent.rglob("x.*"))


def test_nor_inside_one_that_the_same_command_would_make(run, folder):
    assert "own folder" in run("categorize", "atas", "-o", "c/x.csv", "--collection", "c", status=2).stderr
    assert not (folder.parent / "c").exists()


def test_nor_does_the_library(folder):
    with estante.open_collection("c", create=True), pytest.raises(EstanteError, match="own folder"):
        estante.write_table("c/new/x.csv", ["a"], [])
    assert not (folder.parent / "c" / "new").exists()


def test_outputs_in_a_folder_are_mentioned_and_read_only_when_named(run, folder):
    for name in ("l.csv", "l.tsv", "l.xlsx", "l.jsonl"):
        estante.write_table(folder / name, [*LABELS, "text"], [["x", "A", 1, "B", 0, "Era", "Era uma vez."]])
    Report("Título", "", []).write_page(folder / "r.html")
    with estante.open_collection(folder / "c", create=True) as collection:
        estante.add_documents(collection, folder / "a.txt")
        estante.export_collection(collection, folder / "copy")
    said = run("add", folder, "--collection", "d").stderr
    assert all(name in said for name in ("l.csv", "l.tsv", "l.xlsx", "l.jsonl", "r.html", "documents.jsonl"))
    assert ids(folder) == ["a.txt"]
    assert ids(folder, folder / "l.xlsx") == ["a.txt", "x"]


def test_a_workbook_that_someone_saved_is_not_replaced(folder):
    estante.write_table(path := folder / "l.xlsx", [*LABELS, "text"], [["x", "A", 1, "B", 0, "", "Era."]])
    assert is_replaceable(path)
    openpyxl.load_workbook(path).save(path)
    assert (is_replaceable(path), ids(folder)) == (False, ["a.txt"])


def test_a_command_runs_twice_but_replaces_nothing_of_the_users(run, folder):
    command = ["categorize", folder, "--language", "pt", "--categories", "assuntos.txt", "--output"]
    for _ in range(2):
        run(*command, output := folder / "l.csv", "--report", folder / "r.html", "--save", folder / "m.model")
        assert len(output.read_text("utf-8").splitlines()) == 2
    output.write_text(output.read_text("utf-8") + "conferido", "utf-8")
    (mine := folder / "b.csv").write_text("id,text,category\nb,Outra vacina.,Saúde\n", "utf-8")
    for path in (output, mine):
        before = path.read_bytes()
        assert "among the inputs" in run(*command, path, status=2).stderr
        assert path.read_bytes() == before
    assert ids(folder) == ["a.txt", "b"]


def test_plain_text_is_an_output_only_while_it_is_as_written(run, folder):
    for _ in range(2):
        run("discourse", folder, "--language", "pt", "-o", folder / "d.txt")
        assert ids(folder) == ["a.txt"]
    (folder / "d.txt").write_text("Uma ata nova.", "utf-8")
    assert ids(folder) == ["a.txt", "d.txt"]


def test_tagged_documents_are_told_from_a_corpus_of_the_users(folder):
    unnamed = '{"id": "x", "text": "Era.", "entities": []}\n'
    named = (
        '{"id": "y", "text": "Ana", "entities": [{"start": 0, "end": 3, "text": "Ana", "%s": "PESSOA"}]}\n'
    )
    (folder / "ours.jsonl").write_bytes((unnamed + named % "category").encode())
    (folder / "theirs.jsonl").write_bytes((unnamed + named % "label").encode())
    assert ids(folder) == ["a.txt", "x", "y"]
    assert not is_replaceable(folder / "ours.jsonl")
