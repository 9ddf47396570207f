"""Which documents and lines a query finds."""

import json
import random
from itertools import pairwise, product

import pytest

import estante
from estante.collection import documents
from estante.search import reader
from estante.search.index import with_index
from estante.search.spelling import suggestions

TEXTS = {
    "party": "O governo ouviu os partidos de oposição e a primeira parte.",
    "leave": "A partir de hoje o governo vai a Paris, sem parar.",
    "match": "A primeira partida foi no Pará, diz o partido de Dominguetti.",
    "kin": "Os pais viram bois, jacarés, gangues, sais e óperas.",
    "land": "O país é brasileiro, e a licitação brasileira teve fraude.",
    "law": "Segue a Lei 8.666/93, por R$ 1.500,00, e licitantes com 1,5% de juro.",
    "bare": "Segue a lei 8666, CPF 12345678909, por 150.000 ou 15 reais.",
    "firm": "CNPJ 00.111.222/0001-33, CPF 123.456.789-09, NIF 501 234 567.",
    "apart": "Há 8 escolas e 666 alunos na sala 33, com Kátia Domingueti Sousa e Souza, Nilton e Hilton.",
}


def found(collection, query, **how):
    results = estante.search_collection(collection, query, limit=999, **how)
    assert results.total == len(results.hits)
    return {hit.id for hit in results.hits}


@pytest.fixture(scope="module")
def news(tmp_path_factory):
    with estante.open_collection(tmp_path_factory.mktemp("news") / "c", create=True, language="pt") as opened:
        given = (estante.Document(id_, text, {"size": len(id_)}) for id_, text in TEXTS.items())
        estante.add_documents(opened, given)
        yield opened


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("governo -partido", "leave"),
        ("+partido", "party match"),
        ('"Pará"', "match"),
        ('"primeira partida"', "match"),
        ('"PRIMEIRA PARTE"', "party"),
        ('"partido de"', "match"),
        ('"licitacao"', "land"),
        ('"pais"', "kin land"),
        ('"país"', "land"),
        ("+pai", "kin"),
        ("+ser", "match land"),
        *((word, "kin") for word in ("pai", "boi", "jacaré", "gangue", "+sal", "ópera")),
        *((number, "law bare") for number in ("8666", "8.666", "8,666", '"lei 8666"', "+8.666")),
        *((number, "firm") for number in ("00111222000133", "00.111.222/0001-33", "00111222/0001-33")),
        *((number, "firm bare") for number in ("12345678909", "123.456.789-09")),
        ("501234567", "firm"),
        ("+8666/93", "law"),
        ("666", "apart"),
        ("1500", "law"),
        ("150000", "bare"),
        ("1.5", "law"),
        ("15", "bare"),
        ("segue -8666/93", "bare"),
        ("licita*", "land law"),
        ("licitaç*", "land"),
        ('"lei 86*"', "law bare"),
        ("segue -licita*", "bare"),
        ("fraude OU boi", "land kin"),
        ("governo E partido", "party"),
        ("governo NOT partido", "leave"),
        ("governo \u2013partido", "leave"),
        ("\u2018primeira parte\u2019", "party"),
        ("governo (partido OR fraude)", "party"),
        ("licitação NEAR/3 fraude", "land"),
        ("fraude PERTO/2 licitação", ""),
        ('"fraude licitação"~3', "land"),
        ("-governo -segue -CPF -ser", "kin apart"),
    ],
)
def test_matches(news, query, expected):
    assert found(news, query) == set(expected.split())


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ('"art. 5"', "plain ordinal"),
        ('"art. 5°"', "plain ordinal"),
        ('"art. 5º"', "ordinal"),
        ("+5", "plain ordinal"),
        ("3,5", "plain ordinal"),
        ('"3,50"', "plain ordinal"),
        ("+3,05", "other"),
    ],
)
def test_a_number_is_found_as_an_ordinal_and_with_its_cents(make, query, expected):
    texts = {"plain": "O art. 5 dá 3,5.", "ordinal": "O art. 5º dá 3,50.", "other": "O art. 5a dá 3,05 e 35."}
    assert found(make(texts), query) == set(expected.split())


def test_a_downloaded_passage_keeps_the_signs_of_its_numbers(make, tmp_path):
    estante.list_results(make({"a": "-5 de saldo e juro de 3%."}), "saldo").write(tmp_path / "all.jsonl")
    assert json.loads((tmp_path / "all.jsonl").read_bytes())["passage"] == "-5 de saldo e juro de 3%."


def test_exclusions_alone_leave_the_rest_of_a_filter(news):
    assert found(news, "-CPF", within=estante.Filters(where={"size": "4"})) == {"land"}


