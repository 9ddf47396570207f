"""Which candidates are terms, under what label, and how typical."""

from collections import Counter
from dataclasses import replace

import pytest

from estante.language.models import Language
from estante.text.analyser import analyser_for, form_of, stem_of
from estante.thesaurus import termhood
from estante.thesaurus.vocabulary import Usage, gather


def judged(counted, elsewhere):
    """Candidates from (key, written, count, and any of `Usage` that differ from it), and their judge.

    The text has their words, and the text `elsewhere`.
    """
    written, usages, text = Counter(), {}, elsewhere
    for key, form, count, *fewer in counted:
        written[key, form, 0] += count
        usage = Usage(*[count] * len(Usage._fields))._replace(**dict(*fewer))
        usages[key] = Usage(*map(sum, zip(usage, usages.get(key, Usage()), strict=True)))
        text += f" {form}" * count
    tokens = analyser_for("pt").tokens(text)
    counts = termhood.WordCounts(Counter(map(form_of, tokens)), Counter(map(stem_of, tokens)))
    return gather(written, usages, "pt"), termhood.Termhood(Language("pt"), counts, 5)


def terms_of(*counted, wanted=frozenset(), elsewhere=""):
    candidates, judge = judged(counted, elsewhere)
    return {term.key: (term.label, term.mentions) for term in judge.choose(candidates, wanted)}


@pytest.mark.parametrize(
    ("counted", "expected"),
    [
        pytest.param([("lei", "lei", 5), ("ato", "ato", 4)], {"lei": ("lei", 5)}, id="five-times"),
        pytest.param([("lei", "Lei", 8), ("lei", "lei", 2)], {"lei": ("lei", 10)}, id="lower-case-wins"),
        pytest.param([("sus", "SUS", 19), ("sus", "sus", 1)], {"sus": ("SUS", 20)}, id="capitals-stay"),
        pytest.param(
            [("banco central", "BANCO CENTRAL", 4), ("banco central", "Banco Central", 1)],
            {"banco central": ("Banco Central", 5)},
            id="a-heading-is-no-label",
        ),
        pytest.param(
            [("juiz", "juiz", 3), ("juízes", "juízes", 4)], {"juiz": ("juiz", 7)}, id="unlemmatised-plural"
        ),
        pytest.param([("bem", "bem", 1), ("bem", "bens", 9)], {"bem": ("bens", 10)}, id="a-usual-plural"),
        pytest.param(
            [("edital de obra", "editais de obra", 6), ("edital de obra", "edital da obra", 4)],
            {"edital de obra": ("editais de obra", 10)},
            id="a-singular-with-an-article",
        ),
        pytest.param(
            [("conta", "contas", 6), ("conto", "contas", 2)], {"conta": ("contas", 8)}, id="two-lemmas"
        ),
        pytest.param(
            [
                ("superior tribunal", "Superior Tribunal", 10, {"closed": 3}),
                ("superior tribunal militar", "Superior Tribunal Militar", 9),
            ],
            {"superior tribunal militar": ("Superior Tribunal Militar", 9)},
            id="a-piece-of-a-name",
        ),
        pytest.param(
            [
                ("dado pessoal", "dados pessoais", 30),
                ("dado pessoal sensível", "dados pessoais sensíveis", 9),
            ],
            {
                "dado pessoal": ("dados pessoais", 30),
                "dado pessoal sensível": ("dados pessoais sensíveis", 9),
            },
            id="whole-and-nested",
        ),
    ],
)
def test_terms_are_chosen_and_labelled(counted, expected):
    assert terms_of(*counted) == expected


def test_past_the_cap_the_most_frequent_and_the_wanted_stay(monkeypatch):
    monkeypatch.setattr(termhood, "PARAMETERS", termhood.TermhoodParameters(most_nouns=2))
    counted = [("lei", "lei", 9), ("ato", "ato", 7), ("usucapião", "usucapião", 1)]
    assert list(terms_of(*counted, wanted={"usucapião"})) == ["lei", "usucapião"]


