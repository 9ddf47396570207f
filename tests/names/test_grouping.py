"""Which mentions are of one name, and what heads it."""

import random

import pytest

import estante
from estante.entities.name_lists import name_lists
from estante.entities.names.keys import listed_form
from estante.entities.names.kinds import evident_category

LULA = "Luiz Inácio Lula da Silva"


@pytest.mark.parametrize(
    ("written", "category", "language", "key"),
    [
        ("Prof. Dr. JOÃO  Sá", "PESSOA", "pt", "joao sa"),
        ("ministro da Saúde", "PESSOA", "pt", "ministro de saude"),
        ("ex-presidente Lula", "PESSOA", "pt", "lula"),
        ("Presidente Prudente", "LOCAL", "pt", "presidente prudente"),
        ("Petrobras S.A.", "ORGANIZACAO", "pt", "petrobras"),
        ("Vale S/A", "ORGANIZACAO", "pt", "vale"),
        ("Rui Sá", "ORGANIZACAO", "pt", "rui sa"),
        ("E.U.A.", "LOCAL", "pt", "EUA"),
        ("1,5%", "VALOR", "pt", "1,5%"),
        ("the Acme Corp.'s", "ORGANIZACAO", "en", "acme"),
        ("Ann Lee - who", "PESSOA", "en", "ann lee"),
    ],
)
def test_keys(written, category, language, key):
    assert listed_form(written, category, name_lists(language))[1] == key


