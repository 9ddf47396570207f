"""Repeated text, foreign and unrelated documents, nested schemes and misfits. The texts are model-written."""

import json
import re
import zipfile

import numpy as np
import pytest

import estante
from estante import Categorizer, Category
from estante.messages import speaking

LETTERHEAD = (
    "MINISTÉRIO DA SAÚDE\nHospital Regional, serviço médico de vacinação e enfermagem\nOfício {n}/2020\n\n"
)
ENGLISH = {
    "The striker scored twice and the team won the final of the football championship.": "Esporte",
    "The central bank raised interest rates because of the inflation in consumer prices.": "Economia",
    "Doctors at the hospital say that the vaccine protects their patients from the disease.": "Saúde",
}
FOOD = ["Sobremesas", "Sopas", "Bolos"]


@pytest.fixture(scope="module")
def truth(gold):
    return np.array(list(gold.values()), object)


@pytest.fixture(scope="module")
def leads(texts):
    return [" ".join(text.split()[:30]) for text in texts]


@pytest.fixture(scope="module")
def clean(leads, categories, truth):
    return np.mean(Categorizer(categories).fit_predict(leads) == truth)


@pytest.fixture
def sort():
    with estante.open_collection() as collection:

        def sorted_(texts, categories, **options):
            estante.add_documents(collection, [estante.Document(f"d{n}", x) for n, x in enumerate(texts)])
            return estante.sort_documents(collection, categories, **options)

        yield sorted_


def by_code(sorting):
    return {finding.code.removeprefix("findings."): finding.values for finding in sorting.findings}


@pytest.mark.parametrize(
    "spoil",
    [
        pytest.param(lambda n, text, other: LETTERHEAD.format(n=n) + text, id="letterhead"),
        pytest.param(lambda n, text, other: f"{text}\n\nAna escreveu:\n> {other}", id="quoted-mail"),
        pytest.param(lambda n, text, other: f"{text} https://example.org/futebol/gol/{n}", id="link"),
    ],
)
def test_shared_text_decides_nothing(leads, categories, truth, clean, spoil):
    spoiled = [spoil(n, text, leads[n - 7]) for n, text in enumerate(leads)]
    assert np.mean(Categorizer(categories).fit_predict(spoiled) == truth) >= clean - 0.02


def test_a_form_letter_teaches_once(leads, texts, categories, truth, clean):
    copies = [f"{texts[0]}\nAssinado: Maria Silva, {n}" for n in range(500)]
    found = Categorizer(categories).fit_predict(leads + copies)
    assert np.mean(found[: len(leads)] == truth) >= clean - 0.02
    assert set(found[len(leads) :]) == {truth[0]}


def test_a_category_of_very_many_words_swallows_no_other(leads, texts, categories, truth, clean):
    words = tuple(dict.fromkeys(re.findall(r"[^\W\d]{4,}", " ".join(texts).lower())))[:2_000]
    scheme = [Category(categories[0].name, words), *categories[1:]]
    others = truth != categories[0].name
    assert np.mean((Categorizer(scheme).fit_predict(leads) == truth)[others]) >= clean - 0.05


def test_a_document_has_one_label_in_any_batch(leads, categories):
    mixed = [*ENGLISH, "", *(LETTERHEAD.format(n=n) + text for n, text in enumerate(leads))]
    scheme = [*categories, Category("Outros")]
    model = Categorizer(scheme, multi_label=True).fit(mixed)
    together = model.explain(mixed)
    assert [label.category or "" for label in together] == list(model.labels_)
    for text, label in zip(mixed[:20], together, strict=False):
        assert repr(model.explain([text])[0]) == repr(label).replace(f"id='{label.id}'", "id='0'")


