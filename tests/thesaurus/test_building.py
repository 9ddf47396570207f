"""Building, keeping and looking up a thesaurus."""

import json
import shutil

import numpy as np
import pytest

import estante
from estante import Document, EstanteError
from estante.api.thesaurus import build_thesauri, built_methods, stored_thesaurus
from estante.api.thesaurus_scores import evaluate_thesaurus
from estante.thesaurus import mentions
from estante.thesaurus.curation import UnknownTermError
from estante.thesaurus.model import INVERSE, ThesaurusSettings

PUBLISHED = ["t1", "t2", "t3", "t4", "t5"]


def neighbours(thesaurus, top=None):
    return {entry.term.key: [link.key for link in entry.links] for entry in thesaurus.entries(top)}


def test_every_term_keeps_fifty_other_terms_in_descending_order(thesaurus):
    for entry in thesaurus.entries():
        scores = [link.score for link in entry.links]
        assert len({link.key for link in entry.links if link.score} - {entry.term.key}) == 50
        assert all(link.sure and link.relation != "related" for link in entry.links[50:])
        assert scores == sorted(scores, reverse=True)


@pytest.mark.parametrize(
    ("term", "neighbour"), [("hospital", "médico"), ("escola", "ensino"), ("jogador", "treinador")]
)
def test_the_demo_gives_sensible_neighbours(thesaurus, term, neighbour):
    assert neighbour in [link.key for link in thesaurus.entry(term, 5).links]


@pytest.mark.parametrize(
    ("typed", "key"),
    [
        ("ELEICOES", "eleição"),
        ("Hospitais", "hospital"),
        ("dado pessoal", "dado pessoal"),
        (" postos  de saúde", "posto de saúde"),
    ],
)
def test_a_term_is_found_by_any_spelling(thesaurus, typed, key):
    assert thesaurus.term(typed).key == key


def test_labels_are_as_people_write_them_and_each_finds_its_own_term(thesaurus):
    assert thesaurus.term("dado pessoal").label == "dados pessoais"
    assert all(thesaurus.term(term.label) == term for term in thesaurus.terms())


@pytest.mark.parametrize("typed", ["hospitl", "", "%", "x" * 10_000, "\ud800"])
def test_an_unknown_term_gets_the_nearest_spellings(thesaurus, typed):
    with pytest.raises(UnknownTermError) as caught:
        thesaurus.entry(typed)
    assert caught.value.nearest[:1] == (["hospital"] if typed == "hospitl" else [])


@pytest.mark.parametrize(
    ("term", "related", "relation", "reason"),
    [
        ("SUS", "Sistema Único de Saúde", "synonym", "acronym"),
        ("taxa de juros", "taxa", "broader", "shared head"),
    ],
)
def test_typed_links_hold_both_ways(thesaurus, term, related, relation, reason):
    for one, other, expected in ((term, related, relation), (related, term, INVERSE.get(relation, relation))):
        link = next(link for link in thesaurus.entry(one).links if link.key == thesaurus.term(other).key)
        assert (link.relation, link.reason) == (expected, reason)


def test_a_terms_count_is_that_of_its_concordance(collection):
    terms = estante.open_thesaurus(collection).terms()[::5]
    lines = [estante.concordance(collection, term.label, limit=0).total for term in terms]
    assert [term.frequency for term in terms] == lines


def test_an_acronym_has_its_expansion(thesaurus):
    assert [thesaurus.term(x).expansion for x in ("SUS", "hospital")] == ["Sistema Único de Saúde", ""]


def test_fields_gather_a_subject_and_are_named_after_their_terms(thesaurus):
    field = {term.label: term.field for term in thesaurus.terms()}
    assert field["hospital"] == field["médico"] != field[thesaurus.term("jogador").label]
    assert all(field[label] == name for name in set(field.values()) for label in name.split(", "))


def test_a_glossarys_entry_is_a_term_whatever_its_parts_of_speech(collection, tmp_path):
    text = "Os restos a pagar cresceram. Convém empenhar os restos a pagar. É preciso empenhar."
    estante.add_documents(collection, [Document("budget", text)])
    (tmp_path / "glossary.txt").write_text("restos a pagar\nempenhar\nxyzzy\n", "utf-8")
    thesaurus = estante.build_thesaurus(collection, glossary=tmp_path / "glossary.txt")
    found = [thesaurus.term(label) for label in ("restos a pagar", "empenhar")]
    assert [(term.label, term.frequency) for term in found] == [("restos a pagar", 2), ("empenhar", 2)]
    assert thesaurus.evidence("hospital", "restos a pagar").example.document == "budget"


def test_a_defined_term_keeps_its_definition(collection):
    definition = "Considera-se zepelim o dirigível de estrutura rígida."
    text = f"O zepelim pousou cedo. {definition} Ninguém viu o zepelim."
    estante.add_documents(collection, [Document("law", text)])
    found = estante.open_thesaurus(collection).definitions("zepelins")
    assert [(each.document, each.text) for each in found] == [("law", definition)]


def test_evidence_quotes_the_collection(collection):
    thesaurus = estante.open_thesaurus(collection)
    example = thesaurus.evidence("SUS", "Sistema Único de Saúde").example
    assert "Saúde (SUS)" in example.text
    assert collection.documents[example.document].text[example.start :].startswith(example.text)
    assert "tomar" in [context.word for context in thesaurus.evidence("vacina", "medicamento").contexts]


