"""Each export, read back by a library that did not write it."""

import logging
import re
import shutil
from dataclasses import replace
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree
from rdflib import RDF, SKOS, Graph, Literal, URIRef
from rdflib.compare import isomorphic

import estante
from estante import EstanteError
from estante.thesaurus.exports.skos import arrange
from estante.thesaurus.model import RELATIONS, Term, TermEntry, TermLink
from estante.thesaurus.termhood import Termhood

AWKWARD = ['P&D <"novo">', "a, b => c", "#um\\dois", "=SOMA(1)"]


class Awkward:
    """A thesaurus whose labels mean something in one format or another."""

    method, language = "default", "pt"

    def identifiers(self):
        return {entry.term.key: entry.term.key for entry in self.entries(None)}

    def entries(self, top, prominent=False):
        for label, other in zip(AWKWARD, reversed(AWKWARD), strict=True):
            yield TermEntry(
                Term(label.lower(), label, 5, 1.0), (TermLink(other.lower(), other, 1, 0.5, "synonym"),)
            )


class Listed(Awkward):
    """A thesaurus of these links, each a term, a related term, a relation, a reason and its approval."""

    language = "en"

    def __init__(self, *links):
        self.links = links

    def entries(self, top, prominent=False):
        for term in sorted({term for link in self.links for term in link[:2]}):
            links = (TermLink(other, other, 9, 0.5, *rest) for one, other, *rest in self.links if one == term)
            yield TermEntry(Term(term, term, 5, 1.0), tuple(links))


GUESSED = Listed(
    ("EEA", "European Economic Area", "synonym", "acronym"),
    ("US", "United States", "synonym", "acronym"),
    ("month", "year", "synonym", "mutual neighbours", False, True),
    ("kind", "type", "synonym", "mutual neighbours", True),
    ("county", "state", "broader", "pattern", False, True),
    ("fine", "penalty", "broader", "pattern", True),
    ("tax law", "law", "broader", "shared head"),
    ("local tax law", "tax law", "broader", "shared head"),
    ("local tax law", "law", "broader", "shared head"),
)


@pytest.fixture
def export(tmp_path):
    def write(thesaurus, kind, name, **options):
        estante.export_thesaurus(thesaurus, tmp_path / name, kind, **options)
        return tmp_path / name

    return write


def test_csv(thesaurus, export):
    import pandas as pd

    table = pd.read_csv(export(thesaurus, "csv", "t.csv", top=3), keep_default_na=False)
    assert ",".join(table.columns) == "term,related,rank,score,relation,term_label,related_label"
    assert len(table) == 3 * len(thesaurus)
    assert table[table.term == "dado pessoal"].to_numpy().tolist() == [
        ["dado pessoal", link.key, link.rank, link.score, link.relation, "dados pessoais", link.label]
        for link in thesaurus.entry("dados pessoais", 3).links
    ]


def test_xml(thesaurus, export):
    (seed,) = etree.parse(export(thesaurus, "xml", "t.xml", top=2)).xpath("seed[@term_name='hospital']")
    assert [(term.text, int(term.get("id")), float(term.get("similarity"))) for term in seed] == [
        (link.label, link.rank, link.score) for link in thesaurus.entry("hospital", 2).links
    ]
    awkward = etree.parse(export(Awkward(), "xml", "awkward.xml"))
    assert awkward.xpath("seed/@term_name") == awkward.xpath("seed/term/text()")[::-1] == AWKWARD


def test_word2vec(thesaurus, export):
    from gensim.models import KeyedVectors

    vectors = KeyedVectors.load_word2vec_format(export(thesaurus, "word2vec", "t.txt"))
    assert len(vectors) == len(thesaurus)
    assert vectors.similarity("posto_de_saúde", "hospital") > vectors.similarity("posto_de_saúde", "teatro")


def solr_split(text, separator):
    """As Lucene's SolrSynonymParser splits: a backslash keeps the next character, and stays for now."""
    pieces = [""]
    for token in re.findall(rf"\\.|{separator}|.", text):
        pieces[-1:] = [pieces[-1], ""] if token == separator else [pieces[-1] + token]
    return list(filter(None, pieces))


def read_solr(path):
    """The sets of equivalents, by the published rules. A mapping, or a term with no word, fails."""
    sets = set()
    for line in path.read_text("utf-8").split("\n"):
        if line and not line.startswith("#"):
            (side,) = solr_split(line, "=>")
            terms = [re.sub(r"\\(.)", r"\1", each).strip() for each in solr_split(side, ",")]
            assert len(terms) > 1 and all(re.search(r"\w", term) for term in terms)
            sets.add(frozenset(terms))
    return sets


def test_solr_has_only_synonyms_escaped(thesaurus, export):
    pairs = read_solr(export(thesaurus, "solr", "synonyms.txt"))
    assert {"SUS", "Sistema Único de Saúde"} in pairs
    assert all(one in [link.label for link in thesaurus.synonyms(other)] for one, other in pairs)
    assert read_solr(export(Awkward(), "solr", "awkward.txt")) == {
        frozenset(AWKWARD[::3]),
        frozenset(AWKWARD[1:3]),
    }


