"""The pairs of terms put before judges, and their verdicts. A write is on disk when its call returns."""

import json
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import astuple, dataclass
from typing import Any

from estante.collection.database import Database
from estante.thesaurus.judging.model import REVIEW, REVIEWING, SIMILAR, JudgedPool, Judgement, Proposal

_BLIND = f"judge NOT GLOB '*{REVIEWING}'"
_OWN = "judge = ? AND term = ?"
_PAIR = "term = ?1 AND related = ?2"
_TABLES = {
    "proposals": ("term", "related", "method", "rank", "term_label", "related_label"),
    "judgements": ("judge", "term", "related", "verdict", "rank", "comment", "time"),
}


@dataclass(frozen=True, slots=True)
class MajorityVerdict:
    """What most judges said of a pair, whichever of its terms was the key term."""

    term: str
    related: str
    term_label: str
    related_label: str
    similar: bool


@dataclass(frozen=True, slots=True)
class Review:
    """What one person said of a link, outside any study: ``similar`` or ``not similar``."""

    judge: str
    term: str
    related: str
    term_label: str
    related_label: str
    verdict: str


class Judgements:
    """Reads and writes a collection's judging study. Terms are named by their keys."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def count(self) -> int:
        """The verdicts and the reviews."""
        return int(self._database.value("SELECT count(*) FROM judgements"))

    def rows(self) -> dict[str, list[dict[str, Any]]]:
        """Both tables as an export keeps them."""
        found = {}
        for table, columns in _TABLES.items():
            rows = self._database.query(f"SELECT {', '.join(columns)} FROM {table} ORDER BY 1, 2, 3")
            found[table] = [dict(zip(columns, row, strict=True)) for row in rows]
        return found

    def restore(self, rows: Mapping[str, Any]) -> None:
        """Bring in what `rows` gave, inside the caller's transaction. What is here already stays."""
        for table, columns in _TABLES.items():
            values = ", ".join("?" * len(columns))
            sql = f"INSERT OR IGNORE INTO {table} ({', '.join(columns)}) VALUES ({values})"
            for row in rows[table]:
                self._database.query(sql, [row[column] for column in columns])

    def everything(self) -> JudgedPool:
        """The study and the reviews."""
        return JudgedPool(self.proposals(), self.judgements())

    def propose(self, proposals: Iterable[Proposal]) -> None:
        """Add to the pool. A method's list for a term, once there, stays as the judges first saw it."""
        with self._database.transaction() as connection:
            listed = set(connection.execute("SELECT term, method FROM proposals"))
            fresh = [astuple(each) for each in proposals if (each.term, each.method) not in listed]
            connection.executemany("INSERT OR IGNORE INTO proposals VALUES (?, ?, ?, ?, ?, ?)", fresh)

    def withdraw(self, term: str) -> bool:
        """Take a key term out of the pool, unless someone has judged it."""
        judged = f"EXISTS (SELECT 1 FROM judgements WHERE term = ?1 AND {_BLIND})"
        sql = f"DELETE FROM proposals WHERE term = ?1 AND method != ?2 AND NOT {judged} RETURNING 1"
        return bool(self._database.query(sql, [term, REVIEW]))

    def withdraw_labels(self, labels: Set[str]) -> list[str]:
        """Drop the unjudged pairs that have any of these labels; return those that judged pairs keep."""
        listed, among = [json.dumps(sorted(labels))], "IN (SELECT value FROM json_each(?1))"
        named = f"(term_label {among} OR related_label {among})"
        judged = "(term, related) IN (SELECT term, related FROM judgements)"
        self._database.query(f"DELETE FROM proposals WHERE {named} AND NOT {judged}", listed)
        return sorted(labels & self.labels())

    def labels(self) -> set[str]:
        sql = "SELECT term_label FROM proposals UNION SELECT related_label FROM proposals"
        return {label for (label,) in self._database.query(sql)}

    def pool(self, term: str | None = None) -> list[Proposal]:
        """What the study puts before the judges, for one key term or for all."""
        return [each for each in self.proposals(term) if each.method != REVIEW]

    def proposals(self, term: str | None = None) -> list[Proposal]:
        """The pooled and the reviewed pairs of one term, or of all."""
        sql = "SELECT * FROM proposals WHERE ?1 IS NULL OR term = ?1 ORDER BY term, related, method"
        return [Proposal(*row) for row in self._database.query(sql, [term])]

    def judgements(self, judge: str | None = None) -> list[Judgement]:
        """The verdicts of one judge, or of all."""
        select = "SELECT judge, term, related, verdict, rank, comment FROM judgements"
        sql = f"{select} WHERE ?1 IS NULL OR judge = ?1 ORDER BY term, related, judge"
        return [Judgement(*row) for row in self._database.query(sql, [judge])]

    def people(self) -> list[str]:
        """The judges and the reviewers."""
        rows = self._database.query("SELECT DISTINCT judge FROM judgements ORDER BY 1")
        return [judge.removesuffix(REVIEWING) for (judge,) in rows]

    def reviews(self) -> list[Review]:
        rows = self._database.query(
            "SELECT judge, term, related, term_label, related_label, verdict FROM judgements JOIN proposals "
            f"USING (term, related) WHERE method = ? AND NOT {_BLIND} ORDER BY term, related, judge",
            [REVIEW],
        )
        return [Review(judge.removesuffix(REVIEWING), *rest) for judge, *rest in rows]

    def replace_reviews(self, old: Iterable[Review], new: Iterable[Review]) -> None:
        """Take back some reviews and record others, all or none. A pair that nobody reviews is forgotten."""
        query = self._database.query
        alone = f"NOT EXISTS (SELECT 1 FROM judgements WHERE {_PAIR} AND NOT {_BLIND})"
        with self._database.transaction():
            for each in old:
                pair = [each.term, each.related]
                query(f"DELETE FROM judgements WHERE {_PAIR} AND judge = ?3", [*pair, each.judge + REVIEWING])
                query(f"DELETE FROM proposals WHERE {_PAIR} AND method = ?3 AND {alone}", [*pair, REVIEW])
            for each in new:
                judge, *pair, label, other, verdict = astuple(each)
                query("REPLACE INTO proposals VALUES (?, ?, ?, 1, ?, ?)", [*pair, REVIEW, label, other])
                sql = "REPLACE INTO judgements (judge, term, related, verdict) VALUES (?, ?, ?, ?)"
                query(sql, [judge + REVIEWING, *pair, verdict])

    def record(self, judge: str, term: str, related: str, verdict: str, comment: str | None) -> None:
        """A newly similar term goes last in the judge's order; without a comment, the earlier one stays."""
        with self._database.transaction() as connection:
            connection.execute(
                "INSERT INTO judgements (judge, term, related, verdict, comment) "
                "VALUES (?1, ?2, ?3, ?4, coalesce(?5, '')) ON CONFLICT DO UPDATE "
                "SET verdict = ?4, comment = coalesce(?5, comment), time = CURRENT_TIMESTAMP",
                [judge, term, related, verdict, comment],
            )
            self._renumber(judge, term, [])

    def order(self, judge: str, term: str, related: Sequence[str]) -> None:
        """Put these similar terms first, in this order; the other similar ones follow as they were."""
        with self._database.transaction():
            self._renumber(judge, term, related)

    def decided(self) -> list[MajorityVerdict]:
        """The pairs with more verdicts one way than the other, those that the judges ranked best first.

        Someone's review of a pair counts in place of their verdicts on it in the study.
        """
        rows = self._database.query(
            "SELECT term, related, term_label, related_label, "
            "sum(verdict = 'similar') - sum(verdict = 'not similar') AS balance FROM judgements JOIN "
            "(SELECT term, related, term_label, related_label FROM proposals GROUP BY 1, 2) "
            "USING (term, related) WHERE NOT EXISTS (SELECT 1 FROM judgements AS later "
            "WHERE later.judge = judgements.judge || ? "
            "AND later.term IN (judgements.term, judgements.related) "
            "AND later.related IN (judgements.term, judgements.related)) "
            "GROUP BY min(term, related), max(term, related) "
            "HAVING balance ORDER BY avg(rank) NULLS LAST, term, related",
            [REVIEWING],
        )
        return [MajorityVerdict(term, related, a, b, balance > 0) for term, related, a, b, balance in rows]

    def vetoed(self) -> set[tuple[str, str]]:
        """The pairs that any one judge called not similar, by their keys and again by their labels.

        The thesaurus goes by the majority. A query is stricter: a wrong term costs more than a missing one.
        """
        rejected = "SELECT term, related FROM judgements WHERE verdict = 'not similar'"
        labelled = f"SELECT term_label, related_label FROM proposals WHERE (term, related) IN ({rejected})"
        return set(self._database.query(f"{rejected} UNION {labelled}"))

    def _renumber(self, judge: str, term: str, first: Sequence[str]) -> None:
        query = self._database.query
        sql = f"SELECT related FROM judgements WHERE {_OWN} AND verdict = ? ORDER BY rank NULLS LAST"
        similar = [related for (related,) in query(sql, [judge, term, SIMILAR])]
        query(f"UPDATE judgements SET rank = NULL WHERE {_OWN}", [judge, term])
        for rank, related in enumerate(dict.fromkeys(key for key in (*first, *similar) if key in similar), 1):
            sql = f"UPDATE judgements SET rank = ? WHERE {_OWN} AND related = ?"
            query(sql, [rank, judge, term, related])
