"""`estante categorize`, `classify` and `demo`, as a user runs them."""

import csv
import json
import os
import zipfile

import openpyxl
import pytest

import estante


@pytest.fixture
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "c.txt").write_text("Esporte: futebol\n=Saúde <b>: hospital, vacina\n", "utf-8")
    rows = [
        "ID;Texto;Categoria",
        "a;O time venceu o jogo <script>.;x",
        "b;;y",
        '=1+1;"A vacina\nchegou ao hospital.";z',
    ]
    (tmp_path / "d.csv").write_bytes("\r\n".join(["Notícias de março", "", *rows]).encode("cp1252"))
    return tmp_path


def read(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_a_brazilian_spreadsheet_keeps_its_rows_and_columns(run, here):
    run("categorize", "d.csv", "--categories", "c.txt", "--output", "l.csv")
    assert (here / "l.csv").read_bytes().startswith(b"\xef\xbb\xbfid,category,confidence,")
    assert [(row["id"], row["category"], row["source Categoria"]) for row in read(here / "l.csv")] == [
        ("a", "Esporte", "x"),
        ("b", "", "y"),
        ("'=1+1", "'=Saúde <b>", "z"),
    ]
    assert estante.read_labels("l.csv") == {"a": "Esporte", "b": "", "=1+1": "=Saúde <b>"}


def test_text_stays_text_in_a_workbook_and_a_report(run, here):
    run("categorize", "d.csv", "--categories", "c.txt", "--output", "l.xlsx", "--report", "r.html")
    cells = [cell for row in openpyxl.load_workbook("l.xlsx").active for cell in row]
    cell = next(each for each in cells if "Saúde" in str(each.value))
    assert (cell.value, cell.data_type) == ("=Saúde <b>", "s")
    page = (here / "r.html").read_text("utf-8")
    assert "&lt;script&gt;" in page and "<script" not in page and "Saúde &lt;b&gt;" in page


def test_a_corrected_labels_file_serves_as_examples(run, here):
    (here / "e.csv").write_text("id;categoria\na;=SAÚDE <b>\nb;\n", "utf-8")
    run("categorize", "d.csv", "--categories", "c.txt", "--examples", "e.csv", "--output", "l.jsonl")
    first = json.loads((here / "l.jsonl").read_text("utf-8").splitlines()[0])
    assert (first["category"], first["confidence"]) == ("=Saúde <b>", 1)


def test_corrections_outlive_a_new_sorting(run, here):
    run("categorize", "d.csv", "--categories", "c.txt", "--collection", "col")
    with estante.open_collection("col") as collection:
        collection.labels.correct({"=1+1": "Esporte"})
    run("categorize", "--collection", "col", "--output", "l.csv")
    assert estante.read_labels("l.csv")["=1+1"] == "Esporte"


def test_classify_repeats_the_run(run, demo, tmp_path):
    sort = run(
        "categorize",
        demo / "noticias",
        "--categories",
        demo / "categorias.txt",
        "--allow-none",
        "--multi-label",
        "--save",
        tmp_path / "m",
    )
    assert run("classify", demo / "noticias", "--model", tmp_path / "m").stdout == sort.stdout
    assert (
        ",Esporte,"
        in run("classify", "-", "--model", tmp_path / "m", stdin="Gol do atacante no clássico").stdout
    )
    english = "The government said that it would not raise the taxes of the people who work there. " * 20
    assert (
        "seem to be in English"
        in run("classify", "-", "--model", tmp_path / "m", stdin=english, status=2).stderr
    )


def test_an_unreadable_file_is_named_at_the_end(run, here):
    (here / "pasta").mkdir()
    (here / "pasta/a.txt").write_text("O time venceu o jogo de futebol.")
    (here / "pasta/b.pdf").write_bytes(b"%PDF-1.4 cut short")
    result = run("categorize", "pasta", "--categories", "c.txt", "--output", "l.csv")
    assert estante.read_labels("l.csv") == {"a.txt": "Esporte"}
    assert "1 file was skipped" in result.stderr and "b.pdf" in result.stderr.splitlines()[-1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        pytest.param("d.csv", "Name the categories", id="no-categories"),
        pytest.param("--categories c.txt", "Name the documents", id="no-source"),
        pytest.param("d.csv --categories c.txt -o d.csv", "among the inputs", id="output-is-source"),
        pytest.param(". --categories c.txt -o d.csv", "among the inputs", id="output-in-source-folder"),
        pytest.param(
            "--report c.txt d.csv --categories c.txt", "among the inputs", id="report-is-categories"
        ),
        pytest.param("d.csv --categories c.txt -o l.csv --save l.csv", "two outputs", id="one-name-twice"),
        pytest.param("d.csv --categories c.txt -o l.doc", ".xlsx", id="unknown-format"),
        pytest.param("d.csv --categories c.txt --keywords 3", "--method end", id="option-of-another-method"),
        pytest.param("d.csv --categories c.txt --examples d.csv", "'x'", id="unknown-example-category"),
        pytest.param("--collection nothing --categories c.txt", "not a collection", id="no-collection"),
        pytest.param(
            "d.csv --collection . --categories c.txt", "other files", id="collection-in-full-folder"
        ),
    ],
)
def test_mistakes_exit_2_and_touch_nothing(run, here, arguments, message):
    before = {path: path.read_bytes() for path in here.iterdir()}
    assert message in run("categorize", *arguments.split(), status=2).stderr
    assert {path: path.read_bytes() for path in here.iterdir()} == before


