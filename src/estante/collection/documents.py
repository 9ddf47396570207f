"""The documents of a collection, in the order in which they were first added."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from estante.collection.database import AMONG, Database
from estante.collection.label_sql import FORGET_KEY
from estante.collection.staging import Stage, staging
from estante.errors import EstanteError
from estante.formats.document import Document

#: A shard closes at this size: a few seconds of parsing, which is what a killed command loses.
SHARD_CHARACTERS = 400_000
SHARD_DOCUMENTS = 5_000


@dataclass(frozen=True, slots=True)
class StoredDocument:
    """A document with the key by which layers know this version of its text."""

    key: int
    shard: int
    id: str
    text: str
    metadata: Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class Shard:
    """A run of neighbouring documents."""

    number: int
    revision: int
    documents: int
    characters: int


@dataclass(slots=True)
class Changes:
    """How many documents an addition brought, replaced and left as they were."""

    added: int = 0
    replaced: int = 0
    unchanged: int = 0
    #: The answers that left with a replaced text, and those that returned with theirs.
    set_aside: int = 0
    brought_back: int = 0

    @classmethod
    def of(cls, stage: Stage) -> "Changes":
        fates = stage.fates()
        added, unchanged = fates.pop("new", 0), fates.pop("same", 0)
        return cls(added, sum(fates.values()), unchanged)


class Documents:
    """Adds, finds and streams documents."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def __len__(self) -> int:
        return int(self._database.value("SELECT total(documents) FROM shards"))

    def __iter__(self) -> Iterator[StoredDocument]:
        for shard in self.shards():
            yield from self.in_shard(shard.number)

    def __contains__(self, document_id: str) -> bool:
        return bool(self._database.query("SELECT 1 FROM documents WHERE id = ?", [document_id]))

    def __getitem__(self, document_id: str) -> StoredDocument:
        for document in self._select("id = ?", document_id):
            return document
        raise EstanteError("collection.no-document", id=document_id)

    @property
    def revision(self) -> int:
        """A number that grows whenever a text is added, changed or removed."""
        return int(self._database.value("SELECT max(revision) FROM shards") or 0)

    @property
    def metadata_edition(self) -> int:
        """A number that grows when metadata change and their texts do not, which no `revision` shows."""
        return int(self._database.setting("metadata_edition", 0))

    def shards(self, since: int = 0) -> list[Shard]:
        """The shards in order, emptied ones too; with `since`, those changed after that revision."""
        rows = self._database.query("SELECT * FROM shards WHERE revision > ? ORDER BY shard", [since])
        return [Shard(*row) for row in rows]

    def shard(self, number: int) -> Shard:
        return Shard(*self._database.query("SELECT * FROM shards WHERE shard = ?", [number])[0])

    def in_shard(self, shard: int) -> list[StoredDocument]:
        """One shard's documents, in the collection's order."""
        return self._select("shard = ? ORDER BY position", shard)

    def keys(self, shard: int) -> list[int]:
        """One shard's keys, ascending."""
        rows = self._database.query("SELECT key FROM documents WHERE shard = ? ORDER BY key", [shard])
        return [key for (key,) in rows]

    def texts(self, shard: int, after: int = 0) -> list[tuple[int, str, str | None]]:
        """The key, text and analysis of one shard's documents whose key is above `after`, by key."""
        sql = "SELECT key, text, analysis FROM documents WHERE shard = ? AND key > ? ORDER BY key"
        return self._database.query(sql, [shard, after])

    def by_keys(self, keys: Iterable[int]) -> list[StoredDocument]:
        """The documents with these keys, in the order asked; keys that are gone are left out."""
        wanted = [int(key) for key in keys]
        found = {document.key: document for document in self._select(f"key {AMONG}", json.dumps(wanted))}
        return [found[key] for key in wanted if key in found]

    def text_of(self, key: int) -> str:
        """One document's text, or "" if it is gone."""
        return str(self._database.value("SELECT text FROM documents WHERE key = ?", [key]) or "")

    def keys_of(self, ids: Iterable[str]) -> dict[str, int]:
        """The key of each of these ids that the collection holds."""
        return self._mapping("id", "key", ids)

    def ids_of(self, keys: Iterable[int]) -> dict[int, str]:
        """The id of each of these keys that the collection holds."""
        return self._mapping("key", "id", keys)

    def positions_of(self, keys: Iterable[int]) -> dict[int, int]:
        """Numbers that put these keys, if the collection holds them, in its order."""
        return self._mapping("key", "position", keys)

    def page(self, skip: int, limit: int) -> list[int]:
        """The keys of a stretch of the collection, in its order."""
        sql = "SELECT key FROM documents ORDER BY position LIMIT ? OFFSET ?"
        return [key for (key,) in self._database.query(sql, [limit, skip])]

    def ids(self) -> Iterator[tuple[str, int]]:
        """Every document's id and key, without reading the texts."""
        for shard in self.shards():
            yield from self._database.query("SELECT id, key FROM documents WHERE shard = ?", [shard.number])

    def ordered_ids(self) -> Iterator[str]:
        """Every document's id, in the collection's order."""
        sql = "SELECT id FROM documents WHERE shard = ? ORDER BY position"
        return (id_ for shard in self.shards() for (id_,) in self._database.query(sql, [shard.number]))

    def longer_than(self, characters: int) -> set[str]:
        """The ids of the documents that have more characters than this."""
        sql = "SELECT id FROM documents WHERE characters > ?"
        return {id_ for (id_,) in self._database.query(sql, [characters])}

    def metadata_keys(self) -> list[str]:
        """The names of the documents' further columns, in the order first met."""
        sql = "SELECT DISTINCT each.key FROM documents, json_each(metadata) AS each WHERE metadata != '{}'"
        return [name for (name,) in self._database.query(sql)]

    def sample(self, size: int, characters: int) -> list[str]:
        """The openings of up to `size` texts, chosen by their content and so whatever their order."""
        chosen = "SELECT key FROM documents WHERE characters > 0 ORDER BY digest LIMIT ?"
        sql = f"SELECT substr(text, 1, ?) FROM documents WHERE key IN ({chosen})"
        return [text for (text,) in self._database.query(sql, [characters, size])]

    def add(self, documents: Iterable[Document]) -> Changes:
        """Store a program's own texts, each in the place of any with its id. People's go by `Additions`."""
        with staging(self._database) as stage:
            stage.fill(documents, lambda n: None)
            with self._database.transaction():
                stage.plan()
                self.store(stage)
            return Changes.of(stage)

    def store(self, stage: Stage) -> None:
        """Carry out a stage's plan, inside the caller's transaction."""
        planned = "FROM plan CROSS JOIN rows USING (number) WHERE fate"
        content = "characters, digest, metadata, analysis"
        self.rewrite(
            f"SELECT plan.id, {content}, iif(fate = 'metadata', NULL, text) AS text "
            f"{planned} NOT IN ('new', 'same')"
        )
        end = self._database.value("SELECT max(position) FROM documents") or 0
        runs = self._shard_runs(self._database.stream(f"SELECT number, characters {planned} = 'new'"))
        for shard, (first, last) in runs.items():
            self._database.query(
                f"INSERT INTO documents (id, position, shard, {content}, text) "
                f"SELECT plan.id, ? + number, ?, {content}, text {planned} = 'new' "
                "AND number BETWEEN ? AND ?",
                [end, shard, first, last],
            )
        self._touch(set(runs))

    def rewrite(self, versions: str) -> None:
        """Put the rows of a query in place of the documents with their ids. A NULL text stays as it is."""
        with self._database.transaction() as connection:
            if connection.execute(
                f"UPDATE documents SET metadata = new.metadata FROM ({versions}) AS new "
                "WHERE new.id = documents.id AND new.text IS NULL"
            ).rowcount:
                self._database.set("metadata_edition", self.metadata_edition + 1)
            changed = f"FROM ({versions}) AS new CROSS JOIN documents USING (id) WHERE new.text NOT NULL"
            shards = {shard for (shard,) in connection.execute(f"SELECT DISTINCT shard {changed}")}
            connection.executemany(FORGET_KEY, connection.execute(f"SELECT key {changed}"))
            connection.execute(
                "REPLACE INTO documents (id, position, shard, characters, digest, metadata, analysis, text) "
                "SELECT id, position, shard, new.characters, new.digest, new.metadata, new.analysis, "
                f"new.text {changed}"
            )
            self._touch(shards)

    def delete(self, ids: Sequence[str]) -> None:
        """Take documents out, inside the caller's transaction. `Collection.remove` also erases them."""
        self.delete_where(f"id {AMONG}", [json.dumps(list(ids))])

    def delete_where(self, condition: str, parameters: Sequence[Any]) -> int:
        """Take out the documents that meet an SQL condition, with their labels, and count them."""
        with self._database.transaction() as connection:
            chosen = f"FROM documents WHERE {condition}"
            shards = {shard for (shard,) in connection.execute(f"SELECT DISTINCT shard {chosen}", parameters)}
            connection.executemany(FORGET_KEY, connection.execute(f"SELECT key {chosen}", parameters))
            count = connection.execute(f"DELETE {chosen}", parameters).rowcount
            self._touch(shards)
        return count

    def _mapping(self, column: str, other: str, values: Iterable[Any]) -> dict[Any, Any]:
        sql = f"SELECT {column}, {other} FROM documents WHERE {column} {AMONG}"
        return dict(self._database.query(sql, [json.dumps(list(values))]))

    def _select(self, condition: str, parameter: Any) -> list[StoredDocument]:
        sql = f"SELECT key, shard, id, text, metadata FROM documents WHERE {condition}"
        rows = self._database.query(sql, [parameter])
        return [StoredDocument(key, shard, id_, text, json.loads(x)) for key, shard, id_, text, x in rows]

    def _shard_runs(self, sizes: Iterable[tuple[int, int]]) -> dict[int, list[int]]:
        """The first and last of these numbered texts that each shard takes, from the last shard on."""
        newest = self._database.query(
            "SELECT shard, documents, characters FROM shards ORDER BY 1 DESC LIMIT 1"
        )
        shard, count, characters = newest[0] if newest else (0, 0, 0)
        runs: dict[int, list[int]] = {}
        for number, size in sizes:
            if count >= SHARD_DOCUMENTS or characters >= SHARD_CHARACTERS:
                shard, count, characters = shard + 1, 0, 0
            count, characters = count + 1, characters + size
            runs.setdefault(shard, [number, number])[1] = number
        return runs

    def _touch(self, shards: set[int]) -> None:
        revision = self.revision + 1
        for shard in shards:
            self._database.query(
                "REPLACE INTO shards SELECT ?, ?, count(*), total(characters) FROM documents WHERE shard = ?",
                [shard, revision, shard],
            )
