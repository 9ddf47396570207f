import textwrap
from random import Random

import numpy as np
import pytest

from estante.entities import crf
from estante.entities.boundaries import laid_out, split_at_boundaries, title_words
from estante.entities.decoding import Decoder
from estante.entities.scheme import TagSet
from estante.entities.tokens import LINE, PARAGRAPH, tokenise
from estante.formats.entities import Entity

PROSE = "A sessão de ontem durou mais de três horas e terminou sem acordo entre os presentes"


def after(text, gap):
    words = laid_out(text, tokenise(text)).words
    return [form for form, own in zip(words.forms[1:], words.gaps[1:], strict=True) if own == gap]


@pytest.mark.parametrize(
    ("text", "opening"),
    [
        pytest.param("Carlos Eduardo Alves\nLuiz Inácio Lula da Silva", ["Luiz"], id="list"),
        pytest.param(f"Enviado especial a Londres\nCaetano falou. {PROSE}", ["Caetano"], id="byline"),
        pytest.param(f"{PROSE}, {PROSE} no Rio\nLeonel Brizola saiu", ["Leonel"], id="unwrapped-paragraph"),
        pytest.param("Ana Sá\tRui Luz \t Faro        Beja", ["Rui", "Faro", "Beja"], id="cells"),
        pytest.param("Universidade Federal do\nRio de Janeiro", [], id="line-ends-in-a-link"),
        pytest.param(f"{PROSE} Ana\n\tCosta e {PROSE}", [], id="wrapped-and-indented"),
    ],
)
def test_breaks_that_the_writer_meant(text, opening):
    assert after(text, PARAGRAPH) == opening


@pytest.mark.parametrize("width", [55, 72, 100, 130])
def test_wrapped_lines_are_no_breaks(width):
    words = Random(width).choices([*PROSE.split(), "Ana Costa", "Rui Sá"], k=400)
    lines = textwrap.wrap(" ".join(words), width)
    assert len(after("\n".join(lines), LINE)) == len(lines) - 1


CUTS = [
    ("Deus. Presidente", ["Deus", "Presidente"]),
    ("PT! Lula", ["PT", "Lula"]),
    ("Ana Sá\nRui Luz", ["Ana Sá", "Rui Luz"]),
    ("Lisboa.", ["Lisboa"]),
    ("J. K. Rowling", ["J. K. Rowling"]),
    ("Av. Eng. Duarte Pacheco", ["Av. Eng. Duarte Pacheco"]),
    ("Luz Ltda.", ["Luz Ltda."]),
    ("1ª. Vara", ["1ª. Vara"]),
]


@pytest.mark.parametrize(("text", "names"), CUTS)
def test_the_decoder_cuts_what_a_network_is_sure_of(text, names):
    tokens, scheme = laid_out(text, tokenise(text)), TagSet(("X",), (), False)
    probabilities = np.zeros((len(tokens.starts), scheme.outputs))
    probabilities[:, crf.tag(0, crf.INSIDE)] = 1
    spans = Decoder([tokens.words], probabilities, scheme, title_words("pt")["abbreviations"]).names()
    assert [text[tokens.starts[start] : tokens.ends[end - 1]] for start, end, *_ in spans] == names


@pytest.mark.parametrize(
    ("shares", "abbreviations", "main"),
    [
        pytest.param((0.6, 0.2, 0.1), (), ["A"], id="likely"),
        pytest.param((0.35, 0.3, 0.25), (), [], id="doubtful"),
        pytest.param((0.35, 0.3, 0.25), None, ["A"], id="earlier-format"),
    ],
)
def test_a_name_of_doubtful_category_stays_only_among_the_plain_ones(shares, abbreviations, main):
    scheme = TagSet(("A", "B", "C"), (), False, plain=("A", "B", "C"))
    probabilities = np.zeros((3, scheme.outputs))
    for tags in scheme.chains.values():
        probabilities[1, [tags.start + crf.tag(category, crf.SINGLE) for category in range(3)]] = shares
    decoder = Decoder([tokenise("em Faro hoje").words], probabilities, scheme, abbreviations)
    assert [label.category for _, _, label, *_ in decoder.names()] == main
    assert [label.category for _, _, label, *_ in decoder.plain_names()] == ["A"]


@pytest.mark.parametrize(("text", "names"), CUTS)
def test_another_taggers_names_are_cut_alike(text, names):
    assert [each.text for each in split_at_boundaries(text, [Entity(0, len(text), text)], "pt")] == names
