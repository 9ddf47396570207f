"""A collection whose documents are not all in one language."""

import json
import logging

import pytest
from click.testing import CliRunner

import estante
from estante.cli import cli
from estante.language import mixture, tokens
from estante.language.models import Language
from estante.text.recognition import language_for
from estante.thesaurus.mentions import mention_layer

TEXTS = {
    "p1": "A eleição para a reitoria da Universidade do Porto foi adiada. Ela será em maio.",
    "e1": "Mary Smith visited the university in Lisbon. She praised its libraries.",
    "p2": "O prefeito de Lisboa era favorito na eleição, mas perdeu os votos do centro.",
    "p3": "As bibliotecas da cidade abrem no domingo, com uma festa para as crianças.",
    "e2": "The libraries of the Victorian era were studied by a university in Rio de Janeiro.",
    "es": "El consejo aprobó ayer el presupuesto de la ciudad, que prevé más fondos para las escuelas.",
    "p4": "Ata 12",
}
MORE_ENGLISH = {f"x{n}": f"The harbour was closed for {n} days because of the storm." for n in range(6)}


def fill(collection, texts, **how):
    estante.add_documents(collection, [estante.Document(*item) for item in texts.items()], **how)


@pytest.fixture
def mixed(tmp_path):
    with estante.open_collection(tmp_path / "mixed", create=True) as collection:
        fill(collection, TEXTS)
        yield collection


@pytest.fixture(params=[{}, MORE_ENGLISH], ids=["mainly-portuguese", "mainly-english"])
def either(request):
    with estante.open_collection() as collection:
        fill(collection, TEXTS | request.param)
        assert language_for(collection).code == ("en" if request.param else "pt")
        yield collection


def found(collection, query, **how):
    return {hit.id for hit in estante.search_collection(collection, query, **how).hits}


def test_languages_are_counted_and_named_once(mixed, caplog):
    caplog.set_level(logging.INFO, "estante")
    assert estante.describe_collection(mixed).languages == {"pt": 4, "en": 2, "es": 1}
    assert "2 documents are in English" in caplog.text and "e1, e2" in caplog.text
    assert "1 document seems to be in Spanish" in caplog.text
    caplog.clear()
    assert [estante.document_language(mixed, id_) for id_ in ("e1", "es", "p4")] == ["en", "es", "pt"]
    assert not caplog.text


def test_languages_follow_edits_and_removals(mixed):
    assert found(mixed, "universities") == {"e1", "e2"}
    fill(mixed, {"e1": TEXTS["p3"], "p2": "The mayor lost an election at the university."}, replace=True)
    estante.remove_documents(mixed, ["es"])
    assert estante.count_languages(mixed) == {"pt": 4, "en": 2}
    assert found(mixed, "universities") == {"p2", "e2"}
    estante.remove_documents(mixed, ["p2", "e2"])
    assert estante.count_languages(mixed) == {"pt": 4} and not language_for(mixed).others


def test_a_given_language_is_every_documents_until_it_is_taken_back(mixed):
    with estante.open_collection(mixed.path, language="pt") as forced:
        assert estante.count_languages(forced) == {"pt": 7}
        assert estante.document_language(forced, "e1") == "pt"
        assert not found(forced, "universities")
    with estante.open_collection(mixed.path, language="auto") as free:
        assert found(free, "universities") == {"e1", "e2"}


@pytest.mark.parametrize(
    ("query", "ids"),
    [
        ("universities", {"e1", "e2"}),
        ("eleições", {"p1", "p2"}),
        ("eleições library", {"p1", "p2", "e1", "e2"}),
        ("eleição de prefeito", {"p1", "p2"}),
        ("era", {"e2"}),
        ("the", set()),
        ("+praising-its-library", {"e1"}),
        ("+eleições-para-a-reitoria", {"p1"}),
        ("+library eleições", {"e1", "e2"}),
        ("library eleições -visits -prefeitos", {"e2", "p1"}),
    ],
)
def test_a_query_finds_each_language_by_its_own_rules(either, query, ids):
    assert found(either, query) == ids


def test_snippets_expansion_and_likeness_are_in_the_documents_language(either):
    hits = estante.search_collection(either, "eleições universities").hits
    assert {text for hit in hits for text, marked in hit.snippet.parts() if marked} == {
        "eleição",
        "university",
    }
    assert [x.term for x in estante.search_collection(either, "universities", expand=True).added] == [
        "libraries"
    ]
    alike = estante.similar_documents(either, "e1")
    assert [hit.id for hit in alike.hits] == ["e2"]
    assert {each.term for each in alike.added} == {"university", "libraries"}


def test_the_concordance_has_both_languages_in_the_collections_order(either):
    assert estante.concordance(either, "universities").forms == {"university": 2}
    era = estante.concordance(either, "era", estante.Concordancing(match="exact"))
    assert [line.id for line in era.lines] == ["p2", "e2"] and era.forms == {"era": 2}
    assert "the" not in {each.word for each in estante.concordance(either, "praised").collocates}


