import json
import unicodedata
from importlib.resources import files
from itertools import pairwise
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from estante.api.adding import add_documents
from estante.api.collection import open_collection
from estante.api.languages import parse_texts
from estante.formats.analysed.assembly import in_cycle
from estante.formats.document import Document
from estante.language.models import Language
from estante.language.parsing import network, pipeline
from estante.language.tokens import token_layer

PT, EN = Language("pt"), Language("en")
CONLL_U = """1 Gatos Gato NOUN _ Gender=Masc|Number=Plur 2 nsubj _ _
2 miam miar VERB _ _ 0 root _ _
""".replace(" ", "\t")


def parse(text, language=PT):
    return [SimpleNamespace(**row) for row in parse_texts(language, [text]).to_pylist()]


def links(text, language):
    words = parse(text, language)
    return {f"{word.form} {word.dep} {words[word.head].form}" for word in words}


def check_trees(text, words):
    assert not in_cycle([word.head for word in words])
    assert all(words[word.head].sentence == word.sentence for word in words)
    roots = [word.sentence for index, word in enumerate(words) if word.head == index]
    assert roots == [word.sentence for word in words if word.dep == "root"] == list(range(len(roots)))
    assert all(0 <= word.start < word.end <= len(text) and word.form.strip() for word in words)
    assert all(one.start <= other.start for one, other in pairwise(words))


@pytest.fixture(scope="module")
def news():
    lines = (files("estante.api") / "demo_data" / "documents.jsonl").read_text("utf-8").splitlines()
    return [json.loads(line)["text"] for line in lines[::8]]


@pytest.mark.parametrize(
    ("text", "written", "expected"),
    [
        ("Ficavam nela as casas.", "nela", ["n em em ADP  case ela", "ela ela ele PRON FS obl Ficavam"]),
        ("Vi a casa do rei.", "do", ["d de de ADP  case rei", "o o o DET MS det rei"]),
        ("Ele foi às praias.", "às", ["à a a ADP  case praias", "às as o DET FP det praias"]),
        ("Ele passou pelo rio.", "pelo", ["pel por por ADP  case rio", "o o o DET MS det rio"]),
        ("O pelo do cão caiu.", "pelo", ["pelo pelo pelo NOUN MS nsubj caiu"]),
        ("Ele nadou nos rios.", "nos", ["n em em ADP  case rios", "os os o DET MP det rios"]),
        ("Ele nos viu ontem.", "nos", ["nos nos nós PRON P obj viu"]),
        ("Ele falou comigo.", "comigo", ["com com com ADP  case mim", "igo mim eu PRON S obl falou"]),
        ("Ele quis fazê-lo.", "fazê-lo", ["fazê fazer fazer VERB  xcomp quis", "lo o ele PRON MS obj fazer"]),
        ("A posse dar-se-á hoje.", "dar-se-á", ["dar dará dar VERB S root dará", "se se se PRON  expl dará"]),
        (
            "As refeições eram-lhe fornecidas por um frege.",
            "eram-lhe",
            ["eram eram ser AUX P aux:pass fornecidas", "lhe lhe ele PRON S iobj fornecidas"],
        ),
    ],
)
def test_contractions_and_clitics(text, written, expected):
    words, start = parse(text), text.index(f" {written}") + 1
    assert [
        f"{text[w.start : w.end]} {w.form} {w.lemma} {w.pos} {w.gender}{w.number} "
        f"{w.dep} {words[w.head].form}"
        for w in words
        if start <= w.start < start + len(written)
    ] == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We collect data from users.", {"data obj collect", "from case users", "users obl collect"}),
        ("The owner of the car is a doctor.", {"car nmod owner", "is cop doctor", "owner nsubj doctor"}),
        ("It was sold by John.", {"It nsubj:pass sold", "was aux:pass sold", "John obl:agent sold"}),
        ("He is in the house.", {"house root house", "is cop house", "in case house"}),
        ("I saw the man who left.", {"left acl:relcl man"}),
        ("We sell cars, boats and planes.", {"boats conj cars", "planes conj cars", "and cc planes"}),
        ("She left without paying.", {"without mark paying", "paying advcl left"}),
        ("There is a problem.", {"problem nsubj is", "is root is"}),
        ("They don't want to go.", {"n't advmod want", "to mark go"}),
    ],
)
def test_english_is_in_universal_dependencies(text, expected):
    assert expected <= links(text, EN)


@pytest.mark.parametrize(
    ("language", "text"),
    [
        (PT, "O presidente do Brasil visitou as escolas da ONU."),
        (EN, "The company shall delete the records."),
    ],
)
def test_capitals_are_analysed_as_ordinary_text(language, text):
    usual, shouted = (
        [(w.start, w.end, w.lemma, w.pos, w.dep, w.head) for w in parse(each, language)]
        for each in (text, text.upper())
    )
    assert shouted == usual


