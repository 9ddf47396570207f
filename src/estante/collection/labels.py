"""The categories that a sorting gave, under people's answers, which always come first."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Any

from estante.collection.answers import Answer, Answers, decode
from estante.collection.categories import CategoryTree, StoredScheme
from estante.collection.database import Database
from estante.collection.scheme import LEVEL

#: Why a label has no category.
EMPTY_TEXT, FITS_NOTHING, NOT_SORTED = "empty-text", "fits-nothing", "not-sorted"
REMOVED, DIVIDED = "category-removed", "category-divided"
#: A label's flag is this or `FITS_NOTHING`.
OTHER_LANGUAGE = "other-language"
#: The labels from which the runners-up are counted.
_RUNNERS_UP_SAMPLE = 50_000

#: In a labels file, a confidence of 1 with no runner-up marks a person's answer, so no merge may reach it.
_SUREST = 0.999

_FIELDS = "documents.id, category, confidence, runner_up, runner_up_confidence, words, also, flag"
#: Read within each statement, since another process may finish a sorting between two.
_RUN = "coalesce((SELECT json_extract(value, '$.run') FROM settings WHERE name = 'sorting'), 0)"
WITH_LABELS = f"LEFT JOIN labels ON run = {_RUN} AND labels.key = documents.key"
_ANSWERED = f"answers CROSS JOIN documents USING (id) {WITH_LABELS}"
UNANSWERED = "id NOT IN (SELECT id FROM corrections) AND id NOT IN (SELECT id FROM examples)"
_FLAGGED = (
    "labels INDEXED BY labels_by_flag CROSS JOIN documents USING (key) "
    f"WHERE run = {_RUN} AND flag IS NOT NULL AND {UNANSWERED}"
)
_UNSORTED = f"NOT EXISTS (SELECT 1 FROM labels WHERE run = {_RUN} AND labels.key = documents.key)"
#: Drops a text's label from the sorting that holds, the one before it and the one under way.
FORGET_KEY = f"DELETE FROM labels WHERE key = ? AND run IN ({_RUN} - 1, {_RUN}, {_RUN} + 1)"

#: Labels by their documents' keys, a transaction's worth at a time.
Batches = Iterable[Iterable[tuple[int, "Label"]]]


@dataclass(frozen=True, slots=True)
class Label:
    """One document's category, by its path; None for the `reason` given."""

    id: str
    category: str | None
    #: The chance that the category is right: 1 for a person's answer, None where nothing was weighed.
    confidence: float | None = None
    runner_up: str | None = None
    runner_up_confidence: float | None = None
    #: The words that weighed most for the category.
    words: tuple[str, ...] = ()
    #: The further categories of a multi-label sorting.
    also: tuple[str, ...] = ()
    corrected: bool = False
    #: Why there is no category: ``empty-text``, ``fits-nothing``, ``not-sorted``, ``category-removed``, or
    #: ``category-divided`` if it has since been given subcategories.
    reason: str | None = None
    #: Why the model's choice needs a look: the document ``fits-nothing``, or is in the ``other-language``.
    flag: str | None = None

    def __post_init__(self) -> None:
        if self.category is None and self.reason is None:
            object.__setattr__(self, "reason", EMPTY_TEXT if self.confidence is None else FITS_NOTHING)

    @property
    def levels(self) -> tuple[str, ...]:
        """The names in the category's path, from the top."""
        return tuple(self.category.split(LEVEL)) if self.category else ()


