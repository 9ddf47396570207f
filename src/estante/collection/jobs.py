"""What travels to a worker, and what it does there. It is sent text and Parquet bytes, never a database."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeVar

from estante.collection.parts import Part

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
class ShardJob:
    """A `Batch` as it travels: each document's key, text and analysis, and the file of each layer."""

    rows: list[tuple[int, str, str | None]]
    files: dict[str, bytes]
    columns: Sequence[str] | None = None


def run(function: Callable[[Batch], R], job: ShardJob) -> R:
    from estante.collection.parquet import decode, only

    keys = [key for key, _, _ in job.rows]
    tables = {name: only(decode(data, job.columns), keys) for name, data in job.files.items()}
    return function(Batch(keys, [row[1] for row in job.rows], [row[2] for row in job.rows], tables))


def update_part(
    compute: "Callable[[Batch], pa.Table]", work: tuple[Part, ShardJob, bytes | None, list[int]]
) -> tuple[Part, bytes]:
    """Keep the earlier rows of the documents that remain, and compute those of the new ones."""
    import pyarrow as pa

    from estante.collection import parquet

    part, job, earlier, remaining = work
    tables = [] if earlier is None else [parquet.purged(parquet.decode(earlier), remaining)]
    if job.rows or not tables:
        fresh = run(compute, job)
        tables.append(fresh.cast(tables[0].schema) if tables else fresh)
    return part, parquet.encode(pa.concat_tables(tables).combine_chunks())
