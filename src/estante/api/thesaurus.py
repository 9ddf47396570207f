"""Building, reading, exporting and scoring a collection's thesaurus."""

from collections.abc import Sequence
from dataclasses import dataclass
from pkgutil import resolve_name

from estante.collection import Collection
from estante.errors import EstanteError, UnknownNameError
from estante.formats.text import StrPath
from estante.text.recognition import language_for
from estante.thesaurus import keeping
from estante.thesaurus.exports import BASE_URI, EXPORTERS
from estante.thesaurus.glossary.files import read_glossary
from estante.thesaurus.glossary.store import Glossary
from estante.thesaurus.methods import DEFAULT, check_method
from estante.thesaurus.model import Concept, Evidence, Term, TermLink, ThesaurusSettings
from estante.thesaurus.reader import Thesaurus


@dataclass(frozen=True, slots=True)
class TermDescription:
    """All that is known of a term, in the thesaurus of this `method`."""

    method: str
    term: Term
    #: Its entry in the user's glossary or ontology.
    concept: Concept | None
    links: tuple[TermLink, ...]
    #: For each link, if it was asked for.
    evidence: tuple[Evidence, ...]


def build_thesaurus(
    collection: Collection,
    method: str = DEFAULT,
    *,
    settings: ThesaurusSettings | None = None,
    glossary: StrPath | None = None,
) -> Thesaurus:
    """Build a method's thesaurus, unless it is up to date. Only new and changed documents are parsed.

    A `glossary` (text, a table, SKOS or OWL) is kept in the collection, and its terms become terms however
    rarely they occur. `method` is ``default``, or one of Granada's ``t1`` to ``t5``.
    """
    return build_thesauri(collection, [method], settings=settings, glossary=glossary)[0]


def build_thesauri(
    collection: Collection,
    methods: Sequence[str],
    *,
    settings: ThesaurusSettings | None = None,
    glossary: StrPath | None = None,
) -> list[Thesaurus]:
    """`build_thesaurus` for several methods, which share the work of choosing the terms."""
    for method in methods:
        check_method(method, settings)
    if glossary is not None:
        set_glossary(collection, glossary)
    wanted = dict.fromkeys(methods, settings or ThesaurusSettings())
    keeping.StoredThesauri(collection, wanted).build()
    keeping.remember(collection, wanted)
    return [_just_built(collection, method) for method in methods]


def open_thesaurus(collection: Collection, method: str | None = None) -> Thesaurus:
    """A method's thesaurus, built first if it is missing or stale, with the settings of its last build.

    Without a `method` it is the default one, unless only others were built.
    """
    method = method or keeping.usual_method(collection)
    thesaurus_product(collection, method).build()
    return _just_built(collection, method)


def thesaurus_product(collection: Collection, method: str | None = None) -> keeping.StoredThesauri:
    """What `open_thesaurus` builds."""
    check_method(method := method or keeping.usual_method(collection))
    settings = keeping.chosen_settings(collection).get(method, ThesaurusSettings())
    return keeping.StoredThesauri(collection, {method: settings})


def stored_thesaurus(collection: Collection, method: str | None = None) -> Thesaurus | None:
    """The thesaurus as it was last built, even if stale, or None. It never builds or parses anything."""
    check_method(method := method or keeping.usual_method(collection))
    file = keeping.stored_file(collection, method)
    return None if file is None else Thesaurus(file, collection)


def built_methods(collection: Collection) -> dict[str, bool]:
    """The methods that were ever built, and whether each one's thesaurus is up to date."""
    built = keeping.ever_built(collection)
    return {method: thesaurus_product(collection, method).status().fresh for method in built}


def describe_term(
    collection: Collection,
    text: str,
    method: str | None = None,
    *,
    top: int | None = 10,
    evidence: bool = False,
) -> TermDescription:
    """A term with its links and glossary entry. An unknown one raises an error with the nearest spellings."""
    with open_thesaurus(collection, method) as thesaurus:
        entry = thesaurus.entry(text, top)
        shown = tuple(thesaurus.evidence(text, link.label) for link in entry.links if evidence)
        glossary = Glossary(collection)
        concept = glossary.concept(text) or glossary.concept(entry.term.label)
        return TermDescription(thesaurus.method, entry.term, concept, entry.links, shown)


def export_thesaurus(
    thesaurus: Thesaurus,
    path: StrPath | None,
    format: str = "csv",
    *,
    top: int | None = None,
    base_uri: str = BASE_URI,
) -> None:
    """Write csv, skos, solr, xml or word2vec, to the standard output if there is no `path`.

    A term keeps its `top` best links. `base_uri` starts the URI of each concept in SKOS.
    """
    if top is not None and top < 1:
        raise EstanteError("thesaurus.bad-top", top=top)
    if format not in EXPORTERS:
        raise UnknownNameError("unknown.thesaurus-format", format, EXPORTERS)
    write = resolve_name(f"estante.thesaurus.exports.{EXPORTERS[format]}")
    write(thesaurus, path, top, *([base_uri] if format == "skos" else []))


def set_glossary(collection: Collection, path: StrPath) -> int:
    """Keep a glossary or ontology in the collection, in place of any earlier one; return its size."""
    concepts = read_glossary(path, language_for(collection).code)
    Glossary(collection).replace(concepts)
    return len(concepts)


def glossary_entry(collection: Collection, text: str) -> Concept | None:
    """The user's entry or concept for a term, in any inflection or case. It needs no thesaurus."""
    return Glossary(collection).concept(text)


def key_terms(collection: Collection, thesaurus: Thesaurus, *, least: int = 1) -> list[Term]:
    """The glossary's terms that occur at least `least` times, the most frequent first (Granada 2011, 5.1)."""
    if not (concepts := Glossary(collection).concepts()):
        raise EstanteError("thesaurus.no-glossary")
    labels = (label for concept in concepts for label in concept.names)
    found = {term for term in map(thesaurus.term, labels) if term is not None and term.frequency >= least}
    return sorted(found, key=lambda term: (-term.frequency, term.key))


def _just_built(collection: Collection, method: str) -> Thesaurus:
    if (thesaurus := stored_thesaurus(collection, method)) is None:
        raise EstanteError("thesaurus.removed-meanwhile")
    return thesaurus
