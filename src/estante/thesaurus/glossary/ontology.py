"""The concepts of SKOS and the classes of OWL, from Turtle, N-Triples, RDF/XML or OWL/XML.

Nothing that a file points to is fetched: no import, no external entity and no JSON-LD context.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Any
from urllib.parse import unquote
from xml.sax import SAXException

from lxml import etree
from rdflib import OWL, RDF, RDFS, SKOS, Graph, Literal, Namespace, URIRef
from rdflib.exceptions import Error

from estante.errors import InputError
from estante.thesaurus.model import Concept

_SKOSXL = Namespace("http://www.w3.org/2008/05/skos-xl#")
_NAMING = (SKOS.prefLabel, _SKOSXL.prefLabel, RDFS.label)
_HELD_TEXT = _SKOSXL.literalForm | RDF.value
_BASE = "urn:glossary:"
_XML = re.compile(r"\s*<(?:[?!]|[\w.-]+(?::[\w.-]+)?\s)")
# rdflib's Turtle parser fails by assertion or index on a file that is cut short.
_MALFORMED = (SyntaxError, SAXException, Error, ValueError, AssertionError, IndexError, RecursionError)


class Ontology:
    """A file's concepts, and what it says of each."""

    def __init__(self, text: str, source: str) -> None:
        self.graph = graph = _graph(text, source)
        kinds = (SKOS.Concept, OWL.Class, RDFS.Class, OWL.NamedIndividual)
        nodes = {node for kind in kinds for node in graph.subjects(RDF.type, kind)}
        nodes |= set(graph.subjects(SKOS.prefLabel)) - set(graph.subjects(RDF.type))
        self.concepts = {node for node in nodes - {OWL.Thing} if isinstance(node, URIRef)}

    def texts(self, node: URIRef, language: str, *properties: URIRef) -> list[str]:
        """A node's values in the language, else those in none."""
        literals = self._literals(node, properties)
        ours = [value for value in literals if _language(value) == language]
        return [" ".join(x.split()) for x in ours or [value for value in literals if not value.language]]

    def label(self, node: URIRef, language: str) -> str:
        """Its preferred label; "" if it is named in other languages only."""
        only_foreign = any(self.graph.value(node, name) is not None for name in _NAMING)
        return next(iter(self.texts(node, language, *_NAMING)), "" if only_foreign else _local_name(node))

    def languages(self, node: URIRef) -> list[str]:
        """The languages in which it is named."""
        return [_language(value) for value in self._literals(node, _NAMING)]

    def other_labels(self, node: URIRef, language: str) -> tuple[str, ...]:
        others = self.texts(node, language, RDFS.label, SKOS.altLabel, _SKOSXL.altLabel, SKOS.hiddenLabel)
        return tuple(other for other in dict.fromkeys(others) if other != self.label(node, language))

    def broader(self, node: URIRef) -> set[URIRef]:
        """The concepts just above it, whichever of the two says so."""
        stated = self.graph.objects(node, SKOS.broader | RDFS.subClassOf)
        above = (*stated, *self.graph.subjects(SKOS.narrower, node))
        return {each for each in above if isinstance(each, URIRef) and each in self.concepts}

    def _literals(self, node: URIRef, properties: Sequence[URIRef]) -> list[Literal]:
        values = [
            literal
            for name in properties
            for value in sorted(self.graph.objects(node, name), key=str)
            # A label or a note may be a resource that holds its text (SKOS Primer, 4.2).
            for literal in sorted(self.graph.objects(value, _HELD_TEXT), key=str) or [value]
        ]
        return [value for value in values if isinstance(value, Literal)]


def read_concepts(text: str, source: str, language: str) -> Iterator[Concept]:
    ontology = Ontology(text, source)
    labels = {node: ontology.label(node, language) for node in sorted(ontology.concepts)}
    if labels and not any(labels.values()):
        raise InputError(source, "thesaurus.foreign-labels", language=language)
    for node, label in labels.items():
        yield Concept(
            label,
            next(iter(ontology.texts(node, language, SKOS.definition, RDFS.comment, SKOS.scopeNote)), ""),
            ontology.other_labels(node, language),
            tuple(sorted(filter(None, map(labels.get, ontology.broader(node))))),
            str(node),
        )


def _language(value: Literal) -> str:
    return (value.language or "").lower().partition("-")[0]


def _graph(text: str, source: str) -> Graph:
    if text.lstrip().startswith(("{", "[")):
        raise InputError(source, "thesaurus.json-ld")
    try:
        if not _XML.match(text):
            return Graph().parse(data=text, format="turtle", publicID=_BASE)
        parser = etree.XMLParser(encoding="utf-8", resolve_entities="internal", no_network=True)  # type: ignore[arg-type]
        root = etree.fromstring(text.lstrip().encode(), parser)
        if root.tag == f"{{{OWL}}}Ontology" and root.get(f"{{{RDF}}}about") is None:
            return _from_owl_xml(root)
        return Graph().parse(data=etree.tostring(root), format="xml", publicID=_BASE)
    except _MALFORMED as error:
        cause = " ".join(str(error).split())[:200]
        raise InputError(source, "thesaurus.bad-ontology", cause=cause) from error


def _from_owl_xml(root: Any) -> Graph:
    """The declarations, subclasses and annotations of OWL/XML, which rdflib does not read."""
    prefixes = {prefix.get("name"): prefix.get("IRI") for prefix in root.iterfind("{*}Prefix")}

    def node(element: Any) -> URIRef | Literal:
        kind = etree.QName(element).localname
        if kind == "Literal":
            return Literal(element.text or "", lang=element.get("{http://www.w3.org/XML/1998/namespace}lang"))
        if short := element.get("abbreviatedIRI") or (kind == "AbbreviatedIRI" and element.text):
            prefix, _, name = short.partition(":")
            return URIRef(prefixes.get(prefix, "") + name)
        iri = (element.get("IRI") or element.text or "").strip()
        return URIRef(iri if ":" in iri else (root.base or _BASE) + iri)

    graph = Graph()
    for kind in ("Class", "NamedIndividual"):
        for declared in root.iterfind("{*}Declaration/{*}" + kind):
            graph.add((node(declared), RDF.type, OWL.Class))
    for axiom in root.iterfind("{*}SubClassOf"):
        if len(classes := axiom.findall("{*}Class")) == 2:
            graph.add((node(classes[0]), RDFS.subClassOf, node(classes[1])))
    for axiom in root.iterfind("{*}AnnotationAssertion"):
        name, subject, value = map(node, axiom.findall("*")[-3:])
        graph.add((subject, name, value))
    return graph


def _local_name(uri: str) -> str:
    """``…#PersonalData`` and ``…/personal_data`` as words."""
    name = unquote(re.split(r"[#/:]", uri)[-1]).replace("_", " ")
    return re.sub(r"(?<=[a-zà-ÿ])(?=[A-ZÀ-Þ])", " ", name).strip()
