import pytest

from estante.language.words import stems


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
    assert len(set(stems(forms.split(), language))) == 1


def test_different_words_keep_different_stems():
    words = ["estado", "está", "país", "pai", "lei", "leite"]
    assert len(set(stems(words, "pt"))) == len(words)
