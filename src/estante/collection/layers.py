"""Layers: tables derived from each document, computed once and kept by shard.

A worker is sent text and Parquet bytes, never a database.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from estante.collection.documents import Documents, Shard, StoredDocument
from estante.collection.parts import Part, Parts
from estante.collection.products import BuildStatus, Locks, Product
from estante.collection.runner import Runner
from estante.errors import BusyError

if TYPE_CHECKING:
    from estante.collection.table import LayerTable

R = TypeVar("R")
_Columns = Sequence[str] | None
_Work = tuple[Part, "ShardJob", bytes | None, list[int]]


@dataclass(frozen=True, slots=True)
class Batch:
    """Documents of one shard by ascending key, with their rows of the layers asked for."""

    keys: Sequence[int]
    texts: Sequence[str]
    analyses: Sequence[str | None]
    tables: "Mapping[str, LayerTable]"

    @classmethod
    def of_texts(cls, texts: Sequence[str]) -> "Batch":
        """Texts of no collection, whose keys are their places."""
        return cls(range(len(texts)), texts, [None] * len(texts), {})


@dataclass(frozen=True, slots=True)
class ShardJob:
    """A `Batch` as it travels: each document's key, text and analysis, and the file of each layer."""

    rows: list[tuple[int, str, str | None]]
    files: dict[str, bytes]
    columns: _Columns = None


@dataclass(frozen=True, slots=True)
class Layer:
    """How to derive a table from documents.

    `compute` runs in a worker, so it is a module's function or a `functools.partial` of one. Its table
    has an ascending int64 column `doc`, the documents' keys, and a document's rows depend on it alone.
    """

    name: str
    #: Changes whenever `compute` would give other rows; what was stored is then rebuilt.
    version: str
    compute: "Callable[[Batch], LayerTable]"
    #: The code of what the progress bar says.
    doing: str
    #: Roughly the CPU seconds for a million characters; it decides whether to start workers (never at 0).
    cost: float
    needs: "tuple[Layer, ...]" = ()
    #: What some shards add to the version, such as another language's model. The others do not depend on it.
    variants: Mapping[int, str] = field(default_factory=dict, hash=False)

    @property
    def lineage(self) -> str:
        """The version, with those of the layers that it is made from."""
        own = self.version + "".join(sorted(set(self.variants.values())))
        return "+".join([own, *(f"({need.lineage})" for need in self.needs)])

    def lineage_at(self, shard: int) -> str:
        """The same for one shard."""
        own = self.version + self.variants.get(shard, "")
        return "+".join([own, *(f"({need.lineage_at(shard)})" for need in self.needs)])


@dataclass(frozen=True, slots=True)
class Layers:
    """Streams a collection's layers, first bringing them up to date."""

    parts: Parts
    documents: Documents
    runner: Runner
    locks: Locks

    def product(self, layer: Layer, shards: Iterable[Shard] | None = None) -> "StoredLayer":
        """The layer as stored here, in all shards or in these."""
        return StoredLayer(self, layer, None if shards is None else {shard.number for shard in shards})

    def read(self, layer: Layer, columns: _Columns = None) -> "Iterator[LayerTable]":
        """The layer's table for each shard: every column, or `doc` and those named."""
        self.product(layer).build()
        for shard in self._shards():
            yield self.table(layer, shard.number, columns)

    def table(self, layer: Layer, shard: int, columns: _Columns = None) -> "LayerTable":
        """The layer's table for one shard, building no more than that."""
        from estante.collection import parquet

        return parquet.decode(self.file(layer, shard), columns)

    def of_document(self, layer: Layer, document: StoredDocument) -> "LayerTable":
        """One document's rows, building no more than its shard."""
        from estante.collection.table import rows_of

        return rows_of(self.table(layer, document.shard), document.key)

    def by_document(self, *layers: Layer) -> "Iterator[tuple[StoredDocument, list[LayerTable]]]":
        """Each document in the collection's order, with its rows of each layer."""
        from estante.collection.table import rows_of

        for layer in layers:
            self.product(layer).build()
        for shard in self._shards():
            documents = self.documents.in_shard(shard.number)
            tables = [self.table(layer, shard.number) for layer in layers]
            for document in documents:
                yield document, [rows_of(table, document.key) for table in tables]

    def map(
        self,
        function: Callable[[Batch], R],
        *layers: Layer,
        doing: str,
        cost: float,
        columns: _Columns = None,
        shards: Sequence[Shard] | None = None,
    ) -> Iterator[R]:
        """Run `function` in the workers on each shard, or on these, and yield its results in order."""
        todo = self._shards() if shards is None else shards
        for layer in layers:
            self.product(layer, todo).build()
        jobs = (self.job(shard.number, layers, columns=columns) for shard in todo)
        return self.runner.map_shards(
            partial(_run, function), jobs, [x.characters for x in todo], doing, cost
        )

    def file(self, layer: Layer, number: int) -> bytes:
        """One shard's Parquet bytes, built first if they are stale, damaged or gone."""
        while True:
            shard, part = self.documents.shard(number), self.parts.find(layer.name, number)
            if part is None or not _holds(part, layer, shard):
                self.product(layer, [shard]).build()
            elif (data := self.parts.load(part)) is not None:
                return data

    def job(self, shard: int, layers: Sequence[Layer], after: int = 0, columns: _Columns = None) -> ShardJob:
        """What a worker needs for the shard's documents whose key is above `after`."""
        rows = self.documents.texts(shard, after)
        return ShardJob(rows, {layer.name: self.file(layer, shard) for layer in layers}, columns)

    def _shards(self) -> list[Shard]:
        return [shard for shard in self.documents.shards() if shard.documents]


