"""Format 1 knew a category by its name, and an example only as a label with no runner-up."""

import json
import os
from typing import Any

from estante.formats.text import typed_key

_ID = "coalesce((SELECT id FROM ids WHERE name = {}), 0)".format
_ANSWER = f"iif(category = '', '[]', json_array({_ID('category')}))"


def migrate(database: Any) -> None:
    summary = database.setting("sorting") or {}
    names, run = summary.pop("names", []), summary.get("run", 0)
    typed = {each["name"]: each["words"] for each in database.setting("categories", [])}
    ids = _categories(database, typed or {name: [] for name in names}, names, run)
    database.query(f"INSERT INTO corrections SELECT number, id, {_ANSWER}, time FROM old_corrections")
    database.query(
        f"INSERT INTO examples (id, categories) SELECT id, {_ANSWER} FROM old_labels JOIN documents "
        "USING (key) WHERE run = ? AND category != '' AND runner_up = '' AND confidence = 1",
        [run],
    )
    database.query(
        f"INSERT INTO labels SELECT run, key, {_ID('category')}, confidence, {_ID('runner_up')}, "
        "runner_up_confidence, words, also, NULL FROM old_labels WHERE run = ?",
        [run],
    )
    for key, also in database.query("SELECT key, also FROM labels WHERE also != ''"):
        further = "\t".join(str(ids[name]) for name in also.split("\t") if name in ids)
        database.query("UPDATE labels SET also = ? WHERE run = ? AND key = ?", [further, run, key])
    for table in ("ids", "old_labels", "old_corrections"):
        database.query(f"DROP TABLE {table}")
    database.query("DELETE FROM settings WHERE name IN ('categories', 'sorting_begun')")
    if summary:
        columns = [ids[name] for name in names]
        others = bool(typed) and set(columns) != {ids[name] for name in typed}
        summary |= {"categories": columns, "borrowed": others and not summary.get("options")}
        database.set("sorting", summary)


def _categories(
    database: Any, scheme: dict[str, list[str]], sorted_into: list[str], run: int
) -> dict[str, int]:
    """Store the scheme and, outside it, every other name in use. The table `ids` gives each name's id."""
    used = "SELECT category FROM old_corrections UNION SELECT category FROM old_labels WHERE run = ?"
    names = dict.fromkeys([*scheme, *sorted_into, *(name for (name,) in database.query(used, [run]) if name)])
    by_key: dict[str, int] = {}
    database.query("CREATE TEMP TABLE ids (name TEXT PRIMARY KEY, id INTEGER)")
    for place, name in enumerate(names):
        if (key := typed_key(name)) not in by_key:
            by_key[key], listed = int.from_bytes(os.urandom(6)) >> 1 | 1, name in scheme
            words, guest = json.dumps(scheme.get(name, []), ensure_ascii=False), name in sorted_into
            row = [by_key[key], place if listed else None, name, words, guest and not listed]
            database.query("INSERT INTO categories VALUES (?, NULL, ?, NULL, ?, ?, '', '', NULL, ?)", row)
        database.query("INSERT INTO ids VALUES (?, ?)", [name, by_key[key]])
    database.set("categories_edition", 1)
    return dict(database.query("SELECT name, id FROM ids"))
