"""Finding many phrases in the text at once."""

import random

import pytest

from estante.text.numbering import number_tokens
from estante.thesaurus.matching import PhraseMatcher, label_matcher


@pytest.mark.parametrize("seed", range(10))
def test_the_trie_finds_what_a_scan_does(seed):
    draw = random.Random(seed)
    readings = {"xa": ["xa"], "xb": ["xb", "xa"], "xc": ["xc"], "xd": []}
    phrases = [draw.choices(["xa", "xb", "xc"], k=draw.randint(1, 4)) for _ in range(12)]
    texts = [draw.choices(list(readings), k=draw.randint(0, 30)) for _ in range(6)]
    expected = [
        (number, at)
        for number, phrase in enumerate(phrases)
        for at, text in enumerate(texts)
        for first in range(len(text) - len(phrase) + 1)
        if all(word in readings[form] for word, form in zip(phrase, text[first:], strict=False))
    ]
    found = PhraseMatcher(phrases, readings.get).find(number_tokens(list(map(" ".join, texts)), "pt"))
    assert sorted(zip(found.phrase.tolist(), found.text.tolist(), strict=True)) == expected


def test_a_label_finds_its_inflections_and_no_other_word():
    texts = number_tokens(["Cargos públicos, e o cargo do público.", "Parte da partida: PARTIDOS."], "pt")
    found = label_matcher(["cargo público", "partido"], "pt").find(texts)
    assert sorted(zip(found.phrase.tolist(), found.first.tolist(), strict=True)) == [(0, 0), (1, 10)]
