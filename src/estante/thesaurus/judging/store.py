"""A study's pairs, verdicts and comments, and the reviews of links. A write is on disk when it returns."""

import json
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import astuple, dataclass
from operator import itemgetter
from typing import Any

from estante.collection.database import Database
from estante.thesaurus.judging.model import (
    AS_BUILT,
    REVIEW,
    REVIEWING,
    SIMILAR,
    JudgedPool,
    Judgement,
    Proposal,
    Vote,
)

_OWN = "judge = ? AND term = ?"
_OWN_PAIR = f"{_OWN} AND related = ?"
_TABLES = {
    "proposals": ("term", "related", "method", "rank", "term_label", "related_label"),
    "judgements": ("judge", "term", "related", "verdict", "rank", "time"),
    "comments": ("judge", "term", "related", "comment", "time"),
    "reviews": ("judge", "term", "related", "term_label", "related_label", "verdict", "relation", "time"),
}
_ANSWERS = ("judgements", "comments", "reviews")
#: The pooled pairs that someone has judged or commented on.
_ANSWERED = "SELECT term, related FROM judgements UNION SELECT term, related FROM comments"


@dataclass(frozen=True, slots=True)
class Review:
    """What one person said of a link, outside any study: ``similar`` or ``not similar``."""

    judge: str
    term: str
    related: str
    term_label: str
    related_label: str
    verdict: str
    #: The type that they saw: what `related` is to `term`.
    relation: str = ""


