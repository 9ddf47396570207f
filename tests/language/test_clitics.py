import pytest

from estante.language.pt.clitics import hosted


@pytest.mark.parametrize(
    ("word", "verb", "pronouns", "lemma"),
    [
        ("eram-lhe", "eram", "lhe", None),
        ("fazê-lo", "fazer", "o", "fazer"),
        ("AMÁ-LAS", "amar", "as", "amar"),
        ("parti-los", "partir", "os", "partir"),
        ("pô-la", "pôr", "a", "pôr"),
        ("compô-la", "compor", "a", "compor"),
        ("fê-lo", "fez", "o", None),
        ("dão-no", "dão", "o", None),
        ("vamo-nos", "vamos", "nos", None),
        ("vimo-lo", "vimos", "o", None),
        ("deu-lho", "deu", "lhe o", None),
        ("deu-no-la", "deu", "nos a", None),
        ("deu-se-lhe", "deu", "se lhe", None),
        ("dar-se-á", "dará", "se", "dar"),
        ("fá-lo-ia", "faria", "o", "fazer"),
        ("dir-se-ia", "diria", "se", "dizer"),
        ("sub-roga-se", "sub-roga", "se", None),
    ],
)
def test_a_verb_is_restored(word, verb, pronouns, lemma):
    found = hosted(word)
    assert (found.verb, found.lemma) == (verb, lemma)
    assert [clitic.pronoun for clitic in found.clitics] == pronouns.split()


@pytest.mark.parametrize("word", ["guarda-chuva", "bem-te-vi", "dia-a-dia", "5-A", "tipo-A", "-se", "casa"])
def test_other_words_are_left_whole(word):
    assert hosted(word) is None
