import csv
import json

import pytest

import estante
from estante.api.search import run_queries
from estante.api.search_runs import evaluate_run, read_queries


@pytest.fixture
def search(run, shelf):
    return lambda *arguments, **options: run("search", *arguments, "--collection", shelf.path, **options)


def test_results(search):
    lines = search("eleição", "--where", "ano=2020").stdout.splitlines()
    assert lines[0].startswith("1. one  ")
    assert lines[1:] == ["   A eleição para a Câmara foi adiada.", "1 document found."]


@pytest.mark.parametrize(
    "words", [["-hotel eleição"], ["eleição", "-hotel"], ["--eleição"], ['eleição" OR 1=1; --']]
)
def test_a_dash_does_not_make_a_query_an_option(search, words):
    assert json.loads(search(*words, "--json").stdout)["total"] == 2


@pytest.mark.parametrize(
    ("query", "said"), [("de a", "stop words"), ("zebra", "No document"), ("", "no words")]
)
def test_nothing_found_is_no_error(search, query, said):
    assert said in search(query).stdout


def test_added_terms_are_shown(search):
    assert "Added from the collection: " in search("dados", "--expand").stdout


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ([], "Give one of these"),
        (["lei", "--expnd"], "No such option"),
        (["lei", "--where", "ano"], "KEY=VALUE"),
        (["--like", "nobody"], "no document with the id"),
        (["--like", "one", "--expand"], "need a QUERY"),
    ],
)
def test_mistakes(search, arguments, said):
    assert said in search(*arguments, status=2).stderr


def test_a_document_cannot_command_the_terminal(run, make):
    collection = make({"a\x1b]0;x": "lei \x1b]0;title\x07 seca"})
    for command in ("search", "concordance"):
        assert "\x1b" not in run(command, "lei", "--collection", collection.path).stdout


def test_a_batch_is_plain_text_and_is_scored(search, tmp_path):
    queries, qrels, output = (tmp_path / name for name in ("queries.tsv", "qrels.txt", "run.trec"))
    queries.write_text("id\ttext\nq1\t-eleição\nq2\tde\n", "utf-8")
    qrels.write_text("q1 0 many 1\nq2 0 one 1\n")
    search("--queries", queries, "--output", output)
    assert [line.split()[:4] for line in output.read_text().splitlines()] == [
        ["q1", "Q0", "one", "1"],
        ["q1", "Q0", "many", "2"],
    ]
    report = json.loads(search("--queries", queries, "--qrels", qrels, "--against", output, "--json").stdout)
    assert (report["measures"]["mrr"], report["against"]["mrr"]["p"]) == (0.25, 1)


def test_a_saved_run_is_scored_without_a_collection(run, tmp_path):
    (tmp_path / "run").write_text("q Q0 a 1 1 x\nq Q0 b 2 9 x\n")
    (tmp_path / "qrels").write_text("q 0 a 1\n")
    assert "0.5000" in run("search", "--run", tmp_path / "run", "--qrels", tmp_path / "qrels").stdout


def test_concordance_as_csv(run, make, tmp_path):
    collection = make({"a": "x\n=SOMA(1) lei seca"})
    run("concordance", "soma", "--collection", collection.path, "--output", tmp_path / "lines.csv")
    with (tmp_path / "lines.csv").open(encoding="utf-8-sig", newline="") as stream:
        assert list(csv.reader(stream))[1:] == [["a", "2", "x =", "SOMA", "(1) lei seca", "3", "7", ""]]


def test_quality_on_a_public_collection(data):
    folder = data / "search" / "med"
    with estante.open_collection() as collection:
        estante.add_documents(collection, folder / "docs.jsonl")
        runs = [
            run_queries(collection, read_queries(folder / "queries.tsv"), expand=each)
            for each in (False, True)
        ]
    plain, expanded = (evaluate_run(run, folder / "qrels.tsv").measures["ndcg@10"] for run in runs)
    assert 0.70 < plain < expanded


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["search", "--"], "no words"),
        (["search", "--", "-pais eleição"], "2 documents found"),
        (["search", "--like", "one"], "Sought by: "),
        (["search", "eleição", "--entity", "Zé"], "No name was found written as 'Zé'"),
        (["concordance", "-chuva"], "2 occurrences"),
        (["concordance", "chuva", "--sort", "LEFT", "--match", "Exact"], "2 occurrences"),
        (["concordance", "chuva", "--where", "ano=2020"], "that the filters leave"),
        (["concordance", "chuva", "--page", "9"], "None is on this page"),
    ],
)
def test_what_people_type_gets_an_answer(run, shelf, arguments, said):
    done = run(*arguments, "--collection", shelf.path)
    assert said in done.stdout + done.stderr


def test_a_double_dash_still_ends_the_options(run, shelf):
    assert "2 documents found" in run("search", "--collection", shelf.path, "--", "--eleicao").stdout


def test_decomposed_accents_keep_the_lines_aligned(run, make):
    collection = make({"a": "a\u0301gua fria", "b": "água fria"})
    first, second = run("concordance", "fria", "--collection", collection.path).stdout.splitlines()[:2]
    assert first[1:] == second[1:]