class Labels:
    """Reads and writes a collection's labels. It stores categories' ids, and gives their paths of today."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self.scheme, self.answers = StoredScheme(database), Answers(database)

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
        return list(dict.fromkeys(tree.paths[id_] for id_ in ids if id_ in tree.paths))

    def lacking(self, stamp: str | None = None) -> set[int]:
        """The shards with a document that the sorting of this `stamp`, or the one that holds, has not met."""
        run = self._database.value(f"SELECT {_RUN}") if stamp is None else self._run_of(stamp)
        labelled = "SELECT 1 FROM labels WHERE run = ? AND labels.key = documents.key"
        sql = f"SELECT DISTINCT shard FROM documents WHERE NOT EXISTS ({labelled})"
        return {shard for (shard,) in self._database.query(sql, [run])}

    def unsorted(self) -> int:
        """How many documents have neither a label nor an answer."""
        return int(self._database.value(f"SELECT count(*) FROM documents WHERE {_UNSORTED} AND {UNANSWERED}"))

    def last_key(self) -> int:
        """Texts that come from now on have a higher key."""
        return int(self._database.value("SELECT max(key) FROM documents") or 0)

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
        changed = self._changed(run) if self.sorting else None
        with self._database.transaction():
            self.scheme.host(guests)
            self._database.set("sorting", {**summary, "changed": changed, "run": run})
        self._drop_runs(but=run)

    def insert(
        self, labels: Iterable[tuple[int, Label]], ids: Mapping[str, int] | None, run: int | None = None
    ) -> None:
        """Give labels to the documents that lack one in a `run` or in the sorting that holds."""
        known = dict[str | None, int]([(None, 0), *(ids or {}).items()])

        def id_of(name: str | None) -> int:
            return known[name] if name in known else known.setdefault(name, self.scheme.id_for(name or ""))

        with self._database.transaction() as connection:
            run = run or self._database.value(f"SELECT {_RUN}")
            rows = {key: (run, key, *_columns(label, id_of)) for key, label in labels}
            here = "SELECT key FROM documents WHERE key IN (SELECT value FROM json_each(?))"
            kept = [rows[key] for (key,) in self._database.query(here, [json.dumps(list(rows))])]
            connection.executemany("INSERT OR IGNORE INTO labels VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", kept)

    def amend(self, **values: Any) -> None:
        """Change what the sorting recorded about itself."""
        self._database.set("sorting", {**(self.sorting or {"run": 0}), **values})

    def __iter__(self) -> Iterator[Label]:
        """Every document's label, in the collection's order."""
        for (shard,) in self._database.query("SELECT shard FROM shards ORDER BY shard"):
            yield from self._select("shard = ?", shard)

    def of(self, ids: Sequence[str]) -> dict[str, Label]:
        """The labels of these documents."""
        found = self._select("id IN (SELECT value FROM json_each(?))", json.dumps(list(ids)))
        return {label.id: label for label in found}

    def overruled(self) -> list[Label]:
        """The model's labels of the answered documents, which show again if an answer is taken back."""
        tree = self.scheme.tree()
        rows = self._database.query(f"SELECT {_FIELDS} FROM {_ANSWERED} WHERE category NOT NULL")
        return [_label(row, tree) for row in rows]

    def least_sure(self, count: int, category: int | str | None = None, skip: int = 0) -> list[Label]:
        """The documents most in need of a look, under one category or in all.

        Those whose answer is stranded come first, and those that are not sorted yet last.
        """
        tree = self.scheme.tree()
        within = "1" if category is None else f"category IN ({_listed(self._under(category, tree))})"
        answered = f"SELECT {_FIELDS} FROM {_ANSWERED} WHERE {within}"
        labelled = f"SELECT {_FIELDS} FROM labels CROSS JOIN documents USING (key) WHERE run = {_RUN}"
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

    def counts(self) -> dict[str, int]:
        """The sorted or answered documents in each category; '' is none."""
        tree, counts = self.scheme.tree(), Counter[str]()
        for id_, count in self._tally(tree).items():
            counts[tree.paths.get(id_, "")] += count
        return dict(+counts)

    def further_counts(self) -> dict[str, int]:
        """How many people's answers give each category besides their main one, which `counts` has."""
        tree = self.scheme.tree()
        rows = self._database.query("SELECT id, categories FROM answers WHERE instr(categories, ',')")
        labels = (_as_answered(Label(id_, None), decode(answer), True, tree) for id_, answer in rows)
        return dict(Counter(path for label in labels for path in label.also).most_common())

    def blanks(self) -> dict[str, int]:
        """How many documents have no category, for each of `Label`'s reasons."""
        tree = self.scheme.tree()
        tally, reasons = self._tally(tree), Counter[str]()
        for id_ in tally.keys() - {0, *tree.paths}:
            reasons[_lost(id_, tree)] += tally[id_]
        empty = f"run = {_RUN} AND category = 0 AND confidence IS NULL"
        rows = self._database.query(f"SELECT id FROM labels CROSS JOIN documents USING (key) WHERE {empty}")
        reasons[EMPTY_TEXT] = sum(x.reason == EMPTY_TEXT for x in self.of([id_ for (id_,) in rows]).values())
        reasons[FITS_NOTHING] = tally[0] - reasons[EMPTY_TEXT]
        reasons[NOT_SORTED] = int(self._database.value("SELECT total(documents) FROM shards")) - tally.total()
        return dict(+reasons)

    def flag_counts(self) -> dict[str, int]:
        """How many unanswered documents have each flag."""
        every = f"labels INDEXED BY labels_by_flag WHERE run = {_RUN} AND flag IS NOT NULL"
        with self._database.snapshot():  # answers are few, and taking them off spares a look at each document
            flagged, answered = (
                Counter[str](dict(self._database.query(f"SELECT flag, count(*) FROM {rows} GROUP BY 1")))
                for rows in (every, f"{_ANSWERED} WHERE flag IS NOT NULL")
            )
        return dict(flagged - answered)

    def flagged(self, flag: str, limit: int = -1) -> list[str]:
        """The ids of the unanswered documents with this flag, or of the first few to be added."""
        sql = f"SELECT id FROM {_FLAGGED} AND flag = ? ORDER BY labels.key LIMIT ?"
        return [id_ for (id_,) in self._database.query(sql, [flag, limit])]

    def highest_confidences(self) -> dict[str, float]:
        """That of each category's surest document; 1 if a person has given it one."""
        own = f"FROM labels WHERE run = {_RUN} AND category = categories.id"  # a look in the index, no scan
        sql = f"SELECT id, (SELECT max(confidence) {own}) FROM categories WHERE EXISTS (SELECT 1 {own})"
        answered = [(answer[0], 1.0) for answer in self.answers.latest().values() if answer]
        paths, rows = self.scheme.tree().paths, [*self._database.query(sql), *answered]
        return {paths[id_]: top or 0 for id_, top in sorted(rows, key=lambda x: x[1] or 0) if id_ in paths}

    def runners_up(self, ratio: float) -> list[tuple[str, str, int, int]]:
        """Each category and runner-up, their documents, and those whose confidences are within `ratio`."""
        some = f"SELECT * FROM labels WHERE run = {_RUN} AND flag IS NULL LIMIT {_RUNNERS_UP_SAMPLE}"
        close = "total(runner_up_confidence >= ? * confidence)"
        sql = f"SELECT category, runner_up, count(*), {close} FROM ({some}) GROUP BY 1, 2"
        paths, rows = self.scheme.tree().paths, self._database.query(sql, [ratio])
        return [(paths[a], paths.get(b, ""), n, int(near)) for a, b, n, near in rows if a in paths]

    def memberships(self) -> tuple[list[tuple[Answer, str]], dict[int, Answer]]:
        """Categories' ids with the comma-separated keys that were given them; and the answers, by key.

        An answer takes the place of all that its document was given.
        """
        tree, rows = self.scheme.tree(), f"FROM labels WHERE run = {_RUN}"
        with self._database.snapshot():
            main = self._database.query(f"SELECT category, group_concat(key) {rows} GROUP BY 1")
            given: list[tuple[Answer, str]] = [((id_,), keys) for id_, keys in main]
            if (self.sorting or {}).get("multi_label"):
                further = self._database.query(
                    f"SELECT also, group_concat(key) {rows} AND also != '' GROUP BY 1"
                )
                given += [(tuple(map(int, also.split("\t"))), keys) for also, keys in further]
            return given, self._answers_in_force(tree)

    def surest(self, category: int, count: int) -> list[Label]:
        """Of the documents that the sorting was surest to put in a category, those that are still in it."""
        sql = (
            f"SELECT key FROM labels WHERE run = {_RUN} AND category = {category:d} ORDER BY confidence DESC"
        )
        path, found = (
            self.scheme.tree().paths.get(category),
            self._select(f"documents.key IN ({sql} LIMIT ?)", count),
        )
        return sorted((x for x in found if x.category == path), key=lambda x: (-(x.confidence or 0), x.id))

    def keys_in(self, category: int | str) -> set[int]:
        """The keys of the documents in or under a category, as answered; a further category counts too."""
        tree = self.scheme.tree()
        ids, rows = self._under(category, tree), f"FROM labels WHERE run = {_RUN}"
        keys = {key for (key,) in self._database.query(f"SELECT key {rows} AND category IN ({_listed(ids)})")}
        if (self.sorting or {}).get("multi_label"):
            wanted, further = (
                set(map(str, ids)),
                self._database.query(f"SELECT key, also {rows} AND also != ''"),
            )
            keys.update(key for key, also in further if not wanted.isdisjoint(also.split("\t")))
        for key, answer in self._answers_in_force(tree).items():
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

    def settle_merges(self) -> None:
        """A doubt between two categories that are now one is no doubt, and leaves the head of the queue."""
        heir = "coalesce((SELECT merged_into FROM categories WHERE id = {0}), {0})".format
        self._database.query(
            f"UPDATE labels SET confidence = min({_SUREST}, round(confidence + runner_up_confidence, 3)), "
            "runner_up = 0, runner_up_confidence = NULL "
            f"WHERE run = {_RUN} AND category != 0 AND {heir('category')} = {heir('runner_up')}"
        )

    def _answers_in_force(self, tree: CategoryTree) -> dict[int, Answer]:
        """The answers that are not stranded, by their documents' keys."""
        rows = self._database.query("SELECT key, categories FROM answers JOIN documents USING (id)")
        return {key: answer for key, stored in rows if _holds(answer := decode(stored), tree)}

    def _under(self, category: int | str, tree: CategoryTree) -> set[int]:
        fits = tree.fitting(category) if isinstance(category, str) else [category]
        return tree.under(found) if len(fits) == 1 and (found := tree.find(fits[0])) else set()

    def _tally(self, tree: CategoryTree) -> Counter[int]:
        """The documents by the id of their main category, as answered; 0 is none."""
        sql = f"SELECT category, count(*) FROM labels WHERE run = {_RUN} GROUP BY 1"
        tally = Counter[int](dict(self._database.remembered(sql)))
        sql = f"SELECT category, categories, count(*) FROM {_ANSWERED} GROUP BY 1, 2"
        for labelled, stored, count in self._database.query(sql):
            if _holds(answer := decode(stored), tree):
                tally[answer[0] if answer else 0] += count
                tally[labelled or 0] -= 0 if labelled is None else count
        return tally

    def _changed(self, run: int) -> int:
        """How many documents a run would move from the category that they show. No answered one moves."""
        tree = self.scheme.tree()
        moved = (
            "SELECT new.key, old.category, new.category FROM labels AS new CROSS JOIN labels AS old "
            f"WHERE new.run = ? AND old.run = {_RUN} AND old.key = new.key AND old.category != new.category"
        )
        keys = {
            key for key, old, new in self._database.query(moved, [run]) if tree.heir(old) != tree.heir(new)
        }
        return len(keys.difference(self._answers_in_force(tree)))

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
    if not _holds(answer, tree):
        return label
    paths = tuple(dict.fromkeys(tree.paths[id_] for id_ in answer if id_ in tree.paths))
    first = paths[0] if paths else None
    words = label.words if first == label.category else ()
    return Label(label.id, first, 1.0, words=words, also=paths[1:], corrected=corrected)


