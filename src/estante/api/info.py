"""What a collection holds."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from estante.api.languages import count_languages, given_language
from estante.collection import Collection
from estante.errors import EstanteError
from estante.thesaurus.judging.store import Judgements


@dataclass(frozen=True, slots=True)
class LayerInfo:
    """A table derived from each document, and how many documents it is up to date for."""

    name: str
    documents: int
    bytes: int


@dataclass(frozen=True, slots=True)
class CollectionInfo:
    """A collection's contents, and the room that they take."""

    path: str
    format: int
    #: The main language, as given or recognised; None if it cannot be told.
    language: str | None
    documents: int
    characters: int
    shards: int
    #: The names of the documents' further columns.
    metadata: list[str]
    #: The documents in each category of the last sorting, as corrected; "" is none.
    categories: dict[str, int]
    corrections: int
    judgements: int
    layers: list[LayerInfo]
    #: The bytes of each product of the whole collection, such as the search index.
    derived: dict[str, int]
    database_bytes: int
    #: The documents in each language.
    languages: dict[str, int]


def describe_collection(collection: Collection) -> CollectionInfo:
    """Count what a collection holds, building nothing."""
    database, parts = collection.database, collection.layers.parts
    shards = {shard.number: shard for shard in collection.documents.shards() if shard.documents}
    layers = []
    for name in parts.layers():
        stored = [(part, shards[number]) for number, part in parts.of_layer(name).items() if number in shards]
        current = sum(shard.documents for part, shard in stored if part.revision >= shard.revision)
        layers.append(LayerInfo(name, current, _size((parts.folder / name).glob("*"))))
    counts = collection.labels.statistics.counts()
    languages: dict[str, int] = {}
    with suppress(EstanteError):
        languages = count_languages(collection)
    return CollectionInfo(
        path=str(collection.path),
        format=database.format,
        language=next(iter(languages), given_language(collection)),
        languages=languages,
        documents=sum(shard.documents for shard in shards.values()),
        characters=sum(shard.characters for shard in shards.values()),
        shards=len(shards),
        metadata=collection.documents.metadata_keys(),
        categories=dict.fromkeys(collection.labels.names(), 0) | counts,
        corrections=len(collection.labels.corrections()),
        judgements=Judgements(database).count(),
        layers=layers,
        derived={
            file.name: _size([file, *file.rglob("*")])
            for file in sorted(collection.path.glob("derived/[!.]*"))
        },
        database_bytes=_size(collection.path.glob(f"{database.path.name}*")),
    )


def _size(files: Iterable[Path]) -> int:
    size = 0
    for file in files:
        with suppress(FileNotFoundError):  # a build in another process replaced it
            size += 0 if file.is_dir() else file.stat().st_size
    return size
