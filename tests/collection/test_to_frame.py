import sys
from dataclasses import is_dataclass

import pytest

import estante
from estante import Document, Entity, EntityLabel, EstanteError, Label, to_frame
from estante.api import frames

NAME = Entity(0, 3, "Ana", (EntityLabel("PESSOA", "INDIVIDUAL"),))
NAMED = {"start": 0, "end": 3, "text": "Ana", "category": "PESSOA", "type": "INDIVIDUAL"}
LINK = estante.AnaphoricLink(estante.TextSpan(4, 7, "ela"), None, "accommodation")
SCORE = estante.RelationScore(2, 0.5, 0.0, 1.0)


@pytest.fixture(params=frames.LIBRARIES)
def library(request):
    return request.param


def rows(frame):
    return frame.to_dicts() if hasattr(frame, "to_dicts") else frame.to_dict("records")


@pytest.mark.parametrize(
    ("result", "expected"),
    [
        (iter([Label("a", "X", 0.5, words=("p", "q"))]), {"id": "a", "confidence": 0.5, "words": "p, q"}),
        ([estante.Doubt(Label("a", "X"), "Era")], {"id": "a", "category": "X", "excerpt": "Era"}),
        ([[], [NAME]], {"document": 1, **NAMED}),
        (iter([estante.AnnotatedText("a", "Ana", (NAME,))]), {"id": "a", **NAMED}),
        ([LINK], {"anaphor_text": "ela", "relation": "accommodation"}),
        ({"q": [("a", 2.0)], "r": []}, {"query": "q", "rank": 1, "id": "a", "score": 2.0}),
        (estante.RunEvaluation(1, 0, {}, {"q": {"map": 1.0}}, None), {"query": "q", "map": 1.0}),
        ({"broader": SCORE}, {"key": "broader", "links": 2}),
        (estante.Section("s", "S", ["a", "a"], [[1, 2]]), {"a": 1, "a 2": 2}),
        ([Document("a", "b", {"text": 1, "tags": ["x"]})], {"text": "b", "source text": 1, "tags": '["x"]'}),
    ],
)
def test_a_result_gives_flat_rows(result, expected):
    [row] = rows(to_frame(result))
    assert {name: row[name] for name in expected} == expected


def test_the_results_of_a_collection(library):
    with estante.open_collection(language="pt") as collection:
        assert list(to_frame(collection, library).columns) == ["id", "text"]
        documents = [Document("a", "O rio subiu.", {"n": 1}), Document("b", "A ponte caiu.", {"n": "dois"})]
        estante.add_documents(collection, documents)
        assert list(to_frame(collection.documents, library)["text"]) == ["O rio subiu.", "A ponte caiu."]
        for ask, column, cell in [
            (estante.search_collection, "snippet", "O rio subiu."),
            (estante.concordance, "match", "rio"),
        ]:
            some, none = (to_frame(ask(collection, word), library) for word in ("rio", "mar"))
            assert (list(some[column]), len(none)) == ([cell], 0)
            assert list(none.columns) == [name for name in some.columns if name != "n"]
        labels = to_frame(estante.Sorting(collection), library)
        assert list(labels["id"]) == ["a", "b"]
        assert str(labels["confidence"].dtype).lower() == "float64"


def test_an_empty_list_has_the_columns_of_any_public_class(library):
    public = [each for name in estante.__all__ if is_dataclass(each := getattr(estante, name))]
    named = {*frames._ROWS, *(row for _, row, _ in frames._ROWS.values())}
    assert named - {"Documents", "Labels", ""} <= set(estante.__all__)
    assert all(len(to_frame([], library, of=kind)) == 0 for kind in public)
    assert list(to_frame([], library, of=estante.Discourse).columns) == ["id", *to_frame([LINK]).columns]
    assert list(to_frame([[]], library).columns)[:6] == ["document", *NAMED]


@pytest.mark.parametrize(
    ("result", "library", "code"),
    [
        ("text", "pandas", "not-tabular"),
        ([1], "pandas", "not-tabular"),
        ([], "excel", "unknown-library"),
        ([], "polars", "missing-library"),
    ],
)
def test_refusals(monkeypatch, result, library, code):
    monkeypatch.setitem(sys.modules, "polars", None)
    with pytest.raises(EstanteError) as refusal:
        to_frame(result, library)
    assert refusal.value.code == f"formats.{code}"