def _holds(answer: Answer, tree: CategoryTree) -> bool:
    return not answer or answer[0] in tree.paths


def _lost(id_: int, tree: CategoryTree) -> str:
    return DIVIDED if tree.heir(id_) in tree.listed else REMOVED


def _listed(ids: Iterable[int]) -> str:
    return ", ".join(f"{id_:d}" for id_ in ids)


def _columns(label: Label, id_of: Callable[[str | None], int]) -> tuple[Any, ...]:
    ranked = id_of(label.category), label.confidence, id_of(label.runner_up), label.runner_up_confidence
    return *ranked, "\t".join(label.words), "\t".join(map(str, map(id_of, label.also))), label.flag


def _label(row: Sequence[Any], tree: CategoryTree) -> Label:
    id_, first, confidence, second, probability, words, also, flag = row
    if first is None:
        return Label(id_, None, reason=NOT_SORTED)
    category, runner_up = tree.paths.get(first), tree.paths.get(second)
    probability = probability if runner_up else None
    if first and category is None:
        return Label(id_, None, None, runner_up, probability, reason=_lost(first, tree))
    if runner_up and runner_up == category:  # they were merged after the model was made
        confidence, runner_up, probability = min(_SUREST, round(confidence + probability, 3)), None, None
    deciding = tuple(words.split("\t")) if words else ()
    label = Label(id_, category, confidence, runner_up, probability, deciding)  # a keyword costs a tenth more
    if not (also or flag):
        return label
    further = dict.fromkeys(tree.paths.get(int(each)) for each in also.split())
    return replace(label, flag=flag, also=tuple(name for name in further if name and name != category))
