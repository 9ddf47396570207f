"""The index of names: which documents mention each, kept in SQLite a shard at a time."""

import json
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Set
from dataclasses import dataclass
from unicodedata import normalize

from estante.collection import parquet
from estante.collection.layers import Batch
from estante.entities.layer import entities_in
from estante.entities.roots import Roots, commonest, ending
from estante.entities.variants import NOT_NAMES, ORGANISATION, PERSON, name_key, resolve
from estante.language.models import Language

#: Raised whenever the same entities would give another index.
VERSION = 3
SCHEMA = """
-- One way of writing a name. `key` is that of the writing, `name` that of what its document means by it.
CREATE TABLE variants (
    variant INTEGER PRIMARY KEY,
    name TEXT NOT NULL, key TEXT NOT NULL, written TEXT NOT NULL, category TEXT NOT NULL,
    ending TEXT,  -- the last two words of a person's name
    mentions INTEGER NOT NULL,
    root TEXT NOT NULL,  -- the name under which the whole collection lists it
    UNIQUE (name, key, written, category)
);
CREATE INDEX variants_by_key ON variants (key, name);
CREATE INDEX variants_by_root ON variants (root, category, mentions);
CREATE INDEX variants_by_ending ON variants (ending) WHERE ending IS NOT NULL;
CREATE TABLE mentions (
    variant INTEGER NOT NULL, doc INTEGER NOT NULL, shard INTEGER NOT NULL, mentions INTEGER NOT NULL,
    PRIMARY KEY (variant, doc)
) WITHOUT ROWID;
CREATE INDEX mentions_by_shard ON mentions (shard);
CREATE INDEX mentions_by_doc ON mentions (doc, mentions);
"""
_AMONG = "IN (SELECT value FROM json_each(?))"

#: For each variant (name, key, written, category), its mentions in each document.
Counts = dict[tuple[str, str, str, str], Counter[int]]
#: A variant's number, key, writing, category and mentions.
_Variant = tuple[int, str, str, str, int]


@dataclass(frozen=True, slots=True)
class ListedName:
    """Someone or something that the documents mention."""

    #: The commonest way of writing the full name.
    name: str
    #: The category of most of its mentions.
    category: str
    mentions: int
    documents: int
    #: Each way in which it is written, and how often, the commonest first.
    variants: dict[str, int]


def count_names(language: Language, batch: Batch) -> Counts:
    """A shard's part of the index, from its one layer of entities."""
    (table,) = batch.tables.values()
    counts: Counts = defaultdict(Counter)
    for doc, code in zip(batch.keys, language.codes(batch.texts), strict=True):
        entities = entities_in(parquet.rows_of(table, doc))
        for entity, keys in zip(entities, resolve(entities, code), strict=True):
            key, name = keys if entity.category in NOT_NAMES else (_shared(x, code, language) for x in keys)
            written = normalize("NFC", " ".join(entity.text.split()))
            counts[name, key, written, entity.category or ""][doc] += 1
    return counts


def _shared(key: str, code: str, language: Language) -> str:
    """A key of one language as the others would have it: "Universidade do Porto" is one name in all."""
    for other in (language.code, *language.others):
        key = key if other == code else name_key(key, None, other)
    return key


def write_shards(connection: sqlite3.Connection, parts: Iterable[tuple[int, Counts]]) -> None:
    """Put each shard's counts in the place of its earlier ones."""
    for shard, counts in parts:
        earlier = "SELECT sum(mentions), variant FROM mentions WHERE shard = ? GROUP BY variant"
        gone = connection.execute(earlier, [shard]).fetchall()
        connection.execute("DELETE FROM mentions WHERE shard = ?", [shard])
        connection.executemany("UPDATE variants SET mentions = mentions - ? WHERE variant = ?", gone)
        connection.executemany("DELETE FROM variants WHERE mentions = 0 AND variant = ?2", gone)
        rows = []
        for described, documents in counts.items():
            ((variant,),) = connection.execute(
                "INSERT INTO variants VALUES (NULL, ?1, ?2, ?3, ?4, ?5, ?6, ?1) "
                "ON CONFLICT DO UPDATE SET mentions = mentions + ?6 RETURNING variant",
                [*described, ending(described[0]) if described[-1] == PERSON else None, documents.total()],
            )
            rows += [(variant, doc, shard, count) for doc, count in documents.items()]
        connection.executemany("INSERT INTO mentions VALUES (?, ?, ?, ?)", rows)