def test_the_other_language_is_named_and_sorted(sort, texts, categories, tmp_path):
    sorting = sort([*ENGLISH, *texts], categories)
    assert [label.category for label in sorting][:3] == list(ENGLISH.values())
    assert by_code(sorting)["other-language"]["n"] == 3
    assert sorting.flagged()["other-language"] == ["d0", "d1", "d2"]
    sorting.write(tmp_path / "labels.csv")
    assert (tmp_path / "labels.csv").read_text("utf-8").count("In another language") == 3
    estante.export_collection(sorting.collection, tmp_path / "export")
    with estante.open_collection() as copy:
        estante.add_documents(copy, [tmp_path / "export"])
        assert [label.flag for label in copy.labels] == [label.flag for label in sorting]
    sorting.collection.labels.correct({"d0": "Esporte"})
    assert by_code(sorting)["other-language"]["ids"] == ["d1", "d2"]


def test_a_scheme_in_the_other_language(texts, truth):
    names = {"Sport": "Esporte", "Health": "Saúde", "Economy": "Economia", "Education": "Educação"}
    rows = np.isin(truth, list(names.values()))
    found = Categorizer(list(names)).fit_predict(np.array(texts)[rows])
    assert np.mean(np.array([names[name] for name in found]) == truth[rows]) > 0.9


def test_a_scheme_that_fits_has_no_findings(sort, texts, categories):
    assert sort(texts, categories).findings == []


def test_nothing_is_sure_where_nothing_fits(sort, texts):
    sorting = sort(texts, FOOD)
    assert np.mean([label.confidence > 0.7 for label in sorting]) <= 0.02
    assert by_code(sorting)["much-fits-nothing"]["share"] > 0.9
    with speaking("pt"):
        assert sorting.findings[0].startswith("Boa parte da coleção")


def test_empty_categories_are_named_but_not_all_spelt_out(sort, texts, categories):
    absent = (
        "Apicultura Numismática Vulcões Pinguins Cometas Origami Cactos Perfumes Dinossauros Sinos Bonsai"
    )
    found = by_code(sorting := sort(texts, [*categories, *map(Category, absent.split())]))
    named = [
        name for code in ("empty", "only-doubtful") for name in found.get(code, {}).get("categories", [])
    ]
    assert len(named) >= 10 and set(named) <= set(absent.split())
    assert all(finding.count("“") <= 9 for finding in sorting.findings)


def test_twin_categories_cannot_be_told_apart(sort, texts, categories):
    health = next(each for each in categories if each.name == "Saúde")
    sorting = sort(texts, [*categories, Category("Saúde pública", health.words)])
    assert by_code(sorting)["confused"]["pairs"] == [("Saúde", "Saúde pública")]


def test_catch_alls_take_what_their_siblings_do_not(texts, truth):
    found = Categorizer(["Esporte > Futebol", "Esporte > Outros", "Saúde", "Outros"]).fit_predict(texts)
    assert np.mean(found[np.isin(truth, ["Cultura", "Economia"])] == "Outros") > 0.9
    assert np.mean(found[truth == "Saúde"] == "Saúde") > 0.9
    assert np.mean([name.startswith("Esporte > ") for name in found[truth == "Esporte"]]) > 0.8
    for words, category in (("judô", "Outros"), ("Eusébio|Garrincha", "Futebol")):
        rows = [row for row in np.flatnonzero(truth == "Esporte") if re.search(words, texts[row])]
        assert set(found[rows]) == {f"Esporte > {category}"}


def test_learned_words_are_of_the_documents_that_a_catch_all_leaves(sort, texts):
    sorting = sort(texts, ["Esporte", *FOOD, "Outros"])
    counts, words = sorting.counts(), sorting.keywords()
    assert [(counts[name], words[name]) for name in FOOD] == [(0, [])] * 3
    assert words["Esporte"] and words["Outros"]


def test_a_catch_all_that_takes_much_is_told(sort, texts):
    sorting = sort(texts, [*FOOD, "Outros"])
    found = by_code(sorting)["much-in-other"]
    assert (found["name"], found["n"]) == ("Outros", sorting.counts()["Outros"]) and found["share"] > 0.9


def test_no_category_is_to_be_merged_with_a_catch_all(sort, texts, monkeypatch):
    monkeypatch.setattr("estante.categorize.findings.TORN", 0)  # every document is torn
    pairs = by_code(sort(texts, ["Esporte", "Saúde", "Outros"])).get("confused", {}).get("pairs", [])
    assert not any("Outros" in pair for pair in pairs)


