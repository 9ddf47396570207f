"""Format 1 knew a category by its name, and an example only as a label with no runner-up."""

from estante.collection.database import Database
from estante.collection.labels import Labels
from estante.collection.scheme import Category


def migrate(database: Database) -> None:
    """Give the categories, labels and corrections today's tables, inside the caller's transaction."""
    labels = Labels(database)
    summary = labels.sorting or {}
    names, run = summary.pop("names", []), summary.get("run", 0)
    typed = [Category(each["name"], tuple(each["words"])) for each in database.setting("categories", [])]
    if scheme := typed or list(map(Category, names)):
        labels.scheme.write(scheme, [None] * len(scheme))
    used = "SELECT category FROM old_corrections UNION SELECT category FROM old_labels WHERE run = ?"
    named = [*names, *(name for (name,) in database.query(used, [run]) if name)]
    ids = {name: labels.scheme.id_for(name) for name in dict.fromkeys(named)}
    database.query("CREATE TEMP TABLE ids (name TEXT PRIMARY KEY, id INTEGER)")
    for pair in ids.items():
        database.query("INSERT INTO ids VALUES (?, ?)", pair)

    id_of = "coalesce((SELECT id FROM ids WHERE name = {}), 0)".format
    answer = f"iif(category = '', '[]', json_array({id_of('category')}))"
    database.query(f"INSERT INTO corrections SELECT number, id, {answer}, time FROM old_corrections")
    database.query(
        f"INSERT INTO examples (id, categories) SELECT id, {answer} "
        "FROM old_labels JOIN documents USING (key) "
        "WHERE run = ? AND category != '' AND runner_up = '' AND confidence = 1",
        [run],
    )
    database.query(
        f"INSERT INTO labels SELECT run, key, {id_of('category')}, confidence, {id_of('runner_up')}, "
        "runner_up_confidence, words, also FROM old_labels WHERE run = ?",
        [run],
    )
    for key, also in database.query("SELECT key, also FROM labels WHERE also != ''"):
        further = "\t".join(str(ids[name]) for name in also.split("\t") if name in ids)
        database.query("UPDATE labels SET also = ? WHERE run = ? AND key = ?", [further, run, key])
    for table in ("ids", "old_labels", "old_corrections"):
        database.query(f"DROP TABLE {table}")
    database.query("DELETE FROM settings WHERE name IN ('categories', 'sorting_begun')")
    if summary:
        columns, tree = [ids[name] for name in names], labels.scheme.tree()
        labels.scheme.host(columns)
        own = set(columns) == set(tree.leaves)
        borrowed = not (own or summary.get("options"))
        summary |= {"borrowed": borrowed, "scheme": tree.digest if own or borrowed else None}
        database.set("sorting", summary | {"categories": columns})
