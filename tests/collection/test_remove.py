import json
import shutil
import sqlite3
import zipfile
from contextlib import closing, suppress
from zlib import decompress
from zlib import error as not_compressed

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import estante
from estante import Document, EstanteError
from estante.collection import Collection, Layer, documents
from estante.collection.database import Database
from estante.collection.erasure import Eraser
from estante.collection.parts import Parts
from estante.errors import BusyError
from estante.thesaurus.judging.model import Proposal
from estante.thesaurus.judging.store import Judgements

SECRET = (
    "O médico Xurzuk Almeida receitou o xurzuko ao paciente do hospital. O xurzuko é um remédio novo. "
    "Ele disse que o xurzuko cura a doença. Remédios como o xurzuko e a vacina são caros. " * 4
)


def contents(path):
    """A file's bytes, and all that is compressed in it."""
    yield path.read_bytes()
    if path.suffix == ".parquet":
        sink, table = pa.BufferOutputStream(), pq.read_table(path)
        with pa.ipc.new_stream(sink, table.schema) as writer:  # with the dictionaries' unused words
            writer.write_table(table)
        yield sink.getvalue().to_pybytes()
    elif path.suffix == ".sqlite":
        with closing(sqlite3.connect(f"file:{path}?immutable=1", uri=True)) as connection:
            for (name,) in connection.execute(
                "SELECT name FROM sqlite_master WHERE rootpage AND type = 'table'"
            ):
                for cell in (cell for row in connection.execute(f"SELECT * FROM {name}") for cell in row):
                    with suppress(TypeError, not_compressed):
                        yield decompress(cell)
    elif zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            yield from map(archive.read, archive.namelist())


def traces(folder):
    """The places under a folder that hold the secret word."""
    files = [path for path in folder.rglob("*") if path.is_file()]
    found = [path for path in files if any(b"urzuk" in data.lower() for data in contents(path))]
    return {"/".join(path.relative_to(folder).parts[:2]) for path in found}


def test_no_file_keeps_the_text_and_everything_rebuilds(run, tmp_path, monkeypatch):
    monkeypatch.setattr(documents, "SHARD_DOCUMENTS", 20)
    estante.write_demo(tmp_path)
    (source := tmp_path / "few").mkdir()
    for path in sorted(tmp_path.glob("noticias/*"))[:59]:
        shutil.copy(path, source)
    where = ("--collection", folder := tmp_path / "c")
    (source / "010-xurzuk.txt").write_text("Xurzuk vendeu o xurzuko na feira.")  # among others
    (source / "xurzuk.txt").write_text("Um xurzuko antigo.")
    run("add", source, *where)
    (source / "xurzuk.txt").write_text(SECRET + "Fim.")  # alone in its shard, and a second version
    run("add", source, *where, "--replace")
    commands = [
        ("categorize", "--categories", tmp_path / "categorias.txt"),
        ("search", "vacina", "--expand"),
        ("concordance", "remédio", "--match", "lemma"),
        ("discourse", "--format", "json"),
        ("entities", "--format", "jsonl"),
        ("entities", "list"),
        ("thesaurus", "build"),
    ]
    for command in commands:
        run(*command, *where)
    with Collection(folder) as collection:
        collection.labels.correct({"xurzuk.txt": "Saúde", "001.txt": "Cultura"})
    before = traces(folder)
    assert {"estante.sqlite", "layers/tokens", "derived/categorizer.model"} < before

    assert json.loads(run("remove", "xurzuk.txt", "010-xurzuk.txt", *where, "--json").stdout)["removed"] == 2
    assert traces(folder) == set()
    assert not any("urzuk" in run(*command, *where).output for command in commands)
    assert traces(folder) == set()
    assert run("export", "--what", "corrections", *where).stdout == "id,category\n001.txt,Cultura\n"


@pytest.fixture
def secret(collection, words):
    collection.database.query("PRAGMA secure_delete = OFF")  # as most builds of SQLite have it
    collection.documents.add([Document("b", SECRET)])
    words.of(collection)
    collection.derived("index").write_text(SECRET)
    assert traces(collection.path) >= {"layers/words", "derived/index"}
    return collection.path


@pytest.mark.parametrize("then", [("remove", "b"), ("info",)], ids=["run-again", "any-command"])
@pytest.mark.parametrize(
    "step", [(Eraser, "_erase"), (Parts, "save"), (Parts, "sweep"), (Database, "rewrite")], ids=lambda x: x[1]
)
def test_an_interrupted_removal_is_finished(collection, secret, words, run, monkeypatch, step, then):
    def stop(*arguments):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(*step, stop)
        collection.remove(["b"])
    assert traces(secret)
    assert "Finishing a removal" in run(*then, "--collection", secret).stderr
    assert traces(secret) == set()
    assert list(words.of(collection)) == list("acdefg")
    assert len(words.computed) == 7


def test_a_removal_that_cannot_be_finished_leaves_the_collection_usable(collection, secret, run, monkeypatch):
    def full(*arguments):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Parts, "save", full)
    assert "not yet erased" in run("remove", "b", "--collection", secret, status=2).stderr
    result = run("info", "--json", "--collection", secret)
    assert json.loads(result.stdout)["documents"] == 6
    assert "not yet erased" in result.stderr


def test_a_word_left_only_in_a_dictionary_is_erased(collection, secret, words, monkeypatch):
    def as_released(table):
        pq.write_table(pa.table(table), sink := pa.BufferOutputStream())
        return bytes(sink.getvalue())

    def only_text(batch):
        table = batch.tables["words"]
        return table.take(np.flatnonzero(table["doc"].to_numpy() != collection.documents["b"].key))

    with monkeypatch.context() as patch:
        patch.setattr("estante.collection.parquet.encode", as_released)
        collection.layers.product(Layer("some", "1", only_text, "Choosing", 0, needs=(words.layer,))).build()
    assert "layers/some" in traces(secret)
    collection.remove(["b"])
    assert traces(secret) == set()


def test_nothing_is_removed_while_another_command_builds(collection, other):
    with other.locks.hold("index"), pytest.raises(BusyError):
        collection.remove(["a"])
    assert "a" in collection.documents


def test_an_unknown_id_removes_nothing(collection, run):
    assert "'z'" in run("remove", "a", "z", "--collection", collection.path, status=2).stderr
    assert "a" in collection.documents
    with pytest.raises(EstanteError, match="no document"):
        collection.documents["z"]


@pytest.mark.parametrize(
    ("name", "text"),
    [("ids.txt", "a\r\n\r\n c \r\n"), ("ids.csv", "ID;category\na;X\nc;Y\n"), ("ids.csv", "id\na\nc\na\n")],
)
def test_ids_come_from_a_file(collection, run, tmp_path, name, text):
    (tmp_path / name).write_text(text, "utf-8-sig")
    run("remove", "g", "--ids", tmp_path / name, "--collection", collection.path)
    assert [document.id for document in collection.documents] == list("bdef")


def test_its_terms_leave_the_study_unless_they_were_judged(collection, secret, caplog):
    study = Judgements(collection.database)
    study.propose(Proposal("text", term, "t1", 1, "text", term) for term in ["xurzuko", "vacina", "a"])
    study.record("Judge", "text", "vacina", "similar", None)
    estante.remove_documents(collection, "b")
    assert [proposal.related for proposal in study.proposals()] == ["a", "vacina"]
    assert len(study.judgements()) == 1
    assert caplog.messages == ["These terms of the removed text stay, as they have verdicts: vacina."]
    assert traces(secret) == set()
