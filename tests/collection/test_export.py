import json

import pytest

import estante
from estante import Document, Label
from estante.collection import Collection
from estante.formats.analysed.assembly import TokenRow, dump_words
from estante.thesaurus.judging.files import read_study
from estante.thesaurus.judging.model import Proposal
from estante.thesaurus.judging.store import Judgements

AWKWARD = [
    Document("=1+1", '=SOMA(A1)\r\n"dois", três\u2028 ', {"ano": 1994, "tags": ["a", {"b": None}]}),
    Document("007", "", {}),
    Document("analysed", "Sim", {}, dump_words([TokenRow(0, 0, 3, "Sim", "sim", "ADV", "", "root", 0)])),
    Document("ação/😀.txt", "texto", {"content": "x", "Ano": "outro"}),
]


@pytest.fixture
def worked(collection):
    """The options that name a collection with labels, corrections and a judging study."""
    collection.documents.add(AWKWARD)
    estante.save_categories(collection, {"X": "xis", "Y": None})
    labels = [(document.key, Label(document.id, "X", 0.5)) for document in collection.documents]
    collection.labels.runs.store([labels], {"multi_label": False})
    collection.labels.correct({"=1+1": "Y", "007": ""})
    study = Judgements(collection.database)
    study.propose(
        Proposal("dado pessoal", related, "t1", rank, "dados pessoais", related)
        for rank, related in enumerate(["nome", "endereço"], 1)
    )
    study.record("Judge 1", "dado pessoal", "nome", "similar", "é um")
    return "--collection", collection.path


def precious(folder):
    with Collection(folder) as collection:
        study = Judgements(collection.database)
        documents = "SELECT id, text, metadata, analysis FROM documents ORDER BY position"
        work = collection.labels.corrections(), study.proposals(), study.judgements()
        return collection.database.query(documents), estante.stored_categories(collection), work


def test_an_exported_folder_comes_back_whole(collection, worked, run, tmp_path):
    run("export", *worked, "--output", out := tmp_path / "out")
    assert sorted(path.name for path in out.iterdir()) == [
        "analyses.jsonl",
        "corrections.csv",
        "documents.jsonl",
        "estante.json",
        "judgements.csv",
        "labels.csv",
    ]
    assert estante.read_labels(out / "labels.csv")["=1+1"] == "Y"
    assert read_study(out / "judgements.csv").judgements[0].comment == "é um"
    run("add", out, "--collection", tmp_path / "new")
    assert precious(tmp_path / "new") == precious(collection.path)


def test_adding_an_old_export_undoes_no_later_work(collection, worked, run, tmp_path):
    run("export", *worked, "--output", tmp_path / "out")
    collection.labels.correct({"007": "X"})
    Judgements(collection.database).record("Judge 1", "dado pessoal", "nome", "not sure", None)
    before = precious(collection.path)
    assert run("add", tmp_path / "out", *worked).stdout.startswith("0 added, 0 replaced, 11 unchanged")
    assert precious(collection.path) == before


@pytest.mark.parametrize("name", ["d.jsonl", "d.csv", "d.tsv", "d.xlsx"])
def test_a_table_of_documents_can_be_added_again(collection, run, tmp_path, name):
    metadata = {"id": "1", "Texto": "resumo", "source id": "2"}
    collection.documents.add([Document("=1+1", '=SOMA(A1)\n"dois", três', metadata), Document("007", "12")])
    run("export", "--collection", collection.path, "--output", tmp_path / name)
    with estante.open_collection() as new:
        estante.add_documents(new, tmp_path / name)
        assert [(x.id, x.text) for x in new.documents] == [(x.id, x.text) for x in collection.documents]
        renamed = {"source source id": "1", "source Texto": "resumo", "source id": "2"}
        assert new.documents["=1+1"].metadata == renamed


def test_without_an_output_the_documents_are_printed(worked, run):
    assert run("export", *worked).stdout.startswith('{"id": "a", "text": "text a"}\n')


def test_other_files_are_never_overwritten(worked, run, tmp_path):
    (tmp_path / "labels.csv").write_text("mine")
    assert "already holds other files" in run("export", *worked, "--output", tmp_path, status=2).stderr
    assert (tmp_path / "labels.csv").read_text() == "mine"
    for inside in ("estante.sqlite", "copy"):
        assert "own folder" in run("export", *worked, "--output", worked[1] / inside, status=2).stderr


def test_exporting_again_leaves_nothing_of_a_removed_document(worked, run, tmp_path):
    run("export", *worked, "--output", out := tmp_path / "out")
    run("remove", "analysed", *worked)
    run("export", *worked, "--output", out)
    assert not any(b"analysed" in path.read_bytes() for path in out.iterdir())


@pytest.mark.parametrize(
    ("change", "message"),
    [
        pytest.param({"format": 99}, "newer Estante", id="newer"),
        pytest.param({"files": None}, "was interrupted", id="unfinished"),
        pytest.param({"format": "one"}, "is damaged", id="not-a-number"),
        pytest.param({"judgements": [{"judge": "x"}]}, "is damaged", id="missing-column"),
        pytest.param({"settings": 1}, "is damaged", id="not-an-object"),
    ],
)
def test_a_bad_manifest_is_refused(worked, run, tmp_path, change, message):
    run("export", *worked, "--output", out := tmp_path / "out")
    (out / "estante.json").write_text(json.dumps(json.loads((out / "estante.json").read_bytes()) | change))
    assert message in run("add", out, "--collection", tmp_path / "new", status=2).stderr


def test_info_counts_what_is_there(collection, worked, words, run):
    words.of(collection)
    collection.documents.add([Document("a", "changed")])
    found = json.loads(run("info", *worked, "--json").stdout)
    assert (found["documents"], found["shards"], found["corrections"], found["judgements"]) == (11, 4, 2, 1)
    assert found["categories"] == {"X": 8, "Y": 1, "": 1}
    assert found["metadata"] == ["ano", "tags", "content", "Ano"]
    assert [(layer["name"], layer["documents"]) for layer in found["layers"]] == [("words", 8)]
    assert "layers/words" in run("info", *worked).stdout


def test_info_gives_a_derived_folder_the_size_of_its_files(collection):
    for name, size in (("ab/one.txt", 7), ("cd/two.txt", 30_000)):
        (page := collection.derived("scans") / name).parent.mkdir(parents=True)
        page.write_bytes(b"x" * size)
    assert estante.describe_collection(collection).derived["scans"] == 30_007