def test_synonyms_and_suggestions(thesaurus):
    assert [link.label for link in thesaurus.synonyms("sus")] == ["Sistema Único de Saúde"]
    assert thesaurus.synonyms("xyzzy") == thesaurus.suggest(["xyzzy"]) == []
    suggested = thesaurus.suggest(["escola", "professores"], avoiding=["universidade"])
    assert "ensino" in suggested
    assert not {"escola", "professores", "universidade"} & set(suggested)


def test_two_runs_give_the_same_bytes(collection):
    def files():
        build_thesauri(collection, ["default", *PUBLISHED])
        return {path.name: path.read_bytes() for path in collection.derived("").iterdir()}

    first = files()
    shutil.rmtree(collection.derived(""))
    assert files() == first
    assert len({json.dumps(neighbours(stored_thesaurus(collection, method))) for method in PUBLISHED}) == 5


def test_the_cut_is_all_that_tells_t2_from_t3(collection):
    t3 = neighbours(estante.build_thesaurus(collection, "t3"))
    assert neighbours(estante.build_thesaurus(collection, "t2", settings=ThesaurusSettings(cut=False))) == t3


def test_settings_change_a_method_and_are_remembered(collection):
    settings = ThesaurusSettings(pointwise=True)
    plain = list(estante.build_thesaurus(collection, "t1").entries())
    changed = list(estante.build_thesaurus(collection, "t1", settings=settings).entries())
    shutil.rmtree(collection.derived(""))
    assert plain != changed == list(estante.open_thesaurus(collection, "t1").entries())


def test_with_no_method_named_the_default_comes_before_the_last_built(collection):
    build_thesauri(collection, ["t3", "t2"])
    assert estante.open_thesaurus(collection).method == "default"
    collection.database.set("thesauri", {"t3": {}})
    shutil.rmtree(collection.derived(""))
    assert estante.open_thesaurus(collection).method == "t3"


def test_an_encoders_view_joins_in(collection, monkeypatch):
    def encode(texts, name):
        vectors = np.random.default_rng(0).standard_normal((len(texts), 200), dtype=np.float32)
        vectors[texts.index("hospital")] = vectors[texts.index("teatro")]
        return vectors

    def nearest(settings):
        with estante.build_thesaurus(collection, settings=settings) as thesaurus:
            return [link.key for link in thesaurus.entry("hospital", 10).links]

    monkeypatch.setattr("estante.text.encoder.encode", encode)
    assert "teatro" not in nearest(ThesaurusSettings())
    assert "teatro" in nearest(ThesaurusSettings(encoder="any"))[:3]


def test_only_new_documents_are_counted_and_reading_as_stored_builds_nothing(collection, monkeypatch):
    counted, read = [], mentions.read_words
    monkeypatch.setattr(
        mentions, "read_words", lambda tokens, code: counted.append(tokens) or read(tokens, code)
    )
    texts = ["O zepelim pousou cedo.", "Ninguém viu o zepelim.", "A prefeitura comprou um zepelim."]
    estante.add_documents(collection, [Document(f"new{n}", text) for n, text in enumerate(texts)])
    assert "zepelim" not in stored_thesaurus(collection)
    assert (counted, built_methods(collection), stored_thesaurus(collection, "t1")) == (
        [],
        {"default": False},
        None,
    )
    assert "zepelim" in estante.open_thesaurus(collection)
    assert [len(set(tokens["doc"].to_pylist())) for tokens in counted] == [3]


def test_an_empty_document_changes_nothing(collection):
    before = list(estante.open_thesaurus(collection).entries())
    estante.add_documents(collection, [Document("empty", "")])
    assert list(estante.open_thesaurus(collection).entries()) == before


def test_boilerplate_counts_once(collection):
    def after_adding(numbers):
        notice = "O hospital vende o futebol e o teatro desde {}."
        estante.add_documents(collection, [Document(f"notice{n}", notice.format(1900 + n)) for n in numbers])
        return neighbours(estante.build_thesaurus(collection, "t3"), 10)["hospital"]

    assert after_adding(range(1)) == after_adding(range(1, 100))


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[: len(data) // 2], lambda data: b"x" * len(data)]
)
def test_a_damaged_file_is_rebuilt(collection, damage):
    path = collection.derived("thesaurus-default.sqlite")
    whole = path.read_bytes()
    path.write_bytes(damage(whole))
    estante.open_thesaurus(collection)
    assert path.read_bytes() == whole


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        (["O juiz leu a lei."], "it has 5 words.*at least 5,000"),
        (["O juiz leu a lei e o decreto. " * 65] * 10, "repeated passages"),
    ],
)
def test_too_small_a_collection_says_how_much_is_needed(texts, message):
    with estante.open_collection(language="pt", workers=1) as small:
        estante.add_documents(small, [Document(str(n), text) for n, text in enumerate(texts)])
        with pytest.raises(EstanteError, match=message):
            estante.build_thesaurus(small)


def test_scoring_against_pairs(collection, tmp_path):
    thesaurus = estante.open_thesaurus(collection)
    nouns = [link for link in thesaurus.entry("escola").links if " " not in link.key]
    # A partner too rare to be a headword itself.
    rank, pair = next(
        (n, x) for n, x in enumerate(nouns, 1) if n > 1 and thesaurus.term(x.key).frequency < 20
    )
    gold = tmp_path / "pairs.csv"
    gold.write_text(f"Term;Related\n{pair.label};ESCOLAS\nescola;xyzzy\n", "utf-8")
    scores = evaluate_thesaurus(collection, gold, against="default")
    assert (scores.words.headwords, scores.words.mrr, scores.comparison.p) == (1, 1 / rank, 1)
