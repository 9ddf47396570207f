"""Piles whose documents are put together from a few sentences. The texts are model-written."""

import random

import numpy as np
import pytest

from benchmarks.categorize_spoiling import FOOTERS, GIVEN_NAMES, LETTERHEADS, SURNAMES, TOWNS
from benchmarks.categorize_stock import complaints
from estante import Categorizer

SECOND_DROP_DOWN = [
    "Agradeço a atenção e aguardo retorno urgente.",
    "Já liguei antes e ninguém atendeu o pedido.",
    "Solicito resposta por escrito dentro do prazo legal.",
    "Favor enviar equipe responsável ao local indicado.",
]


@pytest.mark.parametrize(
    ("count", "template"),
    [
        pytest.param(240, "{text}", id="alone"),
        pytest.param(1_000, "{text}", id="many"),
        pytest.param(240, "{text} {name}, {town}", id="signed"),
        pytest.param(240, "{text} {other}", id="with-a-sentence-on-no-subject"),
        pytest.param(240, LETTERHEADS["pt"][0] + "\n{text}", id="under-a-letterhead-with-a-category's-word"),
        pytest.param(240, "{text}\n" + FOOTERS["pt"], id="over-a-disclaimer"),
    ],
)
def test_stock_sentences_are_what_their_documents_are_about(count, template):
    pile, draw = complaints(count), random.Random(0)

    def filled(text):
        name, town = f"{draw.choice(GIVEN_NAMES)} {draw.choice(SURNAMES)}", draw.choice(TOWNS)
        other, n = draw.choice(SECOND_DROP_DOWN), draw.randrange(999)
        return template.format(text=text, name=name, town=town, other=other, n=n, day=3, year=2024)

    texts = list(map(filled, pile.texts))
    model = Categorizer(pile.scheme).fit(texts)
    assert np.mean([x in right for x, right in zip(model.predict(texts), pile.gold, strict=True)]) >= 0.99
    assert list(model.predict([filled("A lâmpada do poste em frente ao número 7 está queimada.")])) == [
        "Iluminação"
    ]
