"""Building, reading, exporting and scoring a collection's thesaurus."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pkgutil import resolve_name
from secrets import token_hex

from estante.collection import Collection
from estante.errors import EstanteError, UnknownNameError
from estante.formats.text import StrPath, typed_key
from estante.messages import Message, abridged
from estante.progress import log
from estante.text.recognition import language_for
from estante.thesaurus import keeping
from estante.thesaurus.exports import BASE_URI, EXPORTERS
from estante.thesaurus.glossary.files import read_glossary
from estante.thesaurus.glossary.matching import GlossaryCheck, absent_entries
from estante.thesaurus.glossary.store import Glossary, from_stored, stored_form
from estante.thesaurus.methods import DEFAULT, check_method
from estante.thesaurus.model import Concept, Evidence, Term, TermLink, ThesaurusSettings, UsageExample
from estante.thesaurus.reader import Thesaurus

#: How many labels a glossary's summary names.
_NAMED = 8
_HELD = "glossary_held"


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
    #: Its other labels, and what people wrote of it.
    alternatives: tuple[str, ...]
    definition: str
    note: str
    #: The passages in which the collection defines it.
    offered: tuple[UsageExample, ...]
    #: The links that the judges rejected or someone removed.
    dropped: tuple[TermLink, ...]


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
        written = entry.alternatives, entry.definition, entry.note
        offered, dropped = tuple(thesaurus.definitions(text)), tuple(thesaurus.dropped(text))
        return TermDescription(
            thesaurus.method, entry.term, concept, entry.links, shown, *written, offered, dropped
        )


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


def field_terms(thesaurus: Thesaurus, name: str) -> list[Term]:
    """The terms of a field, which may be named in any case and with or without accents."""
    fields = thesaurus.fields()
    if not (
        found := [x for own, terms in fields.items() if typed_key(own) == typed_key(name) for x in terms]
    ):
        raise UnknownNameError("editing.unknown-field", name, map(repr, fields))
    return found


def export_terms(thesaurus: Thesaurus, path: StrPath | None, terms: Iterable[Term] | None = None) -> None:
    """Write these terms, or all, as a table with their counts, fields, parents, labels and notes."""
    from estante.thesaurus.exports.plain import write_terms

    write_terms(thesaurus, path, thesaurus.terms() if terms is None else terms)


def check_glossary(collection: Collection, path: StrPath | None = None) -> GlossaryCheck:
    """Read a glossary, or the collection's own, and look for its entries in the text, changing nothing."""
    language = language_for(collection).code
    if not (concepts := Glossary(collection).concepts() if path is None else read_glossary(path, language)):
        raise EstanteError("thesaurus.no-glossary")
    absent, complete = absent_entries(concepts, (each.text for each in collection.documents), language)
    return GlossaryCheck(tuple(concepts), tuple(absent), complete, len(Glossary(collection)))


def glossary_summary(check: GlossaryCheck, *, every: bool = False) -> list[Message]:
    """What was read and matched, in sentences. They name the first absent entries, or `every` one."""
    labels, absent = [concept.label for concept in check.concepts], check.absent
    defined = sum(bool(concept.definition) for concept in check.concepts)
    said = [Message("glossary.read", n=len(labels), defined=defined, first=labels[:_NAMED])]
    code = "glossary.matched" if check.complete else "glossary.matched-at-least"
    said.append(Message(code, found=len(labels) - len(absent), total=len(labels)))
    if absent:
        named = list(absent) if every else abridged(absent, _NAMED)
        said.append(Message("glossary.absent", n=len(absent), terms=named))
    return said


def set_glossary(collection: Collection, glossary: StrPath | GlossaryCheck) -> int:
    """Keep a glossary or ontology in the collection, in place of any earlier one; return its size.

    Given a file, it first logs what was read and matched. A `GlossaryCheck` has shown that already.
    """
    if not isinstance(glossary, GlossaryCheck):
        glossary = check_glossary(collection, glossary)
        for sentence in glossary_summary(glossary):
            log.info(sentence)
    Glossary(collection).replace(glossary.concepts)
    return len(glossary.concepts)


def hold_glossary(collection: Collection, check: GlossaryCheck) -> str:
    """Keep a glossary aside until someone has seen its summary; return its id for `take_glossary`."""
    collection.database.set(_HELD, {"id": (id_ := token_hex(4)), "concepts": stored_form(check.concepts)})
    return id_


def take_glossary(collection: Collection, id_: str, *, keep: bool) -> None:
    """Make the glossary that is held the collection's, or discard it."""
    with collection.database.transaction():
        held = collection.database.setting(_HELD, {})
        if held.get("id") != id_:
            raise EstanteError("glossary.not-held")
        if keep and "concepts" in held:
            Glossary(collection).replace(list(map(from_stored, held["concepts"])))
        collection.database.set(_HELD, {"id": id_})


def absent_concepts(collection: Collection, thesaurus: Thesaurus) -> list[Concept]:
    """The glossary's entries that the thesaurus has no occurrence of."""

    def occurs(name: str) -> bool:
        return (term := thesaurus.term(name)) is not None and term.frequency > 0

    return [concept for concept in Glossary(collection).concepts() if not any(map(occurs, concept.names))]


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
