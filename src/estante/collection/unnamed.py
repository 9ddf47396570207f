"""Rows that came without ids are known by their text, not by their position.

Two tables are one sheet, sent again, when most of the smaller one is in the other. Only then is a short or
repeated row taken for one that is here: February's "Sim" is not January's. A row that cannot be told to be
here becomes a new document, which loses nothing.
"""

import json
import re
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterator
from functools import cache
from itertools import groupby, islice
from typing import Any, NamedTuple

from estante.collection.staging import Stage
from estante.formats.grid import cell_text

#: A text of this many characters, met once on each side, is the same document in whatever sheet.
DISTINCTIVE = 40
#: From this length, a row of a sheet sent again is known even if all its other cells changed.
RECOGNISABLE = 20
#: Edits are looked for among this many changed rows of a sheet, and among fewer if none stayed the same.
MOST_EDITS, MOST_EDITS_ALONE = 10_000, 200

_UNNAMED = "documents.id GLOB '*#[0-9]*'"
_UNCLAIMED = "NOT EXISTS (SELECT 1 FROM plan WHERE plan.id = documents.id)"
_OF_SHEET = "documents.id BETWEEN ?1 || '0' AND ?1 || ':' AND rtrim(documents.id, '0123456789') = ?1"
_STAGED = "rows.name = ?1 AND rows.number BETWEEN ?2 AND ?3"
_UNPLANNED = "NOT EXISTS (SELECT 1 FROM plan WHERE plan.number = rows.number)"


class _Row(NamedTuple):
    """A staged row, whose `sheet` is None and whose `id` is its number, or a stored one."""

    digest: bytes
    sheet: str | None
    order: int
    id: Any
    characters: int
    metadata: str


def name_rows(stage: Stage, is_edit: Callable[[str, str], bool]) -> None:
    """Plan an id for each unnamed row: that of the document that it is, or one that no other has had."""
    database = stage.database
    if not stage.unnamed or not database.value(f"SELECT 1 FROM documents WHERE {_UNNAMED} LIMIT 1"):
        return
    database.query("REPLACE INTO plan SELECT number, id, NULL FROM rows WHERE name IS NULL")

    @cache
    def size_of(sheet: str) -> float:
        return database.value(f"SELECT total(characters + 1) FROM documents WHERE {_OF_SHEET}", [sheet])

    sheets = [_Sheet(stage, name, size_of) for name in stage.unnamed]
    # A sheet has the first claim on the documents of its own name.
    changed = [sheet for sheet in sheets if not sheet.claim_in_place()]
    for sheet in sorted(changed, key=lambda sheet: not size_of(sheet.name)):
        related = sheet.related()
        sheet.claim_same(related)
        sheet.claim_edited(related, is_edit)
        sheet.name_the_rest()


