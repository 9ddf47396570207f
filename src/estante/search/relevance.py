"""Ranking by the relevance value VR (Bossois 2010, equation 3.20), from an index of the discourse trees."""

import sqlite3
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache, partial

from estante.collection import Batch, Collection, Layer
from estante.collection.derived import DerivedDatabase
from estante.discourse.relevance import mention_terms, relevance_values
from estante.discourse.structure import structures
from estante.language.models import Language
from estante.search.matches import Matches
from estante.search.query import Query, query_terms
from estante.search.reader import Index, analysis_version
from estante.text.analyser import Analyser, Phrase, analysers_for

_SCHEMA = """
CREATE TABLE relevance (
    shard INTEGER, term TEXT, doc INTEGER, value REAL NOT NULL, PRIMARY KEY (shard, term, doc)
) WITHOUT ROWID;
"""

_Rows = list[tuple[str, int, float]]


def term_weights(query: Query, added: Mapping[Phrase, float], analyser: Analyser) -> dict[str, float]:
    """The weight of each term of a query, by its key in the index of trees."""
    terms = {**added, **dict.fromkeys(query_terms(query, analyser), 1.0)}
    return {" ".join(analyser.key(phrase)): weight for phrase, weight in terms.items()}


def by_relevance(
    collection: Collection,
    trees: Layer,
    index: Index,
    matches: Matches,
    weights: Mapping[str, float],
    count: int,
) -> Matches:
    """All the `matches` ordered by Σ_t weight(t) · VR(t, d); equals keep their order by BM25."""
    version = f"{analysis_version(index.language)} {trees.name} {trees.lineage}"
    of_shard = partial(_relevance, index.language)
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
    return replace(matches, best=dict(sorted(values.items(), key=lambda item: -item[1])[:count]))


def _relevance(language: Language, batch: Batch) -> _Rows:
    analysers = analysers_for(language.code, language.others)
    key_of = cache(lambda code, term: " ".join(analysers[code].key(analysers[code].tokens(term))))
    codes = dict(zip(batch.keys, language.codes(batch.texts), strict=True))
    (table,) = batch.tables.values()
    rows: _Rows = []
    for doc, structure in zip(table["doc"].to_pylist(), structures(table), strict=True):
        keys = [
            dict.fromkeys(key_of(codes[doc], term) for term in terms) for terms in mention_terms(structure)
        ]
        rows += [(term, doc, value) for term, value in relevance_values(structure, keys).items() if term]
    return sorted(rows)


def _write(connection: sqlite3.Connection, parts: Iterable[tuple[int, _Rows]]) -> None:
    for shard, rows in parts:
        connection.execute("DELETE FROM relevance WHERE shard = ?", [shard])
        connection.executemany("INSERT INTO relevance VALUES (?, ?, ?, ?)", ((shard, *row) for row in rows))