#: Documents, separated by bars, and the list that they give: each heading with its other writings.
CASES = {
    "chain": (f"[P {LULA}] falou. [P Lula da Silva] saiu. [P Lula] voltou", {LULA: "Lula da Silva;Lula"}),
    "across-documents": (
        f"[P {LULA}]|[P {LULA}] veio|[P Lula da Silva]|[P Lula]|[P Luís Inácio Lula da Silva]",
        {LULA: "Lula da Silva;Lula;Luís Inácio Lula da Silva"},
    ),
    "initial": ("[P Rui Sá Lopes] falou. [P R. Lopes] saiu", {"Rui Sá Lopes": "R. Lopes"}),
    "two-candidates": (
        "[P Rui Lopes] e [P Ana Lopes]; [P Lopes]",
        {"Rui Lopes": "", "Ana Lopes": "", "Lopes": ""},
    ),
    "father-and-son": (
        "[P Rui Lopes Filho] falou. [P Rui Lopes] saiu",
        {"Rui Lopes Filho": "", "Rui Lopes": ""},
    ),
    "second-given-name": (
        "[P José Maria Lopes] falou. [P Maria] saiu",
        {"José Maria Lopes": "", "Maria": ""},
    ),
    "together-they-are-two": (
        "[P Ana Maria Quintela] e a filha, [P Ana Quintela], vieram|[P Ana Quintela] saiu",
        {"Ana Maria Quintela": "", "Ana Quintela": ""},
    ),
    "together-by-surnames": (
        "[P Pedro Passos Quintela] processou [P Passos Quintela]",
        {"Pedro Passos Quintela": "", "Passos Quintela": ""},
    ),
    "together-in-a-list": (
        "Presentes:\n[P Ana Maria Quintela]\n[P Ana Quintela]",
        {"Ana Maria Quintela": "", "Ana Quintela": ""},
    ),
    "title-and-text": (
        "[P Passos Coelho] sai\n[P Pedro Passos Coelho] saiu",
        {"Pedro Passos Coelho": "Passos Coelho"},
    ),
    "introduced-later": (
        "[P João Silva] acusa. [P João Pedro Silva] nega",
        {"João Silva": "", "João Pedro Silva": ""},
    ),
    "something-of-his": (
        "[P Executivo de Cavaco Silva]|[P Cavaco Silva]",
        {"Executivo de Cavaco Silva": "", "Cavaco Silva": ""},
    ),
    "one-longer-span": (
        "[P Ontem Cavaco Silva]|[P Cavaco Silva]|[P Cavaco Silva] saiu",
        {"Cavaco Silva": "Ontem Cavaco Silva"},
    ),
    "datelines": ("[L NOVA YORK] 1|[L NOVA YORK] 2|[L Nova York]", {"Nova York": "NOVA YORK"}),
    "common-names-stay-apart": (
        "[P José Carlos Silva]|[P José Silva]|[P Silva]",
        {"José Carlos Silva": "", "José Silva": "", "Silva": ""},
    ),
    "surnames": ("[P Pedro Passos Coelho]|[P Passos Coelho]", {"Pedro Passos Coelho": "Passos Coelho"}),
    "a-firm-is-not-its-founder": (
        "[P Rui Quintela] e [P Quintela]|[P Quintela]|[O Quintela & Cia]|[O Quintela & Cia Ltda]",
        {"Rui Quintela": "Quintela", "Quintela & Cia": "Quintela & Cia Ltda"},
    ),
    "partly-in-capitals": (
        "[P Rui QUINTELA]|[P Rui QUINTELA] saiu|[P Rui Quintela]",
        {"Rui Quintela": "Rui QUINTELA"},
    ),
    "sole-bearer": ("[P Rui Quintela]|[P Quintela]", {"Rui Quintela": "Quintela"}),
    "two-bearers": (
        "[P Rui Quintela]|[P Ana Quintela]|[P Quintela]",
        {"Rui Quintela": "", "Ana Quintela": "", "Quintela": ""},
    ),
    "famous-namesake": (
        "[P Heiner Müller]|" + "|".join(f"[P Müller] {n}" for n in range(5)),
        {"Heiner Müller": "", "Müller": ""},
    ),
    "the-town": (
        "[P George Washington] falou. [P Washington] saiu|em [L Washington]",
        {"George Washington": "Washington", "Washington": ""},
    ),
    "a-place-is-not-the-person": ("[P Rui Santos] vive em [L Santos]", {"Rui Santos": "", "Santos": ""}),
    "byline": (f"[P Carlos Eduardo Alves {LULA}] falou. [P Lula] saiu|[P {LULA}]", {LULA: "Lula"}),
    "byline-alone": (f"[P Carlos Eduardo Alves {LULA}] falou. [P Lula] saiu", {LULA: "Lula"}),
    "dateline": (
        "[P Londres Caetano Veloso] cantou. [P Caetano] saiu|[P Caetano Veloso]",
        {"Caetano Veloso": "Caetano"},
    ),
    "dateline-of-a-common-word": (
        "[P Rio Leonel Brizola] falou. [P Brizola]|[P Leonel Brizola]",
        {"Leonel Brizola": "Brizola"},
    ),
    "employer": (
        "[P Zorvex Ana Quintela] falou. [P Quintela]|[O Zorvex]|a [O Zorvex]",
        {"Ana Quintela": "Quintela", "Zorvex": ""},
    ),
    "office": (
        "[P ex-governador de São Paulo Rui Quintela]|[L São Paulo]|em [L São Paulo]",
        {"Rui Quintela": "", "São Paulo": ""},
    ),
    "named-after-a-country": (
        "[P Argentina Maria Quintela]|[L Argentina]|na [L Argentina]",
        {"Argentina Maria Quintela": "", "Argentina": ""},
    ),
    "a-line-of-results": (
        "[P Zorvex 2 Quintela] e [P Quintela]|[P Rui Quintela]|[P Rui Quintela] saiu",
        {"Zorvex 2 Quintela": "", "Rui Quintela": "Quintela"},
    ),
    "initials-in-a-span": (
        "[P Forasteiro RMQ] e [P RMQ]|" + "|".join(f"[P Rui Maia Quintela], [P RMQ] {n}" for n in range(3)),
        {"Forasteiro RMQ": "", "Rui Maia Quintela": "RMQ"},
    ),
    "junior": ("[P Rui Quintela Jr.]|[P Rui Quintela Júnior]", {"Rui Quintela Júnior": "Rui Quintela Jr."}),
    "stray-span": (
        "[P Rui Quintela Ontem] falou. [P Rui Quintela] saiu. [P Quintela]|"
        + "|".join(f"[P Rui Quintela] {n}" for n in range(4)),
        {"Rui Quintela": "Quintela", "Rui Quintela Ontem": ""},
    ),
    "ira": ("[L Irã]|[O IRA]|[L IRÃ]|[P Ira]", {"Irã": "IRÃ", "IRA": "", "Ira": ""}),
    "ira-as-a-place": ("[L Irã]|[L IRA]", {"Irã": "", "IRA": ""}),
    "franca": ("[L França]|[L Franca]", {"França": "", "Franca": ""}),
    "accents": (
        "[O Petrobras]|[O Petrobras] sobe|[O Petrobrás]|[O PETROBRAS]",
        {"Petrobras": "Petrobrás;PETROBRAS"},
    ),
    "capitals": ("[P JOAO SA LOPES]|[P João Sá Lopes]", {"João Sá Lopes": "JOAO SA LOPES"}),
    "decomposed": ("[L Brasília]|[L Brasi\u0301lia] fica", {"Brasília": ""}),
    "initials": (
        "O [O Tribunal de Contas da União] julgou. O [O TCU]",
        {"Tribunal de Contas da União": "TCU"},
    ),
    "defined": (
        "[O Anvisa] ([O Agência Nacional de Vigilância Sanitária])|[O ANVISA]",
        {"Agência Nacional de Vigilância Sanitária": "Anvisa;ANVISA"},
    ),
    "two-expansions": (
        "[O Partido Social], [O Polícia Secreta] e o [O PS]",
        {"Partido Social": "", "Polícia Secreta": "", "PS": ""},
    ),
    "merely-adjacent": ("[O Banco Central] ([O FMI])", {"Banco Central": "", "FMI": ""}),
    "initials-by-chance": ("[L Buenos Aires] e a [L BA]|[L Bahia]", {"Buenos Aires": "", "Bahia": "BA"}),
    "state-or-ministry": (
        "[L Mato Grosso do Sul]|em [L MS]|de [L MS]|[O Ministério da Saúde] ([O MS])",
        {"Mato Grosso do Sul": "MS", "Ministério da Saúde": "MS"},
    ),
    "sort-of-organisation": (
        "O [O Tribunal de Contas] julgou. O [O Tribunal] disse|o [O Tribunal] de lá",
        {"Tribunal de Contas": "Tribunal", "Tribunal": ""},
    ),
    "subsidiary": ("[O Acme] e [O Acme Minas]", {"Acme": "", "Acme Minas": ""}),
    "law": ("a Lei nº 8.666/93|a lei 8.666", {"Lei 8666/1993": "Lei nº 8.666/93;lei 8.666"}),
    "law-of-two-years": (
        "Lei 12/1990|Lei 12/2005|Lei 12",
        {"Lei 12/1990": "", "Lei 12/2005": "", "Lei 12": ""},
    ),
    "article": (
        "o art. 5º da CF|o art. 5º diz",
        {"Constituição Federal, art. 5": "art. 5º da CF", "Constituição Federal": "CF"},
    ),
    "tax-number": ("CPF 52998224725|529.982.247-25", {"529.982.247-25": "52998224725"}),
}


