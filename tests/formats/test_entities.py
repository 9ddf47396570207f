import io
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from estante.errors import EstanteError, InputError
from estante.formats.entities import (
    WRITERS,
    AnnotatedText,
    Entity,
    EntityLabel,
    parse_annotated,
    read_annotated,
    write_annotated,
)
from estante.formats.entities.facts import read_facts

SGML = """<DOC>
<DOCID>d1</DOCID>
<GENERO>Notícia</GENERO>
<ORIGEM>PT</ORIGEM>
<TEXTO>P&D < 3: <PESSOA|LOCAL MORF="F,S" TIPO="MEMBRO|VIRTUAL">São Brás</PESSOA|LOCAL>, <EM>X</EM> e \
<ALT><OBRA>Tui-Ovar</OBRA> | Tui - <LOCAL>Ovar</LOCAL>|Tui-Ovar</ALT> \
<OMITIDO>so <EM>long</EM></OMITIDO></TEXTO>
</DOC>
"""


def written(documents, format):
    stream = io.StringIO(newline="")
    WRITERS[format](documents, stream)
    return stream.getvalue()


def spans(document):
    return [(document.text[each.start : each.end], each.category) for each in document.one_reading()]


@pytest.mark.parametrize("encoding", ["latin-1", "utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_sgml_as_it_really_is(tmp_path, encoding, newline):
    path = tmp_path / "gold.txt"
    path.write_text(SGML, encoding, newline=newline)
    (document,) = read_annotated(path).documents
    assert (document.id, document.genre, document.variety) == ("d1", "Notícia", "PT")
    assert document.text == "P&D < 3: São Brás, X e Tui-Ovar so long"
    vague = (EntityLabel("PESSOA", "MEMBRO"), EntityLabel("LOCAL", "VIRTUAL"))
    assert document.entities[:2] == (Entity(9, 17, "São Brás", vague, "F", "S"), Entity(19, 20, "X"))
    readings = document.alternatives[0].readings
    assert [[(each.start, each.end) for each in one] for one in readings] == [[(23, 31)], [(27, 31)], []]
    assert document.omitted == ((32, 39),)


def test_xml_with_a_doctype_paragraphs_and_empty_slots():
    (document,) = parse_annotated(
        '<?xml version="1.0"?><!DOCTYPE c [<!ELEMENT c (DOC)*>]><c><!-- <EM> -->'
        '<DOC DOCID="a&amp;b"><p>Um</p>'
        "<P><EM CATEG='Organização|LOCAL' TIPO='|HUMANO' SUBTIPO='|PAIS'> R&#233;gua </EM>"
        "<![CDATA[<x>]]></P></DOC></c>"
    ).documents
    assert (document.id, document.text) == ("a&b", "Um\n Régua <x>\n")
    assert document.entities == (
        Entity(4, 9, "Régua", (EntityLabel("ORGANIZACAO"), EntityLabel("LOCAL", "HUMANO", "PAIS"))),
    )


def test_a_reading_spelt_otherwise_is_laid_on_the_first():
    markup = '<DOC DOCID="a">O <ALT>Rio do Sul|Rio de o <EM>Sul</EM></ALT>.</DOC>'
    assert spans(parse_annotated(markup).documents[0]) == [("Sul", None)]


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        pytest.param('<DOC DOCID="a">\n<EM>x\n</DOC>', 2, "document a, <EM> is never closed", id="unclosed"),
        pytest.param('<DOC DOCID="a">\n\nx</EM></DOC>', 3, "document a, </EM> closes nothing", id="stray"),
        pytest.param('<DOC DOCID="a"><EM CATEG="X>x</EM></DOC>', 1, "quotes", id="quote"),
        pytest.param('<DOC DOCID="a"><EM>\n<EM>x</EM></EM></DOC>', 2, "do not nest", id="nested"),
        pytest.param('<DOC DOCID="a">\n<DOC DOCID="b"></DOC>', 1, "<DOC> is never closed", id="doc-in-doc"),
        pytest.param('<c>\n<DOC DOCID="a"></DOC>\n', 2, "ends before </C>", id="cut-short"),
        pytest.param("<c>\n<DOC>x</DOC></c>", 2, "no identifier", id="no-id"),
        pytest.param('<DOC DOCID="a"><S>x</S></DOC>', 1, "has no <S>", id="unknown-element"),
        pytest.param('<DOC DOCID="a"><EM MORF="X">x</EM></DOC>', 1, "MORF", id="morphology"),
        pytest.param(f'<DOC DOCID="a"><ALT>{"x|" * 101}</ALT></DOC>', 1, "at most 100", id="readings"),
        pytest.param('<!DOCTYPE c [\n<!ENTITY a "&b;&b;">]><c/>', 2, "never expanded", id="declared-entity"),
        pytest.param("<html></html>", None, "no <DOC>", id="other-markup"),
        pytest.param(" \n", None, "empty", id="empty"),
        pytest.param("Ana B-PESSOA\nfoi ontem\n", 2, "not a token followed by a tag", id="prose"),
        pytest.param('{"id": 1, "entities": []}\n{"id": 2,, }', 2, "JSON is broken", id="json"),
        pytest.param('{"id": "a", "text": "x"}', 1, '"entities"', id="no-entities"),
        pytest.param(
            '{"id": 1, "entities": [{"start": "0", "end": 1}]}', 1, "whole number", id="text-offset"
        ),
        pytest.param(
            '{"id": 1, "text": "ab", "entities": [{"start": 1, "end": 3}]}', 1, "not a stretch", id="past-end"
        ),
        pytest.param(
            '{"id": 1, "text": "ab", "entities": [{"start": 0, "end": 1, "text": "b"}]}',
            1,
            "not 'b'",
            id="other-text",
        ),
        pytest.param('{"id": ' + "[" * 200_000, 1, "too deep", id="deep"),
    ],
)
def test_broken_files_are_refused_with_their_line(text, line, message):
    with pytest.raises(InputError, match=message) as caught:
        parse_annotated(text)
    assert caught.value.line == line


