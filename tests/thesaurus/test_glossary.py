import re
import shutil

import pytest

import estante
from estante.api.thesaurus import absent_concepts, glossary_entry, key_terms, stored_thesaurus
from estante.errors import InputError
from estante.thesaurus.glossary.files import read_glossary
from estante.thesaurus.model import Concept

PREFIXES = "@prefix skos: <http://www.w3.org/2004/02/skos/core#> . @prefix : <urn:x:> .\n"
SKOS = f"""{PREFIXES}
:1 a skos:Concept ; skos:prefLabel "tributo"@pt-BR, "tax"@en ; skos:narrower :2 .
:2 a skos:Concept ; skos:prefLabel "imposto"@pt ; skos:altLabel "taxa"@pt, "duty"@en ;
    skos:definition "Paga-se." .
"""
OWL = """<?xml version="1.0"?>
<!DOCTYPE rdf:RDF [<!ENTITY x "urn:x:">]>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:owl="http://www.w3.org/2002/07/owl#"
         xmlns:rdfs="http://www.w3.org/2000/01/rdf-schema#">
  <owl:Class rdf:about="&x;Dado"/>
  <owl:Class rdf:about="&x;DadoPessoal"><rdfs:subClassOf rdf:resource="&x;Dado"/></owl:Class>
</rdf:RDF>"""
OWL_XML = """<Ontology xmlns="http://www.w3.org/2002/07/owl#" xml:base="urn:x:">
  <Prefix name="rdfs" IRI="http://www.w3.org/2000/01/rdf-schema#"/>
  <Declaration><Class IRI="#A"/></Declaration><Declaration><Class IRI="#Dado"/></Declaration>
  <SubClassOf><Class IRI="#A"/><Class IRI="#Dado"/></SubClassOf>
  <AnnotationAssertion>
    <AnnotationProperty abbreviatedIRI="rdfs:label"/><IRI>#A</IRI><Literal xml:lang="pt">endereço</Literal>
  </AnnotationAssertion>
</Ontology>"""


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        (
            "g.txt",
            "# Termos\n\n- habeas-corpus\nposse: poder de fato\n2. réu – quem responde\n",
            [Concept("habeas-corpus"), Concept("posse", "poder de fato"), Concept("réu", "quem responde")],
        ),
        (
            "g.csv",
            "Glossário;;\nTERMO;Sinônimos;Definição\nréu;acusado, arguido;quem responde\n",
            [Concept("réu", "quem responde", ("acusado", "arguido"))],
        ),
        ("g.txt", "termo\tdefinição\nréu\tquem responde\n", [Concept("réu", "quem responde")]),
        ("g.csv", "réu,quem responde\nposse,\n", [Concept("réu", "quem responde"), Concept("posse")]),
        (
            "g.skos",
            SKOS,
            [
                Concept("tributo", uri="urn:x:1"),
                Concept("imposto", "Paga-se.", ("taxa",), ("tributo",), "urn:x:2"),
            ],
        ),
        (
            "g.owl",
            OWL,
            [
                Concept("Dado", uri="urn:x:Dado"),
                Concept("Dado Pessoal", "", (), ("Dado",), "urn:x:DadoPessoal"),
            ],
        ),
        (
            "g.owx",
            OWL_XML,
            [Concept("endereço", "", (), ("Dado",), "urn:x:#A"), Concept("Dado", uri="urn:x:#Dado")],
        ),
    ],
    ids=["text", "table", "table-as-text", "no-header", "skos", "owl", "owl-xml"],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_reading(tmp_path, name, text, expected, encoding):
    (tmp_path / name).write_text(text, encoding)
    assert read_glossary(tmp_path / name, "pt") == expected


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("g.txt", "# nothing\n", "names no term"),
        ("g.ttl", SKOS[:-20], "not valid SKOS or OWL"),
        ("g.owl", OWL[:-20], "not valid SKOS or OWL"),
        ("g.ttl", f'{PREFIXES}:1 skos:prefLabel "tax"@en .', "no label in the collection's language"),
        ("g.jsonld", '{"@graph": []}', "JSON-LD is not read"),
    ],
)
def test_bad_files(tmp_path, name, text, message):
    (tmp_path / name).write_text(text, "utf-8")
    with pytest.raises(InputError, match=message):
        read_glossary(tmp_path / name, "pt")


