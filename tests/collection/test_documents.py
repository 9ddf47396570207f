import json
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

import estante
from estante import Document, EstanteError
from estante.collection import Changes, Collection
from estante.collection.database import FILE_NAME, FORMAT


def texts(collection):
    return [(document.id, document.text) for document in collection.documents]


def test_adding_again_changes_nothing(collection):
    before = list(collection.documents), collection.documents.shards()
    changes = collection.documents.add(Document(id_, f"text {id_}") for id_ in "gfedcba")
    assert changes == Changes(unchanged=7)
    assert (list(collection.documents), collection.documents.shards()) == before


def test_a_changed_text_keeps_its_place_and_touches_only_its_shard(collection):
    revision, key = collection.documents.revision, collection.documents["e"].key
    assert collection.documents.add([Document("e", "new")]) == Changes(replaced=1)
    assert texts(collection)[3:6] == [("d", "text d"), ("e", "new"), ("f", "text f")]
    assert [(x.number, x.documents, x.characters) for x in collection.documents.shards(revision)] == [
        (1, 3, 15)
    ]
    assert collection.documents.by_keys([key]) == []


def test_changed_metadata_makes_nothing_stale(collection):
    revision = collection.documents.revision
    assert collection.documents.add([Document("a", "text a", {"year": 1994})]) == Changes(replaced=1)
    assert collection.documents["a"].metadata == {"year": 1994}
    assert collection.documents.revision == revision


def test_new_documents_fill_the_last_shard_first(collection):
    collection.documents.add(Document(id_, "x") for id_ in "hij")
    assert [shard.documents for shard in collection.documents.shards()] == [3, 3, 3, 1]


def test_an_empty_cell_of_a_data_frame_is_null(collection):
    collection.documents.add([Document("h", "x", {"year": float("nan"), "more": [float("inf"), 1]})])
    assert collection.documents["h"].metadata == {"year": None, "more": [None, 1]}
    assert collection.documents.metadata_keys() == ["year", "more"]


@pytest.mark.parametrize(
    ("document", "message"),
    [
        pytest.param(Document(1, "x"), "both strings", id="numeric-id"),
        pytest.param(Document("", "x"), "needs an id", id="empty-id"),
        pytest.param(Document("h", b"x"), "both strings", id="bytes"),
        pytest.param(Document("h\0i", "x"), "null character", id="null-in-id"),
        pytest.param(Document("h", "caf\udce9"), "not valid Unicode", id="lone-surrogate"),
    ],
)
def test_a_document_that_cannot_be_stored_is_refused(collection, document, message):
    with pytest.raises(EstanteError, match=message):
        collection.documents.add([document])
    assert len(collection.documents) == 7


def test_the_command_adds_replaces_and_leaves(run, tmp_path):
    (source := tmp_path / "in").mkdir()
    for name in "ab":
        (source / f"{name}.txt").write_text(name)
    add = ("add", source, "--collection", tmp_path / "c", "--json")
    rest = {"skipped": [], "set_aside": 0, "brought_back": 0, "incomplete": []}
    assert json.loads(run(*add).stdout) == {"added": 2, "replaced": 0, "unchanged": 0, **rest}
    (source / "a.txt").write_text("A.")
    (source / "c.txt").write_text("c")
    assert json.loads(run(*add).stdout) == {"added": 1, "replaced": 1, "unchanged": 1, **rest}


def test_a_folder_of_other_files_does_not_become_a_collection(tmp_path):
    (tmp_path / "thesis.docx").write_text("mine")
    with pytest.raises(EstanteError, match="already holds other files"):
        Collection(tmp_path, create=True)
    with pytest.raises(EstanteError, match="is not a collection"):
        Collection(tmp_path / "absent")
    assert [path.name for path in tmp_path.iterdir()] == ["thesis.docx"]


@pytest.mark.parametrize(
    "command", [["info"], ["remove", "a"], ["export"], ["search", "text"], ["add", "-", "--language", "pt"]]
)
def test_a_newer_format_is_refused_untouched(collection, run, command):
    collection.close()
    with closing(sqlite3.connect(collection.path / FILE_NAME)) as connection:
        connection.execute(f"PRAGMA user_version = {FORMAT + 1}")
    before = {path: path.read_bytes() for path in collection.path.rglob("*")}
    result = run(*command, "--collection", collection.path, status=2, stdin="more")
    assert "newer Estante" in result.stderr
    assert {path: path.read_bytes() for path in collection.path.rglob("*")} == before


def test_a_damaged_database_is_named(collection, run):
    collection.close()
    (collection.path / FILE_NAME).write_bytes(b"not a database" * 100)
    assert "estante.sqlite is damaged" in run("info", "--collection", collection.path, status=2).stderr


def test_a_temporary_collection_is_private_and_goes():
    with estante.open_collection() as collection:
        assert sys.platform == "win32" or collection.path.stat().st_mode & 0o077 == 0
    assert not collection.path.exists()


_ADDER = """
import sys
from estante import Collection, Document
print(flush=True)
for folder in sys.stdin:
    with Collection(folder.strip(), create=True) as collection:
        for number in range(5):
            collection.documents.add(Document(f"{name}{number}", "text") for name in (sys.argv[1], "all"))
    print(flush=True)
"""


def test_processes_make_and_fill_one_collection_at_once(tmp_path):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    adders = [subprocess.Popen([sys.executable, "-c", _ADDER, name], **pipes) for name in "xyz"]
    assert [adder.stdout.readline() for adder in adders] == ["\n"] * 3
    for folder in (tmp_path / str(number) for number in range(10)):
        for adder in adders:
            print(folder, file=adder.stdin)
        assert [adder.stdout.readline() for adder in adders] == ["\n"] * 3
        with Collection(folder) as collection:
            assert len(collection.documents) == len(texts(collection)) == 20
    for adder in adders:
        adder.communicate()
