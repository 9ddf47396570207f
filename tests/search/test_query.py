import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import estante
from estante.search.query import parse_query
from estante.text.analyser import analyser_for, form_of

PIECES = [
    '"',
    "“",
    "”",
    "+",
    "-",
    " ",
    "\n",
    "*",
    "'",
    "(",
    "^",
    "_",
    "\0",
    "\u0301",
    "\xad",
    "\udc80",
    "½",
    "ﾞ",
]
WORDS = ["AND", "NEAR", "de", "eleição", "dados", "pessoais", "İ", "; DROP TABLE texts --"]
QUERIES = st.text() | st.lists(st.sampled_from(PIECES + WORDS), max_size=20).map("".join)


def written(*phrases):
    return [" ".join(map(form_of, phrase)) for phrase in phrases]


@pytest.mark.parametrize(
    ("text", "words", "required", "excluded"),
    [
        pytest.param('"Dados pessoais" lei', "dados pessoais lei", ["dados pessoais"], [], id="phrase"),
        pytest.param("“dados pessoais”", "dados pessoais", ["dados pessoais"], [], id="curly-quotes"),
        pytest.param("+lei -saúde voto", "lei voto", ["lei"], ["saúde"], id="signs"),
        pytest.param('voto -"lei seca"', "voto", [], ["lei seca"], id="excluded-phrase"),
        pytest.param("guarda-chuva", "guarda chuva", [], [], id="hyphen-inside"),
        pytest.param("+guarda-chuva", "guarda chuva", ["guarda chuva"], [], id="required-compound"),
        pytest.param("lei - voto", "lei voto", [], [], id="lone-dash"),
        pytest.param("lei --voto", "lei voto", [], [], id="double-dash"),
        pytest.param('lei "voto -sim', "lei voto", [], ["sim"], id="unpaired-quote"),
        pytest.param('"lei"-voto', "lei voto", ["lei"], [], id="sign-needs-a-space"),
        pytest.param("lei AND vot*", "lei and vot", [], [], id="fts-syntax"),
        pytest.param('"" + -', "", [], [], id="no-words"),
    ],
)
def test_operators(text, words, required, excluded):
    query = parse_query(text, analyser_for("pt"))
    assert written(query.words) == [words]
    assert (written(*query.required), written(*query.excluded)) == (required, excluded)


@given(QUERIES)
def test_no_word_is_lost_or_invented(text):
    analyser = analyser_for("pt")
    query = parse_query(text, analyser)
    read = {*query.words, *(token for phrase in query.excluded for token in phrase)}
    assert read == set(analyser.tokens(text))


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=200)
@given(text=QUERIES)
def test_any_string_gives_results_or_says_why_not(shelf, text):
    results = estante.search_collection(shelf, text, expand=True)
    assert bool(results.hits) != bool(results.notice)
    found = estante.concordance(shelf, text)
    assert found.total == len(found.lines)


@pytest.mark.parametrize("piece", ['"', "“a ", "+-", "a-", "a\u0301", "«"])
def test_a_huge_query_is_read(piece):
    assert len(parse_query(piece * 100_000 + " lei", analyser_for("pt")).words) >= 1
