"""Entities as HAREM's aligner sees them: sets of numbered terms, which survive changes to the text around."""

import re
import unicodedata
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from itertools import accumulate, count, pairwise

from estante.evaluation.harem.editions import Path
from estante.formats.entities import Alternatives, AnnotatedText, Entity
from estante.formats.entities.model import required_text

# Python counts superscripts and fractions among the letters; HAREM does not.
_TERM = re.compile(r"(?:[^\W\d_²³¹¼½¾]+[\u0300-\u036f]*)+|\d")
_WORD = re.compile(r"(?:[^\W_²³¹¼½¾]+[\u0300-\u036f]*)+")
_CONTROL = re.compile("[\x80-\x9f]")

#: A term in upper case, and how many times it has occurred before in the document.
Term = tuple[str, int]


@dataclass(frozen=True, slots=True)
class AlignableEntity:
    """An entity ready to be aligned."""

    entity: Entity
    labels: tuple[Path, ...]
    terms: frozenset[Term]
    #: The terms that are not spelt as stop words here.
    content: frozenset[Term]
    words: tuple[str, ...]
    #: Its start and end, counting no white space.
    place: tuple[int, int]
    #: Distinct among the mentions of one `Mentions`.
    number: int


Readings = tuple[tuple[AlignableEntity, ...], ...]


@dataclass(frozen=True, slots=True)
class Mentions:
    """One side of a document."""

    document: AnnotatedText
    #: The text without white space.
    letters: str
    plain: tuple[AlignableEntity, ...]
    alternatives: tuple[Readings, ...]
    omitted: tuple[AlignableEntity, ...]

    def __iter__(self) -> Iterator[AlignableEntity]:
        yield from self.plain
        yield from (mention for readings in self.alternatives for reading in readings for mention in reading)


def words(text: str) -> list[str]:
    """Maximal runs of letters and digits."""
    return _WORD.findall(text)


def squeeze(text: str) -> str:
    """What stays the same however a text is tokenised, and whether it was read as Latin-1 or Windows-1252."""
    joined = "".join(text.split())
    return _CONTROL.sub(lambda found: found[0].encode("latin-1").decode("cp1252", "replace"), joined)


def find_mentions(document: AnnotatedText) -> Mentions:
    """Number the terms of a document and give each entity its own."""
    text = required_text(document)
    fences = [Entity(start, end, "") for start, end in document.omitted]
    last_readings = (entity for each in document.alternatives for entity in each.readings[-1])
    edges = _edges([*document.entities, *fences, *document.alternatives, *last_readings], 0, len(text))
    whole = _Terms(text, edges, None)
    every_edge = sorted({*edges, *_edges(document.every_entity(), 0, 0)})
    sizes = (len(squeeze(text[start:end])) for start, end in pairwise(every_edge))
    place = dict(zip(every_edge, accumulate(sizes, initial=0), strict=True))
    numbers = count()

    def mentions(entities: Iterable[Entity], terms: _Terms) -> tuple[AlignableEntity, ...]:
        return tuple(
            AlignableEntity(
                entity,
                tuple(label.path for label in entity.labels),
                *terms.between(entity.start, entity.end),
                tuple(map(_capitals, words(entity.text))),
                (place[entity.start], place[entity.end]),
                next(numbers),
            )
            for entity in entities
        )

    alternatives = tuple(
        tuple(mentions(one, _Terms(text, _edges(one, each.start, each.end), whole)) for one in each.readings)
        for each in document.alternatives
    )
    plain = mentions(document.entities, whole)
    return Mentions(document, squeeze(text), plain, alternatives, mentions(fences, whole))


class _Terms:
    """The terms from the first edge to the last. An edge is where a tag stood, and ends a term.

    A reading of an ALT counts on from where the `whole` document had got to.
    """

    def __init__(self, text: str, edges: list[int], whole: "_Terms | None") -> None:
        found = [term for start, end in pairwise(edges) for term in _TERM.finditer(text, start, end)]
        self.starts = [term.start() for term in found]
        self.spellings = [term[0] for term in found]
        self.occurrences: defaultdict[str, list[int]] = defaultdict(list)
        for start, name in zip(self.starts, map(_capitals, self.spellings), strict=True):
            self.occurrences[name].append(start)
        before = {name: whole.before(name, edges[0]) for name in self.occurrences} if whole else {}
        self.earlier = Counter(before)

    def before(self, name: str, offset: int) -> int:
        return self.earlier[name] + bisect_left(self.occurrences[name], offset)

    def between(self, start: int, end: int) -> tuple[frozenset[Term], frozenset[Term]]:
        terms, content = [], []
        for at in range(bisect_left(self.starts, start), bisect_left(self.starts, end)):
            name = _capitals(self.spellings[at])
            terms.append((name, self.before(name, self.starts[at])))
            if unicodedata.normalize("NFC", self.spellings[at]) not in _stop_words():
                content.append(terms[-1])
        return frozenset(terms), frozenset(content)


def _edges(spans: Iterable[Entity | Alternatives], start: int, end: int) -> list[int]:
    return sorted({start, end, *(edge for span in spans for edge in (span.start, span.end))})


@lru_cache(maxsize=1 << 16)
def _capitals(spelling: str) -> str:
    return unicodedata.normalize("NFC", spelling).upper()


@cache
def _stop_words() -> frozenset[str]:
    return frozenset((files(__package__) / "stop_words.txt").read_text("utf-8").split())
