"""The categories that a sorting gave, and people's corrections, which always come first."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from estante.collection.database import Database

_CORRECTIONS = "SELECT id, category, max(number) FROM corrections GROUP BY id"
_FIELDS = "id, category, confidence, runner_up, runner_up_confidence, words, also"
#: Read within each statement, since another process may finish a sorting between two.
_RUN = "coalesce((SELECT json_extract(value, '$.run') FROM settings WHERE name = 'sorting'), 0)"
_WITH_LABELS = f"LEFT JOIN labels ON run = {_RUN} AND labels.key = documents.key"
#: Drops a text's label from the sorting that holds, the one before it and the one under way.
FORGET_KEY = f"DELETE FROM labels WHERE key = ? AND run IN ({_RUN} - 1, {_RUN}, {_RUN} + 1)"

_Batches = Iterable[Iterable[tuple[int, "Label"]]]


@dataclass(frozen=True, slots=True)
class Label:
    """One document's category; None when it is empty or fits none."""

    id: str
    category: str | None
    #: The chance that the category is right: 1 for a correction, None for an empty document.
    confidence: float | None = None
    runner_up: str | None = None
    runner_up_confidence: float | None = None
    #: The words that weighed most for the category.
    words: tuple[str, ...] = ()
    #: The further categories of a multi-label sorting.
    also: tuple[str, ...] = ()
    corrected: bool = False

    def as_given(self, category: str | None) -> "Label":
        """This document's label once a person has given its category."""
        words = self.words if category == self.category else ()
        return Label(self.id, category, 1.0, words=words, corrected=True)


