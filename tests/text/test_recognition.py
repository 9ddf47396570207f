import pytest
from hypothesis import given
from hypothesis import strategies as st

import estante
from estante.text.identification import reading_languages, recognise, recogniser
from estante.text.recognition import language_for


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


PORTUGUESE = "O conselho aprovou ontem o orçamento da cidade, que prevê mais verbas para as escolas. "
ENGLISH = "The council approved the budget of the city, which gives more money to its schools. "
SURE = [
    ("pt", PORTUGUESE),
    ("pt", "A COMISSAO NAO APROVOU O PLANO DA EMPRESA"),
    ("pt", "As eleições municipais foram adiadas."),
    ("pt", ENGLISH * 5 + PORTUGUESE * 60),
    ("en", ENGLISH),
    ("en", "The university opened a new library."),
    ("en", "Conceição Araújo was born in São Paulo and lives in Luanda."),
    ("en", PORTUGUESE * 5 + ENGLISH * 60),
    ("es", "El consejo aprobó ayer el presupuesto de la ciudad, que prevé más fondos para las escuelas."),
    ("es", "Los vecinos se quejan del ruido y piden una solución."),
    ("fr", "Le conseil a approuvé hier le budget de la ville, qui prévoit plus de fonds pour les écoles."),
    ("fr", "Nous avons reçu votre lettre et nous vous en remercions."),
    ("it", "Il consiglio ha approvato il bilancio della città, che prevede più fondi per le scuole."),
    ("de", "Der Rat hat gestern den Haushalt der Stadt gebilligt, der mehr Geld für die Schulen vorsieht."),
    ("nl", "De raad heeft gisteren de begroting van de stad goedgekeurd, met meer geld voor het onderwijs."),
    ("ca", "El consell va aprovar ahir el pressupost de la ciutat, amb més diners per a les escoles."),
    ("gl", "O concello aprobou onte unha norma que xa recibiu máis críticas, pero non se aplica."),
    ("und", "Совет вчера утвердил бюджет города."),
    ("und", "市议会昨天批准了城市预算"),
]


@pytest.mark.parametrize("main", ["pt", "en"])
@pytest.mark.parametrize(("code", "text"), SURE, ids=[f"{code}-{at}" for at, (code, _) in enumerate(SURE)])
def test_a_sentence_has_its_own_language_whatever_the_main_one(main, code, text):
    assert recogniser(main)(text) == code
    assert reading_languages([text], main) == [code if code in ("pt", "en") else main]


@pytest.mark.parametrize(
    ("main", "text"),
    [
        pytest.param("pt", "", id="empty"),
        pytest.param("pt", "Stocks fell sharply", id="no-function-word"),
        pytest.param("pt", "Estreia hoje The Lord Of The Rings", id="title"),
        pytest.param("pt", "Produto top 😀😀😀😀😀😀😀😀", id="emoji"),
        pytest.param("pt", "Veja www.the.com/of/and", id="address"),
        pytest.param("en", "Rio de Janeiro beat Vasco da Gama", id="names"),
        pytest.param("en", "Let e = 2 and o = 3", id="variables"),
        pytest.param("pt", (PORTUGUESE + ENGLISH) * 20, id="bilingual-pt"),
        pytest.param("en", (PORTUGUESE + ENGLISH) * 20, id="bilingual-en"),
    ],
)
def test_a_doubtful_text_has_the_main_language(main, text):
    assert recogniser(main)(text) == main


@given(st.lists(st.text() | st.sampled_from([text for _, text in SURE])).map(" ".join))
def test_any_text_is_read_in_one_of_our_languages(text):
    assert set(reading_languages([text], "pt")) <= {"pt", "en"}


def test_a_foreign_majority_is_refused_only_if_next_to_nothing_else_is_there():
    spanish = dict(SURE)["es"]
    assert recognise([spanish] * 7 + [PORTUGUESE] * 3) == "pt"
    with pytest.raises(estante.EstanteError, match="Spanish"):
        recognise([spanish] * 30 + [PORTUGUESE])


def test_a_settled_main_language_gives_way_to_two_thirds(monkeypatch):
    monkeypatch.setattr("estante.text.recognition.SAMPLE_TEXTS", 2)
    with estante.open_collection() as collection:
        for text, count, main in ((ENGLISH, 2, "en"), (PORTUGUESE, 3, "en"), (PORTUGUESE * 2, 1, "pt")):
            estante.add_documents(collection, [estante.Document(f"{text}{n}", text) for n in range(count)])
            assert language_for(collection).code == main
        assert estante.count_languages(collection) == {"pt": 4, "en": 2}
