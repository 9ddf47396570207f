"""An audit's frame, which is every document that it could draw, and the answers to those that it drew.

Both hang on documents' ids, as other answers do: they outlast an edit, and are set aside with their text.
"""

import json
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from estante.collection import Collection
from estante.collection.answers import Answer, decode
from estante.collection.database import AMONG
from estante.collection.label_sql import UNANSWERED, WITH_LABELS

PLAN_SETTING = "audit"
#: The band of a document that had an example or a correction when its wave was framed. It is never drawn.
_KNOWN = -1
_FRAME = f"audit_frame AS f CROSS JOIN documents USING (id) {WITH_LABELS}"


class Drawn(NamedTuple):
    """A document of the sample. Categories are ids, and 0 is none."""

    id: str
    key: int
    wave: int
    band: int
    drawn_label: int
    label: int
    confidence: float
    taught: bool
    #: The answer's number, or None while there is none.
    number: int | None
    #: None for "cannot tell".
    answer: Answer | None


class Audits:
    """Reads and writes a collection's audit. Writing is done inside the caller's transaction."""

    def __init__(self, collection: Collection) -> None:
        self._database = collection.database
        self._query = collection.database.query

    @property
    def plan(self) -> dict[str, Any] | None:
        """The ``seed``, the count of ``waves``, and the ``categories``' ids by their paths when it began."""
        plan: dict[str, Any] | None = self._database.setting(PLAN_SETTING)
        return plan

    @property
    def seed(self) -> int | None:
        return (self.plan or {}).get("seed")

    def begin(self, seed: int, categories: Mapping[str, int]) -> None:
        """Put a new audit in the place of the last, whose answers stay."""
        self._query("DELETE FROM audit_frame")
        self._query("DELETE FROM set_aside WHERE home = 'audit_frame'")
        self._database.set(PLAN_SETTING, {"seed": seed, "waves": 0, "categories": categories})

    @property
    def offered(self) -> dict[str, int]:
        """The category that each path stood for in the last table that offered it."""
        plan = self.plan or {}
        return {**plan.get("categories", {}), **plan.get("offered", {})}

    def offer(self, categories: Mapping[str, int]) -> None:
        with self._database.transaction():
            if plan := self.plan:
                self._database.set(PLAN_SETTING, plan | {"offered": {**self.offered, **categories}})

    def unframed(self) -> list[tuple[str, int, float]]:
        """The id, label and confidence of each document that has no answer and that no draw has met."""
        confidence = "iif(category, confidence, category NOT NULL AND confidence IS NULL)"  # 1 for no words
        return self._query(
            f"SELECT id, coalesce(category, 0), coalesce({confidence}, 0) FROM documents {WITH_LABELS} "
            f"WHERE {UNANSWERED} AND id NOT IN (SELECT id FROM audit_frame WHERE band != {_KNOWN}) "
            "ORDER BY position"
        )

    def add_wave(self, rows: Iterable[tuple[str, int, int, float]]) -> None:
        """Bring documents into the frame: id, band, label and priority."""
        plan = self.plan or {}
        with self._database.transaction() as connection:
            sql = f"REPLACE INTO audit_frame VALUES (?, {plan['seed']:d}, {plan['waves']:d}, ?, ?, ?, 0)"
            connection.executemany(sql, sorted(rows))
            self._database.set(PLAN_SETTING, plan | {"waves": plan["waves"] + 1})

    def frame_known(self) -> None:
        """Put the answered documents that no draw has met in the last wave: they count when it does."""
        plan = self.plan or {}
        sql = f"INSERT OR IGNORE INTO audit_frame SELECT id, ?, ?, {_KNOWN}, 0, 0, 0 FROM answers"
        self._query(sql, [plan["seed"], plan["waves"] - 1])

    def draw(self, count: int) -> None:
        next_ones = (
            f"SELECT id FROM audit_frame WHERE NOT drawn AND band != {_KNOWN} ORDER BY priority LIMIT ?"
        )
        self._query(f"UPDATE audit_frame SET drawn = 1 WHERE id IN ({next_ones})", [count])

    def sample(self) -> list[Drawn]:
        """In the order of the draw."""
        rows = self._query(
            "SELECT f.id, documents.key, wave, band, f.category, coalesce(labels.category, 0), "
            "coalesce(confidence, 0), f.id IN (SELECT id FROM answers), number, categories, undecided "
            f"FROM {_FRAME} LEFT JOIN audit_answers AS a ON a.id = f.id AND a.seed = f.seed "
            "WHERE drawn ORDER BY priority"
        )
        return [Drawn._make([*row[:-2], decode(row[-2]) if row[-1] == 0 else None]) for row in rows]

    def strata(self) -> list[tuple[int, int, int, int, int]]:
        """Wave, band and label at the draw, with their documents and those of them that have taught since."""
        counts = f"count(*), count(*) - sum({UNANSWERED})"
        sql = f"SELECT wave, band, category, {counts} FROM audit_frame WHERE band != {_KNOWN}"
        return self._query(f"{sql} GROUP BY 1, 2, 3")

    def confidences(self, waves: Iterable[int]) -> dict[float, int]:
        """The documents of these waves that have a label and no answer, by their confidence."""
        among = f"wave {AMONG} AND labels.category AND {UNANSWERED}"
        sql = f"SELECT confidence, count(*) FROM {_FRAME} WHERE band != {_KNOWN} AND {among} GROUP BY 1"
        return dict(self._query(sql, [json.dumps(list(waves))]))

    def known(self, waves: Iterable[int]) -> list[tuple[Answer, int]]:
        """The examples and corrections of these waves' documents that were never to be drawn, counted."""
        among = f"band = {_KNOWN} AND wave {AMONG}"
        sql = f"SELECT categories, count(*) FROM answers JOIN audit_frame USING (id) WHERE {among} GROUP BY 1"
        rows = self._query(sql, [json.dumps(list(waves))])
        return [(decode(answer), count) for answer, count in rows]

    def answer(self, document_id: str, answer: Answer | None) -> int:
        """Record an answer in the place of the document's last, and return its number."""
        values = [document_id, self.seed, json.dumps(answer or ()), answer is None]
        same = "id = ? AND seed = ? AND categories = ? AND undecided = ?"
        insert = "REPLACE INTO audit_answers (id, seed, categories, undecided) VALUES (?, ?, ?, ?)"
        number = self._database.value(f"SELECT number FROM audit_answers WHERE {same}", values)
        return int(number or self._database.value(f"{insert} RETURNING number", values))

    def undo(self, number: int) -> bool:
        return bool(self._query("DELETE FROM audit_answers WHERE number = ? RETURNING 1", [number]))

    def answers(self) -> list[list[Any]]:
        """Those of every audit, oldest first: id, seed, categories, whether undecided, and time."""
        rows = self._query("SELECT id, seed, categories, undecided, time FROM audit_answers ORDER BY number")
        return [[id_, seed, decode(answer), *rest] for id_, seed, answer, *rest in rows]
