"""The pairs of terms put before judges, and their verdicts. A write is on disk when its call returns."""

from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass

from estante.collection.database import Database
from estante.formats.judgements import SIMILAR, Judgement, Proposal

_OWN = "judge = ? AND term = ?"


@dataclass(frozen=True, slots=True)
class Decision:
    """What most judges said of a pair, whichever of its terms was the key term."""

    term: str
    related: str
    term_label: str
    related_label: str
    similar: bool


class Judgements:
    """Reads and writes a collection's judging study. Terms are named by their keys."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def propose(self, proposals: Iterable[Proposal]) -> None:
        """Add to the pool. A method's list for a term, once there, stays as the judges first saw it."""
        with self._database.transaction() as connection:
            listed = set(connection.execute("SELECT term, method FROM proposals"))
            fresh = [astuple(each) for each in proposals if (each.term, each.method) not in listed]
            connection.executemany("INSERT OR IGNORE INTO proposals VALUES (?, ?, ?, ?, ?, ?)", fresh)

    def withdraw(self, term: str) -> bool:
        """Take a key term out of the pool, unless someone has judged it."""
        unjudged = "term = ?1 AND NOT EXISTS (SELECT 1 FROM judgements WHERE term = ?1)"
        return bool(self._database.query(f"DELETE FROM proposals WHERE {unjudged} RETURNING 1", [term]))

    def proposals(self, term: str | None = None) -> list[Proposal]:
        """The pool of one key term, or of all."""
        sql = "SELECT * FROM proposals WHERE ?1 IS NULL OR term = ?1 ORDER BY term, related, method"
        return [Proposal(*row) for row in self._database.query(sql, [term])]

    def judgements(self, judge: str | None = None) -> list[Judgement]:
        """The verdicts of one judge, or of all."""
        rows = self._database.query(
            "SELECT judge, term, related, verdict, rank, comment FROM judgements "
            "WHERE ?1 IS NULL OR judge = ?1 ORDER BY term, related, judge",
            [judge],
        )
        return [Judgement(*row) for row in rows]

    def judges(self) -> list[str]:
        return [
            judge for (judge,) in self._database.query("SELECT DISTINCT judge FROM judgements ORDER BY 1")
        ]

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

    def decided(self) -> list[Decision]:
        """The pairs with more verdicts one way than the other, those that the judges ranked best first."""
        rows = self._database.query(
            "SELECT term, related, term_label, related_label, "
            "sum(verdict = 'similar') - sum(verdict = 'not similar') AS balance FROM judgements JOIN "
            "(SELECT term, related, term_label, related_label FROM proposals GROUP BY 1, 2) "
            "USING (term, related) GROUP BY min(term, related), max(term, related) "
            "HAVING balance ORDER BY avg(rank), term, related"
        )
        return [
            Decision(term, related, label, other, balance > 0)
            for term, related, label, other, balance in rows
        ]

    def _renumber(self, judge: str, term: str, first: Sequence[str]) -> None:
        query = self._database.query
        sql = f"SELECT related FROM judgements WHERE {_OWN} AND verdict = ? ORDER BY rank NULLS LAST"
        similar = [related for (related,) in query(sql, [judge, term, SIMILAR])]
        query(f"UPDATE judgements SET rank = NULL WHERE {_OWN}", [judge, term])
        for rank, related in enumerate(dict.fromkeys(key for key in (*first, *similar) if key in similar), 1):
            query(
                f"UPDATE judgements SET rank = ? WHERE {_OWN} AND related = ?", [rank, judge, term, related]
            )
