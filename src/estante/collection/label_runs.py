"""Storing a sorting's labels, so that a kill leaves the earlier sorting whole and the new one resumable."""

import json
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from estante.collection.answers import Answers
from estante.collection.categories import StoredScheme
from estante.collection.database import AMONG, Database
from estante.collection.label import HIGHEST_CONFIDENCE, Label
from estante.collection.label_sql import RUN

#: Labels by their documents' keys, a transaction's worth at a time.
Batches = Iterable[Iterable[tuple[int, Label]]]


class LabelRuns:
    """A run is the labels of one sorting. The setting ``sorting`` names the run that holds."""

    def __init__(self, database: Database, scheme: StoredScheme, answers: Answers) -> None:
        self._database, self._scheme, self._answers = database, scheme, answers

    def lacking(self, stamp: str | None = None) -> set[int]:
        """The shards with a document that the sorting of this `stamp`, or the one that holds, has not met."""
        run = self._database.value(f"SELECT {RUN}") if stamp is None else self._run_of(stamp)
        labelled = "SELECT 1 FROM labels WHERE run = ? AND labels.key = documents.key"
        sql = f"SELECT DISTINCT shard FROM documents WHERE NOT EXISTS ({labelled})"
        return {shard for (shard,) in self._database.query(sql, [run])}

    def store(
        self,
        batches: Batches,
        summary: Mapping[str, Any],
        stamp: str | None = None,
        ids: Mapping[str, int] | None = None,
        guests: Iterable[int] = (),
    ) -> None:
        """Write a sorting a batch at a time. The earlier one holds until the last is in.

        A `stamp` stands for all that decides the labels: the last sorting begun goes on under its own.
        `ids` gives the category that each name stands for, if it may not be the one of that path today.
        """
        run = self._run_of(stamp) or self._begin(stamp)
        for batch in batches:
            self.insert(batch, ids, run)
        changed = self._changed(run) if self._database.setting("sorting") else None
        with self._database.transaction():
            self._scheme.host(guests)
            self._database.set("sorting", {**summary, "changed": changed, "run": run})
        self._drop_runs(but=run)

    def insert(
        self, labels: Iterable[tuple[int, Label]], ids: Mapping[str, int] | None, run: int | None = None
    ) -> None:
        """Give labels to the documents that lack one in a `run` or in the sorting that holds."""
        known = dict[str | None, int]([(None, 0), *(ids or {}).items()])

        def id_of(name: str | None) -> int:
            return known[name] if name in known else known.setdefault(name, self._scheme.id_for(name or ""))

        with self._database.transaction() as connection:
            run = run or self._database.value(f"SELECT {RUN}")
            rows = {key: (run, key, *_columns(label, id_of)) for key, label in labels}
            here = f"SELECT key FROM documents WHERE key {AMONG}"
            kept = [rows[key] for (key,) in self._database.query(here, [json.dumps(list(rows))])]
            connection.executemany("INSERT OR IGNORE INTO labels VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", kept)

    def amend(self, **values: Any) -> None:
        """Change what the sorting recorded about itself."""
        self._database.set("sorting", {**(self._database.setting("sorting") or {"run": 0}), **values})

    def abandon(self) -> None:
        """Keep a sorting that was cut short from being resumed."""
        self._database.set("sorting_begun", None)

    def settle_merges(self) -> None:
        """A doubt between two categories that are now one is no doubt, and leaves the head of the queue."""
        heir = "coalesce((SELECT merged_into FROM categories WHERE id = {0}), {0})".format
        self._database.query(
            "UPDATE labels SET runner_up = 0, runner_up_confidence = NULL, "
            f"confidence = min({HIGHEST_CONFIDENCE}, round(confidence + runner_up_confidence, 3)) "
            f"WHERE run = {RUN} AND category != 0 AND {heir('category')} = {heir('runner_up')}"
        )

    def _changed(self, run: int) -> int:
        """How many documents a run would move from the category that they show. No answered one moves."""
        tree = self._scheme.tree()
        moved = (
            "SELECT new.key, old.category, new.category FROM labels AS new CROSS JOIN labels AS old "
            f"WHERE new.run = ? AND old.run = {RUN} AND old.key = new.key AND old.category != new.category"
        )
        keys = {
            key for key, old, new in self._database.query(moved, [run]) if tree.heir(old) != tree.heir(new)
        }
        return len(keys.difference(self._answers.in_force(tree)))

    def _run_of(self, stamp: str | None) -> int | None:
        run, begun = self._database.setting("sorting_begun") or (None, None)
        return run if stamp is not None and stamp == begun else None

    def _begin(self, stamp: str | None) -> int:
        held: int = self._database.value(f"SELECT {RUN}")
        self.abandon()
        self._drop_runs(but=held)
        self._database.set("sorting_begun", [held + 1, stamp])
        return held + 1

    def _drop_runs(self, but: int) -> None:
        """Delete in slices, so that a correction never waits long."""
        for side in "<>":
            some = f"SELECT run, key FROM labels WHERE run {side} ? LIMIT 20000"
            while self._database.query(f"DELETE FROM labels WHERE (run, key) IN ({some}) RETURNING 1", [but]):
                pass


def _columns(label: Label, id_of: Callable[[str | None], int]) -> tuple[Any, ...]:
    ranked = id_of(label.category), label.confidence, id_of(label.runner_up), label.runner_up_confidence
    return *ranked, "\t".join(label.words), "\t".join(map(str, map(id_of, label.also))), label.flag
