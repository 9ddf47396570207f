"""Answers and examples teach, and the queue asks what teaches most."""

import csv
import json
import random

import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.model_selection import cross_val_score

import estante
from estante import Categorizer, Document, EstanteError
from estante.categorize import fitting
from estante.categorize.learning import ridge
from estante.categorize.learning.selection import NOISE, most_teaching

THINGS = ["celular", "fogão", "livro", "sofá", "relógio", "tênis", "violão", "perfume", "colchão", "monitor"]
PLACES = ["casa", "loja", "internet", "feira", "cidade", "semana", "viagem", "promoção"]
SAID = {
    "A": ["gostei e recomendo", "chegou e funciona", "vale o que custa"],
    "B": ["não gostei e não recomendo", "não chegou e nem funciona", "não vale o que custa"],
}


def opinions(count, seed):
    """Model-written reviews whose category shows only in a function word."""
    chance = random.Random(seed)
    kinds = chance.choices("AB", k=count)
    things = (" e ".join(chance.sample(THINGS, 2)) for _ in kinds)
    return [
        (f"Comprei {x} na {chance.choice(PLACES)}: {chance.choice(SAID[y])}.", y)
        for x, y in zip(things, kinds, strict=True)
    ]


def table(path, header, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header.split(","), *rows])
    return path


@pytest.fixture
def reviews(tmp_path):
    with estante.open_collection(tmp_path / "reviews", create=True) as collection:
        estante.add_documents(collection, [Document(str(n), x) for n, (x, _) in enumerate(opinions(40, 0))])
        yield collection


@pytest.fixture
def news(tmp_path, texts, gold, categories):
    with estante.open_collection(tmp_path / "news", create=True) as collection:
        estante.add_documents(collection, map(Document, gold, texts))
        estante.sort_documents(collection, categories)
        yield collection


def test_relearning_reuses_the_last_sorting_and_equals_a_new_one(news, gold, monkeypatch, tmp_path):
    before = list(news.labels)
    for _ in range(2):
        for doubt in estante.review_queue(news, 6):
            estante.correct_label(news, doubt.label.id, gold[doubt.label.id])
        with monkeypatch.context() as patch:
            patch.setattr(fitting, "load_method", None)
            quick = list(estante.relearn(news))
    news.derived("learning.npz").write_bytes(b"damaged")
    assert list(estante.relearn(news)) == quick == list(estante.sort_documents(news)) != before
    estante.last_sorting(news).save(tmp_path / "model")
    saved, unanswered = Categorizer.load(tmp_path / "model"), [x for x in quick if not x.corrected]
    for label in unanswered[::9]:
        (alone,) = saved.explain([news.documents[label.id].text])
        assert (alone.category, alone.confidence, alone.words) == (
            label.category,
            label.confidence,
            label.words,
        )
    while news.labels.undo():
        pass
    assert list(estante.relearn(news)) == before


def test_answers_beyond_the_sample_teach(reviews, monkeypatch):
    bounds = type(fitting.PARAMETERS.sampling)(20)
    monkeypatch.setattr(fitting, "PARAMETERS", type(fitting.PARAMETERS)(bounds))
    truth = [kind for _, kind in opinions(40, 0)]
    sorting = estante.sort_documents(reviews, examples={str(n): truth[n] for n in range(30)})
    assert [label.category for label in sorting] == truth


def test_outside_examples_name_the_categories_and_travel(reviews, tmp_path, run):
    rows = [(n, f"{text} Protocolo xq{n}z.", kind) for n, (text, kind) in enumerate(opinions(120, 1))]
    sorting = estante.sort_documents(reviews, examples=table(tmp_path / "e.csv", "id,texto,categoria", rows))
    truth = [kind for _, kind in opinions(40, 0)]
    assert ([x.category for x in sorting], sorting.examples(), len(reviews.documents)) == (truth, {}, 40)
    assert np.mean([label.confidence for label in sorting]) > 0.9
    sorting.save(tmp_path / "model")
    assert b"xq7z" not in (tmp_path / "model").read_bytes()
    estante.export_collection(reviews, tmp_path / "out")
    with estante.open_collection() as copy:
        for _ in range(2):
            estante.add_documents(copy, tmp_path / "out")
        estante.rename_category(copy, "A", "C")
        assert [x.category for x in estante.relearn(copy)] == [x.replace("A", "C") for x in truth]
        estante.add_documents(copy, [Document("same", rows[0][1].upper())])
        assert (copy.labels.answers.count_outside(), list(copy.labels.answers.examples())) == (119, ["same"])
        estante.remove_documents(copy, ["same"])
        assert copy.labels.answers.count_outside() == 119
        estante.sort_documents(copy, examples={"0": "B"}, replace_examples=True)
        assert copy.labels.answers.count_outside() == 0


