import json
import unicodedata
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

import estante
from estante.api.entities import document_entities, tag_texts
from estante.entities import tokens
from estante.entities.model_file import shipped_tagger
from estante.entities.tagger import MARGIN, WINDOW, windows_of
from estante.formats.entities import AnnotatedText, read_annotated, write_annotated

TEXT = (
    "Ontem, Conceição Araújo foi aceite pela Universidade de Coimbra; desde 3 de maio de 2019 vive em Luanda."
)
NAMES = [
    ("Conceição Araújo", "PESSOA"),
    ("Universidade de Coimbra", "ORGANIZACAO"),
    ("3 de maio de 2019", "TEMPO"),
    ("Luanda", "LOCAL"),
]


def tag(text):
    return tag_texts([text], language="pt")[0]


@pytest.mark.parametrize(
    ("text", "forms", "gaps"),
    [
        pytest.param("R$ 1.250,50.", ["R", "$", "1.250,50", "."], [3, 0, 1, 0], id="amount"),
        pytest.param("a\r\nb\r\n\r\nc", ["a", "b", "c"], [3, 2, 3], id="crlf"),
        pytest.param("Sa\u0303o Pau\u00adlo", ["São", "Paulo"], [3, 1], id="decomposed-and-soft-hyphen"),
        pytest.param("«Sé»—ali", ['"', "Sé", '"', "-", "ali"], [3, 0, 0, 0, 0], id="typography"),
        pytest.param(
            "www.up.pt/a, eu@up.pt.", ["www.up.pt/a", ",", "eu@up.pt", "."], [3, 0, 1, 0], id="addresses"
        ),
        pytest.param(" \ufeff\n", [], [], id="nothing"),
    ],
)
def test_tokens(text, forms, gaps):
    words = tokens.tokenise(text).words
    assert (words.forms, words.gaps.tolist()) == (forms, gaps)


@given(st.lists(st.integers(1, 5 * WINDOW), max_size=5))
def test_windows_answer_once_for_each_word_with_context(lengths):
    windows = sorted(
        (first, last, start, size)
        for size, each in windows_of(lengths).items()
        for start, first, last in each
    )
    edges = {sum(lengths[:n]) for n in range(len(lengths) + 1)}
    assert [word for first, last, _, _ in windows for word in range(first, last)] == list(range(sum(lengths)))
    for first, last, start, size in windows:
        assert not any(start < edge < start + size for edge in edges)
        assert first in edges or first - start >= MARGIN
        assert last in edges or start + size - last >= MARGIN


def test_the_three_tasks():
    found = tag(TEXT)
    assert [(entity.text, entity.category) for entity in found] == NAMES
    assert [(entity.type, entity.gender, entity.number) for entity in found[:3]] == [
        ("INDIVIDUAL", "F", "S"),
        ("INSTITUICAO", "F", "S"),
        ("DATA", None, None),
    ]


@pytest.mark.parametrize(
    "written",
    [
        pytest.param(unicodedata.normalize("NFD", TEXT), id="decomposed"),
        pytest.param("👩‍💻🇧🇷 " + TEXT.replace("Araújo", "Araújo 😀"), id="emoji"),
        pytest.param("\r\n\r\n" + TEXT.replace(" foi ", "\r\nfoi "), id="crlf"),
        pytest.param(TEXT.replace(" ", "\u00a0"), id="no-break-spaces"),
        pytest.param(TEXT.upper(), id="capitals"),
    ],
)
def test_other_writings_give_the_same_names(written):
    found = [(written[entity.start : entity.end], entity.category) for entity in tag(written)]
    plain = [
        (" ".join(unicodedata.normalize("NFC", text).split()).upper(), category) for text, category in found
    ]
    assert plain == [(text.upper(), category) for text, category in NAMES]


def test_capitals_are_not_one_long_name():
    text = (
        "FICA PROIBIDA A ENTRADA DE PESSOAS ESTRANHAS AO SERVIÇO DURANTE AS OBRAS QUE DECORREM NO EDIFÍCIO "
        * 20
    )
    assert sum(len(entity.text) for entity in tag(text)) < len(text) / 10


@given(
    st.lists(st.text(max_size=5) | st.sampled_from(["Ana Sá", " de ", "1999", "\r\n", "\u0301"]), max_size=9)
)
def test_names_are_ordered_stretches_of_any_text(pieces):
    text = "".join(pieces)
    found = tag(text)
    assert all(
        entity.text == text[entity.start : entity.end] == entity.text.strip() != "" for entity in found
    )
    assert all(one.end <= other.start for one, other in pairwise(found))