@pytest.mark.parametrize(
    ("text", "lemma"),
    [("Direitos são garantidos a todos.", "direito"), ("Nos termos deste artigo, ele caiu.", "termo")],
)
def test_a_noun_has_a_real_lemma(text, lemma):
    assert next(word.lemma for word in parse(text) if word.pos == "NOUN") == lemma


@pytest.mark.parametrize(
    ("text", "form", "written"),
    [
        (unicodedata.normalize("NFD", "Há uma eleição."), "eleição", "eleic\u0327a\u0303o"),
        ("😀 Olá.\r\n\r\nA família 👩‍👩‍👧 veio.", "👩‍👩‍👧", "👩‍👩‍👧"),
        ("Leu toda a consti-\r\ntuição ontem.", "constituição", "consti-\r\ntuição"),
        ("Trouxe o guarda-\nchuva ontem.", "guarda-chuva", "guarda-\nchuva"),
        ("Chegou ao ﬁm.", "fim", "ﬁm"),
        ("Art. 5º Todos são iguais.(Incluído ontem)", "iguais", "iguais"),
    ],
)
def test_offsets_are_those_of_the_text_as_given(text, form, written):
    assert [text[word.start : word.end] for word in parse(text) if word.form == form] == [written]


def test_rows_do_not_depend_on_the_batch(news):
    together = parse_texts(PT, ["", *news]).to_pylist()
    pipeline._pipeline.cache_clear()  # or the words would be remembered from the batch
    for index, text in reversed(list(enumerate(news, 1))):
        alone = [{**row, "doc": index} for row in parse_texts(PT, [text]).to_pylist()]
        assert alone == [row for row in together if row["doc"] == index]
        check_trees(text, [SimpleNamespace(**row) for row in alone])


def test_the_short_way_gives_what_spacy_gives(news):
    nlp = pipeline.pipeline_for(PT)._nlp
    ours = network.annotator(nlp)([nlp.make_doc(text) for text in news])
    assert (ours == network.plainly(nlp, [nlp.make_doc(text) for text in news])).all(axis=1).mean() > 0.999


@pytest.mark.parametrize("language", [PT, EN])
@given(
    st.lists(
        st.sampled_from(["do", "nela", "dá-lho", "is", "of", "and", "LEI", "§", ".", "\n", "-\n", "é\u0301"])
        | st.text(max_size=4)
    )
)
def test_any_text_gives_trees(language, pieces):
    text = " ".join(pieces)
    check_trees(text, parse(text, language))


def test_a_document_past_the_parsers_limit_without_sentence_ends():
    text = ("casa" + " " * 400) * 2_600
    assert [word.start for word in parse(text)] == list(range(0, len(text), 404))


def test_the_model_is_loaded_afresh_when_its_vocabulary_has_grown(monkeypatch):
    before = pipeline.pipeline_for(PT)
    assert pipeline.pipeline_for(PT) is before
    monkeypatch.setattr(pipeline, "NEW_STRINGS", 5)
    parse("zzqa zzqb zzqc zzqd zzqe zzqf")
    assert pipeline.pipeline_for(PT) is not before


def test_analysed_documents_are_not_parsed(tmp_path, monkeypatch):
    monkeypatch.setattr(pipeline, "pipeline_for", None)
    (tmp_path / "gatos.conllu").write_text(CONLL_U, "utf-8")
    with open_collection() as collection:
        add_documents(collection, tmp_path / "gatos.conllu")
        (table,) = collection.layers.read(token_layer(PT))
    assert table.select(["lemma", "gender", "number", "head"]).to_pydict() == {
        "lemma": ["gato", "miar"],
        "gender": ["M", ""],
        "number": ["P", ""],
        "head": [1, 1],
    }


def test_a_collection_mixes_raw_and_analysed_documents_and_grows(tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.conllu").write_text(CONLL_U, "utf-8")
    with open_collection() as collection:
        add_documents(collection, [Document("first", "Cães ladram. Muito."), *sorted(tmp_path.iterdir())])
        collection.layers.product(token_layer(PT)).build()
        add_documents(collection, [Document("last", "Chove.")])
        tables = [table for _, (table,) in collection.layers.by_document(token_layer(PT))]
    assert [table["form"][0].as_py() for table in tables] == ["Cães", "Gatos", "Gatos", "Chove"]
    assert [table["sentence"][0].as_py() for table in tables] == [0, 0, 0, 0]
    assert tables[2]["head"].to_pylist() == [1, 1]