def test_an_external_entity_is_not_read(tmp_path):
    (other := tmp_path / "other.txt").write_text("outro")
    text = OWL.replace("]>", f'<!ENTITY y SYSTEM "{other.as_uri()}">]>')
    (tmp_path / "g.owl").write_text(text.replace("<rdfs:sub", "<rdfs:label>&y;</rdfs:label><rdfs:sub"))
    with pytest.raises(InputError, match="not valid"):
        read_glossary(tmp_path / "g.owl", "pt")


def test_a_glossarys_terms_are_terms_and_it_outlives_the_thesaurus(collection, tmp_path):
    (path := tmp_path / "g.txt").write_text(
        "Hospitais: onde se trata\nSala de aula\nzepelim\nEscola", "utf-8"
    )
    assert "sala de aula" not in estante.open_thesaurus(collection)
    estante.build_thesaurus(collection, glossary=path)
    shutil.rmtree(collection.derived(""))
    thesaurus = estante.open_thesaurus(collection)
    assert [term.key for term in key_terms(collection, thesaurus)] == ["escola", "hospital", "sala de aula"]
    assert glossary_entry(collection, "HOSPITAL") == Concept("Hospitais", "onde se trata")
    assert glossary_entry(collection, "juiz") is None


def test_a_descriptor_is_found_without_its_qualifier(collection, tmp_path):
    (tmp_path / "g.tsv").write_text("Descritor\tUP\nHospital (Saúde)\tnosocômio\n", "utf-8")
    thesaurus = estante.build_thesaurus(collection, glossary=tmp_path / "g.tsv")
    assert [term.key for term in key_terms(collection, thesaurus)] == ["hospital"]
    assert glossary_entry(collection, "hospitais") == Concept("Hospital (Saúde)", "", ("nosocômio",))


@pytest.mark.parametrize(
    ("typed", "plain"),
    [("hos\xadpi\xadtais", "hospital"), ("va\xad\ncina", "vacina"), ("oﬁcinas", "oficina")],
)
def test_a_term_typed_as_a_pdf_has_it_is_found(thesaurus, typed, plain):
    assert thesaurus.entry(typed).term == thesaurus.entry(plain).term


def test_a_stored_index_that_cut_a_label_at_its_soft_hyphen_still_finds_it(collection):
    concept = {"label": "va\xadcina", "definition": "dose", "alternatives": [], "broader": [], "uri": ""}
    collection.database.set("glossary", {"format": 1, "concepts": [concept], "index": {"va cina": 0}})
    assert [glossary_entry(collection, x).definition for x in ("vacinas", "va\xadcina")] == ["dose"] * 2


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("g.csv", "Nº,Verbete,Definição\n1,réu,quem responde\n2,posse,poder\n"),
        ("g.csv", "Nº,Coisa,Definição\n1,réu,quem responde\n2,posse,poder\n"),
        ("g.csv", "Nº,Coisa,Explicação\n1,réu,quem responde\n2,posse,poder\n"),
        ("g.csv", "1,réu,quem responde\n2,posse,poder\n"),
        ("g.csv", "Termo,Conceito\nréu,quem responde\nposse,poder\n"),
        ("g.csv", "keyword,meaning\nréu,quem responde\nposse,poder\n"),
        ("g.txt", "keyword\nréu: quem responde\nposse: poder\n"),
        ("g.txt", "Termo: Definição\nréu: quem responde\nposse: poder\n"),
    ],
)
def test_neither_headings_nor_row_numbers_are_terms(tmp_path, name, text):
    (tmp_path / name).write_text(text, "utf-8")
    assert read_glossary(tmp_path / name, "pt") == [
        Concept("réu", "quem responde"),
        Concept("posse", "poder"),
    ]


