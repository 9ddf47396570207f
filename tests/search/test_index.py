import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

import estante
from estante.collection import derived, documents
from estante.search import indexing

WORDS = ["voto", "votos", "lei", "de", "casa", "obras", "praça"]
TEXTS = {f"d{n}": " ".join(WORDS[n * step % 7] for step in range(1, 3 + n % 5)) for n in range(40)}


@pytest.fixture(autouse=True)
def small_shards(monkeypatch):
    monkeypatch.setattr(documents, "SHARD_DOCUMENTS", 2)


@pytest.fixture
def counted(monkeypatch):
    """The keys of the documents that are read for the index."""
    keys, count = [], indexing.read_shard
    monkeypatch.setattr(
        indexing, "read_shard", lambda code, batch: keys.extend(batch.keys) or count(code, batch)
    )
    return keys


def answers(collection):
    searches = [
        {hit.id: round(hit.score, 9) for hit in estante.search_collection(collection, query, limit=99).hits}
        for query in [*WORDS, '"lei de"', "novidade"]
    ]
    found = estante.concordance(collection, "voto")
    return [found.lines, found.forms, found.collocates, *searches]


def test_an_updated_index_equals_a_new_one(make):
    collection = make(TEXTS)
    before = answers(collection)
    changes = {"d3": "novidade", "d4": "", "d39": "lei de obras", "new": "voto novidade", "newer": "de"}
    estante.add_documents(collection, [estante.Document(*item) for item in changes.items()], replace=True)
    assert before != answers(collection) == answers(make(TEXTS | changes, name="fresh"))


def test_only_changed_shards_are_read(make, counted):
    collection = make(TEXTS)
    answers(collection)
    counted.clear()
    estante.add_documents(collection, [estante.Document("new", "novidade")])
    assert answers(collection)[-1].keys() == {"new"}
    assert counted == [41]


def test_a_removed_text_leaves_no_trace(make):
    collection = make(TEXTS | {"secret": "xyzzy"})
    assert estante.search_collection(collection, "xyzzy").total == 1
    collection.remove(["secret"])
    assert estante.search_collection(collection, "xyzzy").total == 0
    assert not [
        path for path in collection.path.rglob("*") if path.is_file() and b"xyzzy" in path.read_bytes()
    ]


def test_an_interrupted_build_goes_on(make, counted, monkeypatch):
    collection, write = make(TEXTS), indexing.write_shards

    def failing(language, connection, parts):
        parts = list(parts)
        write(language, connection, parts)
        if parts[-1][0] == 15:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(derived, "COMMIT_SECONDS", 0)
        patch.setattr(indexing, "write_shards", failing)
        answers(collection)
    counted.clear()
    resumed = answers(collection)
    assert counted == list(range(31, 41))
    assert resumed == answers(make(TEXTS, name="fresh"))


def altered(sql):
    def alter(path):
        with closing(sqlite3.connect(path)) as connection:
            connection.executescript(sql)

    return alter


@pytest.mark.parametrize(
    "damage",
    [
        pytest.param(lambda path: path.write_bytes(b"not a database" * 99), id="overwritten"),
        pytest.param(lambda path: path.write_bytes(b""), id="emptied"),
        pytest.param(lambda path: path.write_bytes(path.read_bytes()[:9000]), id="cut-short"),
        pytest.param(
            lambda path: path.write_bytes(path.read_bytes()[:12288].ljust(path.stat().st_size, b"\xff")),
            id="garbled",
        ),
        pytest.param(altered("UPDATE streams SET packed = zeroblob(length(packed))"), id="words-zeroed"),
        pytest.param(altered("DROP TABLE postings"), id="table-gone"),
        pytest.param(
            altered("UPDATE postings SET entries = zeroblob(length(entries))"), id="postings-zeroed"
        ),
        pytest.param(altered("UPDATE version SET version = '99'; DELETE FROM postings"), id="other-version"),
        pytest.param(
            altered("UPDATE version SET revision = 999; DELETE FROM postings"), id="from-the-future"
        ),
    ],
)
def test_a_damaged_index_is_rebuilt(make, damage):
    collection = make(TEXTS)
    before = answers(collection)
    damage(collection.derived("index.sqlite"))
    assert answers(collection) == before


def test_a_plain_search_imports_nothing_heavy(make):
    collection = make(TEXTS)
    answers(collection)
    command = [
        sys.executable,
        "-X",
        "importtime",
        "-m",
        "estante",
        "search",
        "voto",
        "--collection",
        collection.path,
    ]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "sqlite3" in imported and "documents found" in done.stdout
    assert not imported & {"numpy", "arro3", "rich", "spacy", "chardet", "filelock"}
