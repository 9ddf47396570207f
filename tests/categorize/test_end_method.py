"""`categorize --method end`, from texts to labels."""

import subprocess
import sys
from contextlib import contextmanager

import pytest

import estante
from estante.api.synonyms import category_synonyms
from estante.categorize.end.classifiers import CLASSIFIERS
from estante.categorize.parameters import SorterParameters
from estante.text.sampling import SamplingParameters
from estante.thesaurus.judging.model import NOT_SIMILAR, Proposal
from estante.thesaurus.judging.store import Judgements

FIVE = {
    "a": "O jogador marcou um gol no campeonato. Ele agradeceu à torcida.",
    "b": "O time venceu a partida de futebol. O técnico elogiou o goleiro.",
    "c": "O banco subiu os juros. Ele teme a inflação.",
    "d": "A inflação reduziu o lucro das empresas. O mercado caiu.",
    "e": "O hospital contratou um médico. Ele trata os pacientes com a vacina.",
}
CATEGORIES = {"Esporte": "futebol, jogador", "Economia": "juros, inflação", "Saúde": "hospital, médico"}
EXPECTED = {"a": "Esporte", "b": "Esporte", "c": "Economia", "d": "Economia", "e": "Saúde"}


@contextmanager
def holding(texts):
    with estante.open_collection(language="pt", workers=1) as collection:
        collection.documents.add(estante.Document(*pair) for pair in texts.items())
        yield collection


def sort(collection, categories=CATEGORIES, **options):
    return {
        label.id: label for label in estante.sort_documents(collection, categories, method="end", **options)
    }


def names(labels):
    return {id_: label.category for id_, label in labels.items()}


@pytest.fixture(scope="module")
def five():
    with holding(FIVE) as collection:
        yield collection


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    estante.write_demo(folder)
    with estante.open_collection(folder / "collection", create=True, workers=1) as collection:
        estante.add_documents(collection, [folder / "noticias"])
        yield collection, folder / "categorias.txt", estante.read_labels(folder / "gold.csv")


@pytest.mark.parametrize("classifier", CLASSIFIERS)
def test_five_documents_and_a_category_that_has_none(five, classifier, caplog, tmp_path):
    labels = sort(five, CATEGORIES | {"Astronomia": "quasar"}, classifier=classifier)
    assert names(labels) == EXPECTED
    assert "'Astronomia'" in caplog.text
    estante.last_sorting(five).save(tmp_path / "model")
    assert list(estante.classify_documents(five, tmp_path / "model")) == list(labels.values())


@pytest.mark.parametrize(("mode", "verbs"), [(1, True), (2, False), (3, False), (4, False)])
def test_only_the_first_mode_reads_verbs(five, mode, verbs):
    assert names(sort(five, text_mode=mode)) == EXPECTED
    assert ("marc" in estante.last_sorting(five).sorter.model.vocabulary.stems) == verbs


@pytest.mark.parametrize("classifier", ["naive-bayes", "svm", "knn"])
def test_documents_without_words_or_nouns(classifier):
    with holding({"empty": "...", "verbs": "Choveu muito.", "other": "Sim."}) as collection:
        labels = sort(collection, classifier=classifier)
    assert labels["empty"].category is None
    assert labels["verbs"].confidence < 0.4


def test_a_collection_without_words_is_refused():
    with holding({"a": "...", "b": "?"}) as collection, pytest.raises(estante.EstanteError, match="no words"):
        sort(collection)


@pytest.mark.parametrize(
    ("options", "message"),
    [({"keywords": -1}, "0 or more"), ({"text_mode": 5}, "1, 2, 3, 4"), ({"classifier": "x"}, "prind")],
)
def test_bad_options_are_refused(five, options, message):
    with pytest.raises(estante.EstanteError, match=message):
        sort(five, **options)


def test_accuracy_confidence_and_words_on_the_demo(demo):
    collection, categories, gold = demo
    labels = sort(collection, categories)
    accuracy = sum(labels[id_].category == name for id_, name in gold.items()) / len(gold)
    assert accuracy > 0.6
    assert sum(label.confidence for label in labels.values()) / len(labels) == pytest.approx(
        accuracy, abs=0.2
    )
    assert all(label.words for label in labels.values())
    assert "hospital" in estante.last_sorting(collection).keywords()["Saúde"]