def test_an_endless_run_is_no_name():
    assert tag("Silva " * 300) == []


def test_a_text_does_not_depend_on_its_neighbours():
    texts = [TEXT, "", "Porto", "…", TEXT.lower(), TEXT * 9]
    assert tag_texts(texts, language="pt") == [tag(text) for text in texts]


@pytest.mark.parametrize(
    ("language", "line", "name"), [("pt", TEXT, "Luanda"), ("en", "He lives in Paris.", "Paris")]
)
def test_offsets_hold_across_passages(monkeypatch, language, line, name):
    monkeypatch.setattr(tokens, "PASSAGE", 250)
    text = f"{line}\n" * 30
    (found,) = tag_texts([text], language=language)
    assert [text[entity.start : entity.end] for entity in found].count(name) == 30


def test_english_comes_in_the_same_categories():
    (found,) = tag_texts(
        ["Barack Obama met the board of Microsoft in London on 3 May 2019 and paid $5 million."]
    )
    assert [entity.category for entity in found] == ["PESSOA", "ORGANIZACAO", "LOCAL", "TEMPO", "VALOR"]


@pytest.mark.parametrize("format", ["jsonl", "harem", "sgml"])
def test_markup_characters_survive_and_score(run, tmp_path, format):
    text = f"Se a <b> & c < d, então &amp; </DOC>.\r\n{TEXT}"
    (tmp_path / "in.jsonl").write_text(json.dumps({"id": "a&b", "text": text}))
    run("entities", tmp_path / "in.jsonl", "--format", format, "--output", tmp_path / "run")
    (document,) = read_annotated(tmp_path / "run").documents
    assert (document.id, document.text, list(document.entities)) == ("a&b", text, tag(text))
    write_annotated([AnnotatedText("a&b", text, tuple(tag(text)))], tmp_path / "gold", "jsonl")
    assert estante.score_harem(tmp_path / "gold", tmp_path / "run").measures["strict"].f == 1


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        pytest.param([], '"text": "Luanda", "category": "LOCAL"', id="jsonl-in-a-pipe"),
        pytest.param(["--format", "conll"], "Conceição B-PESSOA\nAraújo I-PESSOA\n", id="conll"),
        pytest.param(["--format", "text"], "vive em [Luanda](LOCAL).", id="text"),
    ],
)
def test_formats(run, options, expected):
    assert expected in run("entities", *options, "-", stdin=TEXT).stdout


def test_a_terminal_gets_no_commands_from_the_text(run, tmp_path):
    (tmp_path / "in.jsonl").write_text(json.dumps({"id": "a", "text": f"\x1b]0;x\x07 {TEXT}"}))
    assert "\x1b" not in run("entities", tmp_path / "in.jsonl", "--format", "text").stdout


def test_another_language_model_leaves_the_tagger_alone(tmp_path):
    (tmp_path / "config.cfg").touch()
    (tmp_path / "meta.json").write_text('{"lang": "pt", "name": "empty", "version": "1"}')
    with estante.open_collection(language_model=tmp_path) as collection:
        estante.add_documents(collection, [estante.Document("a", TEXT), estante.Document("empty", "")])
        assert document_entities(collection, "a") == tag(TEXT)
        assert document_entities(collection, "empty") == []


def test_the_shipped_tagger_is_small():
    assert shipped_tagger(estante.Language("pt")).stat().st_size < 15e6


def test_miniharem(data, tmp_path):
    gold = data / "harem" / "bertimbau-split" / "MiniHAREM-total.json"
    documents = read_annotated(gold).documents
    found = tag_texts([each.text for each in documents])
    run = [AnnotatedText(each.id, each.text, tuple(own)) for each, own in zip(documents, found, strict=True)]
    write_annotated(run, tmp_path / "run", "jsonl")
    assert estante.score_harem(gold, tmp_path / "run").measures["strict"].f >= 0.71


def test_a_table_has_a_row_for_each_name(run, tmp_path):
    run("entities", "-", "--output", tmp_path / "names.csv", stdin="Ela vive em Luanda.")
    header, row = (tmp_path / "names.csv").read_text("utf-8-sig").splitlines()
    assert header == "id,start,end,text,category,type,gender,number,page"
    assert row.startswith("stdin,12,18,Luanda,LOCAL,HUMANO,")