class Judgements:
    """Reads and writes a collection's judging study. Terms are named by their keys."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def count(self) -> int:
        """The verdicts and the reviews."""
        return int(self._database.value("SELECT (SELECT count(*) FROM judgements) + count(*) FROM reviews"))

    def rows(self) -> dict[str, list[dict[str, Any]]]:
        """The tables as an export keeps them."""
        found = {}
        for table, columns in _TABLES.items():
            rows = self._database.query(f"SELECT {', '.join(columns)} FROM {table} ORDER BY 1, 2, 3")
            found[table] = [dict(zip(columns, row, strict=True)) for row in rows]
        return found

    def restore(self, rows: Mapping[str, Any]) -> None:
        """Bring in what `rows` gave, inside the caller's transaction. What is here already stays."""
        rows = _current(rows)
        for table, columns in _TABLES.items():
            values = ", ".join("?" * len(columns))
            sql = f"INSERT OR IGNORE INTO {table} ({', '.join(columns)}) VALUES ({values})"
            for row in rows[table]:
                self._database.query(sql, [row[column] for column in columns])

    def lacking(self, rows: Mapping[str, Any]) -> int:
        """How many of the verdicts, comments and reviews in what `rows` gave have no counterpart here."""
        rows, own, key = _current(rows), self.rows(), itemgetter("judge", "term", "related")
        return sum(len({*map(key, rows[table])} - {*map(key, own[table])}) for table in _ANSWERS)

    def study(self) -> JudgedPool:
        """The blind study."""
        remarks = self._database.query(
            "SELECT judge, term, related, '', NULL, comment FROM comments "
            "WHERE (judge, term, related) NOT IN (SELECT judge, term, related FROM judgements)"
        )
        return JudgedPool(self.proposals(), self.judgements(), [Judgement(*row) for row in remarks])

    def everything(self) -> JudgedPool:
        """The study with the reviews among it, as one table shows them."""
        study, reviews = self.study(), self.reviews()
        pairs = {(x.term, x.related): (x.term_label, x.related_label) for x in reviews}
        proposals = [*study.proposals, *(Proposal(*x, REVIEW, 1, *labels) for x, labels in pairs.items())]
        proposals.sort(key=lambda each: (each.term, each.related, each.method))
        verdicts = [Judgement(x.judge + REVIEWING, x.term, x.related, x.verdict) for x in reviews]
        return JudgedPool(proposals, [*study.judgements, *verdicts], study.remarks)

    def propose(self, proposals: Iterable[Proposal]) -> None:
        """Add to the pool. What is there stays as the judges first saw it."""
        with self._database.transaction() as connection:
            sql = "INSERT OR IGNORE INTO proposals VALUES (?, ?, ?, ?, ?, ?)"
            connection.executemany(sql, map(astuple, proposals))

    def withdraw(self, term: str) -> bool:
        """Take a key term out of the pool, unless someone has judged it or commented on it."""
        answered = f"SELECT term FROM ({_ANSWERED})"
        sql = f"DELETE FROM proposals WHERE term = ? AND term NOT IN ({answered}) RETURNING 1"
        return bool(self._database.query(sql, [term]))

    def withdraw_labels(self, labels: Set[str]) -> list[str]:
        """Drop the unanswered pairs that have any of these labels; return those that people's work keeps."""
        listed, among = [json.dumps(sorted(labels))], "IN (SELECT value FROM json_each(?1))"
        named = f"(term_label {among} OR related_label {among})"
        sql = f"DELETE FROM proposals WHERE {named} AND (term, related) NOT IN ({_ANSWERED})"
        self._database.query(sql, listed)
        return sorted(labels & self.labels())

    def labels(self) -> set[str]:
        select = "SELECT term_label, related_label FROM"
        pairs = self._database.query(f"{select} proposals UNION {select} reviews")
        return {label for pair in pairs for label in pair}

    def proposals(self, term: str | None = None) -> list[Proposal]:
        """What the study puts before the judges, for one key term or for all."""
        sql = "SELECT * FROM proposals WHERE ?1 IS NULL OR term = ?1 ORDER BY term, related, method"
        return [Proposal(*row) for row in self._database.query(sql, [term])]

    def judgements(self, judge: str | None = None) -> list[Judgement]:
        """The verdicts of one judge, or of all."""
        rows = self._database.query(
            "SELECT judge, term, related, verdict, rank, coalesce(comment, '') "
            "FROM judgements LEFT JOIN comments USING (term, related, judge) "
            "WHERE ?1 IS NULL OR judge = ?1 ORDER BY term, related, judge",
            [judge],
        )
        return [Judgement(*row) for row in rows]

    def comments(self, judge: str, term: str) -> dict[str, str]:
        """A judge's comments on a key term's neighbours, by their keys."""
        return dict(
            self._database.query(f"SELECT related, comment FROM comments WHERE {_OWN}", [judge, term])
        )

    def people(self) -> list[str]:
        """Everyone who has judged, commented or reviewed."""
        sql = " UNION ".join(f"SELECT judge FROM {table}" for table in _ANSWERS)
        return [judge for (judge,) in self._database.query(f"{sql} ORDER BY 1")]

    def reviews(self) -> list[Review]:
        select = "SELECT judge, term, related, term_label, related_label, verdict, relation FROM reviews"
        return [Review(*row) for row in self._database.query(f"{select} ORDER BY term, related, judge")]

    def replace_reviews(self, old: Iterable[Review], new: Iterable[Review]) -> None:
        """Take back some reviews and record others, all or none."""
        with self._database.transaction() as connection:
            connection.executemany(f"DELETE FROM reviews WHERE {_OWN_PAIR}", [astuple(x)[:3] for x in old])
            sql = "REPLACE INTO reviews VALUES (?, ?, ?, ?, ?, ?, CURRENT_TIMESTAMP, ?)"
            connection.executemany(sql, map(astuple, new))

    def record(self, judge: str, term: str, related: str, verdict: str, comment: str | None) -> None:
        """A newly similar term goes last in the judge's order; without a comment, the earlier one stays."""
        with self._database.transaction() as connection:
            connection.execute(
                "INSERT INTO judgements (judge, term, related, verdict) VALUES (?1, ?2, ?3, ?4) "
                "ON CONFLICT DO UPDATE SET verdict = ?4, time = CURRENT_TIMESTAMP",
                [judge, term, related, verdict],
            )
            self._renumber(judge, term, [])
            if comment is not None:
                self._set_comment(judge, term, related, comment)

    def clear(self, judge: str, term: str, related: str) -> None:
        """Take a verdict back. Its comment stays."""
        with self._database.transaction():
            self._database.query(f"DELETE FROM judgements WHERE {_OWN_PAIR}", [judge, term, related])
            self._renumber(judge, term, [])

    def work(self) -> dict[str, tuple[int, ...]]:
        """How many verdicts, comments and reviews each person has."""
        sql = "SELECT judge, count(*) FROM {} GROUP BY 1"
        counts = [dict(self._database.query(sql.format(table))) for table in _ANSWERS]
        return {judge: tuple(each.get(judge, 0) for each in counts) for judge in self.people()}

    def disagreements(self, judge: str, other: str) -> int:
        """On how many pairs two people gave different verdicts, or different reviews."""
        sql = (
            "SELECT count(*) FROM {0} AS a JOIN {0} AS b USING (term, related) "
            "WHERE a.judge = ? AND b.judge = ? AND a.verdict != b.verdict"
        )
        return sum(self._database.value(sql.format(x), [judge, other]) for x in ("judgements", "reviews"))

    def rename(self, judge: str, name: str) -> None:
        """Put a person's work under another name. On a pair that both have, the comments are joined."""
        query = self._database.query
        with self._database.transaction():
            sql = "SELECT term, related, comment FROM comments WHERE judge = ?"
            for term, related, comment in query(sql, [judge]):
                stored = self.comments(name, term).get(related, "")
                self._set_comment(name, term, related, _merged(stored, "", comment))
            for table in _ANSWERS:
                query(f"UPDATE OR IGNORE {table} SET judge = ? WHERE judge = ?", [name, judge])
            self.remove(judge)
            for (term,) in query("SELECT DISTINCT term FROM judgements WHERE judge = ?", [name]):
                self._renumber(name, term, [])

    def remove(self, judge: str) -> None:
        """Delete a person's verdicts, comments and reviews."""
        with self._database.transaction():
            for table in _ANSWERS:
                self._database.query(f"DELETE FROM {table} WHERE judge = ?", [judge])

    def comment(self, judge: str, term: str, related: str, comment: str, seen: str | None) -> None:
        """Store a comment. If it is an edit of the text `seen`, what was written since then stays."""
        with self._database.transaction():
            if seen is not None:
                comment = _merged(self.comments(judge, term).get(related, ""), seen, comment)
            self._set_comment(judge, term, related, comment)

    def order(self, judge: str, term: str, related: Sequence[str]) -> None:
        """Put these similar terms first, in this order; the other similar ones follow as they were."""
        with self._database.transaction():
            self._renumber(judge, term, related)

    def votes(self) -> list[Vote]:
        """The study's verdicts and the reviews."""
        pair = "judge, term, related, term_label, related_label, verdict"
        rows = self._database.query(
            f"SELECT {pair}, 0, '', rank FROM judgements JOIN "
            "(SELECT term, related, term_label, related_label FROM proposals GROUP BY 1, 2) "
            f"USING (term, related) UNION ALL SELECT {pair}, 1, relation, NULL FROM reviews"
        )
        return [Vote(*row) for row in rows]

    def _set_comment(self, judge: str, term: str, related: str, comment: str) -> None:
        self._database.query(f"DELETE FROM comments WHERE {_OWN_PAIR}", [judge, term, related])
        if comment:
            sql = "INSERT INTO comments (judge, term, related, comment) VALUES (?, ?, ?, ?)"
            self._database.query(sql, [judge, term, related, comment])

    def _renumber(self, judge: str, term: str, first: Sequence[str]) -> None:
        query = self._database.query
        sql = f"SELECT related FROM judgements WHERE {_OWN} AND verdict = ? ORDER BY rank NULLS LAST"
        similar = [related for (related,) in query(sql, [judge, term, SIMILAR])]
        query(f"UPDATE judgements SET rank = NULL WHERE {_OWN}", [judge, term])
        for rank, related in enumerate(dict.fromkeys(key for key in (*first, *similar) if key in similar), 1):
            query(f"UPDATE judgements SET rank = ? WHERE {_OWN_PAIR}", [rank, judge, term, related])


