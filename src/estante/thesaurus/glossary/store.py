"""The user's glossary or ontology, kept in the collection's database: no rebuild touches it."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from functools import cached_property
from hashlib import sha256
from typing import Any

from estante.collection import Collection
from estante.text.recognition import language_for
from estante.thesaurus.model import Concept
from estante.thesaurus.spelling import spellings

FORMAT = 1


class Glossary:
    """The concepts that the user brought, found by any spelling of any of their labels."""

    def __init__(self, collection: Collection) -> None:
        self._collection, self._database = collection, collection.database

    def __len__(self) -> int:
        return len(self._stored["concepts"])

    @property
    def digest(self) -> str | None:
        """What changes whenever its labels do."""
        digest: str | None = self._database.setting("glossary_digest")
        return digest

    def replace(self, concepts: Sequence[Concept]) -> None:
        """Keep these concepts in place of any earlier ones."""
        self._index = index = self._indexed(enumerate(concepts))
        self._stored = {"format": FORMAT, "concepts": list(map(asdict, concepts)), "index": index}
        with self._database.transaction():
            self._database.set("glossary", self._stored)
            self._database.set("glossary_digest", sha256(json.dumps(sorted(index)).encode()).hexdigest())

    def concepts(self) -> list[Concept]:
        return list(map(_concept, self._stored["concepts"]))

    def concept(self, text: str) -> Concept | None:
        """The entry or concept that `text` names, in any inflection or case."""
        known = filter(self._index.__contains__, spellings(text, self._language) if self._index else ())
        return next((_concept(self._stored["concepts"][self._index[spelling]]) for spelling in known), None)

    def spellings(self) -> set[str]:
        return set(self._index)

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
        return self._indexed((n, _concept(x)) for n, x in cut) | dict(self._stored["index"])

    @cached_property
    def _language(self) -> str:
        return language_for(self._collection).code

    @cached_property
    def _stored(self) -> dict[str, Any]:
        return dict(self._database.setting("glossary", {"concepts": [], "index": {}}))


def _concept(stored: dict[str, Any]) -> Concept:
    lists: dict[str, Any] = {name: tuple(stored[name]) for name in ("alternatives", "broader")}
    return Concept(**stored | lists)
