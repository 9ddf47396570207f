import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import estante
from estante.search.encodings import cuts
from estante.text import encoder
from estante.text.algebra import unit

SUBJECTS = [("carro", "automóvel", "car "), ("chuva", "rain"), ("escola", "school")]
TEXTS = {
    "word": "O carro de Ana não tem motor e está na oficina.",
    "synonym": "O automóvel de Rui não tem rodas e está na rua.",
    "english": "The car that they bought was the fastest of all those in the town, and it is still there.",
    "rain": "A chuva não parou de cair sobre a cidade.",
    "school": "A escola não abriu as portas aos alunos.",
    "yard": "A escola não tem pátio nem cantina.",
    "storm": "A chuva de ontem não molhou a horta.",
    "empty": "",
}


@pytest.fixture
def encoded(monkeypatch):
    """The texts given to an encoder that knows three subjects."""
    seen = []

    def by_subject(texts, *_):
        seen.extend(texts)
        rows = [[0.1, *(sum(map(text.count, words)) for words in SUBJECTS)] for text in texts]
        return unit(np.array(rows, np.float32).reshape(-1, 4))

    monkeypatch.setattr(encoder, "_encode", by_subject)
    return seen


@pytest.fixture
def cars(make, encoded):
    return make(TEXTS, language=None, metadata={"synonym": {"dono": "Rui"}})


def found(collection, query, **how):
    results = estante.search_collection(collection, query, semantic=True, **how)
    assert (results.total, results.by_meaning) == (len(results.hits), sum(x.by_meaning for x in results.hits))
    return {hit.id: hit.by_meaning for hit in results.hits}


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("carro", {"word": False, "synonym": True, "english": True}),
        ("carro -rodas -town", {"word": False}),
        ("+carro", {"word": False}),
        ('"na rua" carro', {"synonym": False}),
        ("motor OR rodas", {"word": False, "synonym": False}),
        ("carro NEAR/5 motor", {"word": False}),
        ("+autom*", {"synonym": False}),
        ("-não", {"english": False, "empty": False}),
        ("de a", {}),
    ],
)
def test_meaning_finds_more_and_operators_hold(cars, query, expected):
    assert found(cars, query) == expected


def test_the_word_itself_comes_first_and_filters_hold(cars):
    assert next(iter(found(cars, "carro"))) == "word"
    assert found(cars, "carro", within=estante.Filters(where={"dono": "Rui"})) == {"synonym": True}


def test_filters_and_exclusions_only_take_away(make, encoded):
    texts = {f"near{n}": "O automóvel azul." for n in range(50)} | {
        "far": "O automóvel, o automóvel e a chuva."
    }
    texts |= {f"other{n}": "A escola." for n in range(60)} | {"word": "O carro."}
    shelf = make(texts, metadata={name: {"lote": name[0]} for name in texts})
    (facet,) = estante.list_results(shelf, "carro", semantic=True).facets()
    assert [(x.name, x.count) for x in facet.values] == [("n", 50), ("w", 1)]
    assert [len(found(shelf, "carro", within=x.filters, limit=99)) for x in facet.values] == [50, 1]
    assert found(shelf, "carro", within=estante.Filters(where={"lote": "f"})) == {}
    assert found(shelf, "carro -azul") == {"word": False}


def test_excluded_words_are_not_encoded(cars, encoded):
    found(cars, "carro -chuva")
    assert encoded[-1] == "carro"


def test_a_hit_opens_at_the_nearest_passage(make, encoded):
    page = "Nada de novo se passou ali naquele dia. " * 30
    text = f"{page}\f{page}\fO automóvel parou. {page}"
    (hit,) = estante.search_collection(make({"a": text, "b": "A chuva."}), "carro", semantic=True).hits
    assert hit.page == 3 and hit.snippet.text.startswith("… O automóvel")
    assert (hit.passage.start, hit.passage.marks) == (text.index("O automóvel"), ())


def test_only_new_documents_are_encoded_and_removed_ones_go(cars, encoded):
    found(cars, "carro")
    encoded.clear()
    estante.add_documents(cars, [estante.Document("new", "Um automóvel que não é de ninguém.")])
    estante.remove_documents(cars, "synonym")
    assert found(cars, "carro").keys() == {"word", "english", "new"}
    assert encoded == ["Um automóvel que não é de ninguém.", "carro"]


def test_a_collection_without_words(make, encoded):
    assert found(make({"a": ""}), "carro") == {}


def test_in_the_command(cars, run):
    asked = ("search", "carro", "--collection", cars.path)
    assert "2 of them have none of the words" in run(*asked, "--semantic").stdout
    assert json.loads(run(*asked, "--encoder", "another", "--json").stdout)["total"] == 3


@given(st.lists(st.sampled_from(["uma ", "frase. ", "\n\n", "x" * 150, "ab " * 70, "\f"]), max_size=30))
def test_passages_leave_nothing_out(pieces):
    text = "".join(pieces)
    passages = [text[start:end] for start, end in cuts(text)]
    assert "".join("".join(passages).split()) == "".join(text.split())
    assert not any("\f" in passage.rstrip() for passage in passages)
    assert all(0 < len(passage.split()) <= 140 for passage in passages)