@pytest.mark.parametrize(
    ("candidate", "elsewhere", "is_term"),
    [
        pytest.param(("configura", "Configura", 5), "configura " * 60, False, id="mostly-a-verb"),
        pytest.param(("poder", "poder", 20), "poder " * 60, True, id="also-a-verb"),
        pytest.param(("que", "que", 20), "que " * 60, False, id="a-function-word"),
        pytest.param(("novo", "novo", 9), "novo " * 20, False, id="mostly-a-hedge"),
        pytest.param(("federal", "Federal", 50, {"closed": 2}), "", False, id="never-a-head"),
        pytest.param(("aviso", "aviso", 50, {"fresh": 1, "closed": 1}), "", False, id="one-setting"),
        pytest.param(("contrato de obra", "contrato de obra", 20, {"closed": 1}), "", False, id="cut-short"),
        pytest.param(("medida cautelar", "medida cautelar", 6, {"parsed": 0}), "", True, id="mistagged"),
        pytest.param(
            ("devedor em mora", "devedor em mora", 6, {"parsed": 0}), "devedor mora " * 99, False, id="chance"
        ),
        pytest.param(("dano a erário", "dano ao erário", 6), "dano " * 99, True, id="loose-but-cohesive"),
        pytest.param(("ordem de juiz", "ordem do juiz", 6), "ordem juiz " * 99, False, id="loose"),
        pytest.param(("compra e venda", "compra e venda", 12, {"parsed": 0}), "", True, id="binomial"),
        pytest.param(("parte e juiz", "partes e o juiz", 12), "", False, id="two-phrases"),
    ],
)
def test_the_collections_evidence_decides(candidate, elsewhere, is_term):
    assert bool(terms_of(candidate, elsewhere=elsewhere)) is is_term


@pytest.mark.parametrize(
    ("inner", "outer", "is_term"),
    [
        (("economia misto", "economia mista"), "sociedade de", True),
        (("conta especial", "contas especial"), "tomada de", False),
    ],
)
def test_a_phrase_that_is_always_nested_must_agree(inner, outer, is_term):
    longer = [f"{outer} {each}" for each in inner]
    assert (inner[0] in terms_of((*inner, 20), (*longer, 20))) is is_term


@pytest.mark.parametrize(
    "lesser",
    [
        pytest.param(("inexigibilidade", "inexigibilidade", 30, {"bare": 2}), id="never-bare"),
        pytest.param(("hipótese", "hipótese", 30), id="vague"),
        pytest.param(("casa", "casa", 30), id="common-anywhere"),
        pytest.param(("ricupero", "Ricupero", 30), id="a-person"),
    ],
)
def test_what_is_less_typical_at_one_frequency(lesser):
    candidates, judge = judged([("licitação", "licitação", 30), lesser], "de " * 10_000)
    typical, other = judge.typicality(candidates)
    assert typical > 1.3 * other


@pytest.mark.parametrize(("bare", "is_term"), [(0, False), (5, True)])
def test_a_noun_that_never_stands_alone_is_a_piece_of_its_phrase(bare, is_term):
    counted = [("porte", "porte", 20, {"bare": bare}), ("porte de arma", "porte de arma", 16)]
    assert ("porte" in terms_of(*counted)) is is_term


@pytest.mark.parametrize(
    ("plain", "lesser"),
    [
        pytest.param("licitação deserta", "licitação similar", id="a-description"),
        pytest.param("licitação de obra nova", "licitação de obra pública", id="a-chain"),
        pytest.param("licitação de obra nova", "licitação de obra em curso", id="two-prepositions"),
    ],
)
def test_what_phrase_is_less_typical_at_one_frequency(plain, lesser):
    counted = [(plain, plain, 10), (lesser, lesser, 10), ("obra pública", "obra pública", 90)]
    candidates, judge = judged(counted, "de " * 10_000)
    typicality = dict(zip((x.key for x in candidates), judge.typicality(candidates), strict=True))
    assert typicality[plain] > 1.8 * typicality[lesser]


def test_where_heads_come_last_only_a_fixed_phrase_goes_on_after_its_head():
    counted = [(x, x, 12) for x in ("attorney general", "data available", "raw data", "big data", "old data")]
    candidates, judge = judged(counted, "data available, " * 99)
    candidates = [replace(x, head=int(x.key.endswith("data"))) for x in candidates]
    assert {x.key for x in candidates} - {x.key for x in judge.choose(candidates, set())} == {
        "data available"
    }