@pytest.mark.parametrize(
    ("header", "cell", "inside"),
    [
        pytest.param("id,text,category", "{own}", True, id="the-pile-itself"),
        pytest.param("id,text,category", "{own:.20}…", True, id="excerpts"),
        pytest.param("id,obs,category", "conferido por mim no dia {n}", True, id="remarks"),
        pytest.param("id,quem viu,category", "conferido por mim no dia {n}", True, id="unnamed-remarks"),
        pytest.param("código,opinião do cliente,categoria", "{other}", False, id="numbered-alike-unnamed"),
        pytest.param("id,text,category", "{other}", False, id="numbered-alike"),
        pytest.param("id,ementa,tema", "{other}", False, id="numbered-alike-in-portuguese"),
        pytest.param("ano,opinião do cliente,classe", "{other}", False, id="no-ids"),
        pytest.param("ano,documento,classe", "{other}", False, id="texts-under-an-id's-name"),
        pytest.param("ano,text,category", "{own}", True, id="the-pile's-texts-without-ids"),
    ],
)
def test_what_a_table_of_examples_means(reviews, tmp_path, header, cell, inside):
    pairs = enumerate(zip(opinions(40, 0)[:12], opinions(12, 2), strict=True))
    rows = [(n, cell.format(own=own, other=other, n=n), kind) for n, ((own, kind), (other, _)) in pairs]
    sorting = estante.sort_documents(reviews, examples=table(tmp_path / "e.csv", header, rows))
    assert sorting.examples() == ({str(n): kind for n, _, kind in rows} if inside else {})
    assert reviews.labels.answers.count_outside() == (0 if inside else 12)


@pytest.mark.parametrize(
    ("header", "rows", "options", "code"),
    [
        ("text,nota", [("um texto", "A")], {}, "learning.no-example-columns"),
        ("text,category", [("um texto", "A")], {}, "categorize.one-category"),
        ("text,category", [("um texto", "C")], {"categories": ["A", "B"]}, "categorize.unlisted-category"),
        ("text,category", [("um", "A"), ("dois", "B")], {"method": "end"}, "learning.outside-and-end"),
    ],
)
def test_bad_examples_change_nothing(reviews, tmp_path, header, rows, options, code):
    with pytest.raises(EstanteError) as refusal:
        estante.sort_documents(reviews, examples=table(tmp_path / "e.csv", header, rows), **options)
    assert (refusal.value.code, estante.stored_categories(reviews)) == (code, [])


def test_mislabelled_examples_are_pointed_out_until_they_are_answered(reviews, tmp_path, run):
    rows = opinions(120, 3)
    rows[0] = rows[0][0].replace(" ", "\n", 2), rows[0][1]
    text, right = rows[4]
    rows[4] = text, "A" if right == "B" else "B"
    command = (
        "categorize",
        "--collection",
        reviews.path,
        "--examples",
        table(tmp_path / "e.csv", "text,category", rows),
    )
    assert "e.csv, row 6" in run(*command).stderr
    (found,) = json.loads(run(*command, "--json").stdout)["suspects"]
    assert (found["id"], found["excerpt"], found["suggested"], found["line"]) == (None, text, right, 6)
    estante.correct_example(reviews, found["number"], found["given"])
    assert estante.relearn(reviews).suspects() == []


def test_none_of_these_teaches(news, gold, categories):
    sport = [id_ for id_, name in gold.items() if name == "Esporte"]
    others = [id_ for id_ in gold if id_ not in sport]
    estante.sort_documents(news, allow_none=True)
    for id_ in sport[:8] + others[::6]:
        estante.correct_label(news, id_, None if id_ in sport else gold[id_])
    blank = {label.id for label in estante.relearn(news) if label.category is None}
    assert len(blank.intersection(sport[8:])) > 0.7 * len(sport[8:])
    assert len(blank.intersection(others)) < 0.1 * len(others)


def test_several_categories_teach(news, gold):
    answers = {id_: "Esporte; Cultura" if name == "Esporte" else name for id_, name in gold.items()}
    sorting = estante.sort_documents(news, examples=dict(list(answers.items())[::2]), multi_label=True)
    right = [{x.category, *x.also} == set(answers[x.id].split("; ")) for x in list(sorting)[1::2]]
    both = [x for x, name in zip(right, list(gold.values())[1::2], strict=True) if name == "Esporte"]
    assert min(np.mean(right), np.mean(both)) > 0.75


