"""The categories that a sorting gave, under people's answers, which always come first."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import Any

from estante.collection.answers import Answer, Answers, decode
from estante.collection.categories import CategoryTree, StoredScheme
from estante.collection.database import AMONG, Database
from estante.collection.label import (
    HIGHEST_CONFIDENCE,
    NOT_SORTED,
    Label,
    reason_stranded,
)
from estante.collection.label_runs import LabelRuns
from estante.collection.label_sql import ANSWERED, FORGET_KEY, RUN, UNANSWERED, WITH_LABELS
from estante.collection.label_statistics import LabelStatistics

_FIELDS = "documents.id, category, confidence, runner_up, runner_up_confidence, words, also, flag"
_FLAGGED = (
    "labels INDEXED BY labels_by_flag CROSS JOIN documents USING (key) "
    f"WHERE run = {RUN} AND flag IS NOT NULL AND {UNANSWERED}"
)
_UNSORTED = f"NOT EXISTS (SELECT 1 FROM labels WHERE run = {RUN} AND labels.key = documents.key)"


class Labels:
    """Reads a collection's labels, which `runs` writes. Categories are stored by id, and given by path."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self.scheme, self.answers = StoredScheme(database), Answers(database)
        self.runs = LabelRuns(database, self.scheme, self.answers)
        self.statistics = LabelStatistics(database, self.scheme, self.answers)

    @property
    def sorting(self) -> dict[str, Any] | None:
        """What the last finished sorting recorded about itself."""
        summary: dict[str, Any] | None = self._database.setting("sorting")
        return summary

    def names(self) -> list[str]:
        """The categories of the sorting: the scheme's leaves, or those of a model that was borrowed."""
        tree, summary = self.scheme.tree(), self.sorting
        if summary is None:
            return []
        ids = summary["categories"] if summary.get("borrowed") else tree.leaves or tree.in_force
        return list(tree.paths_of(ids))

    def unsorted(self) -> int:
        """How many documents have neither a label nor an answer."""
        return int(self._database.value(f"SELECT count(*) FROM documents WHERE {_UNSORTED} AND {UNANSWERED}"))

    def last_key(self) -> int:
        """Texts that come from now on have a higher key."""
        return int(self._database.value("SELECT max(key) FROM documents") or 0)

    def __iter__(self) -> Iterator[Label]:
        """Every document's label, in the collection's order."""
        for (shard,) in self._database.query("SELECT shard FROM shards ORDER BY shard"):
            yield from self._select("shard = ?", shard)

    def of(self, ids: Sequence[str]) -> dict[str, Label]:
        """The labels of these documents."""
        found = self._select(f"id {AMONG}", json.dumps(list(ids)))
        return {label.id: label for label in found}

    def overruled(self) -> list[Label]:
        """The model's labels of the answered documents, which show again if an answer is taken back."""
        tree = self.scheme.tree()
        rows = self._database.query(f"SELECT {_FIELDS} FROM {ANSWERED} WHERE category NOT NULL")
        return [_label(row, tree) for row in rows]

    def least_sure(self, count: int, category: int | str | None = None, skip: int = 0) -> list[Label]:
        """The documents most in need of a look, under one category or in all.

        Those whose answer is stranded come first, and those that are not sorted yet last.
        """
        tree = self.scheme.tree()
        within = "1" if category is None else f"category IN ({_listed(self._under(category, tree))})"
        answered = f"SELECT {_FIELDS} FROM {ANSWERED} WHERE {within}"
        labelled = f"SELECT {_FIELDS} FROM labels CROSS JOIN documents USING (key) WHERE run = {RUN}"
        parts = [
            f"{labelled} AND confidence IS NOT NULL AND {within} AND {UNANSWERED} ORDER BY confidence, key"
        ]
        if lost := {*tree.categories, *tree.merged} - tree.paths.keys():
            stranded = f"json_extract(categories, '$[0]') IN ({_listed(lost)})"
            parts.insert(0, f"{answered} AND {stranded} ORDER BY position")
        if category is None and self.sorting:
            unsorted = f"SELECT {_FIELDS} FROM documents {WITH_LABELS} WHERE category IS NULL"
            parts.append(f"{unsorted} AND {UNANSWERED} ORDER BY position")
        rows = chain.from_iterable(self._database.query(f"{sql} LIMIT ?", [skip + count]) for sql in parts)
        return [_label(row, tree) for row in islice(rows, skip, skip + count)]

    def flagged(self, flag: str, limit: int = -1) -> list[str]:
        """The ids of the unanswered documents with this flag, or of the first few to be added."""
        sql = f"SELECT id FROM {_FLAGGED} AND flag = ? ORDER BY labels.key LIMIT ?"
        return [id_ for (id_,) in self._database.query(sql, [flag, limit])]

    def memberships(self) -> tuple[list[tuple[Answer, str]], dict[int, Answer]]:
        """Categories' ids with the comma-separated keys that were given them; and the answers, by key.

        An answer takes the place of all that its document was given.
        """
        tree, rows = self.scheme.tree(), f"FROM labels WHERE run = {RUN}"
        with self._database.snapshot():
            main = self._database.query(f"SELECT category, group_concat(key) {rows} GROUP BY 1")
            given: list[tuple[Answer, str]] = [((id_,), keys) for id_, keys in main]
            if (self.sorting or {}).get("multi_label"):
                further = self._database.query(
                    f"SELECT also, group_concat(key) {rows} AND also != '' GROUP BY 1"
                )
                given += [(tuple(map(int, also.split("\t"))), keys) for also, keys in further]
            return given, self.answers.in_force(tree)

    def surest(self, category: int, count: int) -> list[Label]:
        """Of the documents that the sorting was surest to put in a category, those that are still in it."""
        sql = f"SELECT key FROM labels WHERE run = {RUN} AND category = {category:d} ORDER BY confidence DESC"
        path = self.scheme.tree().paths.get(category)
        found = self._select(f"documents.key IN ({sql} LIMIT ?)", count)
        return sorted((x for x in found if x.category == path), key=lambda x: (-(x.confidence or 0), x.id))

    def keys_in(self, category: int | str) -> set[int]:
        """The keys of the documents in or under a category, as answered; a further category counts too."""
        tree = self.scheme.tree()
        ids, rows = self._under(category, tree), f"FROM labels WHERE run = {RUN}"
        keys = {key for (key,) in self._database.query(f"SELECT key {rows} AND category IN ({_listed(ids)})")}
        if (self.sorting or {}).get("multi_label"):
            wanted = set(map(str, ids))
            further = self._database.query(f"SELECT key, also {rows} AND also != ''")
            keys.update(key for key, also in further if not wanted.isdisjoint(also.split("\t")))
        for key, answer in self.answers.in_force(tree).items():
            (keys.discard if ids.isdisjoint(answer) else keys.add)(key)
        return keys

    def corrections(self) -> dict[str, str]:
        """The category that a person last gave each corrected document, stranded or not; '' is none."""
        tree = self.scheme.tree()
        return {
            id_: tree.names[tree.heir(x[0])] if x else "" for id_, x in self.answers.corrections().items()
        }

    def last_corrected(self) -> str | None:
        """The id of the document whose correction `undo` would take back."""
        return last[1] if (last := self.answers.last()) else None

    def correct(self, categories: Mapping[str, str]) -> None:
        """Record a person's category for each id. It is on disk when this returns.

        An answer in a category that the scheme lacks is kept until it has one of that path.
        """
        with self._database.transaction():
            tree, ids = self.scheme.tree(), {}
            for name in filter(None, dict.fromkeys(categories.values())):
                ids[name] = fits[0] if len(fits := tree.fitting(name)) == 1 else self.scheme.id_for(name)
            for id_, name in categories.items():
                self.answers.correct(id_, (ids[name],) if name else ())

    def undo(self, document_id: str | None = None) -> str | None:
        """Take back the last correction, or that document's last, and return the document's id."""
        return self.answers.undo(document_id)

    def forget(self, keys: Mapping[str, int]) -> None:
        """Drop what was recorded of these documents, in the caller's transaction."""
        self.answers.delete_outside(keys)
        self.answers.delete(keys)
        for key in keys.values():
            self._database.query(FORGET_KEY, [key])

    def _under(self, category: int | str, tree: CategoryTree) -> set[int]:
        fits = tree.fitting(category) if isinstance(category, str) else [category]
        return tree.under(found) if len(fits) == 1 and (found := tree.find(fits[0])) else set()

    def _select(self, condition: str, parameter: Any) -> Iterator[Label]:
        """In the collection's order. Answers are few, and reading them apart keeps the many rows narrow."""
        query, tree = self._database.query, self.scheme.tree()
        answers = {
            id_: (decode(stored), table == "corrections")
            for table, order in (("examples", "id"), ("corrections", "number"))
            for id_, stored in query(
                f"SELECT id, categories FROM {table} JOIN documents USING (id) WHERE {condition} "
                f"ORDER BY {order}",
                [parameter],
            )
        }
        sql = f"SELECT {_FIELDS} FROM documents {WITH_LABELS} WHERE {condition} ORDER BY position"
        for row in query(sql, [parameter]):
            label = _label(row, tree)
            yield _as_answered(label, *answers[label.id], tree) if label.id in answers else label


