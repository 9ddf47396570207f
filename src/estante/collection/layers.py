"""Layers: tables derived from each document, computed once and kept by shard."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from estante.collection.database import Database
from estante.collection.documents import Documents, Shard, StoredDocument
from estante.collection.locks import Locks
from estante.collection.parts import Part, Parts
from estante.collection.products import BuildStatus, Product
from estante.collection.runner import Runner
from estante.progress import track

if TYPE_CHECKING:
    import pyarrow as pa

R = TypeVar("R")


@dataclass(frozen=True, slots=True)
class Batch:
    """Documents of one shard by ascending key, with their rows of the layers asked for."""

    keys: Sequence[int]
    texts: Sequence[str]
    analyses: Sequence[str | None]
    tables: "Mapping[str, pa.Table]"


@dataclass(frozen=True, slots=True)
class Layer:
    """How to derive a table from documents.

    `compute` runs in a worker, so it is a module's function or a `functools.partial` of one. Its table
    has an ascending int64 column `doc`, the documents' keys, and a document's rows depend on it alone.
    """

    name: str
    #: Changes whenever `compute` would give other rows; what was stored is then rebuilt.
    version: str
    compute: "Callable[[Batch], pa.Table]"
    #: The code of what the progress bar says.
    doing: str
    #: Roughly the CPU seconds for a million characters; it decides whether to start workers (never at 0).
    cost: float
    needs: "tuple[Layer, ...]" = ()

    @property
    def lineage(self) -> str:
        """The version, with those of the layers that it is made from."""
        return "+".join([self.version, *(f"({need.lineage})" for need in self.needs)])


@dataclass(frozen=True, slots=True)
class _Job:
    """What travels to a worker: text and Parquet bytes, never a database."""

    rows: list[tuple[int, str, str | None]]
    files: dict[str, bytes]
    columns: Sequence[str] | None = None

    def batch(self) -> Batch:
        from estante.collection import parquet

        keys = [key for key, _, _ in self.rows]
        tables = {
            name: parquet.only(parquet.decode(data, self.columns), keys) for name, data in self.files.items()
        }
        return Batch(keys, [row[1] for row in self.rows], [row[2] for row in self.rows], tables)


class Layers:
    """Brings layers up to date, only for documents that changed, and streams them."""

    def __init__(self, database: Database, documents: Documents, runner: Runner, locks: Locks) -> None:
        self._database, self._documents, self._runner, self._locks = database, documents, runner, locks
        self.parts = Parts(database)

    def product(self, layer: Layer, shards: Iterable[Shard] | None = None) -> Product:
        """The layer as stored here, in all shards or in these."""
        return _StoredLayer(self, layer, None if shards is None else {shard.number for shard in shards})

    def read(self, layer: Layer, columns: Sequence[str] | None = None) -> "Iterator[pa.Table]":
        """The layer's table for each shard: every column, or `doc` and those named."""
        self.product(layer).build()
        for shard in self._shards():
            yield self.table(layer, shard.number, columns)

    def table(self, layer: Layer, shard: int, columns: Sequence[str] | None = None) -> "pa.Table":
        """The layer's table for one shard, building no more than that."""
        from estante.collection import parquet

        return parquet.decode(self._file(layer, shard), columns)

    def of_document(self, layer: Layer, document: StoredDocument) -> "pa.Table":
        """One document's rows, building no more than its shard."""
        from estante.collection import parquet

        return parquet.rows_of(self.table(layer, document.shard), document.key)

    def by_document(self, *layers: Layer) -> "Iterator[tuple[StoredDocument, list[pa.Table]]]":
        """Each document in the collection's order, with its rows of each layer."""
        from estante.collection import parquet

        for layer in layers:
            self.product(layer).build()
        for shard in self._shards():
            documents = self._documents.in_shard(shard.number)
            tables = [self.table(layer, shard.number) for layer in layers]
            for document in documents:
                yield document, [parquet.rows_of(table, document.key) for table in tables]

    def map(
        self,
        function: Callable[[Batch], R],
        *layers: Layer,
        doing: str,
        cost: float,
        columns: Sequence[str] | None = None,
        shards: Sequence[Shard] | None = None,
    ) -> Iterator[R]:
        """Run `function` in the workers on each shard, or on these, and yield its results in order."""
        todo = self._shards() if shards is None else shards
        for layer in layers:
            self.product(layer, todo).build()
        jobs = (self._job(shard, layers, columns=columns) for shard in todo)
        return self._run(partial(_apply, function), jobs, todo, doing, cost)

    def _run(
        self,
        function: Callable[..., R],
        jobs: Iterable[object],
        shards: Sequence[Shard],
        doing: str,
        cost: float,
    ) -> Iterator[R]:
        sizes = [shard.characters for shard in shards]
        seconds = cost * (sum(sizes) - max(sizes, default=0)) / 1e6
        results = self._runner.map(function, jobs, seconds) if cost and sizes else map(function, jobs)
        with track(doing, sum(sizes)) as advance:
            for size, result in zip(sizes, results, strict=True):
                yield result
                advance(size)

    def _shards(self) -> list[Shard]:
        return [shard for shard in self._documents.shards() if shard.documents]

    def _file(self, layer: Layer, number: int) -> bytes:
        shard = self._documents.shard(number)
        while True:
            part = self.parts.find(layer.name, number)
            if part is None or not _holds(part, layer, shard):
                self.product(layer, [shard]).build()
                shard = self._documents.shard(number)
            elif (data := self.parts.load(part)) is not None:
                return data

    def _job(
        self, shard: Shard, layers: Sequence[Layer], after: int = 0, columns: Sequence[str] | None = None
    ) -> _Job:
        rows = self._database.query(
            "SELECT key, text, analysis FROM documents WHERE shard = ? AND key > ? ORDER BY key",
            [shard.number, after],
        )
        return _Job(rows, {layer.name: self._file(layer, shard.number) for layer in layers}, columns)

    def _update_job(self, layer: Layer, shard: Shard) -> tuple[Part, _Job, bytes | None, list[int]]:
        part = self.parts.find(layer.name, shard.number)
        earlier = self.parts.load(part) if part is not None and part.version == layer.lineage else None
        after = part.last_key if part is not None and earlier is not None else 0
        job = self._job(shard, layer.needs, after)
        last_key = job.rows[-1][0] if job.rows else after
        updated = Part(layer.name, shard.number, layer.lineage, shard.revision, last_key)
        return updated, job, earlier, self._documents.keys(shard.number)