def test_language_is_a_filter(mixed):
    query = "eleição library presupuesto"
    for language, ids in {"en": {"e1", "e2"}, "Portuguese": {"p1", "p2"}, "es": {"es"}, "fr": set()}.items():
        assert found(mixed, query, within=estante.Filters(language=language)) == ids
    with pytest.raises(estante.EstanteError, match="klingon"):
        found(mixed, query, within=estante.Filters(language="klingon"))


def test_the_command_counts_and_filters(mixed):
    def run(*words):
        return CliRunner().invoke(cli, [*words, "--collection", str(mixed.path)]).stdout

    assert "English (en)" in run("info")
    assert json.loads(run("search", "eleição library", "--in-language", "en", "--json"))["total"] == 2


def test_each_document_is_parsed_resolved_and_tagged_as_it_would_be_alone(mixed):
    for id_, code in (("e1", "en"), ("p1", "pt")):
        with estante.open_collection(language=code) as alone:
            fill(alone, {id_: TEXTS[id_]})
            assert (
                estante.discourse_of(mixed, id_).rewritten() == estante.discourse_of(alone, id_).rewritten()
            )
            assert estante.document_entities(mixed, id_) == estante.document_entities(alone, id_) != []
    assert {"Mary Smith", "Lisboa"} <= {each.name for each in estante.list_entities(mixed)}
    assert found(mixed, "libraries eleições", rank="vr") == {"e1", "e2", "p1", "p2"}
    assert estante.concordance(mixed, "study", estante.Concordancing(match="lemma")).forms == {"studied": 1}


def test_a_name_is_one_in_both_languages(mixed):
    fill(
        mixed,
        {"e3": "She met Maria da Silva, who teaches.", "p5": "Ele falou com Maria da Silva na reitoria."},
    )
    assert found(mixed, "teaches reitoria", within=estante.Filters(entity="Maria da Silva")) == {
        "p5",
        "e3",
    }


def test_the_thesaurus_has_only_the_main_languages_terms(mixed, caplog):
    (table,) = mixed.layers.read(mention_layer(language_for(mixed)))
    assert set(mixed.documents.ids_of(table["doc"].to_pylist()).values()) >= {"p1", "p2", "p3"}
    assert not {"university", "library"} & set(table["key"].to_pylist())
    with pytest.raises(estante.EstanteError):
        estante.build_thesaurus(mixed)
    assert "leaves out 2 documents in English" in caplog.text


def test_without_the_other_model_its_documents_are_named_and_done_later(mixed, monkeypatch, caplog):
    def model(language, real=Language.model):
        if language.code == "en":
            raise estante.EstanteError("language.not-fetched", model="en", channel="", reason="offline")
        return real(language)

    def tagged():
        return {each.id for each in estante.tag_entities(mixed) if each.entities}

    with monkeypatch.context() as offline:
        offline.setattr(mixture, "_failed_at", {})
        offline.setattr(Language, "model", model)
        assert "p1" in {each.id for each in estante.analyse_discourse(mixed) if each.chains()}
        assert "p1" in tagged() and "e1" not in tagged()
        assert caplog.text.count("2 documents in English are left without analysis") == 1
        assert not estante.discourse_of(mixed, "e1").chains()
    assert "e1" in tagged() and estante.discourse_of(mixed, "e1").chains()


def test_a_document_in_another_language_leaves_other_shards_parsed(monkeypatch):
    monkeypatch.setattr("estante.collection.documents.SHARD_DOCUMENTS", 2)
    with estante.open_collection() as collection:
        fill(collection, {id_: TEXTS[id_] for id_ in ("p1", "p2", "p3")})
        collection.layers.product(tokens.token_layer(language_for(collection))).build()
        fill(collection, {"e1": TEXTS["e1"]})
        status = collection.layers.product(tokens.token_layer(language_for(collection))).status()
        assert [shard.number for shard in status.backlog] == [1]


def test_texts_in_no_collection_are_each_recognised():
    texts = [TEXTS["p1"], TEXTS["e1"], "", TEXTS["p2"]]
    table = estante.parse_texts(texts).to_pydict()
    assert table["doc"] == sorted(table["doc"]) and {"library", "voto"} <= set(table["lemma"])
    assert estante.parse_texts([""]).num_rows == 0
    alone = [
        estante.tag_texts([x], language=code)[0]
        for x, code in zip(texts, ("pt", "en", "pt", "pt"), strict=True)
    ]
    assert estante.tag_texts(texts) == alone


def test_a_named_model_serves_its_own_language(mixed):
    english, portuguese = (Language(code).model().resolve() for code in ("en", "pt"))
    for named, folders in ((english, [None, english]), (portuguese, [portuguese, english])):
        with estante.open_collection(mixed.path, language_model=named) as collection:
            assert [each.folder for each in language_for(collection).each()] == folders
