"""Which documents a category, or some values of the metadata, leave to be searched."""

import json
from functools import lru_cache
from typing import Any

from estante.collection import Collection
from estante.errors import EstanteError, UnknownNameError
from estante.formats.grid import cell_text
from estante.formats.text import typed_key

_NAMED = 50


def in_category(collection: Collection, name: str) -> set[int]:
    """The keys of the documents in or under a category, as answered. Case and accents may differ.

    `name` is its path, or else a code or the end of a path that only it has.
    """
    labels, tree = collection.labels, collection.labels.scheme.tree()
    known = tree.listed | tree.in_force
    if not known:
        raise EstanteError("collection.no-categories", path=collection.path)
    if len(found := tree.fitting(name)) != 1:
        raise UnknownNameError("unknown.category", name, [tree.names[id_] for id_ in found or known][:_NAMED])
    return labels.keys_in(found[0])


def with_metadata(collection: Collection, field: str, wanted: Any) -> set[int]:
    """The keys of the documents whose `field` is, or lists, a `wanted` value. Case and accents may differ."""
    database, plain = collection.database, lru_cache(maxsize=10_000)(typed_key)
    fields = collection.documents.metadata_keys()
    if not fields:
        raise EstanteError("collection.no-metadata")
    named = [name for name in fields if plain(name) == plain(field)]
    if not named:
        raise UnknownNameError("unknown.field", field, map(str, fields[:_NAMED]))
    listed = wanted if isinstance(wanted, list | tuple | set | frozenset) else [wanted]
    values = {plain(cell_text(value)) for value in listed}
    keys = set()
    for shard in collection.documents.shards():
        rows = database.query(
            "SELECT documents.key, entry.type, entry.value FROM documents, json_each(metadata) AS entry "
            "WHERE shard = ? AND entry.key IN (SELECT value FROM json_each(?))",
            [shard.number, json.dumps(named)],
        )
        for key, kind, value in rows:
            held = json.loads(value) if kind == "array" else [kind if kind in ("true", "false") else value]
            if any(plain(cell_text(each)) in values for each in held):
                keys.add(key)
    return keys
