import pytest

from estante import EstanteError
from estante.discourse import relevance
from estante.discourse.relevance import mention_terms
from estante.text.analyser import analyser_for


def term_relevance(structure):
    return relevance.relevance_values(structure, mention_terms(structure))


def test_equation_3_20(story):
    values = term_relevance(story.structure)
    # SB2 and SB3 at depth 3: a focus and a third of a list; both foci, half a list and a whole one.
    assert values["rede"] == pytest.approx((0.6 + 0.4 / 3) / 4 + (0.6 + 0.4 * 1.5) / 4)
    # SC4 at depth 1; SB4 and SB5 at depth 2, where "Ela" counts as the barraca.
    assert values["barraca"] == pytest.approx((0.6 + 0.4 / 3) * (1 / 2 + 1 / 3) + (0.6 + 0.4 * 1.5) / 3)
    assert values["isca"] == pytest.approx(0.4 / 2 / 3)
    assert "ela" not in values
    assert [entity.term for entity in story.salient(3)] == ["Tobias", "barraca", "rede"]


def test_equation_3_18_counts_a_term_once_in_a_segment(story):
    weights = relevance.weights(story.structure, mention_terms(story.structure))
    assert weights["tobias"] == pytest.approx(7 / 9)
    assert weights["anzol"] == pytest.approx(0.4 * 2 / 9)


@pytest.mark.parametrize(
    ("language", "text", "terms"),
    [
        ("pt", "A cidade do Rio de Janeiro recebeu Policarpo Quaresma.", {"rio de janeiro", "quaresma"}),
        ("pt", "O direito do trabalho protege os dados pessoais.", {"direito de trabalho", "dado pessoal"}),
        ("en", "The bank raised the interest rate.", {"interest rate", "interest", "rate"}),
    ],
)
def test_names_and_phrases_are_terms(analyse, language, text, terms):
    assert terms <= set(term_relevance(analyse([text], language)[text].structure))


def test_a_phrase_as_typed_has_the_key_of_its_term():
    assert (
        analyser_for("pt").term_key("Direitos do Trabalho")
        == analyser_for("pt").term_key("direito de trabalho")
        != analyser_for("pt").term_key("direito")
    )


@pytest.mark.parametrize(
    ("mode", "expected"),
    [
        (2, "Tobias rede lhe salário rede força barraca anzol remo ela isca"),
        (3, "Tobias rede Tobias salário rede força barraca Tobias Tobias barraca barraca"),
        (
            4,
            "Tobias rede lhe Tobias salário rede rede força barraca anzol Tobias "
            "remo Tobias ela barraca isca barraca",
        ),
    ],
)
def test_text_modes(story, mode, expected):
    assert story.rewritten(mode) == expected


def test_mode_1_is_the_text_and_there_is_no_fifth(story):
    assert story.rewritten(1) == story.text
    with pytest.raises(EstanteError, match="1, 2, 3, 4"):
        story.rewritten(5)
