"""The statistics by which Cardoso (2006) describes golden collections, each under its slide's title."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean, median, stdev

from estante.evaluation.harem.terms import words
from estante.evaluation.ratios import ratio
from estante.evaluation.wording import UNCLASSIFIED, UNSTATED
from estante.formats.entities import AnnotatedText, Entity
from estante.formats.entities.model import required_text


@dataclass(frozen=True, slots=True)
class GoldSize:
    """How much some documents hold. Entities are counted in every reading of an ALT."""

    documents: int
    words: int
    entities: int
    #: "Densidade de EMs": words that belong to an entity / all words, taking one reading of each ALT.
    density: float
    #: The entities of each category; a vague one counts in each of its own.
    categories: dict[str, int]


@dataclass(frozen=True, slots=True)
class LengthStatistics:
    """Of the words in an entity ("Nº de palavras das EMs"); the standard deviation is the sample's."""

    mean: float
    median: float
    deviation: float


@dataclass(frozen=True, slots=True)
class GoldDescription:
    """The statistics of one golden collection, or of several taken together, from `describe_harem`."""

    name: str
    size: GoldSize
    #: Different spellings among the entities.
    distinct: int
    #: Entities with more than one label.
    vague_classification: int
    #: ALTs.
    vague_identification: int
    omitted: int
    length: LengthStatistics
    length_by_category: dict[str, LengthStatistics]
    genres: dict[str, GoldSize]
    varieties: dict[str, GoldSize]


@dataclass(frozen=True, slots=True)
class GoldOverlap:
    """How much of `collection` is also an entity in `other` ("Teor de Sobreposição de EMs")."""

    collection: str
    other: str
    #: Its entities that can each be paired with one of the same spelling, and their share of them all.
    entities: int
    entities_share: float
    #: The spellings that both have, and their share of all its spellings.
    distinct: int
    distinct_share: float


@dataclass(frozen=True, slots=True)
class HaremDescription:
    """What `describe_harem` gives: each collection and, if there are several, their sum and overlaps."""

    collections: tuple[GoldDescription, ...]
    together: GoldDescription | None
    overlaps: tuple[GoldOverlap, ...]


def describe(collections: Mapping[str, Sequence[AnnotatedText]]) -> HaremDescription:
    """Describe the named collections, their sum and what each two share."""
    spellings = {name: _spellings(documents) for name, documents in collections.items()}
    couples = (each for couple in combinations(collections, 2) for each in (couple, couple[::-1]))
    overlaps = tuple(_overlap(name, other, spellings) for name, other in couples)
    everything = [document for documents in collections.values() for document in documents]
    together = _described("together", everything) if len(collections) > 1 else None
    return HaremDescription(tuple(_described(*each) for each in collections.items()), together, overlaps)


def _described(name: str, documents: Sequence[AnnotatedText]) -> GoldDescription:
    entities = [entity for document in documents for entity in document.every_entity()]
    sized = [(document, _measure(document)) for document in documents]
    size = _sum([each for _, each in sized])
    lengths = [len(words(entity.text)) for entity in entities]
    by_category: dict[str, list[int]] = {category: [] for category in size.categories}
    for entity, length in zip(entities, lengths, strict=True):
        for category in _categories(entity):
            by_category[category].append(length)
    return GoldDescription(
        name,
        size,
        distinct=len(_spellings(documents)),
        vague_classification=sum(len(entity.labels) > 1 for entity in entities),
        vague_identification=sum(len(document.alternatives) for document in documents),
        omitted=sum(len(document.omitted) for document in documents),
        length=_length(lengths),
        length_by_category={category: _length(each) for category, each in by_category.items()},
        genres=_grouped([(document.genre, each) for document, each in sized]),
        varieties=_grouped([(document.variety, each) for document, each in sized]),
    )


def _measure(document: AnnotatedText) -> GoldSize:
    entities = list(document.every_entity())
    count = len(words(required_text(document)))
    inside = sum(len(words(entity.text)) for entity in document.one_reading())
    categories = Counter(category for entity in entities for category in _categories(entity))
    return GoldSize(1, count, len(entities), inside / count if count else 0.0, categories)


def _sum(sizes: Sequence[GoldSize]) -> GoldSize:
    count = sum(size.words for size in sizes)
    density = float(ratio(sum(size.density * size.words for size in sizes), count))
    categories = sum((Counter(size.categories) for size in sizes), Counter[str]())
    ordered = dict(sorted(categories.items(), key=lambda item: (-item[1], item[0])))
    return GoldSize(len(sizes), count, sum(size.entities for size in sizes), density, ordered)


def _grouped(sizes: Sequence[tuple[str | None, GoldSize]]) -> dict[str, GoldSize]:
    """Sums by group, the wordiest first; nothing when no document states a group."""
    groups: defaultdict[str, list[GoldSize]] = defaultdict(list)
    for group, size in sizes:
        groups[group or UNSTATED].append(size)
    sums = {group: _sum(each) for group, each in groups.items() if list(groups) != [UNSTATED]}
    return dict(sorted(sums.items(), key=lambda item: (-item[1].words, item[0])))


def _categories(entity: Entity) -> set[str]:
    return {label.category for label in entity.labels} or {UNCLASSIFIED}


def _length(lengths: Sequence[int]) -> LengthStatistics:
    if not lengths:
        return LengthStatistics(0.0, 0.0, 0.0)
    deviation = stdev(lengths) if len(lengths) > 1 else 0.0
    return LengthStatistics(fmean(lengths), float(median(lengths)), deviation)


def _spellings(documents: Sequence[AnnotatedText]) -> Counter[str]:
    return Counter(" ".join(entity.text.split()) for each in documents for entity in each.every_entity())


def _overlap(name: str, other: str, spellings: Mapping[str, Counter[str]]) -> GoldOverlap:
    ours = spellings[name]
    common = ours & spellings[other]
    entities = common.total()
    shares = ratio([entities, len(common)], [ours.total(), len(ours)]).tolist()
    return GoldOverlap(name, other, entities, shares[0], len(common), shares[1])