def test_the_queue_holds_still_and_asks_no_copy(news, gold):
    least = news.labels.least_sure(1)[0].id
    estante.add_documents(
        news, [Document(f"copy{n}", f"{news.documents[least].text} {n}") for n in range(10)]
    )
    queue = [doubt.label.id for doubt in estante.review_queue(news, 1000)]
    assert sorted(queue) == sorted(label.id for label in news.labels)
    assert sum(id_ == least or id_.startswith("copy") for id_ in queue[:50]) <= 1
    estante.correct_label(news, queue[1], None)
    assert [x.label.id for x in estante.review_queue(news, 5, skip=1)] == queue[2:7]
    estante.undo_correction(news, queue[1])
    assert [x.label.id for x in estante.review_queue(news, 5)] == queue[:5]


@pytest.mark.parametrize("seed", range(3))
def test_the_queue_follows_its_formula(seed):
    chance = np.random.default_rng(seed)
    rows, doubts = chance.normal(size=(30, 20)), chance.random(25)
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    known = list(range(25, 30))
    for _ in range(8):
        left = rows @ rows.T
        left -= left[:, known] @ np.linalg.solve(
            left[known][:, known] + NOISE * np.eye(len(known)), left[known]
        )
        gains = {
            j: doubts[j]
            * sum(doubts[i] * left[i, j] ** 2 for i in range(25) if i != j)
            / (left[j, j] + NOISE)
            for j in set(range(25)) - set(known)
        }
        known.append(max(gains, key=gains.get))
    assert most_teaching(rows @ rows.T, doubts, 8) == known[5:]


def test_leaving_one_out_and_solving_in_parts(monkeypatch):
    chance = np.random.default_rng(0)
    rows = (chance.normal(size=(20, 12)) * (chance.random((20, 12)) < 0.6)).astype(np.float32)
    targets, arguments = chance.random((20, 3), np.float32), (csr_array(rows[:, :8]), rows[:, 8:], 2.0)

    def solved(kept):
        return np.linalg.solve(rows[kept].T @ rows[kept] + 2 * np.eye(12), rows[kept].T @ targets[kept])

    expected = np.array([rows[n] @ solved(np.arange(20) != n) for n in range(20)])
    assert ridge.KernelRidge(*arguments).left_out(targets, targets)[2] == pytest.approx(expected, abs=1e-4)
    for most in (20, 7):
        monkeypatch.setattr(ridge, "MAX_EXACT", most)
        assert np.vstack(ridge.KernelRidge(*arguments).weights(targets)) == pytest.approx(
            solved(np.s_[:]), abs=1e-3
        )


@pytest.mark.parametrize(
    "classes", [(-1, 1), (False, True), (7, 30), ("sim", "Sim"), ("a > b", "x; y: z"), ("name", "words")]
)
def test_the_estimator_takes_any_labels(classes):
    (texts, kinds), (new, truth) = (zip(*opinions(size, size), strict=True) for size in (100, 20))
    model = Categorizer().fit(texts, np.array([classes[kind == "B"] for kind in kinds]))
    assert model.classes_.tolist() == sorted(classes)
    assert model.predict(new).tolist() == [classes[kind == "B"] for kind in truth]
    assert (model.classes_[model.predict_proba(new).argmax(axis=1)] == model.predict(new)).all()


def test_the_estimator_is_cross_validated_and_refuses_measures():
    texts, kinds = zip(*opinions(60, 6), strict=True)
    assert cross_val_score(Categorizer(), list(texts), list(kinds), cv=2).min() > 0.9
    with pytest.raises(EstanteError, match="continuous"):
        Categorizer().fit(texts, np.linspace(0, 1, 60))


def test_deciding_words_speak_for_the_category_that_examples_chose(tmp_path):
    def texts(seed):
        chance = random.Random(seed)
        for kind, said in chance.choices([("celular", "excelente"), ("fogão", "horrível")], k=80):
            thing = chance.choice(["celular", "fogão"])
            yield f"{thing} {said} {' '.join(chance.sample(PLACES + THINGS[2:], 4))}", kind

    with estante.open_collection() as collection:
        estante.add_documents(collection, [Document(str(n), x) for n, (x, _) in enumerate(texts(0))])
        examples = table(tmp_path / "e.csv", "text,category", texts(1))
        sorting = estante.sort_documents(collection, ["celular", "fogão"], examples=examples)
        overruled = [x for x in sorting if x.category not in collection.documents[x.id].text]
        assert {(x.category, x.words[0]) for x in overruled} == {
            ("celular", "excelente"),
            ("fogão", "horrível"),
        }
