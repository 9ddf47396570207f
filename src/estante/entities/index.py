"""The index of names: which documents mention each, kept in SQLite a shard at a time."""

import json
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from estante.collection import parquet
from estante.collection.layers import Batch
from estante.entities.layer import entities_in
from estante.entities.variants import (
    NOT_NAMES,
    ORGANISATION,
    PERSON,
    is_distinctive,
    is_ending,
    name_key,
    resolve,
)

#: Raised whenever the same entities would give another index.
VERSION = 2
SCHEMA = """
-- One way of writing a name. `key` is that of the writing, `name` that of what its document means by it.
CREATE TABLE variants (
    variant INTEGER PRIMARY KEY,
    name TEXT NOT NULL, key TEXT NOT NULL, written TEXT NOT NULL, category TEXT NOT NULL,
    ending TEXT,  -- the last two words of a person's name
    mentions INTEGER NOT NULL,
    UNIQUE (name, key, written, category)
);
CREATE INDEX variants_by_key ON variants (key, name);
CREATE INDEX variants_by_ending ON variants (ending) WHERE ending IS NOT NULL;
CREATE TABLE mentions (
    variant INTEGER NOT NULL, doc INTEGER NOT NULL, shard INTEGER NOT NULL, mentions INTEGER NOT NULL,
    PRIMARY KEY (variant, doc)
) WITHOUT ROWID;
CREATE INDEX mentions_by_shard ON mentions (shard);
CREATE INDEX mentions_by_doc ON mentions (doc, mentions);
"""
#: The share of a short form's explained mentions that must mean one name for the rest to join it.
CONSENSUS = 0.66
_AMONG = "IN (SELECT value FROM json_each(?))"

#: For each variant (name, key, written, category), its mentions in each document.
Counts = dict[tuple[str, str, str, str], Counter[int]]
#: A variant's number, key, writing, category and mentions.
_Variant = tuple[int, str, str, str, int]


@dataclass(frozen=True, slots=True)
class Name:
    """Someone or something that the documents mention."""

    #: The commonest way of writing the full name.
    name: str
    #: The category of most of its mentions.
    category: str
    mentions: int
    documents: int
    #: Each way in which it is written, and how often, the commonest first.
    variants: dict[str, int]


def count_names(language: str, batch: Batch) -> Counts:
    """A shard's part of the index, from its one layer of entities."""
    (table,) = batch.tables.values()
    counts: Counts = defaultdict(Counter)
    for doc in batch.keys:
        entities = entities_in(parquet.rows_of(table, doc))
        for entity, (key, name) in zip(entities, resolve(entities, language), strict=True):
            counts[name, key, " ".join(entity.text.split()), entity.category or ""][doc] += 1
    return counts


def write_shard(connection: sqlite3.Connection, shard: int, counts: Counts) -> None:
    """Put a shard's counts in the place of its earlier ones."""
    earlier = "SELECT sum(mentions), variant FROM mentions WHERE shard = ? GROUP BY variant"
    gone = connection.execute(earlier, [shard]).fetchall()
    connection.execute("DELETE FROM mentions WHERE shard = ?", [shard])
    connection.executemany("UPDATE variants SET mentions = mentions - ? WHERE variant = ?", gone)
    connection.executemany(
        "DELETE FROM variants WHERE variant = ? AND mentions = 0", [row[1:] for row in gone]
    )
    rows = []
    for described, documents in counts.items():
        ((variant,),) = connection.execute(
            "INSERT INTO variants VALUES (NULL, ?, ?, ?, ?, ?, ?) ON CONFLICT (name, key, written, category) "
            "DO UPDATE SET mentions = mentions + excluded.mentions RETURNING variant",
            [*described, _ending(described[0]) if described[-1] == PERSON else None, documents.total()],
        )
        rows += [(variant, doc, shard, count) for doc, count in documents.items()]
    connection.executemany("INSERT INTO mentions VALUES (?, ?, ?, ?)", rows)