@pytest.mark.parametrize(
    ("term", "matches"),
    [
        ("partido de", ["partidos de", "partido de"]),
        ("ser", ["foi", "é"]),
        ("brasileiro", ["brasileiro", "brasileira"]),
        ('"partido"', ["partido"]),
        ("8666", ["8.666", "8666"]),
        ("00111222000133", ["00.111.222/0001-33"]),
        ("licita*", ["licitação", "licitantes"]),
        ("governo -partido", ["governo", "governo"]),
        ("primeira parte -fraude", ["primeira parte"]),
        ("fraude de boi -lei", ["bois", "fraude"]),
        ('+boi OR "primeira partida"', ["primeira partida", "bois"]),
        ("governo NEAR/3 partido", ["governo"]),
    ],
)
def test_the_concordance_takes_a_query(news, term, matches):
    assert [line.match for line in estante.concordance(news, term).lines] == matches


@pytest.mark.parametrize(
    ("query", "offered"),
    [
        ("Dominghetti", ["Dominguetti"]),
        ("Domingetty", ["Dominguetti"]),
        ("Dominguetti", ["Domingueti"]),
        ('+"Cátia" -GOVRNO', ['+"Kátia" -GOVERNO']),
        ("Souza", ["Sousa"]),
        ("Nilton", []),
        ("partido", []),
        ("govrn*", []),
        ("8667", []),
    ],
)
def test_near_spellings_are_offered(news, query, offered):

    assert list(with_index(news, lambda index: suggestions(query, index))) == offered


#: What each typed word finds, worked out by hand: with its inflections, and between quotation marks.
WORDS = {
    "pai": ({"pai", "pais"}, {"pai"}),
    "país": ({"país", "países"}, {"país"}),
    "pais": ({"pai", "pais", "país", "países"}, {"pais", "país"}),
    "ser": ({"ser", "é", "foi"}, {"ser"}),
    "e": ({"e"}, {"e", "é"}),
    "partido": ({"partido", "partidos"}, {"partido"}),
    "8.666": ({"8666", "8.666"}, {"8666", "8.666"}),
    "part*": ({"partido", "partidos", "parte"},) * 2,
}
SPELLINGS = [*sorted(set().union(*(forms for forms, _ in WORDS.values()))), "de"]


def random_term(rng):
    """A word or a phrase, and a function that gives its first and last places among some words."""
    quoted = rng.random() < 0.4
    typed = rng.choices(list(WORDS), k=rng.randint(1, 3) if quoted else 1)
    slots = [WORDS[word][quoted] for word in typed]

    def places(words):
        starts = range(len(words) - len(slots) + 1)
        return [(at, at + len(slots) - 1) for at in starts if all(map(set.__contains__, slots, words[at:]))]

    return f'"{" ".join(typed)}"' if quoted else typed[0], places


def random_query(rng, depth):
    """A Boolean query, and a naive test of a document's words."""
    kind = rng.choice(["term", "near", "or", "and", "not"][: 5 if depth else 2])
    if kind == "term":
        text, places = random_term(rng)
        return text, lambda words: bool(places(words))
    if kind == "near":
        (texts, finders), most = (
            zip(*(random_term(rng) for _ in range(rng.randint(2, 3))), strict=True),
            rng.randint(1, 4),
        )

        def near(words):
            chains = (pairwise(x) for x in product(*(find(words) for find in finders)))
            return any(all(1 <= max(b[0] - a[1], a[0] - b[1]) <= most for a, b in chain) for chain in chains)

        return f" NEAR/{most} ".join(texts), near
    (a, first), (b, second) = random_query(rng, depth - 1), random_query(rng, depth - 1)
    return {
        "or": (f"(({a}) OR ({b}))", lambda words: first(words) or second(words)),
        "and": (f"(({a}) ({b}))", lambda words: first(words) and second(words)),
        "not": (f"(({a}) -({b}))", lambda words: first(words) and not second(words)),
    }[kind]


@pytest.mark.parametrize("most_phrases", [1, 24])
def test_the_index_agrees_with_a_naive_matcher(make, monkeypatch, most_phrases):
    monkeypatch.setattr(documents, "SHARD_DOCUMENTS", 16)
    monkeypatch.setattr(reader, "MAX_PHRASES", most_phrases)
    rng = random.Random(most_phrases)
    texts = {f"d{n}": rng.choices(SPELLINGS, k=rng.randint(1, 14)) for n in range(50)}
    collection, sizes = make({id_: "; ".join(words) for id_, words in texts.items()}), set()
    for _ in range(120):
        text, holds = random_query(rng, 3)
        expected = {id_ for id_, words in texts.items() if holds(words)}
        assert found(collection, f"({text}) OR zebra") == expected, text
        sizes.add(len(expected))
    assert len(sizes) > 15
    for text, places in (random_term(rng) for _ in range(30)):
        assert estante.concordance(collection, text, limit=0).total == sum(
            len(places(x)) for x in texts.values()
        )


def test_a_not_among_capitals_is_said_to_be_a_word(news, run):
    result = run("search", "FRAUDE NOT BOI", "--collection", news.path)
    assert "2 documents found" in result.stdout
    assert "NOT was read as a word" in result.stderr