class Labels:
    """Reads and writes a collection's labels."""

    def __init__(self, database: Database) -> None:
        self._database = database

    @property
    def sorting(self) -> dict[str, Any] | None:
        """What the last finished sorting recorded about itself."""
        return self._database.setting("sorting")

    def lacking(self, stamp: str) -> set[int]:
        """The shards with a document that the sorting of this `stamp` has yet to label."""
        labelled = "SELECT 1 FROM labels WHERE run = ? AND labels.key = documents.key"
        sql = f"SELECT DISTINCT shard FROM documents WHERE NOT EXISTS ({labelled})"
        return {shard for (shard,) in self._database.query(sql, [self._run_of(stamp)])}

    def store(self, batches: _Batches, summary: Mapping[str, Any], stamp: str | None = None) -> None:
        """Write a sorting by (key, label), a batch at a time. The earlier one holds until the last is in.

        A `stamp` stands for all that decides the labels: the last sorting begun goes on under its own.
        """
        run = self._run_of(stamp) or self._begin(stamp)
        sql = "REPLACE INTO labels SELECT ?1, key, ?3, ?4, ?5, ?6, ?7, ?8 FROM documents WHERE key = ?2"
        for batch in batches:
            rows = [(run, key, *_columns(label)) for key, label in batch]
            with self._database.transaction() as connection:
                connection.executemany(sql, rows)
        self._database.set("sorting", {**summary, "run": run})
        self._drop_runs(but=run)

    def __iter__(self) -> Iterator[Label]:
        """Every document's label in the collection's order; one added since the sorting has no category."""
        for (shard,) in self._database.query("SELECT shard FROM shards ORDER BY shard"):
            yield from self._select("shard = ? ORDER BY position", shard)

    def of(self, ids: Sequence[str]) -> dict[str, Label]:
        """The labels of these documents."""
        found = self._select("id IN (SELECT value FROM json_each(?))", json.dumps(list(ids)))
        return {label.id: label for label in found}

    def least_sure(self, count: int, category: str | None = None, skip: int = 0) -> list[Label]:
        """The uncorrected documents most in need of a look, in one category or in all."""
        rows = self._database.query(
            f"SELECT {_FIELDS} FROM labels CROSS JOIN documents USING (key) "
            f"WHERE run = {_RUN} AND confidence IS NOT NULL AND id NOT IN (SELECT id FROM corrections) "
            f"{'' if category is None else 'AND category = ?'} ORDER BY confidence, key LIMIT ? OFFSET ?",
            [*([] if category is None else [category]), count, skip],
        )
        return [_label(row) for row in rows]

    def counts(self) -> dict[str, int]:
        """The documents in each category at the last sorting, with the corrections since; '' is none."""
        sql = f"SELECT category, count(*) FROM labels WHERE run = {_RUN} GROUP BY 1"
        counts = dict(self._database.query(sql))
        for _, given, corrected in self._corrected():
            if given in counts:
                counts[given] -= 1
            counts[corrected] = counts.get(corrected, 0) + 1
        return counts

    def keys_in(self, category: str) -> set[int]:
        """The keys of a category's documents, as corrected; a further category counts too."""
        sql = f"SELECT key FROM labels WHERE run = {_RUN} AND category = ?1"
        if (self.sorting or {}).get("multi_label") and category:
            listed = "instr('\t' || also || '\t', '\t' || ?1 || '\t')"
            sql += f" UNION SELECT key FROM labels WHERE run = {_RUN} AND {listed}"
        keys = {key for (key,) in self._database.query(sql, [category])}
        for key, _, corrected in self._corrected():
            (keys.add if corrected == category else keys.discard)(key)
        return keys

    def corrections(self) -> dict[str, str]:
        """The category that a person last gave each corrected document; '' is none."""
        return {id_: category for id_, category, _ in self._database.query(_CORRECTIONS)}

    def last_corrected(self) -> str | None:
        """The id of the document whose correction `undo` would take back."""
        return self._database.value("SELECT id FROM corrections ORDER BY number DESC LIMIT 1")

    def correct(self, categories: Mapping[str, str]) -> None:
        """Record a person's category for each id. It is on disk when this returns."""
        with self._database.transaction() as connection:
            connection.executemany("INSERT INTO corrections (id, category) VALUES (?, ?)", categories.items())

    def undo(self, document_id: str | None = None) -> str | None:
        """Take back the last correction, or that document's last, and return the document's id."""
        last = "SELECT max(number) FROM corrections WHERE ?1 IS NULL OR id = ?1"
        sql = f"DELETE FROM corrections WHERE number = ({last}) RETURNING id"
        return self._database.value(sql, [document_id])

    def forget(self, keys: Mapping[str, int]) -> None:
        """Drop what was recorded of these documents, in the caller's transaction."""
        for id_, key in keys.items():
            self._database.query("DELETE FROM corrections WHERE id = ?", [id_])
            self._database.query(FORGET_KEY, [key])

    def _run_of(self, stamp: str | None) -> int | None:
        run, begun = self._database.setting("sorting_begun") or (None, None)
        return run if stamp is not None and stamp == begun else None

    def _begin(self, stamp: str | None) -> int:
        held: int = self._database.value(f"SELECT {_RUN}")
        self._database.set("sorting_begun", None)
        self._drop_runs(but=held)
        self._database.set("sorting_begun", [held + 1, stamp])
        return held + 1

    def _drop_runs(self, but: int) -> None:
        """Delete in slices, so that a correction never waits long."""
        for side in "<>":
            some = f"SELECT run, key FROM labels WHERE run {side} ? LIMIT 20000"
            while self._database.query(f"DELETE FROM labels WHERE (run, key) IN ({some}) RETURNING 1", [but]):
                pass

    def _corrected(self) -> list[tuple[int, str | None, str]]:
        return self._database.query(
            f"SELECT documents.key, labels.category, last.category FROM ({_CORRECTIONS}) AS last "
            f"CROSS JOIN documents USING (id) {_WITH_LABELS}"
        )

    def _select(self, condition: str, parameter: Any) -> Iterator[Label]:
        last = "SELECT category FROM corrections WHERE id = documents.id ORDER BY number DESC LIMIT 1"
        sql = f"SELECT {_FIELDS}, ({last}) FROM documents {_WITH_LABELS} WHERE {condition}"
        for row in self._database.query(sql, [parameter]):
            label, corrected = _label(row[:-1]), row[-1]
            yield label if corrected is None else label.as_given(corrected or None)


def _columns(label: Label) -> tuple[Any, ...]:
    ranked = label.category or "", label.confidence, label.runner_up or "", label.runner_up_confidence
    return *ranked, "\t".join(label.words), "\t".join(label.also)


def _label(row: Sequence[Any]) -> Label:
    id_, category, confidence, second, probability, words, also = row
    words, also = (tuple(joined.split("\t")) if joined else () for joined in (words, also))
    return Label(id_, category or None, confidence, second or None, probability, words, also)
