"""Answers from an index of names that is up to date."""

import json
import sqlite3
from array import array
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Set
from dataclasses import dataclass
from typing import Any

from estante.entities.names.index import AMONG, search_words

_MENTIONS = "variants CROSS JOIN mentions USING (variant)"
_OF_DOCUMENTS = "mentions CROSS JOIN variants USING (variant)"


@dataclass(frozen=True, slots=True)
class ListedName:
    """Someone or something that the documents mention."""

    #: Its heading, which no other name has: the usual way of writing the full name, or a value.
    name: str
    #: The category of most of its mentions.
    category: str
    mentions: int
    documents: int
    #: Each way in which it is written, and how often, the commonest first.
    variants: dict[str, int]


@dataclass(frozen=True, slots=True)
class Selection:
    """Which entries to list, and in which documents to count them."""

    #: With none, all but the minor entries, such as dates and amounts; a search finds those too.
    categories: Collection[str] = ()
    #: Words that the words of one of its writings must start with.
    search: str = ""
    hidden: bool = False
    docs: Set[int] | None = None


class NameIndex:
    """An entry is known by a key that only the index uses; `lookup` finds it from what someone typed."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self.query = connection.execute
        self.connection = connection

    def count(self, selection: Selection) -> int:
        sql, parameters = _selected(selection)
        return int(self.query(f"SELECT count(*) FROM ({sql})", parameters).fetchone()[0])

    def ranked(
        self, selection: Selection, limit: int | None, skip: int = 0, by: str = "mentions"
    ) -> list[str]:
        """The entries with most `mentions` or `documents`."""
        sql, parameters = _selected(selection)
        order = "mentions DESC" if by == "mentions" else "documents DESC, mentions DESC"
        page = [-1 if limit is None else limit, skip]
        return [
            row[0] for row in self.query(f"{sql} ORDER BY {order}, name LIMIT ? OFFSET ?", parameters + page)
        ]

    def commonest(self, selection: Selection, limit: int) -> list[tuple[str, int]]:
        """The headings of the entries that are in most documents, and in how many."""
        sql, parameters = _selected(selection, "name, documents")
        return self.query(f"{sql} ORDER BY documents DESC, name LIMIT ?", [*parameters, limit]).fetchall()

    def listed(self, entries: Collection[str], docs: Set[int] | None = None) -> list[ListedName]:
        """The rows of some entries, counted in all documents or in these."""
        chosen = [json.dumps(list(entries))]
        heads = self.query(
            f"SELECT entry, name, category, documents FROM entries WHERE entry {AMONG}", chosen
        )
        rows = {entry: rest for entry, *rest in heads}
        source = f"variants WHERE entry {AMONG}"
        if docs is not None:
            chosen.append(json.dumps(list(docs)))
            held = f"{_MENTIONS} WHERE entry {AMONG} AND +doc {AMONG}"
            source = f"(SELECT entry, shown, doc, mentions.mentions FROM {held})"
            counted = dict(self.query(f"SELECT entry, count(DISTINCT doc) FROM {source} GROUP BY 1", chosen))
            rows = {
                entry: [name, category, counted.get(entry, 0)] for entry, (name, category, _) in rows.items()
            }
        variants: dict[str, Counter[str]] = defaultdict(Counter)
        for entry, shown, mentions in self.query(
            f"SELECT entry, shown, sum(mentions) FROM {source} GROUP BY 1, 2", chosen
        ):
            variants[entry][shown] = mentions
        return [
            ListedName(
                name, category, variants[entry].total(), documents, dict(variants[entry].most_common())
            )
            for entry in entries
            for name, category, documents in [rows[entry]]
        ]

    def headed(self, heading: str) -> tuple[str, str] | None:
        """The entry with exactly this heading, and its category."""
        return next(self.query("SELECT entry, category FROM entries WHERE name = ?", [heading]), None)

    def hidden_headings(self) -> set[str]:
        sql = "SELECT entries.name FROM labels CROSS JOIN entries USING (entry) WHERE labels.hidden"
        return {name for (name,) in self.query(sql)}

    def documents(self, entries: Iterable[str]) -> set[int]:
        """The keys of the documents that mention any of them."""
        sql = f"SELECT json_group_array(doc) FROM {_MENTIONS} WHERE entry {AMONG}"
        return set(json.loads(self.query(sql, [json.dumps(list(entries))]).fetchone()[0]))

    def mentions(self, entry: str) -> dict[int, int]:
        """How often each document mentions it."""
        sql = f"SELECT doc, sum(mentions.mentions) FROM {_MENTIONS} WHERE entry = ? GROUP BY doc"
        return dict(self.query(sql, [entry]))

    def spans(self, doc: int) -> list[tuple[int, int, str]]:
        """The start, the end and the entry of each mention in a document, in order."""
        sql = f"SELECT spans, entry, written, shown FROM {_OF_DOCUMENTS} WHERE doc = ?"
        found = []
        for blob, entry, written, shown in self.query(sql, [doc]):
            edges, before = array("i", blob), written.find(shown)
            after = len(written) - len(shown) - before
            found += [(x + before, y - after, entry) for x, y in zip(edges[::2], edges[1::2], strict=True)]
        return sorted(found)


def _selected(selection: Selection, columns: str = "entry") -> tuple[str, list[Any]]:
    """A statement that selects the entries, and its parameters."""
    conditions, parameters = ["hidden = ?"], list[Any]([selection.hidden])
    if selection.categories:
        conditions.append(f"category {AMONG}")
        parameters.append(json.dumps(list(selection.categories)))
    elif not selection.search and not selection.hidden:
        conditions.append("NOT minor")
    if selection.search:
        words = [f" {word}" for word in dict.fromkeys(search_words(selection.search).split())][:20]
        fits = " AND ".join(["instr(words, ?)"] * len(words)) or "0"
        conditions.append(
            f"entry IN (SELECT entry FROM variants WHERE {fits} UNION SELECT entry FROM labels WHERE {fits})"
        )
        parameters += words * 2
    source = "entries"
    if selection.docs is not None:
        source = (
            "(SELECT entry, name, category, minor, hidden, counted AS mentions, held AS documents FROM ("
            "SELECT entry, sum(mentions.mentions) AS counted, count(DISTINCT doc) AS held "
            f"FROM {_OF_DOCUMENTS} WHERE doc {AMONG} GROUP BY entry) CROSS JOIN entries USING (entry))"
        )
        parameters.insert(0, json.dumps(list(selection.docs)))
    return f"SELECT {columns} FROM {source} WHERE {' AND '.join(conditions)}", parameters
