"""What a frame or a column holds reaches the collection, and comes back, unchanged."""

import numpy as np
import pytest

import estante

pd = pytest.importorskip("pandas")


@pytest.mark.parametrize(
    ("given", "field", "expected"),
    [
        (pd.Series(["bom", "mau"], index=pd.Index(["x", "y"], name="id")), "id", ["x", "y"]),
        (pd.Series([".", ".", "bom"]), "text", [".", ".", "bom"]),
        (pd.DataFrame({"text": ["Total", "b"], "n": [1, 2]}), "text", ["Total", "b"]),
        ([{"id": "data#1", "text": "a"}], "id", ["data#1"]),
        ([{"text": "a", "n": [np.int64(1)]}], "n", ["[1]"]),
        ([{"text": "a", "n": 2**60 + 1}, {"text": "b", "n": None}], "n", [2**60 + 1]),
    ],
)
def test_values_come_back(given, field, expected):
    with estante.open_collection() as collection:
        estante.add_documents(collection, given)
        assert estante.to_frame(collection)[field].dropna().tolist() == expected


def test_bytes_are_no_text():
    with estante.open_collection() as collection, pytest.raises(estante.InputError):
        estante.add_documents(collection, [{"text": b"abc"}])
