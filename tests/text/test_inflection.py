import random

import pytest

from estante.language.profile import LANGUAGES, profile
from estante.text.analyser import analysers_for, form_of
from estante.text.inflection import LEXICON, inflections, inflects, lexicon
from estante.text.words import fold


@pytest.mark.parametrize(
    ("language", "word", "forms", "others"),
    [
        ("pt", "licitação", "licitações licitacao", "licitante licitar lícito"),
        ("pt", "papéis", "papel", "papelada"),
        ("pt", "informar", "informou informarão informadas", "informação informante informativo"),
        ("pt", "partido", "partidos", "partir parte partida partiu"),
        ("pt", "partir", "partiu partem partindo", "parte partido partidos"),
        ("pt", "abrir", "abre aberto abertas", "abertura abril"),
        ("pt", "ser", "é foi são era serão sido", "e se fora vai"),
        ("pt", "ir", "vai foi vão irão", "é ira"),
        ("pt", "foi", "ser ir é vai", "e"),
        ("pt", "e", "e", "é em"),
        ("pt", "para", "para", "Pará parar"),
        ("pt", "Pará", "pará", "para parar Paris"),
        ("pt", "pai", "pais", "país países"),
        ("pt", "país", "países", "pais pai"),
        ("pt", "pais", "pai país", "pá"),
        ("pt", "brasileiro", "brasileira brasileiras", "brasil"),
        ("pt", "políticas", "política", "político"),
        ("pt", "ópera", "óperas", "opera operar"),
        ("pt", "publico", "público públicas", "publicou"),
        ("pt", "faca", "facas", "faça fazer"),
        ("pt", "ideia", "idéia idéias", "ideal"),
        ("pt", "econômico", "econômicas", "economia"),
        ("pt", "Irã", "irã", "irá vai foi"),
        ("pt", "ir", "irá", "irã"),
        ("pt", "metrô", "metrôs", "metros"),
        ("pt", "pele", "peles", "Pelé"),
        ("pt", "bebê", "bebês bebé", "beber bebeu"),
        ("pt", "crê", "crer creem", "creme"),
        ("pt", "gol", "gols", "gola golpe"),
        ("pt", "CPIs", "CPI", "CP"),
        ("pt", "paulista", "paulistas", "Paulo"),
        ("pt", "paulistas", "paulista", "Paulo"),
        ("pt", "zumbrelação", "zumbrelações", "zumbrelar"),
        ("en", "be", "is was been", "bee"),
        ("en", "organize", "organized organizing organizes", "organ organization"),
        ("en", "run", "runs running ran", "runner"),
        ("en", "study", "studies studied studying", "studious"),
        ("en", "process", "processes processed", "procession"),
        ("en", "agree", "agreed agrees agreeing", "agreement"),
        ("en", "new", "newer", "news"),
        ("en", "own", "owned", "owner"),
        ("en", "vlog", "vlogs vlogged", "vlogger"),
    ],
)
def test_a_word_finds_its_inflections_and_nothing_else(language, word, forms, others):
    assert [each for each in f"{forms} {others}".split() if inflects(word, each, language)] == forms.split()


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_binary_search_finds_what_the_file_lists(language):
    lines = (profile(language).folder / LEXICON).read_text("utf-8").splitlines()
    table = {key: entries.split() for key, entries in (line.split("\t") for line in lines)}
    roots = [key for key in table if not key.startswith("#")]
    for key in [roots[0], roots[-1], *random.Random(0).sample(roots, 200)]:
        for root, number in (entry.split("#") for entry in table[key]):
            forms = {(root or key) + ending.partition("-")[2] for ending in table[f"#{number}"]}
            form = min(forms)
            assert forms in [reading.forms for reading in lexicon(language).readings(fold(form))]
            assert form in inflections(form, language)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Lei 8.666/93", ["8.666:8666", "93:93"]),
        ("1,234,567 e 8\xa0666", ["1,234,567:1234567", "8\xa0666:8666"]),
        ("R$1.500,00 ou 1,500.25.", ["1.500,00:1500", "1,500.25:1500.25"]),
        ("1,5 e 0,125", ["1,5:1,5", "0,125:0,125"]),
        ("12.03.2020", ["12:12", "03:03", "2020:2020"]),
        ("nº8.666", ["8.666:8666"]),
        ("8, 666", ["8:8", "666:666"]),
    ],
)
def test_a_number_is_one_word_in_the_index(text, words):
    located = analysers_for("pt", ())["pt"].locate(text)
    found = [(text[slice(*located.span(at))], form_of(token)) for at, token in enumerate(located.tokens)]
    assert [f"{shown}:{form}" for shown, form in found if form[0].isdigit()] == words
