"""SKOS that meets the integrity conditions of the W3C's SKOS Reference, as Turtle or RDF/XML."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from urllib.parse import quote
from xml.sax.saxutils import escape, quoteattr

from estante.errors import EstanteError
from estante.formats.output import text_output
from estante.formats.text import StrPath
from estante.language.profile import profile
from estante.thesaurus.model import EDITED, INVERSE, TermEntry
from estante.thesaurus.reader import Thesaurus

SKOS = "http://www.w3.org/2004/02/skos/core#"
RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
#: The properties whose values are text; the others' are URIs.
_TEXTS = ("prefLabel", "altLabel", "definition", "scopeNote")

_URI = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:[^\s<>\"{}|\\^`\x00-\x1f]*")

#: A resource's URI, its class, and its properties with their values.
Resource = tuple[str, str, dict[str, list[str]]]


@dataclass(slots=True)
class ConceptScheme:
    """Terms' keys, and the keys that each is tied to."""

    #: Without their links.
    entries: dict[str, TermEntry] = field(default_factory=dict)
    synonyms: defaultdict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    broader: defaultdict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    narrower: defaultdict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    related: defaultdict[str, set[str]] = field(default_factory=lambda: defaultdict(set))

    def ancestors(self, key: str) -> set[str]:
        found: set[str] = set()
        level = self.broader[key]
        while level:
            found |= level
            level = {above for each in level for above in self.broader[each]} - found
        return found


def arrange(entries: Iterable[TermEntry]) -> ConceptScheme:
    """A hierarchy without cycles or short cuts, and related links only outside it (S27)."""
    scheme = ConceptScheme()
    upward, sideways = [], set()
    for entry in entries:
        key = entry.term.key
        scheme.entries[key] = replace(entry, links=())
        scheme.synonyms[key].update(entry.alternatives)
        for link in entry.links:
            if link.relation in INVERSE and link.sure:
                pair = (key, link.key) if link.relation == "broader" else (link.key, key)
                upward.append(
                    (link.reason != EDITED, not link.approved, link.reason != "shared head", link.rank, *pair)
                )
            else:
                sideways |= {(key, link.key), (link.key, key)}
                if link.relation == "synonym" and link.sure:
                    scheme.synonyms[key].add(link.label)
    # The surest links go in first, so that a cycle loses its weakest.
    for *_, below, above in sorted(upward):
        if below not in scheme.ancestors(above):
            scheme.broader[below].add(above)
    ancestors = {key: scheme.ancestors(key) for key in scheme.entries}
    # SKOS keeps `broader` for direct links: a grandparent is reached through the parent.
    for below, parents in scheme.broader.items():
        parents -= {remote for parent in parents for remote in ancestors[parent]}
        for above in parents:
            scheme.narrower[above].add(below)
    for one, other in sideways:
        if one not in ancestors[other] and other not in ancestors[one]:
            scheme.related[one].add(other)
    return scheme


def write_skos(thesaurus: Thesaurus, path: StrPath | None, top: int | None, base_uri: str) -> None:
    """RDF/XML if the path ends in .rdf, .xml or .owl, else Turtle."""
    if not _URI.fullmatch(base_uri):
        raise EstanteError("thesaurus.bad-uri", uri=base_uri)
    if (suffix := Path(path or "").suffix.lower()) in (".json", ".jsonld", ".nt"):
        raise EstanteError("thesaurus.skos-suffix", suffix=suffix)
    base = base_uri + "/" * base_uri[-1].isalnum()
    names = thesaurus.identifiers()
    uris = {key: base + quote(name.replace(" ", "_"), safe="") for key, name in names.items()}
    scheme = arrange(thesaurus.entries(top, prominent=top is None))
    write = _rdf_xml if suffix in (".rdf", ".xml", ".owl") else _turtle
    with text_output(path) as stream:
        stream.writelines(write(_resources(scheme, base, uris, thesaurus.language), thesaurus.language))


def _resources(scheme: ConceptScheme, base: str, uri: dict[str, str], language: str) -> Iterator[Resource]:
    tops = [uri[key] for key in scheme.entries if not scheme.broader[key]]
    title = profile(language).thesaurus_word
    yield base, "ConceptScheme", {"prefLabel": [title], "hasTopConcept": tops}
    fields = defaultdict(list)
    for key, entry in scheme.entries.items():
        fields[entry.term.field].append(uri[key])
        links = {"broader": scheme.broader, "narrower": scheme.narrower, "related": scheme.related}
        properties = {
            "prefLabel": [entry.term.label],
            "altLabel": sorted(scheme.synonyms[key] - {entry.term.label}),
            "definition": [entry.definition] if entry.definition else [],
            "scopeNote": [entry.note] if entry.note else [],
            "inScheme": [base],
            "topConceptOf": [] if scheme.broader[key] else [base],
        }
        properties |= {name: sorted(map(uri.__getitem__, tied[key])) for name, tied in links.items()}
        yield uri[key], "Concept", properties
    # A field gathers terms on one subject. They are no kinds of it, so it is a collection and no concept.
    for name in sorted(filter(None, fields)):
        own = f"{base}field/{quote(name.replace(' ', '_'), safe='')}"
        yield own, "Collection", {"prefLabel": [name], "inScheme": [base], "member": fields[name]}


def _turtle(resources: Iterable[Resource], language: str) -> Iterator[str]:
    def term(name: str, value: str) -> str:
        return f"{json.dumps(value, ensure_ascii=False)}@{language}" if name in _TEXTS else f"<{value}>"

    yield f"@prefix skos: <{SKOS}> .\n"
    for uri, kind, properties in resources:
        objects = {name: ",\n        ".join(term(name, x) for x in each) for name, each in properties.items()}
        lines = [f"skos:{name} {listed}" for name, listed in objects.items() if listed]
        yield " ;\n    ".join([f"\n<{uri}> a skos:{kind}", *lines]) + " .\n"


def _rdf_xml(resources: Iterable[Resource], language: str) -> Iterator[str]:
    yield f'<?xml version="1.0" encoding="UTF-8"?>\n<rdf:RDF xmlns:rdf="{RDF}" xmlns:skos="{SKOS}">\n'
    for uri, kind, properties in resources:
        yield f"  <skos:{kind} rdf:about={quoteattr(uri)}>\n"
        for name, values in properties.items():
            for value in values:
                if name in _TEXTS:
                    yield f'    <skos:{name} xml:lang="{language}">{escape(value)}</skos:{name}>\n'
                else:
                    yield f"    <skos:{name} rdf:resource={quoteattr(value)}/>\n"
        yield f"  </skos:{kind}>\n"
    yield "</rdf:RDF>\n"
