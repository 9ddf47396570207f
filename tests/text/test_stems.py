import pytest

from estante.text.analyser import analyser_for


@pytest.mark.parametrize(
    ("language", "forms"),
    [
        ("pt", "eleição eleições eleicao ELEICOES"),
        ("pt", "ano anos"),
        ("pt", "dia dias"),
        ("pt", "obra obras"),
        ("pt", "país países"),
        ("pt", "mês meses"),
        ("pt", "papel papéis"),
        ("pt", "hipótese hipóteses"),
        ("pt", "alto alta altos altas"),
        ("pt", "português portuguesa portugueses portuguesas"),
        ("pt", "necessário necessária necessários necessárias"),
        ("pt", "usar usa usou usando usados"),
        ("pt", "fazer fez feitas fará"),
        ("en", "child children"),
        ("en", "analysis analyses"),
        ("en", "take takes took taken taking"),
    ],
)
def test_inflections_share_a_stem(language, forms):
    assert len(set(map(analyser_for(language).stem, forms.split()))) == 1


def test_different_words_keep_different_stems():
    words = ["estado", "está", "país", "pai", "lei", "leite"]
    assert len(set(map(analyser_for("pt").stem, words))) == len(words)
