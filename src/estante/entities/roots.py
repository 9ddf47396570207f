"""Which names are one across documents.

A short form that its own document leaves unexplained joins the name that the other documents use it for, or
failing that the person whose surnames it is. They must agree, give it the same category, and it must be no
common personal name.
"""

import sqlite3
from collections import Counter

from estante.entities.variants import is_distinctive, is_ending

#: The share of a short form's explained mentions that must mean one name for the rest to join it.
CONSENSUS = 0.66


def settle_roots(language: str, connection: sqlite3.Connection) -> None:
    """Note in the index of names under which name each is listed."""
    query, roots = connection.execute, Roots(connection, language)
    short = {key for (key,) in query("SELECT key FROM variants WHERE key != name")}
    endings = {each for (each,) in query("SELECT ending FROM variants WHERE ending != name")}
    moved = [
        (root, name)
        for name, earlier in query("SELECT DISTINCT name, root FROM variants")
        if (root := roots[name] if name in short or ending(name) in endings else name) != earlier
    ]
    connection.executemany("UPDATE variants SET root = ? WHERE name = ?", moved)


def ending(name: str) -> str:
    """A name's last two words."""
    return " ".join(name.split()[-2:])


def commonest(counts: Counter[str]) -> str:
    return counts.most_common(1)[0][0]


class Roots(dict[str, str]):
    """Works out each name's root once. A fuller name is always longer, so the search ends."""

    def __init__(self, connection: sqlite3.Connection, language: str) -> None:
        self._query, self._language = connection.execute, language

    def __missing__(self, name: str) -> str:
        self[name] = root = self._meant(name) or name
        return root

    def _meant(self, short: str) -> str | None:
        """What the documents mean by a short form."""
        if not is_distinctive(short, self._language):
            return None
        sql = "SELECT name, category, mentions FROM variants WHERE {} = ? ORDER BY 1, 2"
        uses = self._query(sql.format("key"), [short]).fetchall()
        if " " in short and all(name == short for name, _, _ in uses):
            people = self._query(sql.format("ending"), [ending(short)])
            uses += [use for use in people if is_ending(short, use[0], self._language)]
        roots: Counter[str] = Counter()
        explained: Counter[str] = Counter()
        bare: Counter[str] = Counter()
        for name, category, mentions in uses:
            (bare if name == short else explained)[category] += mentions
            if name != short:
                roots[self[name]] += mentions
        if not roots:
            return None
        ((root, votes),) = roots.most_common(1)
        # A town called Washington is not the man, however often he is called so.
        alike = commonest(bare or explained) == commonest(explained)
        return root if alike and votes >= CONSENSUS * roots.total() else None