class NameIndex:
    """Answers from an index that is up to date."""

    def __init__(self, connection: sqlite3.Connection, language: Language) -> None:
        self._connection, self._query, self._language = connection, connection.execute, language

    def documents(self, written: str) -> list[int]:
        """The keys, ascending, of the documents that have this name in any of its variants."""
        language, kinds = self._language, (None, PERSON, ORGANISATION)
        keys = [
            _shared(name_key(written, it, x.code), x.code, language) for x in language.each() for it in kinds
        ]
        keys.append(name_key(written, NOT_NAMES[0], language.code))
        known = "SELECT 1 FROM variants WHERE key = ?"
        key = next((key for key in keys if self._query(known, [key]).fetchone()), None)
        if key is None:
            return []
        root = Roots(self._connection, language.code)[key]
        variants = self._query("SELECT variant FROM variants WHERE key = ? OR root = ?", [key, root])
        return sorted(self._holding(variant for (variant,) in variants))

    def names(self, top: int | None, categories: Collection[str], docs: Set[int] | None) -> list[ListedName]:
        """The most mentioned names of these categories (with none, of all but dates and amounts)."""
        source, condition = "variants", f"category {'' if categories else 'NOT'} {_AMONG}"
        parameters = [json.dumps(list(categories or NOT_NAMES))]
        if docs is not None:
            # Counting only these documents, under the same column names as the whole collection.
            source = (
                "(SELECT variant, root, key, written, category, counted AS mentions FROM (SELECT variant, "
                f"sum(mentions) AS counted FROM mentions WHERE doc {_AMONG} GROUP BY variant) "
                "CROSS JOIN variants USING (variant))"
            )
            parameters.insert(0, json.dumps(list(docs)))
        selected = f"FROM {source} WHERE {condition}"
        ranking = f"SELECT root {selected} GROUP BY root ORDER BY sum(mentions) DESC, root LIMIT ?"
        ranked = self._query(ranking, [*parameters, -1 if top is None else top])
        groups: dict[str, list[_Variant]] = {root: [] for (root,) in ranked}
        listing = f"SELECT root, variant, key, written, category, mentions {selected} AND root {_AMONG}"
        for row in self._query(listing, [*parameters, json.dumps(list(groups))]):
            groups[row[0]].append(row[1:])
        names = []
        for root, variants in groups.items():
            holding = self._holding(variant[0] for variant in variants)
            names.append(_name(root, variants, len(holding if docs is None else holding & docs)))
        return names

    def _holding(self, variants: Iterable[int]) -> set[int]:
        """The documents that have one of the variants."""
        sql = f"SELECT json_group_array(doc) FROM mentions WHERE variant {_AMONG}"
        ((listed,),) = self._query(sql, [json.dumps(list(variants))])
        return set(json.loads(listed))


def _name(root: str, variants: list[_Variant], documents: int) -> ListedName:
    writings: Counter[str] = Counter()
    categories: Counter[str] = Counter()
    for _, _, written, category, mentions in sorted(variants, key=lambda variant: variant[2:4]):
        writings[written] += mentions
        categories[category] += mentions
    full = {written for _, key, written, _, _ in variants if key == root}
    shown = max(writings, key=lambda written: (written in full, writings[written], -len(written)))
    return ListedName(shown, commonest(categories), writings.total(), documents, dict(writings.most_common()))
