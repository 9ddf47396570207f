"""Running a method on a collection, and writing what it found."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from contextlib import closing
from hashlib import blake2b
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np

from estante.collection import Collection
from estante.collection.database import Database, explaining
from estante.errors import EstanteError
from estante.formats.output import replacing
from estante.language.models import Language
from estante.language.profile import profile
from estante.progress import warn
from estante.text.algebra import unit
from estante.text.words import chunks
from estante.thesaurus.corpus import Corpus, Neighbourhoods
from estante.thesaurus.fields import name_fields
from estante.thesaurus.hierarchy import kinds
from estante.thesaurus.relations import type_links
from estante.thesaurus.similarity import strongest
from estante.thesaurus.spelling import spellings

#: The least that a thesaurus is built from.
LEAST_WORDS, LEAST_TERMS = 5_000, 20
#: How many of a term's contexts are kept as evidence.
EVIDENCE = 150

_PRAGMAS = "PRAGMA page_size = 16384; PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;"


class TooSmallError(EstanteError):
    """A collection with too little text for a thesaurus."""


def read_corpus(collection: Collection, language: Language, glossary: Set[str]) -> Corpus:
    """The collection's terms, if it has enough text for them."""
    for code, count in language.mixture.counts.items() if language.mixture else ():
        warn(
            "language.left-out-of-thesaurus", n=count, language=profile(code).name, main=language.profile.name
        )
    words = 0
    for document in (each for each in collection.documents if language.codes([each.text]) == [language.code]):
        if (words := words + len(chunks(document.text))) >= LEAST_WORDS:
            break
    else:
        raise TooSmallError("thesaurus.too-small", words=words, least=LEAST_WORDS)
    corpus = Corpus(collection, language, glossary)
    if (varied := int(np.count_nonzero(corpus.frequency > 2))) < LEAST_TERMS:
        raise TooSmallError("thesaurus.too-repetitive", nouns=varied, terms=LEAST_TERMS, least=LEAST_WORDS)
    return corpus


class ThesaurusWriter:
    """Writes the files that `schema.sql` describes, working out once what all methods have in common."""

    def __init__(self, corpus: Corpus, database: Database) -> None:
        self._corpus, identifiers = corpus, _identifiers(database, (term.keys for term in corpus.terms))
        named = zip(corpus.terms, identifiers, strict=True)
        self._identifiers = [(term.key, identifier) for term, identifier in named if identifier != term.key]
        expansions = _expansions(corpus)
        columns = (
            [term.key for term in corpus.terms],
            corpus.labels,
            corpus.occurrences().tolist(),
            corpus.typicality.round(3).tolist(),
            [expansions.get(number, "") for number in range(len(corpus))],
            name_fields(corpus, kinds(corpus)),
        )
        self._terms = list(zip(range(len(corpus)), *columns, strict=True))
        passages = sorted(corpus.definitions.items())
        self._definitions = [(term, rank, *x) for term, some in passages for rank, x in enumerate(some, 1)]
        self._spellings = sorted(_spellings(corpus))
        self._examples = [places[places[:, 0] >= 0].tobytes() for places in corpus.examples().astype("<i8")]

    def write(self, path: Path, found: Neighbourhoods, about: Mapping[str, Any]) -> None:
        """Write one method's file, whole or not at all."""
        evidence = strongest(found.contexts.matrix, EVIDENCE).terms
        used = np.unique(evidence[evidence >= 0]).tolist()
        links = sorted(type_links(self._corpus, found).items())
        typed = [
            link for (term, related), link in links if not link.guess or related in found.nearest.terms[term]
        ]
        tables: dict[str, Iterable[tuple[Any, ...]]] = {
            "about": [(json.dumps(about),)],
            "terms": self._terms,
            "definitions": self._definitions,
            "identifiers": self._identifiers,
            "arrays": self._arrays(found, evidence),
            "contexts": [(number, found.contexts.names[number]) for number in used],
            "types": [
                (x.term, x.related, x.relation, x.reason, x.guess, *(x.place or (None, None))) for x in typed
            ],
            "spellings": self._spellings,
        }
        with replacing(path) as partial, explaining(path), closing(sqlite3.connect(partial)) as file:
            file.executescript(_PRAGMAS)
            file.executescript(Path(__file__).with_name("schema.sql").read_text("utf-8"))
            for name, rows in tables.items():
                width = len(file.execute(f"PRAGMA table_info({name})").fetchall())
                file.executemany(f"INSERT INTO {name} VALUES ({', '.join('?' * width)})", rows)
            file.commit()

    def _arrays(self, found: Neighbourhoods, evidence: np.ndarray) -> Iterator[tuple[Any, ...]]:
        neighbours, scores = found.nearest.terms.astype("<i4"), found.nearest.scores.astype("<f4")
        vectors = unit(found.vectors).astype("<f2")
        for number, contexts in enumerate(evidence.astype("<i4")):
            filled = neighbours[number] >= 0
            arrays = (neighbours[number, filled], scores[number, filled], contexts[contexts >= 0])
            yield number, *(x.tobytes() for x in arrays), self._examples[number], vectors[number].tobytes()


def _expansions(corpus: Corpus) -> dict[int, str]:
    """What each acronym stands for: its usual long form, or if it has none, all that the text gives."""
    expansions = {}
    for short, group in groupby(corpus.acronyms, key=lambda acronym: acronym.short):
        acronyms = list(group)
        shown = [acronym for acronym in acronyms if acronym.certain][:1] or acronyms
        expansions[short] = "; ".join(corpus.labels[acronym.long] for acronym in shown)
    return expansions


def _spellings(corpus: Corpus) -> Iterator[tuple[str, int, int]]:
    for number, term in enumerate(corpus.terms):
        distances: dict[str, int] = {}
        forms = dict.fromkeys([corpus.labels[number], *term.keys, *term.written])
        for place, form in enumerate(dict.fromkeys(map(str.lower, forms))):
            for step, spelling in enumerate(spellings(form, corpus.language.code)):
                distance = 2 * step + (place > 0)
                distances[spelling] = min(distance, distances.get(spelling, distance))
        yield from ((spelling, number, distance) for spelling, distance in distances.items())


def _identifiers(database: Database, terms: Iterable[Sequence[str]]) -> list[str]:
    """The identifiers of terms, each given as all its keys with its own first.

    New documents may change which of a term's keys ("defesa prévia", "defesa prévio") is the commonest, and
    so its own; its identifier stays the key that it had first.
    The database keeps only digests, so that a removed document leaves no word of it there.
    """
    given = set(database.setting("thesaurus_identifiers", {"digests": []})["digests"])
    chosen = [next((key for key in keys if _digest(key) in given), keys[0]) for keys in terms]
    database.set("thesaurus_identifiers", {"format": 1, "digests": sorted(map(_digest, chosen))})
    return chosen


def _digest(key: str) -> str:
    return blake2b(key.encode(), digest_size=6).hexdigest()
