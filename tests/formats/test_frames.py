"""Texts from what a program holds."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from estante import Document, EstanteError
from estante.formats.frames import as_texts

TEXTS = ["O rio subiu muito ontem.", None, "A ponte caiu de madrugada."]
COLUMNS = {"ano": [1, 2, 3], "relato": TEXTS}


@pytest.mark.parametrize(
    "values",
    [
        TEXTS,
        *([TEXTS[0], missing, TEXTS[2]] for missing in (np.nan, pd.NA, pd.NaT, np.datetime64("NaT", "s"))),
        np.array(TEXTS),
        np.array(TEXTS)[:, None],
        [{"Texto": text, "n": 1} for text in TEXTS],
        [Document("a", text) for text in TEXTS],
        pd.Series(TEXTS, dtype="string"),
        pl.Series(TEXTS),
        pa.array(TEXTS),
        pa.chunked_array([TEXTS]),
        pd.DataFrame(TEXTS),
        *(make(COLUMNS) for make in (pd.DataFrame, pl.DataFrame, pl.LazyFrame, pa.table, pa.record_batch)),
    ],
    ids=lambda values: type(values).__name__,
)
def test_each_item_gives_one_text(values):
    assert as_texts(values) == [TEXTS[0], "", TEXTS[2]]


def test_a_frame_with_two_texts_says_which_to_name():
    frame = pd.DataFrame({"a": TEXTS, "b": TEXTS[::-1]})
    with pytest.raises(EstanteError, match=r"'a', 'b'.*text.column"):
        as_texts(frame)
    assert as_texts(frame, "B")[0] == TEXTS[2]


@pytest.mark.parametrize(
    ("values", "code"),
    [
        ("one text", "not-several-texts"),
        ({"text": TEXTS}, "not-several-texts"),
        (None, "not-several-texts"),
        ([b"bytes"], "not-a-text"),
        (np.array([["a", "b"]]), "unnamed-columns"),
        ([{"text": "a"}, "b"], "mixed-rows"),
        (pd.DataFrame([["a", "b"]], columns=["text", "text"]), "repeated-frame-columns"),
    ],
)
def test_what_is_not_texts_is_refused(values, code):
    with pytest.raises(EstanteError) as refusal:
        as_texts(values)
    assert refusal.value.code == f"formats.{code}"