def _merged(stored: str, seen: str, edited: str) -> str:
    """`edited` in the place of `seen`. What someone else stored meanwhile stays, on the lines above it."""
    stored = stored.replace("\r\n", "\n")  # as a browser shows it
    if stored == seen or edited.startswith(stored):
        return edited
    if edited == seen or stored.endswith(f"\n{edited}"):
        return stored
    return "\n".join([stored.removesuffix(f"\n{seen}"), edited]).strip()


def _current(rows: Mapping[str, Any]) -> Mapping[str, Any]:
    """A manifest of any format. Its reviews get the type that `format_3_thesaurus.sql` gives a database's."""
    relation = AS_BUILT if len(rows.get("settings", {}).get("thesauri", ())) <= 1 else ""
    rows = _with_reviews(rows)
    return {**rows, "reviews": [{"relation": relation, **each} for each in rows["reviews"]]}


def _with_reviews(rows: Mapping[str, Any]) -> Mapping[str, Any]:
    """In an export of format 1 a comment is part of its verdict, and reviews are as in `everything`."""
    if "reviews" in rows:
        return rows
    labels = {(x["term"], x["related"]): x for x in rows["proposals"] if x["method"] == REVIEW}
    verdicts = [x for x in rows["judgements"] if not str(x["judge"]).endswith(REVIEWING)]
    reviews = [
        {**labels[x["term"], x["related"]], **x, "judge": x["judge"].removesuffix(REVIEWING)}
        for x in rows["judgements"]
        if str(x["judge"]).endswith(REVIEWING)
    ]
    return {
        "proposals": [x for x in rows["proposals"] if x["method"] != REVIEW],
        "judgements": verdicts,
        "comments": [x for x in verdicts if x["comment"]],
        "reviews": reviews,
    }