def test_further_labels_do_not_contradict_a_catch_all(sort, texts):
    scheme = ["Economia > Inflação", "Economia > Emprego", "Economia > Outros", "Esporte", "Outros"]
    for label in sort(texts, scheme, multi_label=True):
        if label.category == "Outros":
            assert not label.also
        elif label.category.startswith("Economia"):
            assert "Economia > Outros" not in label.also


def test_a_saved_model_is_unsure_of_an_unrelated_collection(texts, categories):
    recipes = ["Bata as claras com o açúcar e junte a farinha.", "Refogue a cebola e o alho no azeite."]
    labels = Categorizer(categories).fit(texts).explain(recipes)
    assert all(label.confidence < 0.5 and label.flag == "fits-nothing" for label in labels)


def test_parents_definitions_and_exclusions_are_read():
    bus, doctor = "O ônibus leva os passageiros ao terminal.", "O médico operou o paciente no hospital."
    nested = ["Transportes > Serviços", "Saúde > Serviços"]
    assert list(Categorizer(nested).fit_predict([bus, doctor])) == nested
    for first, second in ("AB", "BA"):
        scheme = [
            Category(first, definition="Compreende os veículos.", exclusions="Não inclui ônibus."),
            Category(second, definition="Compreende os veículos."),
            Category("C", definition="Compreende a medicina."),
        ]
        assert list(Categorizer(scheme).fit_predict([bus, doctor])) == [second, "C"]


def test_the_method_end_reads_a_tree_with_definitions(texts, truth):
    scheme = [
        Category("A", parents=("Vida",), definition="Compreende o hospital, o médico e a vacina."),
        Category("B", parents=("Vida",), definition="Compreende o time, o campeonato e o atleta."),
    ]
    rows = np.isin(truth, ["Saúde", "Esporte"])
    found = Categorizer(scheme, method="end", method_options={"text_mode": 1}).fit_predict(
        np.array(texts)[rows]
    )
    assert np.mean(found == np.where(truth[rows] == "Saúde", "Vida > A", "Vida > B")) > 0.85


def test_the_report_has_every_level_and_the_findings(sort, texts, tmp_path):
    sorting = sort(texts, ["Lazer > Esporte", "Lazer > Cultura", "Serviços > Saúde"])
    sorting.write_report(tmp_path / "report.html")
    page, counts = (tmp_path / "report.html").read_text("utf-8"), sorting.counts()
    rows = re.findall(r'padding-left: [\d.]+rem">(?:<b>)?(\w+)(?:</b>)?</td><td class="number">(\d+)', page)
    assert [name for name, _ in rows] == ["Lazer", "Esporte", "Cultura", "Serviços", "Saúde"]
    assert int(rows[0][1]) == counts["Lazer > Esporte"] + counts["Lazer > Cultura"]
    assert "fit none of the categories" in page


def test_both_commands_say_that_nothing_fits(run, demo, tmp_path):
    (scheme := tmp_path / "food.txt").write_text("\n".join(FOOD))
    news, model = str(demo / "noticias"), str(tmp_path / "model")
    first = run("categorize", news, "--categories", scheme, "--save", model)
    assert "Much of the collection seems to fit none" in first.stderr
    told = json.loads(run("classify", news, "--model", model, "--json").stdout)
    assert told["findings"][0]["code"] == "findings.much-fits-nothing"
    assert told["findings"][0]["n"] == len(told["flagged"]["fits-nothing"])


def test_a_saved_model_holds_no_long_number_or_address(leads, categories, tmp_path):
    marked = [f"52998224725 zuleide@example.org {text}" for text in leads[:9]]
    Categorizer(categories).fit(marked + leads[9:]).save(tmp_path / "model")
    with zipfile.ZipFile(tmp_path / "model") as saved:
        assert not re.search(b"52998224725|zuleide", saved.read("model.json"))