def _as_answered(label: Label, answer: Answer, corrected: bool, tree: CategoryTree) -> Label:
    if not tree.holds(answer):
        return label
    paths = tree.paths_of(answer)
    first = paths[0] if paths else None
    words = label.words if first == label.category else ()
    return Label(label.id, first, 1.0, words=words, also=paths[1:], corrected=corrected)


def _listed(ids: Iterable[int]) -> str:
    return ", ".join(f"{id_:d}" for id_ in ids)


def _label(row: Sequence[Any], tree: CategoryTree) -> Label:
    id_, first, confidence, second, probability, words, also, flag = row
    if first is None:
        return Label(id_, None, reason=NOT_SORTED)
    category, runner_up = tree.paths.get(first), tree.paths.get(second)
    probability = probability if runner_up else None
    if first and category is None:
        return Label(id_, None, None, runner_up, probability, reason=reason_stranded(first, tree))
    if runner_up and runner_up == category:  # they were merged after the model was made
        confidence = min(HIGHEST_CONFIDENCE, round(confidence + probability, 3))
        runner_up = None
        probability = None
    deciding = tuple(words.split("\t")) if words else ()
    label = Label(id_, category, confidence, runner_up, probability, deciding)  # keyword arguments are slower
    if not (also or flag):
        return label
    further = dict.fromkeys(tree.paths.get(int(each)) for each in also.split())
    return replace(label, flag=flag, also=tuple(name for name in further if name and name != category))
