"""The categories that a collection has ever had, and which of them are in force."""

import json
import os
import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from estante.collection.database import AMONG, Database
from estante.collection.scheme import Category, branch, leaves, path_key
from estante.errors import EstanteError

_COLUMNS = "id, parent, position, code, name, words, definition, exclusions, merged_into, guest"
#: The setting that changes with every write to the table, by which a reader knows that its copy is old.
_EDITION = "categories_edition"


class CategoryTree:
    """The table of categories at one moment.

    A category is *in force* if documents may be in it: it is a leaf of the scheme, or a guest. A collection
    that has no scheme has all in force. An answer in any other category is *stranded*.
    """

    def __init__(self, rows: Iterable[Mapping[str, Any]]) -> None:
        by_id = {row["id"]: row for row in rows}

        def levels(id_: int | None) -> tuple[str, ...]:
            return () if id_ is None else (*levels(by_id[id_]["parent"]), by_id[id_]["name"])

        #: Every category but the merged ones, with those of the scheme first.
        self.categories: dict[int, Category] = {}
        self.merged: dict[int, int] = {
            x: row["merged_into"] for x, row in by_id.items() if row["merged_into"]
        }
        for id_, row in by_id.items():
            if id_ not in self.merged:
                described = row["code"], row["definition"], row["exclusions"]
                parents = levels(row["parent"])
                self.categories[id_] = Category(row["name"], tuple(row["words"]), parents, *described, id_)
        #: The scheme, in tree order.
        self.listed = {x: each for x, each in self.categories.items() if by_id[x]["position"] is not None}
        self.leaves = {each.id or 0: each for each in leaves(list(self.listed.values()))}
        guests = {x: each for x, each in self.categories.items() if by_id[x]["guest"] or not self.listed}
        self.in_force = self.leaves | guests
        #: What to call each category. One that has lost its path to another is told apart by a number.
        self.names: dict[int, str] = {}
        self._by_key: dict[str, int] = {}
        for id_, category in (self.listed | guests | self.categories).items():
            name, number = category.path, 1
            while self._by_key.setdefault(path_key(name), id_) != id_:
                name = f"{category.path} ({(number := number + 1)})"
            self.names[id_] = name
        #: The path that labels show for each id in force, or merged into one that is.
        self.paths = {id_: self.names[id_] for id_ in self.in_force}
        self.paths |= {old: self.paths[new] for old, new in self.merged.items() if new in self.paths}

    def heir(self, id_: int) -> int:
        """The category that this one was merged into, or itself."""
        return self.merged.get(id_, id_)

    def holds(self, answer: Sequence[int]) -> bool:
        """Whether an answer is not stranded: it is "none of them", or its main category is in force."""
        return not answer or answer[0] in self.paths

    def paths_of(self, ids: Iterable[int]) -> tuple[str, ...]:
        """The distinct paths of those that are in force, in order."""
        return tuple(dict.fromkeys(self.paths[id_] for id_ in ids if id_ in self.paths))

    def find(self, category: int | str) -> Category | None:
        """The category of this id or path, in force or not. Case and accents may differ."""
        id_ = self._by_key.get(path_key(category), 0) if isinstance(category, str) else self.heir(category)
        return self.categories.get(id_)

    def fitting(self, typed: str) -> list[int]:
        """Those in the scheme or in force that have this path, or else end in it or have this code."""
        known, key = self.listed | self.in_force, path_key(typed)
        if (id_ := self._by_key.get(key, 0)) in known:
            return [id_]
        return [
            x for x, each in known.items() if each.code == typed or path_key(each.path).endswith(f">{key}")
        ]

    def under(self, top: Category) -> set[int]:
        """The ids whose documents are in a category or under it."""
        heirs = {each.id for each in branch(self.listed.values(), top)} if top.id in self.listed else {top.id}
        return {id_ for id_ in self.paths if self.heir(id_) in heirs}

    @cached_property
    def digest(self) -> int:
        """Changes with an edit that only a new sorting can follow, and not with a name or a place."""
        described = [(x, each.words, each.definition, each.exclusions) for x, each in self.listed.items()]
        return zlib.crc32(json.dumps([sorted(described), sorted(self.leaves)]).encode())


class StoredScheme:
    """Reads and writes a collection's categories. Writing is done inside the caller's transaction."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._edition, self._tree = 0, CategoryTree([])

    def tree(self) -> CategoryTree:
        if (edition := self._database.setting(_EDITION, 0)) != self._edition:
            self._edition, self._tree = edition, CategoryTree(self.rows())
        return self._tree

    def listed(self) -> list[Category]:
        """The scheme, with each parent before its children."""
        return list(self.tree().listed.values())

    def rows(self) -> list[dict[str, Any]]:
        """The whole table as JSON values."""
        sql = f"SELECT {_COLUMNS} FROM categories ORDER BY position NULLS LAST, name, id"
        rows = (dict(zip(_COLUMNS.split(", "), row, strict=True)) for row in self._database.query(sql))
        return [row | {"words": json.loads(row["words"])} for row in rows]

    def write(
        self, scheme: Sequence[Category], known: Sequence[int | None], merges: Mapping[int, int] | None = None
    ) -> None:
        """Make this the scheme, in tree order, under the `known` ids. The others leave it or are merged."""
        tree, merges = self.tree(), merges or {}
        ids: dict[tuple[str, ...], int | None] = {(): None}
        self._database.query("UPDATE categories SET position = NULL, guest = guest AND position IS NULL")
        for position, (category, id_) in enumerate(zip(scheme, known, strict=True)):
            ids[category.levels] = self._put(category, id_, ids[category.parents], position)
        for old, new in merges.items():
            if tree.find(old) is None or tree.merged.get(old, new) != new or new not in ids.values():
                raise EstanteError("categories.changed-meanwhile")
            sql = "UPDATE categories SET merged_into = ?2, guest = 0 WHERE ?1 IN (id, merged_into)"
            self._database.query(sql, [old, new])
        self._touch()

    def id_for(self, path: str) -> int:
        """The id of the category with this path. If there is none, one is kept outside the scheme."""
        found = self.tree().find(path)
        return (found and found.id) or self.keep(Category(path))

    def keep(self, category: Category, id_: int | None = None) -> int:
        """Store a category outside the scheme, to which it returns once its path is listed."""
        id_ = self._put(replace(category, name=category.path), id_, None, None)
        self._touch()
        return id_

    def host(self, ids: Iterable[int]) -> None:
        """Put these categories in force even if they are not leaves of the scheme, and no others."""
        guest = f"merged_into IS NULL AND id {AMONG}"
        self._database.query(f"UPDATE categories SET guest = ({guest})", [json.dumps(list(ids))])
        self._touch()

    def _put(self, category: Category, id_: int | None, parent: int | None, position: int | None) -> int:
        id_, words = id_ or new_id(), json.dumps(category.words, ensure_ascii=False)
        described = category.code, category.name, words, category.definition, category.exclusions
        sql = "REPLACE INTO categories VALUES (?, ?, ?, ?, ?, ?, ?, ?, NULL, 0)"
        self._database.query(sql, [id_, parent, position, *described])
        return id_

    def _touch(self) -> None:
        self._database.set(_EDITION, new_id())


def new_id() -> int:
    """47 random bits, which SQLite keeps in six bytes and JavaScript reads exactly."""
    return int.from_bytes(os.urandom(6)) >> 1 | 1
