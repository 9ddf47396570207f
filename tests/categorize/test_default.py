"""What the default method promises, on the bundled collection."""

import json
import random
import unicodedata
import zipfile

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import estante
from estante import Categorizer, Category
from estante.categorize.parameters import SorterParameters
from estante.messages import speaking
from estante.text.sampling import SamplingParameters

FIVE = {
    "O atacante marcou dois gols e o time venceu a final.": "Esporte",
    "O goleiro defendeu um pênalti no último minuto da partida.": "Esporte",
    "O banco central subiu os juros para conter a inflação.": "Economia",
    "A bolsa caiu e o dólar fechou em alta.": "Economia",
    "A vacina contra a gripe chega aos postos na segunda-feira.": "Saúde",
}


@pytest.fixture(scope="module")
def truth(gold):
    return np.array(list(gold.values()), object)


@pytest.fixture(scope="module")
def fitted(texts, categories):
    return Categorizer(categories).fit(texts)


def test_sorts_with_words(fitted, truth):
    assert np.mean(fitted.labels_ == truth) > 0.93


def test_sorts_with_names_alone(texts, categories, truth):
    assert np.mean(Categorizer([each.name for each in categories]).fit_predict(texts) == truth) > 0.88


def test_five_documents_and_a_category_that_has_none():
    found = Categorizer(["Esporte", "Economia", "Saúde", "Religião"]).fit_predict(list(FIVE))
    assert list(found) == list(FIVE.values())


def test_one_document():
    assert list(Categorizer(["Sport", "Finance"]).fit_predict(["The striker scored in the final."])) == [
        "Sport"
    ]


def test_a_model_of_five_documents_still_knows_its_categories():
    model = Categorizer(["Esporte", "Economia", "Saúde"]).fit(list(FIVE))
    assert list(model.predict(["O cirurgião operou o paciente.", "O tenista perdeu o torneio."])) == [
        "Saúde",
        "Esporte",
    ]


def test_words_that_the_collection_lacks(texts, truth):
    rows = np.isin(truth, ["Esporte", "Saúde"])
    lacking = {"A": ["beisebol", "goleada", "zagueiro"], "B": ["pneumonia", "antibiótico", "hepatite"]}
    chosen = [
        text
        for text in np.array(texts)[rows]
        if not any(w in text.lower() for ws in lacking.values() for w in ws)
    ]
    expected = [{"Esporte": "A", "Saúde": "B"}[truth[texts.index(text)]] for text in chosen]
    assert np.mean(Categorizer(lacking).fit_predict(chosen) == expected) > 0.9


def test_a_phrase_is_more_than_its_words():
    texts = ["Discutiu-se o direito do trabalho.", "Entregou o trabalho de direito."]
    phrases = {"X": ["direito do trabalho"], "Y": ["trabalho de direito"]}
    assert list(Categorizer(phrases).fit_predict(texts)) == ["X", "Y"]


def test_a_skewed_collection_is_not_evened_out(texts, categories, truth):
    rows = [*np.flatnonzero(truth == "Saúde"), *np.flatnonzero(truth == "Esporte")[:2]]
    found = Categorizer(categories).fit_predict([texts[row] for row in rows])
    assert np.mean(found == truth[rows]) > 0.85


def test_a_long_document_is_read_to_its_end(fitted, texts, truth):
    opening = "Segue abaixo o texto que foi recebido ontem pela manhã. " * 40
    body = " ".join(np.array(texts)[truth == "Esporte"][:5])
    assert list(fitted.predict([opening + body])) == ["Esporte"]


@pytest.mark.parametrize(
    "retype",
    [
        pytest.param(str.upper, id="capitals"),
        pytest.param(lambda text: unicodedata.normalize("NFD", text), id="decomposed"),
        pytest.param(lambda text: text.replace("\n", "\r\n"), id="crlf"),
    ],
)
def test_spelling_of_the_same_text_changes_nothing(fitted, texts, categories, retype):
    retyped = [retype(text) for text in texts]
    assert Categorizer(categories).fit(retyped).explain(retyped) == fitted.explain(texts)


def test_order_repeats_and_empty_texts_change_nothing(fitted, texts, categories):
    shuffled = [*texts, *texts[:30], "", " - "]
    random.Random(1).shuffle(shuffled)
    assert np.array_equal(
        Categorizer(categories).fit(shuffled).predict_proba(texts), fitted.predict_proba(texts)
    )


def test_the_model_gives_the_runs_own_labels_whatever_the_batch(fitted, texts, tmp_path):
    fitted.save(tmp_path / "model")
    loaded = Categorizer.load(tmp_path / "model")
    assert list(loaded.predict(texts)) == list(fitted.labels_)
    alone = np.vstack([loaded.predict_proba([text]) for text in texts[:25]])
    assert np.array_equal(alone, fitted.predict_proba(texts)[:25])


def test_a_sample_stands_for_a_larger_collection(texts, categories, truth, monkeypatch):
    monkeypatch.setattr("estante.categorize.fitting.PARAMETERS", SorterParameters(SamplingParameters(100)))
    found = Categorizer(categories).fit_predict(texts)
    assert np.mean(found == truth) > 0.9
    assert list(Categorizer(categories).fit_predict(texts[::-1])) == list(found[::-1])


def test_explanations_are_the_documents_own_words(fitted, texts):
    for text, label in zip(texts, fitted.explain(texts), strict=True):
        assert label.words and all(word in text.lower() for word in label.words)
        assert label.runner_up != label.category and label.runner_up_confidence <= label.confidence
    assert "hospital" in fitted.keywords_["Saúde"]


