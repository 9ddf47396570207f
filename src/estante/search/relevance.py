"""Ranking by the relevance value VR (Bossois 2010, equation 3.20), from an index of the discourse trees."""

import sqlite3
from collections.abc import Iterable, Mapping
from functools import cache, partial

from estante.collection import Batch, Collection, Layer
from estante.collection.derived import DerivedDatabase
from estante.discourse.relevance import mention_terms, relevance_values
from estante.discourse.structure import structures
from estante.search.bm25 import Matches
from estante.search.query import Query, query_terms
from estante.search.ranking import Ranker
from estante.text.analyser import Phrase, analyser_for

_SCHEMA = """
CREATE TABLE relevance (
    shard INTEGER, term TEXT, doc INTEGER, value REAL NOT NULL, PRIMARY KEY (shard, term, doc)
) WITHOUT ROWID;
"""

_Rows = list[tuple[str, int, float]]


def by_relevance(
    collection: Collection,
    trees: Layer,
    ranker: Ranker,
    query: Query,
    added: Mapping[Phrase, float],
    count: int,
) -> Matches:
    """The matches ordered by Σ_t weight(t) · VR(t, d); equals keep their order by BM25."""
    analyser, matches = ranker.index.analyser, ranker.match(query, added, ranker.index.documents)
    terms = {**added, **dict.fromkeys(query_terms(query, analyser), 1.0)}
    weights = {" ".join(analyser.key(phrase)): weight for phrase, weight in terms.items()}
    version = f"{analyser.version} {trees.name} {trees.lineage}"
    of_shard = partial(_relevance, analyser.language)
    read = partial(collection.layers.map, of_shard, trees, doing="search.trees", cost=0.3)
    store = DerivedDatabase(collection, "relevance-index", version, _SCHEMA, lambda x: read(shards=x), _write)

    def sums(connection: sqlite3.Connection) -> dict[int, float]:
        values = dict.fromkeys(matches.best, 0.0)
        sql = "SELECT doc, value FROM shards CROSS JOIN relevance USING (shard) WHERE term = ?"
        for term, weight in weights.items():
            for key, value in connection.execute(sql, [term]):
                if key in values:
                    values[key] += weight * value
        return values

    values = store.read(sums)
    return Matches(matches.total, dict(sorted(values.items(), key=lambda item: -item[1])[:count]))


def _relevance(language: str, batch: Batch) -> _Rows:
    analyser = analyser_for(language)
    key_of = cache(lambda term: " ".join(analyser.key(analyser.tokens(term))))
    (table,) = batch.tables.values()
    rows: _Rows = []
    for doc, structure in zip(table["doc"].to_pylist(), structures(table), strict=True):
        keys = [dict.fromkeys(map(key_of, terms)) for terms in mention_terms(structure)]
        rows += [(term, doc, value) for term, value in relevance_values(structure, keys).items() if term]
    return sorted(rows)


def _write(connection: sqlite3.Connection, parts: Iterable[tuple[int, _Rows]]) -> None:
    for shard, rows in parts:
        connection.execute("DELETE FROM relevance WHERE shard = ?", [shard])
        connection.executemany("INSERT INTO relevance VALUES (?, ?, ?, ?)", ((shard, *row) for row in rows))
