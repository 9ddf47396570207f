import pytest

import estante
from estante.api.concordance import Concordancing
from estante.api.filters import Filters
from estante.api.thesaurus import set_glossary
from estante.search.concordance import ORDERS

TEXTS = {
    "a": "Uma casa velha.\r\nO caso das CASAS\rbrancas.\n\nEle comprou a casa azul.",
    "b": "😀 Bela casa azul; ela vai casar.",
}


@pytest.fixture
def houses(make):
    return make(TEXTS, metadata={"b": {"ano": 1}})


def test_lines_give_document_line_and_offsets(houses):
    found = estante.concordance(houses, "casa", Concordancing(context=1))
    assert [(x.id, x.line, x.left, x.match, x.right) for x in found.lines] == [
        ("a", 1, "Uma ", "casa", " velha"),
        ("a", 2, "das ", "CASAS", " brancas"),
        ("a", 5, "a ", "casa", " azul."),
        ("b", 1, "😀 Bela ", "casa", " azul"),
    ]
    assert all(TEXTS[x.id][x.start : x.end] == x.match for x in found.lines)
    assert (found.total, found.documents, found.forms) == (4, 2, {"casa": 3, "casas": 1})


@pytest.mark.parametrize(
    ("term", "how", "expected"),
    [
        ("casa", Concordancing("exact"), {"casa": 3}),
        ("casa", Concordancing("stem"), {"casa": 3, "casas": 1, "caso": 1, "casar": 1}),
        ("comprar", Concordancing(), {"comprou": 1}),
        ("casa branco", Concordancing(), {"casas brancas": 1}),
        ("o", Concordancing(), {"o": 1}),
        ("ir", Concordancing("lemma"), {"vai": 1}),
        ("caso das", Concordancing("lemma"), {"caso das": 1}),
        ("casa", Concordancing(within=Filters(where={"ano": 1})), {"casa": 1}),
        ("zebra", Concordancing(), {}),
    ],
)
def test_what_counts_as_the_term(houses, term, how, expected):
    assert estante.concordance(houses, term, how).forms == expected


@pytest.mark.parametrize(
    ("sort", "expected"),
    [
        ("left", ["a5", "b1", "a2", "a1"]),
        ("right", ["a5", "b1", "a2", "a1"]),
        ("match", ["a5", "b1", "a1", "a2"]),
    ],
)
def test_sorting_comes_before_paging(houses, sort, expected):
    pages = [
        estante.concordance(houses, "casa", Concordancing(sort=sort), limit=3, skip=skip) for skip in (0, 3)
    ]
    assert [f"{line.id}{line.line}" for page in pages for line in page.lines] == expected


def test_collocates(make):
    collection = make({"a": "lei seca", "b": "a dura lei seca", "c": "terra seca", "d": "seca seca seca"})
    (collocate,) = estante.concordance(collection, "lei").collocates
    # 14 + log2(2 * 2 / (2 + 6))
    assert (collocate.word, collocate.left, collocate.right, collocate.log_dice) == ("seca", 0, 2, 13)


def test_the_glossary_entry_comes_along(houses, tmp_path, run):
    (tmp_path / "glossary.txt").write_text("casa: onde se mora\n", "utf-8")
    set_glossary(houses, tmp_path / "glossary.txt")
    assert "Glossary: casa\n  onde se mora" in run("concordance", "casas", "--collection", houses.path).stdout


def test_nothing_reaches_into_the_next_document(make):
    collection = make({"a": "terra seca lei", "b": "", "c": "seca terra lei", "d": "seca"})
    assert estante.concordance(collection, "lei seca").total == 0
    found = estante.concordance(collection, "lei")
    assert {(each.word, each.left, each.right) for each in found.collocates} == {
        ("seca", 2, 0),
        ("terra", 2, 0),
    }


def test_a_changed_document_keeps_its_place(houses):
    estante.concordance(houses, "casa")
    estante.add_documents(houses, [estante.Document("a", "Outra casa.")], replace=True)
    assert [line.left for line in estante.concordance(houses, "casa").lines] == ["Outra ", "😀 Bela "]


@pytest.mark.parametrize("sort", ORDERS)
def test_a_page_is_the_same_when_the_rest_is_dropped_early(make, monkeypatch, sort):
    monkeypatch.setattr("estante.collection.documents.SHARD_DOCUMENTS", 2)
    words = ["água", "Zé", "arco", "leis", "de", "lei", "ato"]
    collection = make({str(n): " ".join(words[n * step % 7] for step in range(1, 9)) for n in range(20)})
    whole = estante.concordance(collection, "lei", Concordancing(sort=sort), limit=None)
    monkeypatch.setattr("estante.search.concordance._SPARE", 0)
    monkeypatch.setattr("estante.search.concordance._CHUNK", 2)
    page = estante.concordance(collection, "lei", Concordancing(sort=sort), limit=3, skip=2)
    assert whole.total == len(whole.lines) == 40
    assert (page.lines, page.total, page.collocates) == (whole.lines[2:5], 40, whole.collocates)
