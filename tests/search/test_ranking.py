from math import log

import pytest

import estante
from estante.api.filters import Filters
from estante.api.search import run_queries
from estante.collection.label import Label
from estante.search import rescoring


def ids(collection, query, **options):
    return [hit.id for hit in estante.search_collection(collection, query, **options).hits]


def test_scores_by_words_are_bm25(make, monkeypatch):
    monkeypatch.setattr(rescoring, "_P", rescoring.RescoringParameters(meaning_weight=0, feedback_weight=0))
    collection = make({"a": "blarks blarks cão", "b": "o blarks", "c": "cão rato"}, language="en")
    # The mean length is 7/3, two documents of three have the word, and a word of the lead counts three times.
    expected = [
        ("a", log(1.6) * 6 / (6 + 1.2 * (0.4 + 0.6 * 9 / 7))),
        ("b", log(1.6) * 3 / (3 + 1.2 * (0.4 + 0.6 * 6 / 7))),
    ]
    run = run_queries(collection, {"once": "blarking", "thrice": "blarking blarking blarking"})
    assert run["once"] == [(name, pytest.approx(score)) for name, score in expected]
    assert run["thrice"] == [(name, pytest.approx(1.5 * score)) for name, score in expected]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        pytest.param("eleição", ["one", "many"], id="exact-before-a-more-frequent-inflection"),
        pytest.param("eleições", ["many", "one"], id="plural"),
        pytest.param("ELEICAO", ["one", "many"], id="no-accents"),
        pytest.param("eleic\u0327a\u0303o", ["one", "many"], id="decomposed"),
        pytest.param("país", ["country", "parents"], id="accent-first"),
        pytest.param("pais", ["parents", "country"], id="no-accent-first"),
        pytest.param('"dados pessoais"', ["country"], id="phrase"),
        pytest.param('"dados pessoais" chuva', ["country"], id="phrase-is-required"),
        pytest.param("dados +chuva", ["apart", "parents"], id="required"),
        pytest.param("dados -chuva", ["country"], id="excluded"),
        pytest.param("chuva -guarda-chuva", ["apart"], id="excluded-compound"),
        pytest.param("parar", ["halt"], id="a-word-does-not-find-a-stop-word"),
        pytest.param('"parar a"', ["halt"], id="nor-does-it-in-a-phrase"),
        pytest.param('"e mais"', ["many"], id="quoted-stop-words"),
    ],
)
def test_matching(shelf, query, expected):
    assert ids(shelf, query) == expected


@pytest.mark.parametrize(
    ("query", "said"),
    [("de a", "stop words"), ("zebra", "No document"), ("*", "no words")],
)
def test_an_empty_result_says_why(shelf, query, said):
    results = estante.search_collection(shelf, query)
    assert results.total == 0 and said in results.notice


def test_pages_join_up(make):
    collection = make({str(n): "voto " * (1 + n % 3) + "votos" for n in range(12)} | {"x": "votos"})
    whole = estante.search_collection(collection, "voto", limit=20)
    pages = [estante.search_collection(collection, "voto", limit=5, skip=skip) for skip in (0, 5, 10, 15)]
    assert tuple(hit for page in pages for hit in page.hits) == whole.hits
    assert {page.total for page in pages} == {13}


def test_counts_and_lengths_past_what_a_posting_holds(make):
    collection = make({"long": "votos " * 70_000 + "voto", "short": "votos lei"})
    assert ids(collection, "voto") == ["long", "short"]


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        ({"ano": "2020"}, ["one"]),
        ({"Ano": 2021}, ["many"]),
        ({"ano": [2020, 2021]}, ["one", "many"]),
        ({"tags": "voto"}, ["one"]),
        ({"aberto": "true"}, ["many"]),
        ({"ano": 2021, "tags": "lei"}, []),
    ],
)
def test_metadata_filter(shelf, where, expected):
    assert ids(shelf, "eleição", within=Filters(where=where)) == expected


def test_category_filter_follows_corrections(shelf):
    keys = shelf.documents.keys_of(["one", "many"])
    shelf.labels.runs.store([[(key, Label(id_, "Política", 0.9)) for id_, key in keys.items()]], {})
    shelf.labels.correct({"one": "Outra"})
    (hit,) = estante.search_collection(shelf, "eleição", within=Filters("politica")).hits
    assert (hit.id, hit.category) == ("many", "Política")


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"within": Filters("Saúde")}, "no categories yet"),
        ({"within": Filters(where={"mês": 1})}, "Ano, tags"),
        ({"rank": "best"}, "bm25, vr"),
        ({"limit": 0}, "at least one"),
    ],
)
def test_mistakes(shelf, options, said):
    with pytest.raises(estante.EstanteError, match=said):
        estante.search_collection(shelf, "eleição", **options)


def test_snippet_is_the_passage_with_most_of_the_query(make):
    text = "Um voto. " + "nada " * 60 + "😀 O <b>voto</b>\r\n da  eleic\u0327a\u0303o " + "nada " * 60
    (hit,) = estante.search_collection(make({"a": text}), "votos eleição").hits
    snippet = hit.snippet
    assert [snippet.text[start:end] for start, end in snippet.highlights] == ["voto", "eleic\u0327a\u0303o"]
    assert snippet.text.startswith("… nada") and snippet.text.endswith("nada …")
    assert "😀 O <b>voto</b> da e" in snippet.text
    assert "".join(text for text, _ in snippet.parts()) == snippet.text


def test_similar_documents_leave_the_document_out(shelf):
    results = estante.similar_documents(shelf, "apart")
    assert {hit.id for hit in results.hits} == {"country", "parents"}
    assert {each.term for each in results.added} == {"dados", "pessoais", "chuva", "guarda"}
    assert "No other document" in estante.similar_documents(shelf, "empty").notice


def test_vr_prefers_the_document_that_is_about_the_term(make):
    collection = make(
        {
            "about": "O tribunal abriu o processo. Ele ouviu as testemunhas. Ele condenou a empresa.",
            "aside": "A empresa vendeu uma casa ao tribunal.",
        }
    )
    assert ids(collection, "tribunal") == ["aside", "about"]
    assert ids(collection, "tribunal", rank="vr") == ["about", "aside"]


def test_entity_filter(make):
    texts = {"a": "O presidente Mário Soares falou da lei em Lisboa.", "b": "A lei foi votada no Porto."}
    assert ids(make(texts), "lei", within=Filters(entity="Mário Soares")) == ["a"]


@pytest.mark.parametrize("letter", ["x", "a\u0301"])
def test_an_endless_word_is_cut_in_a_snippet(make, letter):
    (hit,) = estante.search_collection(make({"a": f"{letter * 5000} lei"}), "lei").hits
    assert hit.snippet.text == f"{(letter * 128)[:128]} lei"