@pytest.mark.parametrize(("documents", "expected"), CASES.values(), ids=CASES)
def test_the_list(shelf, listed, documents, expected):
    found = {name: variants - {name} for name, variants in listed(shelf(*documents.split("|"))).items()}
    assert found == {name: set(filter(None, others.split(";"))) for name, others in expected.items()}


def test_surnames_find_their_bearer_among_many_who_end_alike(shelf, listed):
    others = [f"[P Rui Zorvex{'ab' * n} da Silva]" for n in range(40)]
    assert listed(shelf(f"[P {LULA}]", "[P Lula da Silva]", *others))[LULA] == {LULA, "Lula da Silva"}


def test_the_words_around_a_name_and_in_it_correct_its_kind(shelf):
    collection = shelf(
        "Oil giant [P Zorvex] fell. [P Zorvex] shares rose. [P MPs] saw the [O Zorvex Cup].",
        language="en",
    )
    kinds = {name.name: name.category for name in estante.list_entities(collection)}
    assert kinds == {"Zorvex": "ORGANIZACAO", "Zorvex Cup": "ACONTECIMENTO"}


def test_an_english_name_is_one_in_the_singular_and_the_plural(shelf, listed):
    texts = ["a [O Green Radical] MP", "[O Green Radical] plans", "[O Green Radicals]", "[O Time], [O Times]"]
    assert set(listed(shelf(*texts, language="en"))) == {"Green Radicals", "Time", "Times"}


def test_an_article_with_a_capital_is_part_of_the_name(shelf, listed):
    texts = [
        "He told [O The Courier].",
        "It is in The [O Courier].",
        "[O The Acme] fell. The [O Courier] knew.",
    ]
    assert listed(shelf(*texts, language="en")) == {
        "The Courier": {"The Courier", "Courier"},
        "Acme": {"Acme"},
    }


@pytest.mark.parametrize("seed", range(4))
def test_any_spans_give_rows_that_open_what_they_count(shelf, seed):
    """And no mention is lost, and adding the documents in two goes changes nothing."""
    chance = random.Random(seed)
    words = [
        *[
            "Ana",
            "Maria",
            "Rui",
            "Silva",
            "Quintela",
            "Rio",
            "de",
            "Filho",
            "AS",
            "RQ",
            "Irã",
            "IRA",
            "Sá",
            "S.A.",
            "Presidente",
            "40",
            "40%",
            "(",
            "&",
        ],
        "\n",
    ]

    def span():
        name = " ".join([chance.choice(words[:-1]), *chance.choices(words, k=chance.randrange(4))])
        return f"[{chance.choice('PPPOLV')} {name}]"

    texts = {
        n: f"n{n} " + "".join(span() + chance.choice([" e ", " fim. ", " ("]) for _ in range(6))
        for n in range(40)
    }
    whole, halves = shelf(*texts.values()), shelf(*list(texts.values())[:20])
    estante.list_entities(halves)
    shelf.add(halves, texts)
    kinds = ["PESSOA", "ORGANIZACAO", "LOCAL", "VALOR"]
    names = estante.list_entities(whole, top=None, kind=kinds)
    assert sum(name.mentions for name in names) == 6 * 40
    assert [len(estante.documents_mentioning(whole, x.name)) for x in names] == [x.documents for x in names]
    assert estante.list_entities(halves, top=None, kind=kinds) == names


def test_a_heading_that_folds_to_no_word_has_no_evident_category():
    assert evident_category("\u037a", name_lists("pt")) is None