def test_acronyms_homographs_and_absent_entries(collection, tmp_path):
    (path := tmp_path / "g.txt").write_text(
        "Sistema Único de Saúde (SUS)\nPS (posto de saúde)\nescola (prédio): a\nescola (estilo): b\nzepelins",
        "utf-8",
    )
    check = estante.check_glossary(collection, path)
    assert (check.absent, check.complete, check.replaces) == (("zepelins",), True, 0)
    assert check.concepts[0] == Concept("Sistema Único de Saúde", alternatives=("SUS",))
    estante.set_glossary(collection, check)
    school = glossary_entry(collection, "escolas")
    assert [each.definition for each in (school, *school.homographs)] == ["a", "b"]
    thesaurus = stored_thesaurus(collection)
    assert thesaurus.entry("posto de saúde").alternatives == ("PS",)
    assert [each.label for each in absent_concepts(collection, thesaurus)] == ["zepelins"]


def test_the_command_replaces_a_glossary_only_when_told_to(run, collection, tmp_path):
    for text, options, said in [
        ("escola", [], "now the"),
        ("zepelim", [], "0 of 1"),
        ("x1", ["--replace"], "now the"),
    ]:
        assert (glossary_entry(collection, "escola") is None) == (text == "escola")
        (tmp_path / "g.txt").write_text(text)
        assert (
            said
            in run(
                "thesaurus", "glossary", tmp_path / "g.txt", *options, "--collection", collection.path
            ).stdout
        )
    assert glossary_entry(collection, "escola") is None


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("g.csv", "Sigla;Significado\nSUS;Sistema Único de Saúde\n"),
        ("g.csv", "Termo\nSistema Único de Saúde - SUS\n"),
        ("g.csv", "Termo\nSUS – Sistema Único de Saúde\n"),
        ("g.txt", "Sistema Único de Saúde/SUS\n"),
        ("g.txt", "Sistema Único de Saúde - SUS\n"),
        ("g.txt", "SUS: Sistema Único de Saúde.\n"),
    ],
)
def test_an_acronym_beside_its_phrase_is_one_entry(tmp_path, name, text):
    (tmp_path / name).write_text(text, "cp1252")
    assert read_glossary(tmp_path / name, "pt") == [Concept("Sistema Único de Saúde", "", ("SUS",))]


@pytest.mark.parametrize(
    "text",
    [
        "GLOSSÁRIO DO FORO\n\nP\n\nposse – poder de\nfato.\n\nR\n\nréu: quem lá responde.\n",
        "posse\npoder de fato.\nréu\nquem lá responde.\n",
        "posse;poder de fato.\nréu;quem lá responde.\n",
        "Do foro\nNº\tVerbete\tDefinição\n1\tposse\tpoder de fato.\n2\tréu\tquem lá responde.\n",
    ],
)
@pytest.mark.parametrize("name", ["g.txt", "g.rtf"])
def test_a_glossary_as_people_lay_it_out(tmp_path, name, text):
    if name == "g.rtf":
        row = r"\\trowd\\cellx900\\cellx1800\\cellx2700\\intbl \1\\cell\\row\\pard "
        text, signs = re.sub(r"(.*\t.*)\n", row, text), {"\n": "\\par ", "\t": "\\cell "}
        text = "{\\rtf1 " + "".join(signs.get(x, x) if x.isascii() else f"\\u{ord(x)}?" for x in text) + "}"
    (tmp_path / name).write_text(text, "utf-8")
    expected = [Concept("posse", "poder de fato."), Concept("réu", "quem lá responde.")]
    assert read_glossary(tmp_path / name, "pt") == expected


@pytest.mark.parametrize("text", ["posse, réu, ação de despejo", "posse;\nréu;\nação de despejo;\n"])
def test_a_list_with_its_punctuation(tmp_path, text):
    (tmp_path / "g.txt").write_text(text, "utf-8")
    assert read_glossary(tmp_path / "g.txt", "pt") == list(map(Concept, ["posse", "réu", "ação de despejo"]))
