"""The immutable Parquet files of the layers, and the record of which ones hold."""

from contextlib import suppress
from dataclasses import astuple, dataclass, replace
from pathlib import Path
from zlib import crc32

from estante.collection.database import Database
from estante.formats.filesystem import delete
from estante.formats.output import replacing
from estante.progress import warn


@dataclass(frozen=True, slots=True)
class Part:
    """One layer's file for one shard."""

    layer: str
    shard: int
    version: str
    revision: int
    last_key: int
    checksum: int = 0


class Parts:
    """A file counts once the database names it, so a killed write leaves at most a stray file."""

    def __init__(self, database: Database, workspace: Path) -> None:
        """New files go under `workspace`, which is the collection's folder unless that is read-only."""
        self._database = database
        self.folder = database.path.parent / "layers"
        self._written = workspace / "layers"

    def find(self, layer: str, shard: int) -> Part | None:
        rows = self._database.query("SELECT * FROM parts WHERE layer = ? AND shard = ?", [layer, shard])
        return Part(*rows[0]) if rows else None

    def of_layer(self, layer: str) -> dict[int, Part]:
        rows = self._database.query("SELECT * FROM parts WHERE layer = ?", [layer])
        return {row[1]: Part(*row) for row in rows}

    def layers(self) -> list[str]:
        """The names of the layers that have files."""
        return sorted(folder.name for folder in self.folder.glob("*/"))

    def load(self, part: Part) -> bytes | None:
        """The file's bytes; None, and the part forgotten, if it is missing or damaged."""
        for folder in dict.fromkeys([self._written, self.folder]):
            with suppress(FileNotFoundError):
                if crc32(data := self._path(part, folder).read_bytes()) == part.checksum:
                    return data
        # No row matches if another process has just replaced the file.
        sql = "DELETE FROM parts WHERE layer = ? AND shard = ? AND checksum = ? RETURNING 1"
        if self._database.query(sql, [part.layer, part.shard, part.checksum]):
            warn("collection.damaged-shard", shard=part.shard, layer=part.layer)
        return None

    def save(self, part: Part, data: bytes) -> None:
        """Put `data` in the place of the shard's earlier file."""
        earlier = self.find(part.layer, part.shard)
        part = replace(part, checksum=crc32(data))
        with replacing(self._path(part)) as partial:
            partial.write_bytes(data)
        self._database.query("REPLACE INTO parts VALUES (?, ?, ?, ?, ?, ?)", astuple(part))
        if earlier is not None and earlier.checksum != part.checksum:
            self._discard(self._path(earlier))

    def strays(self, layer: str) -> set[Path]:
        """The files that the database does not name: those of a killed build, or of one under way."""
        named = {self._path(part) for part in self.of_layer(layer).values()}
        return set((self._written / layer).glob("*")) - named

    def sweep(self, layer: str) -> None:
        """Delete the `strays`. The caller holds the layer's lock."""
        for path in self.strays(layer):
            self._discard(path)

    def _discard(self, path: Path) -> None:
        """If an open transaction is undone, the database names the file again. A later sweep deletes it."""
        if not self._database.in_transaction:
            delete(path)

    def _path(self, part: Part, folder: Path | None = None) -> Path:
        return (folder or self._written) / part.layer / f"{part.shard:06d}-{part.checksum:08x}.parquet"
