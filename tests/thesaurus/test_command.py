import json
import subprocess
import sys

import pytest


def test_show(run, built):
    assert "médico" in run("thesaurus", "show", "Hospitais", "--collection", built).stdout
    assert "Saúde (SUS)" in run("thesaurus", "show", "sus", "--evidence", "--collection", built).stdout
    shown = json.loads(
        run("thesaurus", "show", "dados", "pessoais", "--top", 2, "--json", "--collection", built).stdout
    )
    assert (shown["term"]["key"], len(shown["links"]), len(shown["evidence"])) == ("dado pessoal", 2, 2)


def test_show_loads_no_heavy_library(built):
    script = (
        "import sys; from estante.cli import cli; "
        "cli(['thesaurus', 'show', 'hospital', '--collection', sys.argv[1]], standalone_mode=False); "
        "sys.exit(sorted({'spacy', 'numpy', 'arro3', 'rdflib'} & set(sys.modules)) or 0)"
    )
    done = subprocess.run([sys.executable, "-c", script, built], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


def test_build_terms_export_and_evaluate(run, collection, tmp_path):
    def thesaurus(*arguments):
        return run("thesaurus", *arguments, "--collection", collection.path).stdout

    assert json.loads(thesaurus("build", "--method", "T3", "--method", "t1", "--json"))["methods"] == [
        "t3",
        "t1",
    ]
    assert "hospital" in thesaurus("terms", "--top", 20)
    assert thesaurus("export", "--top", 1) != thesaurus("export", "--top", 1, "--method", "t3")
    (gold := tmp_path / "pairs.tsv").write_text(
        "term\trelated\trelation\ntaxa de juros\ttaxa\tbroader\n", "utf-8"
    )
    assert "p = " in thesaurus("evaluate", "--gold", gold, "--against", "t3")


def test_a_file_of_judgements_needs_no_collection(run, tmp_path):
    (table := tmp_path / "j.csv").write_text("term,related,thesauri,Ana,Rui\nlei,norma,T1,Similar,Not sure\n")
    report = run("thesaurus", "evaluate", "--judgements", table, "--plot", tmp_path / "plot.png").stdout
    assert "Rui not sure" in report
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["show", "hospitl"], "The nearest spellings are: hospital"),
        (["build", "--pointwise"], "no use for --pointwise"),
        (["evaluate"], "either --gold"),
        (["evaluate", "--judgements"], "no judgements yet"),
        (["terms", "--glossary"], "no glossary"),
    ],
)
def test_mistakes(run, built, arguments, message):
    assert message in run("thesaurus", *arguments, "--collection", built, status=2).stderr