class _Sheet:
    def __init__(self, stage: Stage, name: str, size_of: Callable[[str], float]) -> None:
        self._database, self._prefix, self.name = stage.database, stage.prefix, name
        self._staged = [name, *stage.unnamed[name]]
        self._size_of = size_of

    def claim_in_place(self) -> bool:
        """The common case, quickly: every row is as it was, where it was."""
        same = "SELECT 1 FROM documents WHERE (id, digest, metadata) = (rows.id, rows.digest, rows.metadata)"
        if self._database.value(f"SELECT 1 FROM rows WHERE {_STAGED} AND NOT EXISTS ({same})", self._staged):
            return False
        self._database.query(
            f"REPLACE INTO plan SELECT number, id, 'same' FROM rows WHERE {_STAGED}", self._staged
        )
        return True

    def related(self) -> set[str]:
        """The stored sheets of which this one is another sending."""
        evidence, neutral = Counter[str](), Counter[str]()
        for new, old in self._by_text():
            for sheet, group in groupby(old, lambda row: row.sheet or ""):
                rows, weight = list(group), new[0].characters + 1
                if len(new) == len(rows) == 1:
                    known = weight > RECOGNISABLE or _agreement(new[0].metadata, rows[0].metadata) == 1
                    evidence[sheet] += weight * known
                else:
                    told_apart = sheet == self.name or "{}" not in (new[0].metadata, rows[0].metadata)
                    (evidence if told_apart else neutral)[sheet] += weight * len(
                        _pairs(new, rows, loose=False)
                    )
        size = self._database.value(f"SELECT total(characters + 1) FROM rows WHERE {_STAGED}", self._staged)
        return {
            sheet
            for sheet in {*evidence, *neutral}
            if 0 < 2 * evidence[sheet] >= min(size, self._size_of(sheet)) - neutral[sheet]
            or neutral[sheet] == size == self._size_of(sheet)
        }

    def claim_same(self, related: set[str]) -> None:
        def claims() -> Iterator[tuple[int, str]]:
            for new, old in self._by_text():
                if near := [row for row in old if row.sheet in related]:
                    near.sort(key=lambda row: (row.sheet != self.name, row.order))
                    yield from _pairs(new, near, loose=True)
                elif len(new) == len(old) == 1 and new[0].characters >= DISTINCTIVE:
                    yield from _pairs(new, old, loose=False)

        self._claim(claims())

    def claim_edited(self, related: set[str], is_edit: Callable[[str, str], bool]) -> None:
        """A changed row is a vanished one if each is the other's only match, and their other cells agree."""
        most, query = MOST_EDITS if related else MOST_EDITS_ALONE, self._database.query
        opening = "substr(text, 1, 1000)"
        sql = f"SELECT id, {opening} FROM documents WHERE {_OF_SHEET} AND {_UNCLAIMED} LIMIT {most}"
        vanished = (row for sheet in sorted({self.name, *related}) for row in query(sql, [sheet]))
        holders = defaultdict(list)
        for id_, text in islice(vanished, most):
            for word in _words(text):
                holders[word].append(id_)
        sql = f"SELECT number, {opening} FROM rows WHERE {_STAGED} AND {_UNPLANNED} LIMIT {most + 1}"
        changed, found = query(sql, self._staged) if holders else [], defaultdict(list)
        both = "SELECT d.text, r.text, d.metadata, r.metadata FROM documents d, rows r"
        both += " WHERE d.id = ? AND number = ?"
        for number, text in changed:
            votes = Counter(
                id_ for word in _words(text) if len(ids := holders.get(word, ())) < 4 for id_ in ids
            )
            matches = [
                id_
                for id_, _ in votes.most_common(2)
                for old, new, *cells in query(both, [id_, number])
                if _agreement(*cells) >= 0.5 and is_edit(old, new)
            ]
            if len(matches) == 1:
                found[matches[0]].append(number)
        edits = [(numbers[0], id_) for id_, numbers in found.items() if len(numbers) == 1]
        if related or len(changed) <= min(most, 2 * len(edits) - 1):
            self._claim(iter(edits))

    def name_the_rest(self) -> None:
        """New rows are numbered on from the sheet's last, or keep their positions in a sheet that is new."""
        last = f"SELECT max(CAST(substr(id, length(?1) + 1) AS INT)) FROM documents WHERE {_OF_SHEET}"
        planned = last.replace("documents", "plan")
        after = max(self._database.value(sql, [self.name]) or 0 for sql in (last, planned))
        id_ = f"?1 || ({after} + row_number() OVER (ORDER BY number))" if after else "id"
        sql = f"REPLACE INTO plan SELECT number, {id_}, 'new' FROM rows WHERE {_STAGED} AND {_UNPLANNED}"
        self._database.query(sql, self._staged)

    def _claim(self, claims: Iterator[tuple[int, str]]) -> None:
        with self._database.snapshot() as connection:
            connection.executemany("INSERT INTO plan VALUES (?, ?, NULL)", claims)

    def _by_text(self) -> Iterator[tuple[list[_Row], list[_Row]]]:
        """For each text that both have, the sheet's rows and the stored ones that no row has claimed."""
        sql = (
            f"SELECT digest, NULL, number, number, characters, metadata FROM rows WHERE {_STAGED} UNION ALL "
            "SELECT digest, rtrim(id, '0123456789'), position, id, characters, metadata FROM documents "
            f"WHERE {_UNNAMED} AND digest IN (SELECT digest FROM rows WHERE {_STAGED}) AND {_UNCLAIMED} "
            "AND substr(id, 1, length(?4)) = ?4 ORDER BY 1, 2, 3"
        )
        rows = map(_Row._make, self._database.stream(sql, [*self._staged, self._prefix]))
        for _, group in groupby(rows, lambda row: row.digest):
            alike = list(group)
            if alike[-1].sheet is not None:
                count = sum(row.sheet is None for row in alike)
                yield alike[:count], alike[count:]


def _pairs(new: list[_Row], old: list[_Row], *, loose: bool) -> list[tuple[int, str]]:
    """Pair rows of one text in order: by their other cells and then, if `loose`, those that are left."""
    if len(new) == len(old) == 1 and new[0].metadata == old[0].metadata:
        return [(new[0].id, old[0].id)]
    shared = sorted(json.loads(new[0].metadata).keys() & json.loads(old[0].metadata).keys())
    keys: list[Callable[[_Row], Hashable]] = [
        lambda row: row.metadata,
        lambda row: tuple(map(cell_text, map(json.loads(row.metadata).get, shared))),
    ]
    pairs: dict[int, str] = {}
    for key in keys:
        waiting: dict[Hashable, deque[_Row]] = defaultdict(deque)
        for row in old:
            waiting[key(row)].append(row)
        pairs |= {row.id: queue.popleft().id for row in new if (queue := waiting.get(key(row)))}
        taken = set(pairs.values())
        new, old = [row for row in new if row.id not in pairs], [row for row in old if row.id not in taken]
    for row, stored in zip(new, old, strict=False) if loose else ():
        if row.characters >= RECOGNISABLE or _agreement(row.metadata, stored.metadata) > 0.5:
            pairs[row.id] = stored.id
    return list(pairs.items())


def _agreement(one: str, other: str) -> float:
    """The share of two rows' common columns that hold the same; 1 if they have none."""
    cells, others = json.loads(one), json.loads(other)
    same = [cell_text(cells[key]) == cell_text(others[key]) for key in cells.keys() & others.keys()]
    return sum(same) / len(same) if same else 1


def _words(text: str) -> list[str]:
    return list(dict.fromkeys(re.findall(r"\w+", text.lower())))