@pytest.mark.parametrize(
    ("tags", "expected"),
    [
        pytest.param("B-X I-X B-X O", [("a b", "X"), ("c", "X")], id="bio"),
        pytest.param("B-X I-Y O B-Y", [("a", "X"), ("d", "Y")], id="stray-inside-tag"),
        pytest.param("I-X I-X B-X I-Y", [("a b", "X"), ("c", "X"), ("d", "Y")], id="iob1"),
        pytest.param("S-X B-X E-X S-X", [("a", "X"), ("b c", "X"), ("d", "X")], id="bioes"),
        pytest.param("B-X L-X U-Y O", [("a b", "X"), ("c", "Y")], id="bilou"),
    ],
)
def test_conll_schemes(tags, expected):
    text = "-DOCSTART- -X- O\n\n" + "".join(
        f"{w}\tN\t{tag}\n" for w, tag in zip("abcd", tags.split(), strict=True)
    )
    assert spans(parse_annotated(text).documents[0]) == expected


@pytest.mark.parametrize("format", ["harem", "sgml", "jsonl"])
def test_the_full_formats_lose_nothing(format):
    documents = parse_annotated(SGML).documents
    again = parse_annotated(written(documents, format))
    assert (again.format, again.documents) == (format, documents)


AWKWARD = [
    "<",
    "&",
    "&amp;",
    "😀",
    "\r\n",
    "\r",
    "|",
    '"',
    " ",
    "#",
    "=",
    "]]>",
    "<DOC>",
    "\u2028",
    "ã",
    "e\u0301",
    "Lia",
    "1",
]
pieces = st.lists(st.sampled_from(AWKWARD), max_size=4).map("".join)


