import csv
import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import estante
from estante.api.experiments import run_experiment
from estante.categorize.end.classifiers import TrainingSet, naive_bayes
from estante.categorize.end.counts import count_sample, memberships
from estante.experiments.bench import Design
from estante.experiments.keyword_em import expectation_maximisation, keyword_labels
from estante.experiments.results import Accuracies
from estante.experiments.studies import STUDIES, training_sizes
from estante.messages import speaking

FEW = Design(runs=5)
CATEGORIES = [estante.Category("Esporte", ("gol",)), estante.Category("Economia", ("banco central",))]


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    estante.write_demo(folder)
    with estante.open_collection(folder / "collection", create=True, workers=1) as collection:
        estante.add_documents(collection, [folder / "noticias"])
        yield collection, folder / "categorias.txt", folder / "gold.csv"


@pytest.fixture
def experiment(demo, run, tmp_path):
    def invoke(study, *options, gold=demo[2], status=0):
        given = ["--collection", demo[0].path, "--categories", demo[1], "--gold", gold, "--output", tmp_path]
        return run("experiment", study, *given, "--runs", 3, *options, status=status)

    return invoke


@given(st.integers(2, 200), st.floats(0.01, 0.99))
def test_a_split_parts_the_rows_and_leaves_neither_side_empty(documents, share):
    for split in Design(2, share).splits(np.arange(documents)):
        assert sorted([*split.test, *split.train]) == list(range(documents))
        assert 0 < len(split.test) < documents
        assert abs(len(split.test) - share * documents) < 1


@pytest.mark.parametrize(("most", "sizes"), [(3, [3]), (20, [5, 10, 20]), (112, [5, 10, 20, 50, 100, 112])])
def test_training_sizes(most, sizes):
    assert training_sizes(most) == sizes


def test_runs_give_means_and_deviations():
    found = Accuracies.of("k", [0], ["a"], np.array([[[0.4]], [[0.5]], [[0.6]]]))
    assert (found.means, found.deviations) == ([[0.5]], [[0.1]])


def test_keyword_labels_count_words_and_whole_phrases():
    texts = [
        "Dois gols",
        "O Banco Central",
        "O banco da praça",
        "Gol do banco central",
        "Gol, gol na economia",
    ]
    assert keyword_labels(count_sample(texts, CATEGORIES, "pt"), CATEGORIES, "pt").tolist() == [
        0,
        1,
        -1,
        -1,
        0,
    ]


def test_em_reaches_words_that_no_labelled_document_has():
    texts = ["gol torcida", "banco central juros", "torcida estádio", "juros moeda", "estádio", "moeda"]
    counted = count_sample(texts, CATEGORIES, "pt")
    training = TrainingSet(counted.counts, memberships(keyword_labels(counted, CATEGORIES, "pt"), 2))
    before, after = naive_bayes(training), expectation_maximisation(training, np.arange(4))
    assert before.scores(counted.counts[4:6]).argmax(axis=1).tolist() == [0, 0]
    assert after.scores(counted.counts[4:6]).argmax(axis=1).tolist() == [0, 1]


@pytest.mark.parametrize(
    ("study", "rows", "columns"), [("keywords", 21, 2), ("learning-curve", 6, 4), ("modes", 5, 4)]
)
def test_a_study_prints_its_table_and_writes_it_with_a_plot(experiment, tmp_path, study, rows, columns):
    assert len(experiment(study).stdout.splitlines()) == rows + 1
    assert (tmp_path / f"{study}.png").read_bytes().startswith(b"\x89PNG")
    _, *written = csv.reader((tmp_path / f"{study}.csv").read_text("utf-8-sig").splitlines())
    found = json.loads(experiment(study, "--json").stdout)["accuracies"]
    assert [list(map(float, row[1 : columns + 1])) for row in written] == found["means"]


def test_the_studies_agree_where_they_meet_and_store_no_labels(demo):
    sweep, curve, modes = (
        run_experiment(demo[0], name, *demo[1:], design=FEW).accuracies for name in STUDIES
    )
    assert sweep.column("naive-bayes")[6] == curve.column("end")[0] == modes.column("mode 4")[0] > 0.5
    supervised = curve.column("supervised naive Bayes")
    assert supervised[0] + 0.2 < supervised[-1]
    assert estante.last_sorting(demo[0]) is None


def test_true_labels_teach_only_the_supervised_classifier(demo):
    gold = estante.read_labels(demo[2])
    names = sorted(set(gold.values()))
    renamed = {id_: names[names.index(name) - 1].upper() for id_, name in gold.items()}
    true, false = (
        run_experiment(demo[0], "learning-curve", demo[1], each, design=FEW).accuracies.means[-1]
        for each in (gold, renamed)
    )
    assert false[0] == pytest.approx(true[0], abs=0.03)
    assert max(false[1:]) < 0.2 < min(true[1:])


def test_no_test_document_is_trained_on(demo):
    gold = estante.read_labels(demo[2])
    noise = dict(zip(gold, np.random.default_rng(0).permutation(list(gold.values())).tolist(), strict=True))
    assert run_experiment(demo[0], "learning-curve", demo[1], noise, design=FEW).accuracies.means[-1][0] < 0.3


@pytest.mark.parametrize("study", STUDIES)
def test_two_labelled_documents_are_enough(demo, study, tmp_path):
    gold = dict(list(estante.read_labels(demo[2]).items())[:2])
    result = run_experiment(demo[0], study, demo[1], gold, design=Design(runs=1))
    assert result.documents == 2
    assert all(path.is_file() for path in result.write(tmp_path))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["modes", "--classifier", "svm"], "varies --classifier"),
        (["keywords", "--keywords", 3], "varies --keywords"),
        (["keywords", "--runs", 0], "from 1 to"),
        (["keywords", "--test-share", 30], "between 0 and 1"),
        (["keywords", "--seed", -1], "0 or more"),
    ],
)
def test_bad_options_are_refused(experiment, arguments, message):
    assert message in experiment(*arguments, status=2).stderr


@pytest.mark.parametrize(
    ("name", "row", "message"),
    [
        ("gold.csv", "{id},Moda", "'Moda', which is not among"),
        ("gold.csv", "nobody,Saúde", "such as 'nobody'"),
        ("gold.csv", "{id},", "no document has a category"),
        ("gold.csv", "{id},Saúde", "at least two"),
        ("modes.csv", "{id},Saúde", "would destroy it"),
    ],
)
def test_bad_gold_is_refused(demo, experiment, tmp_path, name, row, message):
    row = row.format(id=next(iter(demo[0].documents)).id)
    (tmp_path / name).write_text(f"id,category\n{row}\n", "utf-8")
    assert message in experiment("modes", gold=tmp_path / name, status=2).stderr


def test_the_table_is_translated_for_people_and_english_in_its_file(demo, tmp_path):
    result = run_experiment(demo[0], "keywords", *demo[1:], design=FEW)
    with speaking("pt"):
        assert result.section().header == ["palavras-chave", "naive-bayes", "rótulos iniciais"]
        table, _ = result.write(tmp_path)
    assert table.read_text("utf-8-sig").startswith("keywords,naive-bayes,first labels,naive-bayes sd,")
