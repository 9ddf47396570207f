"""Migration, backups, privacy, and collections that cannot be written to."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import count
from pathlib import Path

import pytest

import estante
from estante import Document, EstanteError
from estante.collection import Collection, database

FIXTURES = Path(__file__).parents[1] / "fixtures"
CORRECTIONS = {"d0": "Economia", "d11": ""}
posix = pytest.mark.skipif(os.name != "posix", reason="needs file modes")


@pytest.fixture
def old(tmp_path):
    return shutil.copytree(FIXTURES / "format-1" / "collection", tmp_path / "old")


def dump(folder, sql=None):
    with closing(sqlite3.connect(folder / database.FILE_NAME)) as connection:
        return connection.execute(sql).fetchall() if sql else list(connection.iterdump())


def test_a_migrated_a_kept_and_a_new_collection_have_one_schema(old, collection, tmp_path):
    Collection(old).close()
    kept = shutil.copytree(FIXTURES / f"format-{database.FORMAT}" / "collection", tmp_path / "kept")
    schema = "SELECT name, sql FROM sqlite_master ORDER BY name"
    assert dump(old, schema) == dump(collection.path, schema) == dump(kept, schema)


@pytest.mark.parametrize("statement", ["CREATE TABLE additions", "CREATE TABLE sheets", "user_version = "])
def test_a_killed_migration_changes_nothing(old, statement):
    before = dump(old)
    code = (
        "import os, sys; from estante.collection import Collection, database\n"
        "query = database.Database.query\n"
        "database.Database.query = lambda *a: (query(*a), sys.argv[2] in a[1] and os._exit(9))[0]\n"
        "Collection(sys.argv[1])"
    )
    assert subprocess.run([sys.executable, "-c", code, old, statement]).returncode == 9
    assert dump(old) == before
    with Collection(old) as collection:
        assert collection.labels.corrections() == CORRECTIONS


def test_several_may_migrate_at_once(old):
    def identity(_):
        with Collection(old) as collection:
            assert collection.labels.corrections() == CORRECTIONS
            return collection.database.setting("identity")

    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(identity, range(4)))) == 1


@posix
def test_a_collection_is_private(old, tmp_path):
    (existing := tmp_path / "existing").mkdir(mode=0o755)
    for folder in (old, existing, tmp_path / "new"):
        with estante.open_collection(folder, create=True) as collection:
            estante.add_documents(collection, [Document("a", "Um texto.")])
            assert [path.stat().st_mode & 0o077 for path in (folder, *folder.glob("estante.*"))] == [0] * 4


def refusal(collection, folder):
    before = {path: path.read_bytes() for path in folder.iterdir()}
    with pytest.raises(EstanteError) as raised:
        estante.export_collection(collection, folder)
    assert {path: path.read_bytes() for path in folder.iterdir()} == before
    return raised.value.code


def test_an_export_is_replaced_only_by_its_own_collection_or_an_heir(collection, tmp_path):
    collection.labels.correct({"a": "A"})
    estante.export_collection(collection, out := tmp_path / "out")
    collection.database.rewrite()
    with Collection(shutil.copytree(collection.path, tmp_path / "copy")) as copy, Collection() as other:
        assert refusal(other, out) == "collection.export-of-another"
        collection.labels.correct({"a": "B"})
        estante.export_collection(collection, out)
        assert refusal(copy, out) == "collection.export-has-more"
        estante.add_documents(other, out)
        estante.export_collection(other, out)


def test_an_export_of_format_1_is_replaced_only_by_who_has_all_of_it(old, collection, tmp_path):
    out = shutil.copytree(FIXTURES / "format-1" / "export", tmp_path / "out")
    assert refusal(collection, out) == "collection.export-has-more"
    with Collection(old) as own:
        own.labels.undo("d11")
        assert refusal(own, out) == "collection.export-has-more"
        own.labels.correct({"d11": ""})
        estante.export_collection(own, out)


def test_a_backup_is_whole_wherever_exporting_again_stops(collection, tmp_path, monkeypatch):
    collection.labels.correct({"a": "old"})
    estante.export_collection(collection, first := tmp_path / "first")
    collection.documents.add([Document("h", "text h")])
    collection.labels.correct({"a": "new"})
    replace, seen = os.replace, set()

    def copying(source, target):
        shutil.copytree(first, tmp_path / f"stopped{next(numbers)}")
        replace(source, target)

    with monkeypatch.context() as patch:
        numbers = count()
        patch.setattr(os, "replace", copying)
        estante.export_collection(collection, first)
    for stopped in tmp_path.glob("stopped*"):
        with Collection() as restored:
            estante.add_documents(restored, stopped)
            seen.add((len(restored.documents), restored.labels.corrections()["a"]))
        estante.export_collection(collection, stopped)
        assert not (stopped / ".estante-next").exists()
    assert seen == {(7, "old"), (8, "new")}


def test_answers_that_were_set_aside_travel(collection, tmp_path):
    collection.labels.correct({"a": "A"})
    estante.add_documents(collection, [Document("a", "Outra coisa.")], replace=True)
    estante.export_collection(collection, tmp_path / "out")
    with Collection() as other:
        for _ in range(2):
            estante.add_documents(other, tmp_path / "out")
        assert other.labels.corrections() == {}
        assert estante.add_documents(other, [Document("z", "text a")]).brought_back == 1
        assert other.labels.corrections() == {"z": "A"}


#: It works first on a copy that it can write to, so that all is imported before root gives up its rights.
READER = """
import json, os, sys, estante, psutil
def use(folder, out):
    with estante.open_collection(folder) as c:
        estante.export_collection(c, out)
        found = [estante.describe_collection(c).documents, c.labels.corrections()]
        found.append(c.labels.of(["d8"])["d8"].category)
        found += [estante.search_collection(c, "vacina").total, estante.concordance(c, "vacina").total]
        errors = []
        for write in (lambda: c.labels.correct({"d1": ""}), lambda: estante.remove_documents(c, "d1"),
                      lambda: estante.add_documents(c, [estante.Document("x", "y")])):
            try: write()
            except estante.EstanteError as error: errors.append(error.code)
        return found, errors
expected, _ = use("writable", "out/first")
if os.getuid() == 0:
    os.setgid(65534); os.setuid(65534)
print(json.dumps([expected, *(use(name, f"out/{name}") for name in ("old", "fresh", "stale"))]))
"""


@posix
def test_a_read_only_collection_can_be_read():
    with tempfile.TemporaryDirectory() as name:
        (root := Path(name)).chmod(0o755)
        (root / "out").mkdir()
        (root / "out").chmod(0o777)
        for each in ("writable", "old", "fresh", "stale"):
            shutil.copytree(FIXTURES / "format-1" / "collection", root / each)
        with Collection(root / "fresh") as fresh, Collection(root / "stale") as stale:
            estante.build(fresh, "index")
            texts = [Document(each.id, each.text) for each in stale.documents]
            stale.documents.add(Document(each.id, each.text.replace("acina", "")) for each in texts)
            estante.build(stale, "index")
            stale.documents.add(each for each in texts if "acina" in each.text)
        for each in ("old", "fresh", "stale"):
            for path in (root / each, *(root / each).rglob("*")):
                path.chmod(0o555 if path.is_dir() else 0o444)
        done = subprocess.run([sys.executable, "-c", READER], cwd=root, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    expected, *results = json.loads(done.stdout)
    assert expected[:3] == [12, CORRECTIONS, "Esporte"] and all(expected[3:])
    assert results == [[expected, ["collection.read-only"] * 3]] * 3