def test_solr_comments_out_guesses_and_function_words(export):
    lines = export(GUESSED, "solr", "synonyms.txt").read_text("utf-8").splitlines()
    assert lines[:2] + lines[3:] == [
        "EEA, European Economic Area",
        "kind, type",
        "# US, United States",
        "# month, year",
    ]


def test_skos_states_only_sure_types_and_direct_parents(export):
    graph = Graph().parse(export(GUESSED, "skos", "t.ttl", base_uri="https://example.org/terms"))

    def pairs(name):
        return {" > ".join(node.rpartition("/")[2] for node in pair) for pair in graph[:name]}

    assert pairs(SKOS.broader) == {"fine > penalty", "tax_law > law", "local_tax_law > tax_law"}
    assert pairs(SKOS.altLabel) == {"EEA > European Economic Area", "US > United States", "kind > type"}
    assert {"county > state", "month > year"} <= pairs(SKOS.related)


def test_a_concept_keeps_its_uri_when_its_commonest_key_changes(collection, export, monkeypatch):
    def with_another_key_first(*arguments, choose=Termhood.choose):
        renamed = {"key": "hospitalo", "keys": ("hospitalo", "hospital")}
        return [replace(term, **renamed) if term.key == "hospital" else term for term in choose(*arguments)]

    monkeypatch.setattr(Termhood, "choose", with_another_key_first)
    shutil.rmtree(collection.derived(""))
    thesaurus = estante.open_thesaurus(collection)
    assert thesaurus.term("hospital").key == "hospitalo"
    graph = Graph().parse(export(thesaurus, "skos", "t.ttl", top=1))
    assert graph.value(URIRef("urn:estante:term:hospital"), SKOS.prefLabel) == Literal("hospital", lang="pt")


def test_skos_meets_the_integrity_conditions(thesaurus, export):
    graph = Graph().parse(export(thesaurus, "skos", "t.ttl"))
    concepts = set(graph.subjects(RDF.type, SKOS.Concept))
    assert len(concepts) == len(thesaurus)
    assert (URIRef("urn:estante:term:taxa_de_juro"), SKOS.broader, URIRef("urn:estante:term:taxa")) in graph
    assert set(graph[: SKOS.broader]) == {(below, above) for above, below in graph[: SKOS.narrower]}
    for concept in concepts:
        (label,) = graph[concept : SKOS.prefLabel]
        assert label.language == "pt"
        assert label not in graph[concept : SKOS.altLabel]
        above = set(graph.objects(concept, SKOS.broader * "+"))
        assert not above & {concept, *graph[concept : SKOS.related]}
        assert all((other, SKOS.related, concept) in graph for other in graph[concept : SKOS.related])


def test_skos_passes_skosifys_checks(thesaurus, export, caplog):
    from skosify import check

    def complaints(graph):
        caplog.clear()
        with caplog.at_level(logging.WARNING):
            for rule in (check.hierarchy_cycles, check.disjoint_relations, check.hierarchical_redundancy):
                rule(graph)
            check.preflabel_uniqueness(graph, "shortest")
            check.label_overlap(graph)
        return caplog.messages

    graph = Graph().parse(export(thesaurus, "skos", "t.ttl"))
    assert complaints(graph) == []
    below, above = next(graph[: SKOS.broader])
    assert complaints(graph.add((below, SKOS.related, above)))


def test_an_approved_acronym_is_live(export):
    approved = Listed(("US", "United States", "synonym", "acronym", True))
    assert read_solr(export(approved, "solr", "synonyms.txt")) == {frozenset(["US", "United States"])}


def test_skos_says_the_same_in_both_syntaxes(export):
    turtle, xml = (
        Graph().parse(export(Awkward(), "skos", name, base_uri="https://example.org/t?a&b="))
        for name in ("t.ttl", "t.rdf")
    )
    assert isomorphic(turtle, xml)
    assert {str(label) for label in turtle.objects(None, SKOS.altLabel)} == set(AWKWARD)


@given(
    st.dictionaries(
        st.sampled_from([pair for pair in product("abcde", repeat=2) if len(set(pair)) == 2]),
        st.sampled_from(RELATIONS),
    )
)
def test_any_links_give_a_hierarchy_without_cycles_or_related_ancestors(relations):
    entries = [
        TermEntry(
            Term(key, key, 5, 0),
            tuple(TermLink(b, b, 1, 1, kind) for (a, b), kind in relations.items() if a == key),
        )
        for key in "abcde"
    ]
    scheme = arrange(entries)
    for key in "abcde":
        assert not scheme.ancestors(key) & {key, *scheme.related[key]}
    assert any(scheme.broader.values()) == bool({"broader", "narrower"} & set(relations.values()))


@pytest.mark.parametrize(
    ("kind", "options", "message"),
    [
        ("owl", {}, "csv, skos"),
        ("skos", {"base_uri": "my terms"}, "no URI"),
        ("skos", {}, "not written as .jsonld"),
        ("csv", {"top": 0}, "1 or more"),
    ],
)
def test_mistakes(export, kind, options, message):
    with pytest.raises(EstanteError, match=message):
        export(Awkward(), kind, "t.jsonld", **options)
