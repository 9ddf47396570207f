import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import estante
from estante.search.syntax import Either, Near, Term, may_have_operators, parse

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
WORDS = [
    "AND",
    " NEAR ",
    " OR ",
    " NOT ",
    ")",
    "8.666",
    "1,5",
    "de",
    "eleição",
    "dados",
    "pessoais",
    "İ",
    "; DROP TABLE texts --",
]
QUERIES = st.text() | st.lists(st.sampled_from(PIECES + WORDS), max_size=20).map("".join)


def shown(node):
    """A tree in a notation of its own: ?optional, +required, -excluded."""
    match node:
        case Term(text, quoted):
            return f"'{text}'" if quoted else text
        case Either(options):
            return f"any({' '.join(map(shown, options))})"
        case Near(operands, distances):
            return f"near({' '.join(map(shown, operands))} {list(distances)})"
    signed = zip("?+-", (node.optional, node.required, node.excluded), strict=True)
    return f"[{' '.join(sign + shown(each) for sign, nodes in signed for each in nodes)}]"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        pytest.param('"Dados pessoais" lei', "[?lei +'Dados pessoais']", id="phrase"),
        pytest.param("“dados pessoais” «lei»", "[+'dados pessoais' +'lei']", id="curly-quotes"),
        pytest.param("+lei -saúde voto", "[?voto +lei -saúde]", id="signs"),
        pytest.param('voto -"lei seca"', "[?voto -'lei seca']", id="excluded-phrase"),
        pytest.param("guarda-chuva", "[?guarda-chuva]", id="hyphen-inside"),
        pytest.param("lei - voto", "[?lei ?voto]", id="lone-dash"),
        pytest.param("lei --voto", "[?lei ?--voto]", id="double-dash"),
        pytest.param('lei "voto -sim', '[?lei ?"voto -sim]', id="unpaired-quote"),
        pytest.param('"lei"-voto', "[?-voto +'lei']", id="sign-needs-a-space"),
        pytest.param('"" + - ()', "[]", id="no-words"),
        pytest.param("a OR b OU c", "[+any(a b c)]", id="or"),
        pytest.param("a or b ou c", "[?a ?or ?b ?ou ?c]", id="or-needs-capitals"),
        pytest.param("OR a OR", "[?OR ?a ?OR]", id="or-needs-operands"),
        pytest.param("a b OR c -d", "[+a +any(b c) -d]", id="or-binds-its-neighbours"),
        pytest.param("(a b) OR c", "[+any([+a +b] c)]", id="brackets"),
        pytest.param("a -(b OR c)", "[+a -[+any(b c)]]", id="excluded-brackets"),
        pytest.param("a +(b c)", "[?a +[?b ?c]]", id="required-brackets"),
        pytest.param("sistema (SUS)", "[?sistema ?SUS]", id="brackets-as-punctuation"),
        pytest.param("a) (b OR c", "[+a +any(b c)]", id="unbalanced"),
        pytest.param("(a OR b) AND c E NÃO d", "[+any(a b) +c -d]", id="connectives"),
        pytest.param("lei AND voto NÃO urna", "[+lei +voto -urna]", id="connectives-alone"),
        pytest.param('"a b" NOT voto', "[+'a b' -voto]", id="not-after-a-phrase"),
        pytest.param("NOT voto", "[-voto]", id="not-first"),
        pytest.param("PT E PSDB AND NOT PFL", "[+PT +PSDB -PFL]", id="connected-acronyms"),
        pytest.param("lei NA\u0303O voto", "[+lei -voto]", id="decomposed-operator"),
        pytest.param("RECURSO NÃO PROVIDO", "[?RECURSO ?NÃO ?PROVIDO]", id="heading"),
        pytest.param("DANO MORAL E MATERIAL", "[?DANO ?MORAL ?E ?MATERIAL]", id="longer-heading"),
        pytest.param("diga NÃO às drogas", "[?diga ?NÃO ?às ?drogas]", id="emphasis"),
        pytest.param("Caiu. E voltou", "[?Caiu. ?E ?voltou]", id="new-sentence"),
        pytest.param("hepatite E", "[?hepatite ?E]", id="and-needs-operands"),
        pytest.param("lei \u2013voto \u2212urna \u200b-paz", "[?lei -voto -urna -paz]", id="pasted-minus"),
        pytest.param("lei \u2013nova\u2013", "[?lei ?\u2013nova\u2013]", id="aside"),
        pytest.param("lei \u2013que", "[?lei ?\u2013que]", id="open-aside"),
        pytest.param("\u2018lei seca\u2019 -'pau d'arco'", "[+'lei seca' -'pau d'arco']", id="single-quotes"),
        pytest.param("d'água kids' '90s", "[?d'água ?kids' ?'90s]", id="apostrophes"),
        pytest.param("a perto/2 b", "[+near(a b [2])]", id="near-in-lower-case"),
        pytest.param("a NEAR3 b", "[+near(a b [3])]", id="near-without-a-slash"),
        pytest.param("a NEAR/3 b perto/2 c PERTO d", "[+near(a b c d [3, 2, 10])]", id="near"),
        pytest.param('"a b"~4', "[+near('a' 'b' [4])]", id="near-in-quotes"),
        pytest.param("a NEAR/1 b OR c", "[+any(near(a b [1]) c)]", id="near-before-or"),
    ],
)
def test_operators(text, expected):
    assert shown(parse(text)) == expected
    assert may_have_operators(text) or not (parse(text).required or parse(text).excluded)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("+(" * 21 + "lei", "query.too-deep"),
        ("lei NEAR/0 voto", "query.bad-distance"),
        ('"lei voto"~1001', "query.bad-distance"),
        ("lei NEAR -voto", "query.bad-near"),
        ("lei NEAR (voto -sim)", "query.bad-near"),
        (" OR ".join(f"w{n}" for n in range(1001)), "query.too-long"),
        ("lei NEAR " * 1001 + "voto", "query.too-long"),
    ],
    ids=lambda value: value[:20],
)
def test_a_query_past_a_limit_is_refused(shelf, text, code):
    with pytest.raises(estante.EstanteError) as raised:
        estante.search_collection(shelf, text)
    assert raised.value.code == code


def test_a_prefix_has_a_limit(make):
    collection = make({"most": " ".join(f"ab{n}" for n in range(2000)) + " fim", "more": "ac"})
    assert [estante.search_collection(collection, x).total for x in ("+ab*", '"ab* fim"')] == [1, 1]
    with pytest.raises(estante.EstanteError, match="2,001 different words"):
        estante.search_collection(collection, "a*")


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=200)
@given(text=QUERIES)
def test_any_string_gives_results_or_says_why_not(shelf, text):
    try:
        results = estante.search_collection(shelf, text, expand=True)
        found = estante.concordance(shelf, text)
    except estante.EstanteError as error:
        assert error.code == "query.bad-near"
    else:
        assert bool(results.hits) != bool(results.notice)
        assert found.total == len(found.lines)


@pytest.mark.parametrize("piece", ['"', "“a ", "+-", "a-", "a\u0301", "«", " 'a", " \u2013"])
def test_a_huge_query_is_read(piece):
    assert parse(piece * 100_000 + " lei").wanted[-1] == Term("lei")
