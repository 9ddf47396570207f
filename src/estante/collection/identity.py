"""Which document each staged row is, and the refusal to put an unrelated text in another's place."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count, groupby
from pathlib import PurePath
from typing import TYPE_CHECKING

from estante.collection.set_aside import SetAside
from estante.collection.staging import Stage
from estante.collection.unnamed import RECOGNISABLE, name_rows
from estante.errors import EstanteError
from estante.formats.pages.rereading import is_fuller_reading
from estante.formats.text import shorten

if TYPE_CHECKING:
    from estante.collection.edits import EditTest

#: Once this many more of a file's changed rows are unrelated than are edits, the rest are not compared.
_CONCLUSIVE = 300
#: A file is mostly as it was if this many of its texts are unchanged for each that changed.
_STEADY = 3
#: How many clashing rows are looked for under other ids.
_SOUGHT = 50
_EXAMPLES, _SHOWN = 3, 80

UNRELATED = "SELECT id FROM plan WHERE fate = 'unrelated'"


@dataclass(frozen=True, slots=True)
class Clash:
    """An id, with the text that has it and the one that wants it, each from near where they part."""

    id: str
    old: str
    new: str


class IdClashError(EstanteError):
    """New documents have the ids of unrelated ones, and nothing was added.

    `count` ids clash, with `examples`; replacing would set `answers` aside; `prefix` would keep both.
    """

    def __init__(self, code: str, count: int, examples: Sequence[Clash], answers: int, prefix: str) -> None:
        self.count, self.examples, self.answers, self.prefix = count, tuple(examples), answers, prefix
        first = examples[0]
        super().__init__(
            code, n=count, id=first.id, old=first.old, new=first.new, answers=answers, prefix=prefix
        )


class Planner:
    """Plans one addition."""

    def __init__(self, stage: Stage, sources: Sequence[str]) -> None:
        self._stage, self._database, self._sources = stage, stage.database, sources

    def plan(self, *, replace: bool) -> None:
        """Give every row its id and fate. Unless `replace`, an unrelated text under a known id is refused."""
        self._database.query("DELETE FROM plan")
        name_rows(self._stage, lambda old, new: self._test.is_edit(old, new, strict=True))
        self._stage.plan()
        self._mark_unrelated()
        self._refuse_repeats()
        if not replace:
            self._refuse_unrelated()

    @cached_property
    def _test(self) -> "EditTest":
        from estante.collection.edits import EditTest

        return EditTest(self._stage.background)

    def _mark_unrelated(self) -> None:
        """Judge each changed row with the rest of its file.

        In a file that is mostly as it was, an edit is likely. In any other, when most of the changed rows
        are unrelated, so are those that look alike.
        """
        changed = "FROM plan JOIN rows USING (number) WHERE fate = 'edit' AND name IS NULL"
        texts = "SELECT d.id, d.text, r.text FROM documents d, rows r WHERE d.id = r.id AND number = ?"
        mark = "UPDATE plan SET fate = 'unrelated' WHERE number IN ({})".format
        query = self._database.query
        if not self._database.value(f"SELECT 1 {changed} LIMIT 1"):
            return
        familiar = self._familiar_files()
        rows = self._database.stream(f"SELECT file, number {changed} ORDER BY file, digest")
        for file, group in groupby(rows, lambda row: row[0]):
            lead, likely = 0, file in familiar
            for _, number in group:
                [(id_, old, new)] = query(texts, [number])
                if not (self._test.is_edit(old, new, likely=likely) or is_fuller_reading(id_, old, new)):
                    query(mark("?"), [number])
                    lead += 1
                elif old.strip():  # a blank that was filled is no evidence either way
                    lead -= 1
                if lead >= _CONCLUSIVE and not likely:
                    break
            if lead > 0 and not likely:
                query(mark(f"SELECT number {changed} AND file = ?"), [file])

    def _familiar_files(self) -> set[int]:
        """Those in which the texts that kept their ids far outnumber the changed ones, and none has moved.

        A text that is now under another's id shows that the rows were numbered again.
        """
        rows = "FROM plan JOIN rows USING (number) WHERE name IS NULL AND characters >= ?"
        kept = "count(DISTINCT iif(fate IN ('same', 'metadata'), digest, NULL))"
        steady = f"SELECT file {rows} GROUP BY file HAVING {kept} >= {_STEADY} * max(1, total(fate = 'edit'))"
        displaced = "SELECT digest FROM documents WHERE id IN (SELECT id FROM plan WHERE fate = 'edit')"
        renumbered = f"SELECT file {rows} AND fate IN ('new', 'edit') AND digest IN ({displaced})"
        found = self._database.query(f"{steady} EXCEPT {renumbered}", [RECOGNISABLE] * 2)
        return {file for (file,) in found}

    def _refuse_repeats(self) -> None:
        """Of two staged rows with one id, the later may only be a version of the earlier.

        Replacing is no way out: the earlier would be lost unseen, and an export's answers land on the later.
        """
        if self._database.value("SELECT count(*) FROM plan") == self._stage.count:
            return
        sql = (
            "SELECT lost.id, lost.text, kept.text FROM rows lost JOIN plan USING (id) "
            "JOIN rows kept ON kept.number = plan.number "
            "WHERE lost.digest != kept.digest AND lost.number NOT IN (SELECT number FROM plan)"
        )
        clashes = (_clash(*row) for row in self._database.stream(sql) if not self._test.is_edit(*row[1:]))
        if first := next(clashes, None):
            total = 1 + sum(1 for _ in clashes)
            raise IdClashError("collection.ids-repeated", total, [first], 0, self._free_prefix())

    def _refuse_unrelated(self) -> None:
        if total := self._stage.fates().get("unrelated"):
            sql = (
                "SELECT plan.id, documents.text, rows.text FROM plan JOIN rows USING (number) "
                "JOIN documents ON documents.id = plan.id WHERE fate = 'unrelated' ORDER BY number LIMIT ?"
            )
            examples = [_clash(*row) for row in self._database.query(sql, [_EXAMPLES])]
            answers = SetAside(self._database).count_on(UNRELATED)
            if (earlier := self._earlier_prefix()) is not None:
                raise IdClashError("collection.added-before", total, examples, answers, earlier)
            raise IdClashError("collection.ids-taken", total, examples, answers, self._free_prefix())

    def _earlier_prefix(self) -> str | None:
        """The prefix that most of the clashing texts already have here. Another would add them twice."""
        sql = (
            "SELECT digest, substr(plan.id, ?) FROM plan JOIN rows USING (number) "
            "WHERE fate = 'unrelated' AND characters >= ? ORDER BY digest LIMIT ?"
        )
        sought = dict(self._database.query(sql, [len(self._stage.prefix) + 1, RECOGNISABLE, _SOUGHT]))
        sql = f"SELECT id, digest FROM documents WHERE digest IN ({', '.join('?' * len(sought))})"
        votes = Counter(
            id_.removesuffix(sought[digest])
            for id_, digest in self._database.query(sql, list(sought))
            if id_.endswith(sought[digest])
        )
        for prefix, held in votes.most_common(1):
            # Rows that moved down by ten are not under the prefix "1".
            if 2 * held > len(sought) and prefix and not prefix.isdigit():
                return str(prefix)
        return None

    def _free_prefix(self) -> str:
        """One that starts no id: from the source's name or, as for ``2024/atas``, its folder's."""
        path = PurePath(self._sources[-1] if self._sources else "")
        names = [path.parent.name, path.stem] if path.parent.name[:1].isdecimal() else [path.stem]
        slugs = (re.sub(r"\W+", "-", name).strip("-") for name in names)
        words = chain(filter(None, slugs), map(str, count(2)))
        used = "SELECT 1 FROM documents WHERE id >= ?1 AND id < ?1 || char(1114111)"
        return next(f"{word}-" for word in words if not self._database.value(used, [f"{word}-"]))


def _clash(id_: str, old: str, new: str) -> Clash:
    old, new = " ".join(old.split()), " ".join(new.split())
    parting = next((at for at, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), 0)
    start = 0 if parting < _SHOWN // 2 else old.rfind(" ", 0, parting - _SHOWN // 4) + 1
    old, new = ("…" * bool(start) + shorten(x[start:], _SHOWN) for x in (old, new))
    return Clash(id_, old, new)
