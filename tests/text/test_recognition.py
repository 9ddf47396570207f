import pytest

import estante
from estante.text.recognition import language_for, recognise


@pytest.mark.parametrize(
    ("text", "code"),
    [
        pytest.param("O governo disse que não vai aumentar os impostos.", "pt", id="portuguese"),
        pytest.param("A COMISSAO NAO APROVOU O PLANO DA EMPRESA", "pt", id="capitals-no-accents"),
        pytest.param("Vacinação infantil", "pt", id="only-accents"),
        pytest.param("The government said it would not raise taxes.", "en", id="english"),
        pytest.param("Flamengo vence Vasco", "pt", id="portuguese-title"),
        pytest.param("Stocks fell sharply", "en", id="english-title"),
        pytest.param("Café prices soar", "en", id="english-with-an-accent"),
        pytest.param("No news as markets close", "en", id="shared-function-words"),
        pytest.param("football budget hospital election " * 30, "en", id="list-of-terms"),
    ],
)
def test_the_two_languages(text, code):
    assert recognise([text]) == code


@pytest.mark.parametrize(
    ("text", "message"),
    [
        pytest.param("El gobierno dijo que no va a subir los impuestos de las familias.", "Spanish", id="es"),
        pytest.param("Le gouvernement a dit qu'il ne va pas augmenter les impôts.", "French", id="fr"),
        pytest.param("Die Regierung wird die Steuern nicht erhöhen und spart.", "German", id="de"),
        pytest.param("Il governo non aumenta le tasse della gente che lavora.", "Italian", id="it"),
        pytest.param("Правительство не повысит налоги. " * 60, "do not look like", id="ru"),
        pytest.param("1984", "too little text", id="no-words"),
        pytest.param(" ", "have no words", id="empty"),
        pytest.param("Joukkue voitti ottelun", "too little text", id="unknown-words"),
    ],
)
def test_another_language_is_named(text, message):
    with pytest.raises(estante.EstanteError, match=message):
        recognise([text])


def test_the_first_document_does_not_settle_a_collections_language():
    with estante.open_collection() as collection:
        estante.add_documents(collection, [estante.Document("0", "This is the cover of the archive.")])
        assert language_for(collection).code == "en"
        estante.add_documents(
            collection, [estante.Document(f"{n}", f"Esta é a ata {n} da câmara.") for n in (1, 2)]
        )
        assert language_for(collection).code == "pt"
