import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from estante import Categorizer, Document, EstanteError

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
        pytest.param("one text", None, "list of texts", id="a-string"),
        pytest.param([], None, "some texts", id="no-texts"),
        pytest.param(pd.DataFrame({"a": TEXTS, "b": TEXTS}), None, "2 columns", id="two-columns"),
        pytest.param(TEXTS, ["Sport"], "3 texts and 1 labels", id="too-few-labels"),
        pytest.param(TEXTS, ["Art", None, None], "'Art'", id="unknown-label"),
    ],
)
def test_mistakes_are_named(texts, labels, message):
    with pytest.raises(EstanteError, match=message):
        Categorizer(NAMES).fit(texts, labels)


@pytest.mark.parametrize("item", [b"o time", {"text": "o time"}, Document("a", "o time")])
def test_what_is_no_text_is_refused_not_sorted_by_its_repr(item):
    with pytest.raises(EstanteError, match="must be a string"):
        Categorizer(["Saúde", "Esporte"]).fit([item])