def test_damaged_and_newer_models_are_refused(run, here):
    run("categorize", "d.csv", "--categories", "c.txt", "--save", "m")
    whole = (here / "m").read_bytes()
    for damaged in (b"", b"text", whole[: len(whole) // 2], whole.replace(b"Esporte", b"Esportx")):
        (here / "bad").write_bytes(damaged)
        assert "damaged" in run("classify", "d.csv", "--model", "bad", status=2).stderr
    with zipfile.ZipFile("m") as old, zipfile.ZipFile("new", "w") as new:
        new.writestr("model.json", json.dumps(json.loads(old.read("model.json")) | {"format": 99}))
    assert "newer Estante" in run("classify", "d.csv", "--model", "new", status=2).stderr


def test_the_demo_runs_twice_and_spares_other_folders(run, here):
    run("demo")
    assert "report.html" in run("demo").stdout
    assert estante.evaluate_labels("estante-demo/labels.xlsx", "estante-demo/gold.csv").accuracy > 0.93
    assert "other files" in run("demo", ".", status=2).stderr


@pytest.mark.parametrize(("name", "least"), [("folha-1994", 0.8), ("bbc", 0.95)])
def test_real_collections(run, data, tmp_path, name, least):
    folder = data / "categorize" / name
    run(
        "categorize",
        folder / "docs.jsonl",
        "--categories",
        folder / "categories.txt",
        "-o",
        tmp_path / "l.csv",
    )
    scores = estante.evaluate_labels(tmp_path / "l.csv", folder / "gold.csv")
    assert scores.accuracy > least and scores.calibration_error < 0.08


@pytest.mark.parametrize(
    ("option", "path", "said"),
    [
        ("--save", "shelf/estante.sqlite", "collection's database"),
        ("--report", "shelf/estante.sqlite-wal", "collection's database"),
        ("--output", "d.csv/l.csv", "is a file, not a folder"),
        ("--save", "-", "Name a file"),
        ("--report", "-", "Name a file"),
    ],
)
def test_a_bad_output_is_refused_before_the_work(run, here, option, path, said):
    result = run(
        "categorize", "d.csv", "--categories", "c.txt", "--collection", "shelf", option, path, status=2
    )
    assert said in result.stderr
    assert not (here / "shelf").exists()


def test_a_read_only_folder_is_refused_before_the_work(run, here, monkeypatch):
    monkeypatch.setattr("os.access", lambda path, mode: not mode & os.W_OK)  # root may write anywhere
    result = run("categorize", "d.csv", "--categories", "c.txt", "--output", "new/l.csv", status=2)
    assert "you may not write in" in result.stderr


def test_json_is_alone_on_the_standard_output(run, here):
    result = run("categorize", "d.csv", "--categories", "c.txt", "--output", "-", "--json")
    assert len(json.loads(result.stdout)["labels"]) == 3


def test_examples_that_teach_nothing_are_mentioned(run, here):
    (here / "e.csv").write_text("id,category\na,\n")
    assert (
        "teaches nothing" in run("categorize", "d.csv", "--categories", "c.txt", "--examples", "e.csv").stderr
    )


def test_examples_whose_ids_a_spreadsheet_changed():
    ids = ["007", " Ata.pdf", "caixa/b.txt", "01", "001"]
    typed = ["7", "ata.pdf", "caixa\\b.txt", "1"]
    with estante.open_collection() as collection:
        estante.add_documents(collection, [estante.Document(id_, "O time venceu o jogo.") for id_ in ids])
        sorting = estante.sort_documents(
            collection, ["Esporte", "Saúde"], examples=dict.fromkeys(typed, "Saúde")
        )
        assert list(sorting.examples()) == ids[:3]


@pytest.mark.parametrize("name", ["scheme.ttl", "scheme.nt"])
def test_skos_gives_its_labels_in_the_documents_language(run, here, name):
    skos = "http://www.w3.org/2004/02/skos/core#"
    triples = []
    for english, portuguese in (("Health", "Saúde"), ("Sport", "Desporto")):
        triples += [
            f"<urn:{english}> <http://www.w3.org/1999/02/22-rdf-syntax-ns#type> <{skos}Concept> .",
            f'<urn:{english}> <{skos}prefLabel> "{english}"@en .',
            f'<urn:{english}> <{skos}prefLabel> "{portuguese}"@pt .',
        ]
    (here / name).write_text("\n".join(triples), "utf-8")
    (here / "e.csv").write_text("id,text\na,The health of the patients is in the hands of the nurses.\n")
    run("categorize", "e.csv", "--language", "en", "--categories", name, "--output", "l.csv")
    assert estante.read_labels("l.csv") == {"a": "Health"}