def test_allow_none_leaves_a_missing_category_out(texts, categories, truth):
    found = Categorizer([each for each in categories if each.name != "Esporte"], allow_none=True).fit_predict(
        texts
    )
    assert np.mean(found[truth == "Esporte"] == "") > 0.5
    assert np.mean(found[truth != "Esporte"] == "") < 0.1


def test_multi_label_finds_both_subjects(texts, categories, truth):
    model = Categorizer(categories, multi_label=True).fit(texts)
    sport, health = (np.array(texts)[truth == name][:10] for name in ("Esporte", "Saúde"))
    mixed = model.explain(
        [f"{a}\n{b}" for a, b in zip(sport, health, strict=True) if 0.7 < len(a) / len(b) < 1.4]
    )
    assert np.mean([{label.category, *label.also} >= {"Esporte", "Saúde"} for label in mixed]) > 0.8
    assert np.mean([len(label.also) for label in mixed]) < 1.5
    assert np.mean([bool(label.also) for label in model.explain(texts)]) < 0.2


def test_examples_teach_categories_whose_names_say_nothing(texts, truth):
    codes = {name: f"Q{place}7" for place, name in enumerate(sorted(set(truth)))}
    coded = np.array([codes[name] for name in truth], object)
    shown = np.zeros(len(truth), bool)
    for code in codes.values():
        shown[np.flatnonzero(coded == code)[:4]] = True
    found = Categorizer(list(codes.values())).fit_predict(texts, np.where(shown, coded, None))
    assert list(found[shown]) == list(coded[shown])
    assert np.mean(found[~shown] == coded[~shown]) > 0.75


def test_a_category_without_any_known_word_is_named(caplog):
    Categorizer([Category("Esporte"), Category("Xqzwk")]).fit(list(FIVE))
    assert "'Xqzwk'" in caplog.text and "'Esporte'" not in caplog.text


@settings(max_examples=25)
@given(st.lists(st.text() | st.sampled_from(list(FIVE)), max_size=5), st.booleans())
def test_any_texts_get_chances_that_sum_to_one(others, multi_label):
    texts = [*others, "futebol"]
    model = Categorizer(["Esporte", "Economia"], language="pt", multi_label=multi_label).fit(texts)
    assert np.allclose(model.predict_proba(texts).sum(axis=1), 1)
    assert list(model.predict(texts)) == list(model.labels_)


def test_suggested_words_are_new_and_belong(demo, categories):
    with estante.open_collection() as collection:
        estante.add_documents(collection, demo / "noticias")
        suggested = estante.suggest_words(collection, categories)
    assert "torneio" in suggested["Esporte"]
    assert not any(set(each.words) & set(suggested[each.name]) for each in categories)


def test_a_thesaurus_adds_phrases_to_the_suggestions(demo, categories):
    with estante.open_collection() as collection:
        estante.add_documents(collection, demo / "noticias")
        estante.build_thesaurus(collection).close()
        suggested = estante.suggest_words(collection, categories, 20)
    assert any(" " in term for terms in suggested.values() for term in terms)
    assert "torneio" in suggested["Esporte"]


@pytest.mark.parametrize("method", ["default", "end"])
def test_a_saved_model_finds_its_words_under_another_stemmer(texts, categories, tmp_path, method):
    options = {"text_mode": 1} if method == "end" else None
    model = Categorizer(categories, method=method, method_options=options).fit(texts[:40])
    model.save(tmp_path / "model")
    with zipfile.ZipFile(tmp_path / "model") as saved, zipfile.ZipFile(tmp_path / "other", "w") as other:
        description = json.loads(saved.read("model.json"))
        assert "snowball" in description["model"]["analyser"]
        description["model"] |= {"analyser": "0", "stems": [x.upper() for x in description["model"]["stems"]]}
        for name in saved.namelist():
            other.writestr(name, json.dumps(description) if name == "model.json" else saved.read(name))
    assert Categorizer.load(tmp_path / "other").explain(texts) == model.explain(texts)


def test_the_report_speaks_the_locale_and_marks_the_documents_language(tmp_path):
    with estante.open_collection() as collection, speaking("pt"):
        estante.add_documents(
            collection, [estante.Document("<a>", "The team won the <b>match</b> in the end.")]
        )
        estante.sort_documents(collection, ["Sport", "Finance"]).write_report(tmp_path / "r.html")
    page = (tmp_path / "r.html").read_text("utf-8")
    assert '<html lang="pt"' in page and "1 documento em 2 categorias" in page and 'lang="en"' in page
    assert "<b>match" not in page and "<a>" not in page


@pytest.mark.parametrize("language", [None, "pt"])
def test_a_named_language_is_that_of_every_document(language, tmp_path):
    texts = [*FIVE, "The team won the match, and the players were cheered by all of their fans."]
    with estante.open_collection(language=language) as collection:
        estante.add_documents(collection, [estante.Document(str(n), x) for n, x in enumerate(texts)])
        sorting = estante.sort_documents(collection, ["Esporte", "Economia", "Saúde"])
        assert sorting.flagged().get("other-language", []) == ([] if language else ["5"])
        sorting.save(tmp_path / "saved.model")
    [label] = Categorizer.load(tmp_path / "saved.model").explain(texts[-1:])
    assert (label.flag == "other-language") == (language is None)