class StoredLayer(Product):
    """Only changed documents are computed, and each finished shard is kept at once."""

    def __init__(self, layers: Layers, layer: Layer, wanted: set[int] | None) -> None:
        super().__init__(layer.name, layers.locks)
        self._layers, self._layer, self._wanted, self._parts = layers, layer, wanted, layers.parts

    def status(self) -> BuildStatus:
        layer, parts, wanted = self._layer, self._parts.of_layer(self.name), self._wanted
        shards = [x for x in self._layers.documents.shards() if wanted is None or x.number in wanted]
        backlog = [shard for shard in shards if not _holds(parts.get(shard.number), layer, shard)]
        usable = any(part.version == layer.lineage_at(number) for number, part in parts.items())
        return BuildStatus(not backlog or usable, backlog)

    def build(self) -> None:
        """A build that was killed at its very end leaves a fresh layer, and the file that it replaced."""
        super().build()
        if self._parts.strays(self.name):
            with suppress(BusyError, OSError), self._locks.hold(self.name, wait=False):
                self._parts.sweep(self.name)

    def _inputs(self, status: BuildStatus) -> list[Product]:
        return [self._layers.product(need, status.backlog) for need in self._layer.needs]

    def _update(self, status: BuildStatus) -> None:
        layer, map_shards = self._layer, self._layers.runner.map_shards
        self._parts.sweep(layer.name)
        # The largest go first, so that no worker ends alone on one of them.
        todo = sorted(status.backlog, key=lambda shard: -shard.characters)
        update, sizes = partial(_update_part, layer.compute), [shard.characters for shard in todo]
        for part, data in map_shards(update, map(self._work, todo), sizes, layer.doing, layer.cost):
            self._parts.save(part, data)

    def _work(self, shard: Shard) -> _Work:
        layer, part = self._layer, self._parts.find(self.name, shard.number)
        lineage = layer.lineage_at(shard.number)
        earlier = self._parts.load(part) if part is not None and part.version == lineage else None
        after = part.last_key if part is not None and earlier is not None else 0
        job = self._layers.job(shard.number, layer.needs, after)
        last_key = job.rows[-1][0] if job.rows else after
        updated = Part(layer.name, shard.number, lineage, shard.revision, last_key)
        return updated, job, earlier, self._layers.documents.keys(shard.number)


def _holds(part: Part | None, layer: Layer, shard: Shard) -> bool:
    return (
        part is not None
        and part.version == layer.lineage_at(shard.number)
        and part.revision >= shard.revision
    )


def _run(function: Callable[[Batch], R], job: ShardJob) -> R:
    from estante.collection.parquet import decode
    from estante.collection.table import only

    keys = [key for key, _, _ in job.rows]
    tables = {name: only(decode(data, job.columns), keys) for name, data in job.files.items()}
    return function(Batch(keys, [row[1] for row in job.rows], [row[2] for row in job.rows], tables))


def _update_part(compute: "Callable[[Batch], LayerTable]", work: _Work) -> tuple[Part, bytes]:
    """Keep the earlier rows of the documents that remain, and compute those of the new ones."""
    from estante.collection import parquet
    from estante.collection.table import concat, purged

    part, job, earlier, remaining = work
    tables = [] if earlier is None else [purged(parquet.decode(earlier), remaining)]
    if job.rows or not tables:
        tables.append(_run(compute, job))
    return part, parquet.encode(concat(tables))
