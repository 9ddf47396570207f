"""The user's glossary or ontology, kept in the collection's database: no rebuild touches it."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from functools import cached_property
from hashlib import sha256
from typing import Any

from estante.collection import Collection
from estante.text.recognition import language_for
from estante.thesaurus.edits.store import EditLog
from estante.thesaurus.model import Concept, unqualified
from estante.thesaurus.spelling import abbreviates, spellings

FORMAT = 1


class Glossary:
    """The concepts that the user brought, found by any spelling of any of their labels."""

    def __init__(self, collection: Collection) -> None:
        self._collection, self._database = collection, collection.database

    def __len__(self) -> int:
        return len(self._stored["concepts"])

    @property
    def digest(self) -> str | None:
        """What changes whenever `spellings` does."""
        digest: str | None = self._database.setting("glossary_digest")
        added = EditLog(self._database).added_labels()
        return sha256(json.dumps([digest, added]).encode()).hexdigest() if added else digest

    def replace(self, concepts: Sequence[Concept]) -> None:
        """Keep these concepts in place of any earlier ones."""
        self._index = index = self._indexed(enumerate(concepts))
        acronyms = [
            (other, concept.label)
            for concept in concepts
            for other in concept.alternatives
            if is_acronym(other, concept.label, self._language)
        ]
        self._stored = {
            "format": FORMAT,
            "concepts": stored_form(concepts),
            "index": index,
            "acronyms": acronyms,
        }
        with self._database.transaction():
            self._database.set("glossary", self._stored)
            self._database.set("glossary_digest", sha256(json.dumps(sorted(index)).encode()).hexdigest())

    def concepts(self) -> list[Concept]:
        return list(map(from_stored, self._stored["concepts"]))

    def concept(self, text: str) -> Concept | None:
        """The entry or concept that `text` names, in any inflection or case, with its homographs."""
        known = filter(self._index.__contains__, spellings(text, self._language) if self._index else ())
        if (spelling := next(known, None)) is None:
            return None
        stored = self._stored["concepts"]
        found = from_stored(own := stored[self._index[spelling]])
        bare = unqualified(found.label).lower()
        alike = (x for x in stored if x is not own and x["label"].lower().startswith(bare))
        others = (x for x in alike if unqualified(x["label"]).lower() == bare)
        return replace(found, homographs=tuple(map(from_stored, others)))

    def spellings(self) -> set[str]:
        """What a build makes terms of, however rare: the glossary's labels and people's added terms."""
        added = EditLog(self._database).added_labels()
        return {*self._index, *(spelling for name in added for spelling in spellings(name, self._language))}

    def acronyms(self) -> list[list[str]]:
        """Each acronym among an entry's labels, with what it stands for."""
        sql = "SELECT json_extract(value, '$.acronyms') FROM settings WHERE name = 'glossary'"
        return list(json.loads(self._database.value(sql) or "[]"))

    def _indexed(self, concepts: Iterable[tuple[int, Concept]]) -> dict[str, int]:
        """The number of the concept that each spelling names most exactly."""
        ranked = sorted(
            (step, place > 0, number, spelling)
            for number, concept in concepts
            for place, label in enumerate(concept.names)
            for step, spelling in enumerate(spellings(label, self._language))
        )
        return {spelling: number for _, _, number, spelling in reversed(ranked)}

    @cached_property
    def _index(self) -> dict[str, int]:
        """A stored index may have cut labels at their soft hyphens and other invisible characters."""
        stored = enumerate(self._stored["concepts"])
        cut = ((n, x) for n, x in stored if not "".join([x["label"], *x["alternatives"]]).isprintable())
        return self._indexed((n, from_stored(x)) for n, x in cut) | dict(self._stored["index"])

    @cached_property
    def _language(self) -> str:
        return language_for(self._collection).code

    @cached_property
    def _stored(self) -> dict[str, Any]:
        return dict(self._database.setting("glossary", {"concepts": [], "index": {}}))


def is_acronym(short: str, phrase: str, language: str) -> bool:
    """Whether one word with capitals inside it stands for a phrase."""
    return " " not in short and sum(map(str.isupper, short)) > 1 and abbreviates(short, phrase, language)


def stored_form(concepts: Iterable[Concept]) -> list[dict[str, Any]]:
    """As JSON holds them."""
    return [{name: x for name, x in asdict(each).items() if name != "homographs"} for each in concepts]


def from_stored(stored: dict[str, Any]) -> Concept:
    lists: dict[str, Any] = {name: tuple(stored[name]) for name in ("alternatives", "broader")}
    return Concept(**stored | lists)