class NameIndex:
    """Answers from an index that is up to date.

    A short form that its own document leaves unexplained joins the name that the other documents use it
    for, or failing that the person whose surnames it is. They must agree, give it the same category, and it
    must be no common personal name.
    """

    def __init__(self, connection: sqlite3.Connection, language: str) -> None:
        self._query, self._language = connection.execute, language
        self._roots: dict[str, str] = {}

    def documents(self, written: str) -> list[int]:
        """The keys, ascending, of the documents that have this name in any of its variants."""
        keys = (
            name_key(written, kind, self._language) for kind in (None, PERSON, ORGANISATION, NOT_NAMES[0])
        )
        known = "SELECT 1 FROM variants WHERE key = ?"
        key = next((key for key in keys if self._query(known, [key]).fetchone()), None)
        if key is None:
            return []
        variants = f"SELECT variant FROM variants WHERE key = ? OR name {_AMONG}"
        ((listed,),) = self._query(
            f"SELECT json_group_array(doc) FROM mentions WHERE variant IN ({variants})",
            [key, json.dumps(self._members(self._root(key)))],
        )
        return sorted(set(json.loads(listed)))

    def names(self, top: int | None, categories: Collection[str], docs: Collection[int] | None) -> list[Name]:
        """The most mentioned names of these categories (with none, of all but dates and amounts)."""
        source, condition = "variants", f"category {'' if categories else 'NOT'} {_AMONG}"
        parameters = [json.dumps(list(categories or NOT_NAMES))]
        if docs is not None:
            # Counting only these documents, under the same column names as the whole collection.
            source = (
                "(SELECT variant, name, key, written, category, counted AS mentions FROM (SELECT variant, "
                f"sum(mentions) AS counted FROM mentions WHERE doc {_AMONG} GROUP BY variant) "
                "CROSS JOIN variants USING (variant))"
            )
            parameters.insert(0, json.dumps(list(docs)))
        short = {key for (key,) in self._query("SELECT key FROM variants WHERE key != name")}
        endings = {each for (each,) in self._query("SELECT ending FROM variants WHERE ending != name")}
        groups: dict[str, list[_Variant]] = defaultdict(list)
        totals: Counter[str] = Counter()
        columns = "name, variant, key, written, category, mentions"
        for row in self._query(f"SELECT {columns} FROM {source} WHERE {condition}", parameters):
            root = self._root(row[0]) if row[0] in short or _ending(row[0]) in endings else row[0]
            groups[root].append(row[1:])
            totals[root] += row[-1]
        ranked = sorted(totals, key=lambda root: (-totals[root], root))[:top]
        within = None if docs is None else set(docs)
        return [_name(root, groups[root], self._spread(groups[root], within)) for root in ranked]

    def _spread(self, variants: Iterable[_Variant], within: set[int] | None) -> int:
        """How many documents have one of the variants."""
        sql = f"SELECT json_group_array(doc) FROM mentions WHERE variant {_AMONG}"
        ((listed,),) = self._query(sql, [json.dumps([variant[0] for variant in variants])])
        docs = set(json.loads(listed))
        return len(docs if within is None else docs & within)

    def _root(self, name: str) -> str:
        """The name under which this one is listed."""
        if name not in self._roots:
            self._roots[name] = self._meant(name) or name
        return self._roots[name]

    def _meant(self, short: str) -> str | None:
        """What the documents mean by a short form. A fuller name is always longer, so the search ends."""
        if not is_distinctive(short, self._language):
            return None
        own = "SELECT name, category, mentions FROM variants WHERE key = ? ORDER BY 1, 2"
        uses = self._query(own, [short]).fetchall()
        if " " in short and all(name == short for name, _, _ in uses):
            ending = "SELECT name, category, mentions FROM variants WHERE ending = ? ORDER BY 1, 2"
            people = self._query(ending, [_ending(short)])
            uses += [use for use in people if is_ending(short, use[0], self._language)]
        roots: Counter[str] = Counter()
        explained: Counter[str] = Counter()
        bare: Counter[str] = Counter()
        for name, category, mentions in uses:
            (bare if name == short else explained)[category] += mentions
            if name != short:
                roots[self._root(name)] += mentions
        if not roots:
            return None
        ((root, votes),) = roots.most_common(1)
        # A town called Washington is not the man, however often he is called so.
        alike = _commonest(bare or explained) == _commonest(explained)
        return root if alike and votes >= CONSENSUS * roots.total() else None

    def _members(self, root: str) -> list[str]:
        """The names that are listed under this one."""
        members = [root]
        for name in members:
            shorter = self._query("SELECT DISTINCT key FROM variants WHERE name = ? AND name != key", [name])
            words = name.split()
            endings = [" ".join(words[start:]) for start in range(1, len(words) - 1)]
            others = dict.fromkeys([*(key for (key,) in shorter.fetchall()), *endings])
            members += [key for key in others if key not in members and self._root(key) == root]
        return members


def _ending(name: str) -> str:
    return " ".join(name.split()[-2:])


def _commonest(counts: Counter[str]) -> str:
    return counts.most_common(1)[0][0]


def _name(root: str, variants: list[_Variant], documents: int) -> Name:
    writings: Counter[str] = Counter()
    categories: Counter[str] = Counter()
    for _, _, written, category, mentions in sorted(variants, key=lambda variant: variant[2:4]):
        writings[written] += mentions
        categories[category] += mentions
    full = {written for _, key, written, _, _ in variants if key == root}
    shown = max(writings, key=lambda written: (written in full, writings[written], -len(written)))
    return Name(shown, _commonest(categories), writings.total(), documents, dict(writings.most_common()))