@st.composite
def documents(draw):
    text, entities = draw(pieces), []
    for name in draw(st.lists(pieces.map(str.strip).filter(bool), max_size=4)):
        entities.append(Entity(len(text), len(text) + len(name), name, (EntityLabel("LOCAL"),)))
        text += name + draw(pieces)
    return AnnotatedText('a <"b">&.txt', text, tuple(entities))


@pytest.mark.parametrize("format", ["harem", "sgml", "jsonl", "bertimbau"])
@given(document=documents())
def test_any_text_survives_with_its_offsets(format, document):
    assert parse_annotated(written([document], format)).documents == (document,)


@given(document=documents())
def test_conll_changes_only_white_space(document):
    (again,) = parse_annotated(written([document], "conll")).documents
    ours, theirs = (
        ["".join(text.split()) for text in (d.text, *(e.text for e in d.entities))] for d in (document, again)
    )
    assert (again.id, theirs) == (document.id, ours)


@given(document=documents())
def test_an_xml_parser_reads_the_same_text(document):
    root = etree.fromstring(written([document], "harem").encode())
    assert "".join(root[0].itertext()) == document.text


def test_json_lines_need_no_text_but_markup_does(tmp_path):
    bare = AnnotatedText("a", None, (Entity(0, 3, "Lia", (EntityLabel("PESSOA"),)),))
    entity = {"start": 0, "end": 3, "text": "Lia", "category": "PESSOA", "type": None}
    assert json.loads(written([bare], "jsonl")) == {"id": "a", "entities": [entity]}
    with pytest.raises(EstanteError, match="no text"):
        write_annotated([bare], tmp_path / "out.xml", "harem")
    assert not list(tmp_path.iterdir())


def test_overlapping_entities_are_not_written_as_markup():
    with pytest.raises(EstanteError, match="overlap"):
        written([AnnotatedText("a", "abc", (Entity(0, 2, "ab"), Entity(1, 3, "bc")))], "harem")


FRAGMENTS = [
    *(
        f"<{slash}{name}>"
        for slash in ("", "/")
        for name in ("DOC", "DOCID", "TEXTO", "P", "ALT", "OMITIDO", "EM", "A|B")
    ),
    *[
        '<DOC DOCID="a">',
        '<EM CATEG="|" MORF="?,S"/>',
        "<!--",
        "<![CDATA[",
        "&#xD800;",
        "&#0;",
        "|",
        "<",
        '"',
        "\n",
        "x y",
    ],
]


def check_result_or_clear_error(text):
    try:
        read = parse_annotated(text)
    except InputError as error:
        assert error.problem.endswith(".")
        return
    for document in read.documents:
        assert all(0 <= each.start <= each.end <= len(document.text) for each in document.every_entity())
        assert all(document.text[each.start : each.end] == each.text for each in document.entities)


@settings(max_examples=300)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=10), st.booleans())
def test_any_soup_of_tags_gives_a_result_or_a_clear_error(fragments, wrapped):
    soup = "".join(fragments)
    check_result_or_clear_error(f"<DOC><DOCID>a</DOCID>{soup}</DOC>" if wrapped else soup)


@settings(max_examples=300)
@given(st.integers(0, len(SGML)), st.integers(0, 12), st.sampled_from(FRAGMENTS) | st.text(max_size=3))
def test_any_damage_to_a_good_file_gives_a_result_or_a_clear_error(at, lost, added):
    check_result_or_clear_error(SGML[:at] + added + SGML[at + lost :])


@pytest.mark.parametrize(
    "text",
    [
        "ID;Género;Variedade\nd1;Notícia;PT\n",
        '<m><DOC DOCID="d1"><VARIANTE>PT</VARIANTE>'
        "<TIPO_TEXTO>Notícia</TIPO_TEXTO><TIPO_TEXTO>x</TIPO_TEXTO></DOC></m>",
        SGML,
    ],
    ids=["table", "second-harem", "sgml"],
)
def test_genres_and_varieties_from_another_file(tmp_path, text):
    (tmp_path / "meta").write_text(text, "utf-8")
    assert read_facts(tmp_path / "meta") == {"d1": ("Notícia", "PT")}