def test_order_and_a_bounded_sample_change_nothing(demo, monkeypatch):
    collection, categories, _ = demo
    monkeypatch.setattr("estante.categorize.fitting.PARAMETERS", SorterParameters(SamplingParameters(30)))
    monkeypatch.setattr("estante.collection.documents.SHARD_DOCUMENTS", 25)
    texts = [(document.id, document.text) for document in collection.documents][:60]
    texts += [(f"{id_} again", text.upper()) for id_, text in texts[:10]]
    with holding(dict(texts)) as forwards, holding(dict(reversed(texts))) as backwards:
        labels = sort(forwards, categories)
        assert labels == sort(backwards, categories)
    assert len(labels) == 70


def test_an_example_teaches_a_category_that_no_word_finds():
    texts = FIVE | {"f": "A receita leva farinha, ovos e açúcar.", "g": "O bolo tem farinha e ovos."}
    with holding(texts) as collection:
        labels = sort(collection, CATEGORIES | {"X9": ""}, examples={"f": "X9"})
    assert names(labels) == EXPECTED | {"f": "X9", "g": "X9"}


def test_none_and_further_categories():
    mixed = "O jogador de futebol deixou o campeonato. O médico do hospital tratou o paciente."
    with holding(FIVE | {"off": "A receita leva farinha e ovos.", "both": mixed}) as collection:
        labels = sort(collection, allow_none=True, multi_label=True, keywords=0)
    assert EXPECTED.items() <= names(labels).items()
    assert labels["off"].category is None
    assert {labels["both"].category, *labels["both"].also} == {"Esporte", "Saúde"}
    assert not labels["c"].also


def test_classifying_needs_no_scikit_learn(five, tmp_path):
    estante.sort_documents(five, CATEGORIES, method="end", classifier="svm", text_mode=1).save(tmp_path / "m")
    program = (
        "import sys, estante; "
        "verdicts = estante.load_sorter(sys.argv[1]).predict_texts(['Os juros do banco']);"
        "print(verdicts.probabilities.argmax(), 'sklearn' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", program, tmp_path / "m"], text=True) == "1 False\n"


def test_a_file_of_synonyms_leads_to_the_documents(five, run, tmp_path):
    (tmp_path / "synonyms.txt").write_text("zork, jogador\nzork, time\nblip, inflação\n", "utf-8")
    (tmp_path / "categories.txt").write_text("Um: Blips\nDois: zork\n", "utf-8")
    options = ["--categories", tmp_path / "categories.txt", "--synonyms", tmp_path / "synonyms.txt"]
    run("categorize", "--collection", five.path, "--method", "end", *options, "-o", tmp_path / "labels.csv",
        "--report", tmp_path / "report.html")  # fmt: skip
    labels = estante.read_labels(tmp_path / "labels.csv")
    assert [labels[id_] for id_ in "abcd"] == ["Dois", "Dois", "Um", "Um"]
    assert "goleiro" in (tmp_path / "report.html").read_text("utf-8")


def reject(collection, term, related):
    judgements = Judgements(collection.database)
    judgements.propose([Proposal(term, related, "default", 1, term, related)])
    judgements.record("judge", term, related, NOT_SIMILAR, None)


def test_neighbours_are_the_documents_words_that_no_judge_rejected():
    categories = [estante.Category("Veículo", ("carros",)), estante.Category("Cinema")]
    with holding({"a": "O automóvel parou.", "b": "O filme acabou com a farinha."}) as collection:
        synonyms = category_synonyms(collection, categories, [x.text for x in collection.documents])
        assert (synonyms["carros"], synonyms["Cinema"]) == (["automóvel"], ["filme"])
        reject(collection, "automóvel", "carro")
        assert "carros" not in category_synonyms(
            collection, categories, [x.text for x in collection.documents]
        )


def test_a_built_thesaurus_adds_its_synonyms(demo):
    texts = {document.id: document.text for document in demo[0].documents}
    for number, subject in enumerate(
        ["vagas", "prazos", "obras", "contas", "metas", "regras", "aulas", "taxas"]
    ):
        texts[subject] = (
            f"O Conselho Regional de Ensino (CRE) viu {number + 2} {subject}. O CRE citou as {subject}."
        )
    categories = [estante.Category("Órgãos", ("CRE",)), estante.Category("Esporte")]

    def synonyms():
        return [
            each.lower()
            for each in (
                category_synonyms(collection, categories, [x.text for x in collection.documents]) or {}
            ).get("CRE", [])
        ]

    with holding(texts) as collection:
        assert "conselho regional de ensino" not in synonyms()
        with estante.build_thesaurus(collection):
            assert "conselho regional de ensino" in synonyms()
        reject(collection, "cre", "conselho regional de ensino")
        assert "conselho regional de ensino" not in synonyms()
