from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from estante.language.parsing.passages import LONGEST, passages

WRAPPED = """Introdução
A presente lei regula o tratamento de dados pessoais feito
por entidades públicas e aplica-se ao disposto pelo Sr.
Ministro da Justiça, sem prejuízo das regras do Conselho
Nacional, em todo o território.
Disposições finais
Nada mais."""


def cut(text, language="pt"):
    return [" ".join(passage.text.split()) for passage in passages(text, language)]


@pytest.mark.parametrize(
    "marker",
    [
        *(
            "Art. 5º",
            "Art. 5.º -",
            "Art. 1.048-A.",
            "Artigo 12",
            "§ 1º",
            "§ 2o",
            "Parágrafo único.",
            "“Art. 3º",
        ),
        *(
            "XIV -",
            "II –",
            "a)",
            "(b)",
            "(1)(A)",
            "3.",
            "2.1.4",
            "•",
            "-",
            "##",
            "Art. 2º § 1º",
        ),
    ],
)
def test_an_item_loses_its_marker(marker):
    assert cut(f"{marker} Todos são iguais.") == ["Todos são iguais."]


def test_a_language_has_its_own_words_for_divisions():
    assert cut("Section 4. All are equal.", "en") == ["All are equal."]
    assert cut("Livro 4. All are equal.", "en") == ["Livro 4. All are equal."]


@pytest.mark.parametrize(
    "prose",
    [
        "Art. 5º da Constituição garante a igualdade.",
        "A. Silva chegou ontem.",
        "D. Pedro chegou ontem.",
        "1990. Foi um bom ano.",
        "1.500 Pessoas vieram.",
        "3.5 milhões vieram.",
        "10 - 5 é cinco.",
        "-5 graus em Lisboa.",
        "Chegou na quinta (12) e saiu no sábado (14) à noite.",
        "I think so.",
        "See subsections (b) and (c) of this section.",
        "Um | dois",
    ],
)
def test_prose_is_left_alone(prose):
    assert cut(prose) == [prose]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        pytest.param("Título\r\nO texto.\r\n\r\nOutro.", ["Título", "O texto.", "Outro."], id="heading"),
        pytest.param("maçã\nbanana\npera", ["maçã", "banana", "pera"], id="one-item-a-line"),
        pytest.param("I - um; e\nII - dois.", ["um; e", "dois."], id="last-item"),
        pytest.param(
            "Governo anuncia novo plano para estradas\nBenfica vence dérbi no último minuto",
            ["Governo anuncia novo plano para estradas", "Benfica vence dérbi no último minuto"],
            id="headlines",
        ),
        pytest.param("| Nome | Valor |\n|---|---|\n| Ana | 3 |", ["Nome", "Valor", "Ana"], id="table"),
        pytest.param("Nome\tCidade\t12", ["Nome", "Cidade"], id="tabs"),
        pytest.param("a)\tO texto.", ["O texto."], id="tab-after-marker"),
        pytest.param("Fim\n-----\nÍndice ..... 3", ["Fim", "Índice 3"], id="rules"),
        pytest.param("If it (1) hurts, and (2) lasts.", ["If it hurts, and lasts."], id="inline-items"),
        pytest.param(" \n\t\n", [], id="blank"),
    ],
)
def test_layout(text, expected):
    assert cut(text) == expected


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_wrapped_lines_are_joined_and_headings_are_not(newline):
    first, *body, heading, last = WRAPPED.splitlines()
    assert cut(WRAPPED.replace("\n", newline)) == [first, " ".join(body), heading, last]


@pytest.mark.parametrize(("unit", "ending"), [("Uma frase comprida. ", ". "), ("sem fim ", " "), ("x", "x")])
def test_a_long_line_is_cut_at_the_best_place(unit, ending):
    text = unit * (1_200_000 // len(unit))
    pieces = [passage.text for passage in passages(text, "pt")]
    assert "".join(pieces) == text
    assert all(len(piece) <= LONGEST and piece.endswith(ending) for piece in pieces)


@given(
    st.lists(
        st.sampled_from(["Art. 5º", "a)", "(1)", " ", "\n", "\r", "\t", "|", "-", "de", "Lei", ",", "."])
    )
)
def test_passages_keep_their_offsets_and_their_words(pieces):
    text = "".join(pieces)
    found = list(passages(text, "pt"))
    assert all(letter in (" ", text[start + at]) for start, own in found for at, letter in enumerate(own))
    assert all(one.start + len(one.text) <= other.start for one, other in pairwise(found))
    assert sum(passage.text.count("Lei") for passage in found) == text.count("Lei")
