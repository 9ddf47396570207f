"""The documents of a collection, in the order in which they were first added."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import gettempdir
from typing import Any

from estante.collection.database import Database, explaining
from estante.collection.labels import FORGET_KEY
from estante.errors import EstanteError
from estante.formats.document import Document

#: A shard closes at this size: a few seconds of parsing, which is what a killed command loses.
SHARD_CHARACTERS = 400_000
SHARD_DOCUMENTS = 5_000

_AMONG = "IN (SELECT value FROM json_each(?))"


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
        found = {document.key: document for document in self._select(f"key {_AMONG}", json.dumps(wanted))}
        return [found[key] for key in wanted if key in found]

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

    def metadata_keys(self) -> list[str]:
        """The names of the documents' further columns, in the order first met."""
        sql = "SELECT DISTINCT each.key FROM documents, json_each(metadata) AS each WHERE metadata != '{}'"
        return [name for (name,) in self._database.query(sql)]

    def sample(self, size: int, characters: int) -> list[str]:
        """The openings of up to `size` texts, chosen by their content and so whatever their order."""
        chosen = "SELECT key FROM documents WHERE characters > 0 ORDER BY digest LIMIT ?"
        sql = f"SELECT substr(text, 1, ?) FROM documents WHERE key IN ({chosen})"
        return [text for (text,) in self._database.query(sql, [characters, size])]

    def add(
        self, documents: Iterable[Document], advance: Callable[[int], object] = lambda n: None
    ) -> Changes:
        """Store documents, a shard's worth at a time. A known id with another text replaces its document."""
        changes = Changes()
        pending: list[Document] = []
        characters = 0
        with explaining(Path(gettempdir())):  # where readers keep the ids that they have seen
            for document in documents:
                _check(document)
                pending.append(document)
                advance(1)
                characters += len(document.text)
                if _is_full(len(pending), characters):
                    self._store(pending, changes)
                    pending, characters = [], 0
        self._store(pending, changes)
        return changes

    def delete(self, ids: Sequence[str]) -> None:
        """Take documents out, inside the caller's transaction. `Collection.remove` also erases them."""
        listed = [json.dumps(list(ids))]
        rows = self._database.query(f"DELETE FROM documents WHERE id {_AMONG} RETURNING shard", listed)
        self._touch({shard for (shard,) in rows})

    def _mapping(self, column: str, other: str, values: Iterable[Any]) -> dict[Any, Any]:
        sql = f"SELECT {column}, {other} FROM documents WHERE {column} {_AMONG}"
        return dict(self._database.query(sql, [json.dumps(list(values))]))

    def _select(self, condition: str, parameter: Any) -> list[StoredDocument]:
        sql = f"SELECT key, shard, id, text, metadata FROM documents WHERE {condition}"
        rows = self._database.query(sql, [parameter])
        return [StoredDocument(key, shard, id_, text, json.loads(x)) for key, shard, id_, text, x in rows]

    def _store(self, documents: list[Document], changes: Changes) -> None:
        from hashlib import sha256  # slow to import, and most commands only read

        with self._database.transaction() as connection:
            end = self._database.value("SELECT max(position) FROM documents") or 0
            newest = "SELECT shard, documents, characters FROM shards ORDER BY 1 DESC LIMIT 1"
            last, count, characters = connection.execute(newest).fetchone() or (0, 0, 0)
            touched = set()
            for document in documents:
                id_, text, metadata = document.id, document.text, _json(document)
                digest = sha256(f"{text}\0{document.analysis or ''}".encode()).digest()[:16]
                known = connection.execute(
                    "SELECT digest, metadata, key, position, shard FROM documents WHERE id = ?", [id_]
                ).fetchone()
                if known is None:
                    changes.added += 1
                    if _is_full(count, characters):
                        last, count, characters = last + 1, 0, 0
                    end, count, characters = end + 1, count + 1, characters + len(text)
                    position, shard = end, last
                elif known[:2] == (digest, metadata):
                    changes.unchanged += 1
                    continue
                elif known[0] == digest:
                    changes.replaced += 1
                    connection.execute("UPDATE documents SET metadata = ? WHERE id = ?", [metadata, id_])
                    continue
                else:
                    changes.replaced += 1
                    key, position, shard = known[2:]
                    connection.execute(FORGET_KEY, [key])
                touched.add(shard)
                connection.execute(
                    "REPLACE INTO documents VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)",
                    [id_, position, shard, len(text), digest, metadata, document.analysis, text],
                )
            self._touch(touched)

    def _touch(self, shards: set[int]) -> None:
        revision = self.revision + 1
        for shard in shards:
            self._database.query(
                "REPLACE INTO shards SELECT ?, ?, count(*), total(characters) FROM documents WHERE shard = ?",
                [shard, revision, shard],
            )


def _is_full(documents: int, characters: int) -> bool:
    return documents >= SHARD_DOCUMENTS or characters >= SHARD_CHARACTERS


_encode = json.JSONEncoder(ensure_ascii=False, default=str, allow_nan=False).encode


def _json(document: Document) -> str:
    metadata = dict(document.metadata or {})
    try:
        return _encode(metadata) if metadata else "{}"
    except ValueError:  # NaN is a data frame's empty cell, and JSON has no such number
        return _encode(json.loads(json.dumps(metadata, default=str), parse_constant=lambda name: None))


def _check(document: Document) -> None:
    if not (isinstance(document.id, str) and isinstance(document.text, str) and document.id):
        raise EstanteError("collection.not-strings", id=document.id)
    if "\0" in document.id:
        raise EstanteError("collection.null-in-id", id=document.id)
