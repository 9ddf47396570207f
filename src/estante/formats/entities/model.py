"""A text and the names marked in it, whatever file they came from."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from estante.errors import EstanteError


@dataclass(frozen=True, slots=True)
class EntityLabel:
    """One classification of a name, from the broadest level to the finest."""

    category: str
    type: str | None = None
    subtype: str | None = None

    @property
    def path(self) -> tuple[str, ...]:
        """The levels that are filled, up to the first that is not."""
        return tuple(filter(None, (self.category, self.type, self.type and self.subtype)))


@dataclass(frozen=True, slots=True)
class Entity:
    """A name at ``[start:end]`` of its document's text, counted in characters."""

    start: int
    end: int
    text: str
    #: Several when the name is vague; none when it was found but not classified.
    labels: tuple[EntityLabel, ...] = ()
    #: ``M``, ``F`` or ``?``; None when morphology was not marked.
    gender: str | None = None
    #: ``S``, ``P`` or ``?``; None when morphology was not marked.
    number: str | None = None
    #: From 1; None unless the document has several pages.
    page: int | None = field(default=None, compare=False)
    #: For what rules find, the one spelling of it: ``2024-05-03``, ``BRL 1500``, ``Lei 8666/1993``.
    value: str | None = None

    @property
    def category(self) -> str | None:
        """The category of the first label."""
        return self.labels[0].category if self.labels else None

    @property
    def type(self) -> str | None:
        """The type of the first label."""
        return self.labels[0].type if self.labels else None


@dataclass(frozen=True, slots=True)
class Alternatives:
    """HAREM's ALT: one stretch of text marked in several ways. A reading may hold no entity."""

    start: int
    end: int
    readings: tuple[tuple[Entity, ...], ...]


@dataclass(frozen=True, slots=True)
class AnnotatedText:
    """A document with its names. The text holds no markup, and an ALT's stretch only once."""

    id: str
    #: None for a run that gives offsets alone.
    text: str | None
    #: The entities outside every ALT, in the order of the text.
    entities: tuple[Entity, ...] = ()
    alternatives: tuple[Alternatives, ...] = ()
    #: HAREM's OMITIDO: the (start, end) of stretches that are not scored. Entities may lie inside.
    omitted: tuple[tuple[int, int], ...] = ()
    genre: str | None = None
    variety: str | None = None

    def every_entity(self) -> Iterator[Entity]:
        """The entities outside ALTs, then those of every reading."""
        yield from self.entities
        yield from (entity for each in self.alternatives for reading in each.readings for entity in reading)

    def one_reading(self) -> list[Entity]:
        """The entities in the order of the text, taking from each ALT its first reading that has any."""
        chosen = (next(filter(None, each.readings), ()) for each in self.alternatives)
        entities = [*self.entities, *(entity for reading in chosen for entity in reading)]
        return sorted(entities, key=lambda entity: (entity.start, entity.end))


@dataclass(frozen=True, slots=True)
class AnnotatedFile:
    """The documents of one file, in its order."""

    source: str
    #: ``harem`` (the XML of 2008), ``sgml``, ``conll``, ``jsonl`` or ``bertimbau``.
    format: str
    documents: tuple[AnnotatedText, ...]
    #: False when the file names no document, so that the ids are 1, 2, 3...
    named: bool = True
    #: The ID of each entity that repeats an earlier one's in its document.
    repeated_ids: tuple[str, ...] = ()


@lru_cache(maxsize=1024)
def label_name(written: str) -> str:
    """A label as HAREM spells them: ``Organização`` is ``ORGANIZACAO``."""
    letters = unicodedata.normalize("NFD", written.strip().upper())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


@lru_cache(maxsize=1024)
def parse_labels(categories: str, types: str = "", subtypes: str = "") -> tuple[EntityLabel, ...]:
    """Read the parallel ``|`` lists of a vague name. Surplus types belong to the last category."""
    levels = (level.split("|") for level in (categories, types, subtypes))
    first, second, third = (list(map(label_name, level)) for level in levels)
    size = max(len(first), len(second))
    slots = zip(first + first[-1:] * size, second + [""] * size, third + [""] * size, strict=False)
    labels = [EntityLabel(category, kind or None, subtype or None) for category, kind, subtype in slots]
    return tuple(label for label in labels[:size] if label.category)


def required_text(document: AnnotatedText) -> str:
    """The text of a document that cannot do without one."""
    if document.text is None:
        raise EstanteError("formats.annotated.no-text", id=document.id)
    return document.text
