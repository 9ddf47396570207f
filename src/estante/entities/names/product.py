"""The index of names as a product of a collection, kept up with its documents and with people's edits."""

import sqlite3
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from estante.collection import Collection
from estante.collection.derived import DerivedDatabase
from estante.entities.layer import entity_layer
from estante.entities.names import index
from estante.entities.names.edits import NameEdits
from estante.entities.names.reader import NameIndex
from estante.entities.names.replay import apply_edits
from estante.formats.text import StrPath
from estante.language.models import Language

R = TypeVar("R")


def stored_names(collection: Collection, language: Language, model: StrPath | None) -> DerivedDatabase:
    layers, layer = collection.layers, entity_layer(language, model)
    find = partial(index.find_variants, language)

    def finish(connection: sqlite3.Connection) -> None:
        index.regroup(connection, lists := index.lists_for(language))
        apply_edits(connection, NameEdits(collection.database).all(), lists)

    return DerivedDatabase(
        collection,
        f"{layer.name}-index",
        f"{index.VERSION}-{language.code}-{layer.lineage}",
        index.SCHEMA,
        lambda shards: layers.map(find, layer, doing="entities.indexing", cost=0.3, shards=shards),
        index.write_shards,
        finish,
    )


def read_names(
    collection: Collection, language: Language, model: StrPath | None, ask: Callable[[NameIndex], R]
) -> R:
    def read(connection: sqlite3.Connection) -> R:
        apply_edits(connection, NameEdits(collection.database).all(), index.lists_for(language))
        connection.execute("BEGIN")  # an edit that comes meanwhile must not change the entries under `ask`
        return ask(NameIndex(connection))

    return stored_names(collection, language, model).read(read)
