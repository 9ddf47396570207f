"""Finding the passages that define a term."""

import re

import pytest

from estante.thesaurus.definitions import LONGEST_PASSAGE, find_definitions
from estante.thesaurus.places import Mentions


def defined(text, code, *terms):
    spans = sorted((*found.span(), term) for term in terms for found in re.finditer(term, text, re.I))
    mentions = Mentions(*map(list, zip(*spans, strict=True)))
    return [(key, text[start:end]) for start, end, _, key in find_definitions(text, mentions, code)]


@pytest.mark.parametrize(
    ("code", "before", "passage", "term"),
    [
        (
            "pt",
            "Para este fim, ",
            "considera-se erro grosseiro aquele do art. 5 que todos notam.",
            "erro grosseiro",
        ),
        ("pt", "", "Entende-se por valor venal o valor de mercado.", "valor venal"),
        ("pt", "Art. 3º - ", "Tributo é toda prestação compulsória.", "tributo"),
        ("pt", "Vale assim. ", "A pena de multa consiste no pagamento de uma soma.", "pena de multa"),
        ("pt", "İİ. ", "ENTENDE-SE POR VALOR VENAL O VALOR DE MERCADO.", "valor venal"),
        ("en", "(6) ", "‘filing system’ means any structured\nset of records.", "filing system"),
        ("en", "Here, ", 'the term "record" means any item of information.', "record"),
    ],
)
def test_a_definition_is_its_sentence(code, before, passage, term):
    assert defined(f"{before}{passage} Fim.", code, term, term.split()[0]) == [(term, passage)]


def test_each_item_of_a_list_is_a_definition():
    text = (
        "Para esta Lei, considera-se:\nI - obra: toda construção;\n\nII - compra - a aquisição.\nA obra: fim."
    )
    expected = [("obra", "obra: toda construção;"), ("compra", "compra - a aquisição.")]
    assert defined(text, "pt", "obra", "compra") == expected


@pytest.mark.parametrize(
    ("code", "text", "term"),
    [
        ("pt", "O problema é o preço.", "problema"),
        ("pt", "Considera-se empresa de pequeno porte a que fatura pouco.", "empresa"),
        ("pt", "O valor da multa consiste em um terço.", "multa"),
        ("en", "They agreed on the payment means of each party.", "payment"),
    ],
)
def test_what_defines_nothing(code, text, term):
    assert defined(text, code, term) == []


def test_an_endless_sentence_is_cut_at_a_space():
    ((_, passage),) = defined("Entende-se por obra a " + "palavra " * 500, "pt", "obra")
    assert LONGEST_PASSAGE - 10 < len(passage) <= LONGEST_PASSAGE
    assert passage.endswith(" palavra")
