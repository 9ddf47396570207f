"""The concepts of a SKOS or OWL file as categories."""

import re
from collections import Counter

from rdflib import OWL, RDFS, SKOS, URIRef

from estante.categorize.categories.descriptions import describe
from estante.categorize.categories.tree import Entry, too_many
from estante.formats import limits
from estante.formats.text import typed_key
from estante.language.profile import LANGUAGES
from estante.progress import inform
from estante.thesaurus.glossary.ontology import Ontology


def read_skos(text: str, source: str, language: str | None) -> list[Entry]:
    """Entries in the order of their notations, then labels. Each goes under its first broader concept.

    A concept with no label in `language` is named in the language that the file uses most.
    """
    if len(text) > limits.SCHEME_RDF_CHARACTERS:
        raise too_many(source)
    ontology = Ontology(text, source)
    nodes = [node for node in sorted(ontology.concepts) if not ontology.graph.value(node, OWL.deprecated)]
    used = Counter(code for node in nodes for code in ontology.languages(node))
    ranked = sorted(
        {*LANGUAGES, *used},
        key=lambda code: (code != language, code not in LANGUAGES, -used[code], code != LANGUAGES[0], code),
    )
    found = {node: _entry(ontology, node, ranked) for node in nodes}
    entries = dict(sorted(found.items(), key=lambda item: _order(item[1])))
    several = []
    for node, entry in entries.items():
        above = [entries[each] for each in sorted(ontology.broader(node)) if each in entries and each != node]
        entry.parent = min(above, key=_order, default=None)
        if len(above) > 1:
            several.append(entry.name)
    if several:
        inform("schemes.several-parents", source=source, name=several[0], n=len(several))
    return list(entries.values())


def _entry(ontology: Ontology, node: URIRef, languages: list[str]) -> Entry:
    language = next((code for code in languages if ontology.label(node, code)), "")
    words = [describe(word.replace(",", ""), "words") for word in ontology.other_labels(node, language)]
    notes = ontology.texts(node, language, SKOS.definition, SKOS.scopeNote, RDFS.comment)
    code = next(iter(ontology.texts(node, language, SKOS.notation)), None)
    return Entry(
        ontology.label(node, language), None, code, words + [describe(note, "definition") for note in notes]
    )


def _order(entry: Entry) -> tuple[bool, str, str]:
    """Numbers in notations sort as numbers."""
    return not entry.code, re.sub(r"\d+", lambda n: n[0].zfill(12), entry.code or ""), typed_key(entry.name)
