import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.base import clone
from sklearn.ensemble import VotingClassifier
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_predict, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from estante import Categorizer, EstanteError

NAMES = ["Sport", "Finance"]
TEXTS = ["The team won the match.", None, "Shares fell as the bank cut its rates."]


@pytest.mark.parametrize(
    "column",
    [
        pytest.param(list, id="list"),
        pytest.param(iter, id="iterator"),
        pytest.param(np.array, id="array"),
        pytest.param(pd.Series, id="pandas"),
        pytest.param(lambda texts: pd.Series(texts, dtype="string", index=[9, 4, 2]), id="pandas-na"),
        pytest.param(lambda texts: pd.DataFrame({"text": texts}), id="pandas-frame"),
        pytest.param(lambda texts: [{"n": 1, "text": text} for text in texts], id="dicts"),
        pytest.param(pl.Series, id="polars"),
        pytest.param(lambda texts: pl.DataFrame({"text": texts}), id="polars-frame"),
    ],
)
def test_any_column_of_texts(column):
    assert list(Categorizer(NAMES).fit_predict(column(TEXTS))) == ["Sport", "", "Finance"]


def test_in_a_pipeline(texts, categories, gold):
    pipeline = make_pipeline(FunctionTransformer(lambda frame: frame["body"]), Categorizer(categories))
    frame = pd.DataFrame({"body": texts, "other": 0})
    fitted = clone(pipeline).fit(frame)
    assert list(fitted.classes_[fitted.predict_proba(frame).argmax(axis=1)]) == list(fitted.predict(frame))
    assert cross_val_score(pipeline, frame, list(gold.values()), cv=2).mean() > 0.9


def test_no_texts_give_no_labels():
    assert Categorizer(NAMES).fit(TEXTS).predict_proba([]).shape == (0, 2)


def test_predicting_before_fitting():
    with pytest.raises(NotFittedError):
        Categorizer(NAMES).predict(TEXTS)


@pytest.mark.parametrize(
    ("texts", "labels", "message"),
    [
        pytest.param([], None, "some texts", id="no-texts"),
        pytest.param(TEXTS, [0, 1, 2], "Finance, Sport", id="integer-too-high"),
        pytest.param(TEXTS, [0, 0, 0], "do not say which", id="encoder-missed-a-category"),
        pytest.param(TEXTS, ["Sport"], "3 texts and 1 labels", id="too-few-labels"),
        pytest.param(TEXTS, ["Art", None, None], "'Art'", id="unknown-label"),
    ],
)
def test_mistakes_are_named(texts, labels, message):
    with pytest.raises(EstanteError, match=message):
        Categorizer(NAMES).fit(texts, labels)


@pytest.mark.parametrize("item", [b"o time", ["o time"]])
def test_what_is_no_text_is_refused_not_sorted_by_its_repr(item):
    with pytest.raises(EstanteError) as raised:
        Categorizer(["Saúde", "Esporte"]).fit([item])
    assert raised.value.code == "formats.not-a-text"


@pytest.mark.parametrize(
    ("names", "y", "expected"),
    [
        pytest.param(NAMES, [1, -1, -1], [1, -1, 0], id="sorted-order"),
        pytest.param(NAMES, pd.Series([1, None, 0]), [1, -1, 0], id="floats-with-nan"),
        pytest.param(NAMES, pl.Series([1, None, 0]), [1, -1, 0], id="polars"),
        pytest.param(NAMES, np.array([1, 1, 0]), [1, 1, 0], id="always-a-class"),
        pytest.param({10: "team", 2: "bank"}, [10, -1, -1], [10, -1, 2], id="integers-as-names"),
    ],
)
def test_integer_labels_come_back_as_integers(names, y, expected):
    model = Categorizer(names).fit(TEXTS, y)
    assert model.predict(TEXTS).tolist() == expected and model.predict(TEXTS).dtype == int
    assert model.classes_[model.predict_proba(TEXTS).argmax(axis=1)][::2].tolist() == expected[::2]


@pytest.fixture
def unsorted(categories):
    return Categorizer(sorted(categories, key=lambda each: each.name, reverse=True))


def test_cross_validated_probabilities_are_in_sorted_order(unsorted, texts, gold):
    y = np.array(list(gold.values()))
    probabilities = cross_val_predict(unsorted, texts, y, cv=2, method="predict_proba")
    assert np.mean(np.unique(y)[probabilities.argmax(axis=1)] == y) > 0.9


@pytest.mark.parametrize("voting", ["hard", "soft"])
def test_voting(unsorted, texts, gold, voting):
    y = list(gold.values())
    voters = VotingClassifier([("a", unsorted), ("b", clone(unsorted))], voting=voting).fit(
        texts[:50], y[:50]
    )
    assert np.mean(voters.predict([None, *texts[50:]])[1:] == y[50:]) > 0.85


def test_grid_search_over_a_frame(unsorted, texts, gold):
    frame = pd.DataFrame({"a": "x", "b": texts})
    search = GridSearchCV(unsorted.set_params(text_column="b"), {"multi_label": [False, True]}, cv=2)
    assert search.fit(frame, list(gold.values())).best_score_ > 0.9