class _StoredLayer(Product):
    """Only changed documents are computed, and each finished shard is kept at once."""

    def __init__(self, layers: Layers, layer: Layer, wanted: set[int] | None) -> None:
        super().__init__(layer.name, layers._locks)
        self._layers, self._layer, self._wanted = layers, layer, wanted

    def status(self) -> BuildStatus:
        layer, parts = self._layer, self._layers.parts.of_layer(self.name)
        shards = [
            x for x in self._layers._documents.shards() if self._wanted is None or x.number in self._wanted
        ]
        backlog = [shard for shard in shards if not _holds(parts.get(shard.number), layer, shard)]
        return BuildStatus(
            not backlog or any(part.version == layer.lineage for part in parts.values()), backlog
        )

    def _inputs(self, status: BuildStatus) -> list[Product]:
        return [self._layers.product(need, status.backlog) for need in self._layer.needs]

    def _update(self, status: BuildStatus) -> None:
        layers, layer = self._layers, self._layer
        layers.parts.sweep(layer.name)
        # The largest go first, so that no worker ends alone on one of them.
        todo = sorted(status.backlog, key=lambda shard: -shard.characters)
        jobs = (layers._update_job(layer, shard) for shard in todo)
        for part, data in layers._run(partial(_update, layer.compute), jobs, todo, layer.doing, layer.cost):
            layers.parts.save(part, data)


def _holds(part: Part | None, layer: Layer, shard: Shard) -> bool:
    return part is not None and part.version == layer.lineage and part.revision >= shard.revision


def _apply(function: Callable[[Batch], R], job: _Job) -> R:
    return function(job.batch())


def _update(
    compute: "Callable[[Batch], pa.Table]", work: tuple[Part, _Job, bytes | None, list[int]]
) -> tuple[Part, bytes]:
    """Keep the earlier rows of the documents that remain, and compute those of the new ones."""
    import pyarrow as pa

    from estante.collection import parquet

    part, job, earlier, remaining = work
    tables = [] if earlier is None else [parquet.purged(parquet.decode(earlier), remaining)]
    if job.rows or not tables:
        fresh = compute(job.batch())
        tables.append(fresh.cast(tables[0].schema) if tables else fresh)
    return part, parquet.encode(pa.concat_tables(tables).combine_chunks())
