"""A word is the same thing to every feature."""

import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

import estante
from estante.text.analyser import analyser_for, form_of
from estante.text.numbering import number_tokens
from estante.text.words import split

CLEAN = "A vacina chegou ao hospital, afirma a médica."
SPELLINGS = {
    "soft-hyphens": "A va\xadci\xadna che\xadgou ao hos\xadpi\xadtal, afirma a mé\xaddi\xadca.",
    "hyphenated-lines": "A vaci\xad\nna chegou ao hos\xad\r\npital, afirma a médica.",
    "zero-width": "\ufeffA va\u200bcina chegou ao hos\u2060pi\u200dtal, \u200eafirma a médica.",
    "decomposed": unicodedata.normalize("NFD", CLEAN),
    "ligature": "A vacina chegou ao hospital, a\ufb01rma a médica.",
    "capitals": CLEAN.upper(),
    "no-break-spaces": CLEAN.replace(" ", "\xa0"),
}
awkward = st.text(st.sampled_from("aÃçz09 _-.,\n\r\xad\u0301\u200b\ufb01“—ºİß\ud800") | st.characters())


@pytest.mark.parametrize("text", SPELLINGS.values(), ids=SPELLINGS)
def test_spelling_does_not_change_the_tokens(text):
    assert analyser_for("pt").tokens(text) == analyser_for("pt").tokens(CLEAN)


def test_every_feature_reads_the_same_words(tmp_path):
    demo = estante.write_demo(tmp_path)
    with estante.open_collection() as collection:
        texts = {"clean": CLEAN, **SPELLINGS}
        estante.add_documents(collection, [demo / "noticias", *map(estante.Document, texts, texts.values())])
        labels = {label.id: label for label in estante.sort_documents(collection, demo / "categorias.txt")}
        assert {(labels[id_].category, labels[id_].words) for id_ in texts} == {
            ("Saúde", labels["clean"].words)
        }
        assert {hit.id for hit in estante.search_collection(collection, '"vacina chegou"').hits} == set(texts)
        lines = estante.concordance(collection, "hos\xadpital afirma").lines
        assert {line.id for line in lines} == set(texts)
        assert all(split(texts[x.id][x.start : x.end]) == ["hospital", "afirma"] for x in lines)


@given(st.lists(awkward, max_size=4), st.sampled_from(["pt", "en"]))
def test_the_quick_ways_agree_with_the_definition(texts, language):
    analyser, numbered = analyser_for(language), number_tokens(texts, language)
    running = iter(numbered.numbers.tolist())
    for text, size in zip(texts, numbered.sizes, strict=True):
        located = analyser.locate(text)
        assert [numbered.vocabulary[next(running)] for _ in range(size)] == located.tokens
        assert len(located.tokens) == len(split(text))
        for place, token in enumerate(located.tokens):
            (form,) = split(text[slice(*located.span(place))])
            assert form.casefold() == form_of(token).casefold()


def test_an_index_is_rebuilt_when_the_stemmer_changes(tmp_path, monkeypatch):
    with estante.open_collection(tmp_path / "c", create=True, language="en") as collection:
        estante.add_documents(collection, [estante.Document("1", "The university opened.")])
        estante.build(collection, "index")
        assert estante.build_status(collection, "index").fresh
        monkeypatch.setattr("Stemmer.version", lambda: "99")
        analyser_for.cache_clear()
        try:
            assert not estante.build_status(collection, "index").built
            assert estante.search_collection(collection, "universities").total == 1
        finally:
            analyser_for.cache_clear()
