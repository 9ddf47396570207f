"""How many documents have each category, reason and flag, with people's answers counted in."""

from collections import Counter

from estante.collection.answers import Answers, decode
from estante.collection.categories import CategoryTree, StoredScheme
from estante.collection.database import Database
from estante.collection.label import EMPTY_TEXT, FITS_NOTHING, NOT_SORTED, reason_stranded
from estante.collection.label_sql import ANSWERED, RUN

#: The labels from which the runners-up are counted.
_RUNNERS_UP_SAMPLE = 50_000


class LabelStatistics:
    """Counts over the sorting that holds, by the categories' paths of today."""

    def __init__(self, database: Database, scheme: StoredScheme, answers: Answers) -> None:
        self._database, self._scheme, self._answers = database, scheme, answers

    def counts(self) -> dict[str, int]:
        """The sorted or answered documents in each category; '' is none."""
        tree, counts = self._scheme.tree(), Counter[str]()
        for id_, count in self._tally(tree).items():
            counts[tree.paths.get(id_, "")] += count
        return dict(+counts)

    def further_counts(self) -> dict[str, int]:
        """How many people's answers give each category besides their main one, which `counts` has."""
        tree = self._scheme.tree()
        rows = self._database.query("SELECT categories FROM answers WHERE instr(categories, ',')")
        answers = filter(tree.holds, (decode(stored) for (stored,) in rows))
        return dict(Counter(path for answer in answers for path in tree.paths_of(answer)[1:]).most_common())

    def blanks(self) -> dict[str, int]:
        """How many documents have no category, for each of `Label`'s reasons."""
        tree = self._scheme.tree()
        tally, reasons = self._tally(tree), Counter[str]()
        for id_ in tally.keys() - {0, *tree.paths}:
            reasons[reason_stranded(id_, tree)] += tally[id_]
        empty = f"SELECT key FROM labels WHERE run = {RUN} AND category = 0 AND confidence IS NULL"
        answered = self._answers.in_force(tree)
        reasons[EMPTY_TEXT] = sum(key not in answered for (key,) in self._database.query(empty))
        reasons[FITS_NOTHING] = tally[0] - reasons[EMPTY_TEXT]
        reasons[NOT_SORTED] = int(self._database.value("SELECT total(documents) FROM shards")) - tally.total()
        return dict(+reasons)

    def flag_counts(self) -> dict[str, int]:
        """How many unanswered documents have each flag."""
        every = f"labels INDEXED BY labels_by_flag WHERE run = {RUN} AND flag IS NOT NULL"
        with self._database.snapshot():  # answers are few, and taking them off spares a look at each document
            flagged, answered = (
                Counter[str](dict(self._database.query(f"SELECT flag, count(*) FROM {rows} GROUP BY 1")))
                for rows in (every, f"{ANSWERED} WHERE flag IS NOT NULL")
            )
        return dict(flagged - answered)

    def highest_confidences(self) -> dict[str, float]:
        """That of each category's surest document; 1 if a person has given it one."""
        own = f"FROM labels WHERE run = {RUN} AND category = categories.id"  # a look in the index, no scan
        sql = f"SELECT id, (SELECT max(confidence) {own}) FROM categories WHERE EXISTS (SELECT 1 {own})"
        answered = [(answer[0], 1.0) for answer in self._answers.latest().values() if answer]
        paths, rows = self._scheme.tree().paths, [*self._database.query(sql), *answered]
        return {paths[id_]: top or 0 for id_, top in sorted(rows, key=lambda x: x[1] or 0) if id_ in paths}

    def runners_up(self, ratio: float) -> list[tuple[str, str, int, int]]:
        """Each category and runner-up, their documents, and those whose confidences are within `ratio`."""
        some = f"SELECT * FROM labels WHERE run = {RUN} AND flag IS NULL LIMIT {_RUNNERS_UP_SAMPLE}"
        close = "total(runner_up_confidence >= ? * confidence)"
        sql = f"SELECT category, runner_up, count(*), {close} FROM ({some}) GROUP BY 1, 2"
        paths, rows = self._scheme.tree().paths, self._database.query(sql, [ratio])
        return [(paths[a], paths.get(b, ""), n, int(near)) for a, b, n, near in rows if a in paths]

    def _tally(self, tree: CategoryTree) -> Counter[int]:
        """The documents by the id of their main category, as answered; 0 is none."""
        sql = f"SELECT category, count(*) FROM labels WHERE run = {RUN} GROUP BY 1"
        tally = Counter[int](dict(self._database.cached_query(sql)))
        sql = f"SELECT category, categories, count(*) FROM {ANSWERED} GROUP BY 1, 2"
        for labelled, stored, count in self._database.query(sql):
            if tree.holds(answer := decode(stored)):
                tally[answer[0] if answer else 0] += count
                tally[labelled or 0] -= 0 if labelled is None else count
        return tally
