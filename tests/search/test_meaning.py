"""The second stage: meaning, and the passages of long documents."""

import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import estante
from estante.api.search import rank_documents
from estante.collection import documents
from estante.search import meaning, placing, rescoring, scoring
from estante.search.passages import Passages, places
from estante.search.streams import TokenStream

MONEY = ["juros", "crédito", "empréstimo", "dívida", "poupança", "taxa", "moeda", "inflação"]
PARK = ["jardim", "árvore", "praça", "sombra", "flores", "relva", "passeio", "lago"]


def prose(words, count, seed):
    return " ".join(random.Random(seed).choices(words, k=count))


def subjects(count=15):
    return {f"{words[0]}{n}": prose(words, 6, n) for words in (MONEY, PARK) for n in range(count)}


def ranked(collection, query, limit=999):
    return estante.run_queries(collection, {"": query}, limit=limit)[""]


@pytest.mark.parametrize(("query", "first"), [("banco juros", "money"), ("banco jardim", "park")])
def test_meaning_orders_what_the_words_leave_level_and_finds_nothing_more(make, query, first):
    texts = subjects() | {"money": "banco crédito dívida", "park": "banco sombra relva"}
    found = [name for name, _ in ranked(make(texts), query)]
    assert next(name for name in found if name in ("money", "park")) == first
    assert set(found) == {name for name, text in texts.items() if set(text.split()) & set(query.split())}


def test_a_long_document_is_ranked_and_opened_by_its_best_passage(make):
    filler = [prose(PARK, 300, n) for n in range(4)]
    together = "\f".join([filler[0], filler[1], f"Os vereadores votam a propina. {filler[2]}", filler[3]])
    apart = "\f".join([filler[0], f"vereadores {filler[1]}", f"votam {filler[2]}", f"propina {filler[3]}"])
    collection = make({"apart": apart, "together": together + " relva" * 20, "other": prose(MONEY, 900, 0)})
    best, _ = estante.search_collection(collection, "vereador votam propina").hits
    assert (best.id, best.page) == ("together", 3)
    assert [together[start:end] for start, end in best.passage.marks] == ["vereadores", "votam", "propina"]
    passage = together[best.passage.start : best.passage.end]
    assert len(passage.split()) == 100 and " ".join(passage.split()).startswith(best.snippet.text[2:-2])


def test_of_equal_stretches_the_one_with_more_matches_around_it_is_shown(make):
    gap = " nada" * 40
    text = f"Uma lei.{gap * 5}\fOutra lei.{gap} lei{gap} lei"
    (hit,) = estante.search_collection(make({"a": text}), "lei").hits
    assert (hit.page, len(hit.passage.marks)) == (2, 3)


@pytest.fixture
def assorted(make):
    words = [*MONEY, *PARK, "juro", "jardins", "de", "a"]
    return make({f"d{n}": prose(words, 700 if n % 4 == 0 else 3 + n % 9, n) for n in range(40)})


@pytest.mark.parametrize("query", ["juro", "jardim moeda", "lago lago relva taxa", "-lago", '"de a" flores'])
def test_pages_join_up_past_the_rescored_documents(assorted, monkeypatch, query):
    monkeypatch.setattr(rescoring, "_P", rescoring.RescoringParameters(depth=6))
    whole = rank_documents(assorted, query).matches
    assert len(whole.best) == whole.total > 6
    for limit in (1, 5, 6, 7, 11, 25):
        best = rank_documents(assorted, query, limit=limit).matches.best
        assert list(best.items()) == list(whole.best.items())[:limit]


def test_plain_python_ranks_as_numpy_does(assorted, monkeypatch):
    queries = ["juro", "jardim moeda", "lago lago relva taxa"]
    expected = [[(name, pytest.approx(score)) for name, score in ranked(assorted, x)] for x in queries]
    for module in (scoring, rescoring):
        monkeypatch.setattr(module, "vectorised", lambda: False)
    assert [ranked(assorted, query) for query in queries] == expected


def test_a_large_collection_is_learnt_again_only_when_much_has_changed(make, monkeypatch):
    monkeypatch.setattr(documents, "SHARD_DOCUMENTS", 7)
    monkeypatch.setattr(placing, "_P", placing.PlacingParameters(sample=21))
    learnt, learn = [], placing.stem_vectors
    monkeypatch.setattr(placing, "stem_vectors", lambda *given: learnt.append(1) or learn(*given))
    collection = make(subjects(30))
    ranked(collection, "juros")
    new = {"park": "banco sombra relva", "juros3": "banco crédito dívida"}
    estante.add_documents(collection, [estante.Document(*item) for item in new.items()], replace=True)
    for query, order in [("banco juros", ["juros3", "park"]), ("banco jardim", ["park", "juros3"])]:
        assert [name for name, _ in ranked(collection, query) if name in new] == order
    assert len(learnt) == 1
    estante.add_documents(collection, [estante.Document(f"n{n}", f"lago {n}") for n in range(6)])
    ranked(collection, "juros")
    assert len(learnt) == 2


@pytest.mark.parametrize("texts", [["lei"], ["lei", "lei"], ["de a", ""], ["lei " * 600, "de " * 600]])
def test_collections_with_nothing_to_learn_from(make, texts):
    found = ranked(make({str(n): text for n, text in enumerate(texts)}), "lei")
    assert [name for name, score in found if score > 0] == [str(n) for n, x in enumerate(texts) if "lei" in x]


@given(st.lists(st.sampled_from([0, 1, 500, 501, 550, 551, 777]), min_size=1, max_size=3), st.integers(0, 99))
def test_passages_cover_a_document_and_its_places_count_as_they_do(sizes, seed):
    words = np.random.default_rng(seed).integers(0, 4, sum(sizes))
    stream = TokenStream(np.arange(len(sizes)), np.array(sizes), words)
    passages, bounds = Passages.of(stream), stream.bounds()
    counts = passages.counts(words - 1, 3).toarray()
    for at, size in enumerate(sizes):
        own = passages.owners == at
        assert (passages.starts[own][0], passages.ends[own][-1]) == (bounds[at], bounds[at + 1])
        assert (own.sum() > 1) == (size > 500)
        if size > 500:
            text = words[bounds[at] : bounds[at + 1]]
            packed = bytes(meaning.DIMENSIONS * own.sum()) + places(text, text > 0)
            found = meaning.LongDocument.unpacked(own.sum(), packed).counts([1, 3])
            assert [found[n] for n in range(own.sum())] == counts[own][:, [0, 2]].sum(axis=1).tolist()
