"""The scheme as someone is editing it: kept as typed, valid or not, until it is saved."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, fields, replace
from secrets import token_hex
from typing import Any, TypeVar

from estante.api.categories import merge_categories, save_categories, stored_categories
from estante.categorize.categories import as_categories
from estante.categorize.categories.descriptions import describe, joined
from estante.collection import Collection
from estante.collection.scheme import LEVEL, Category
from estante.errors import EstanteError
from estante.formats.text import typed_key

_T = TypeVar("_T")
_SETTING = "draft"
#: The fields in which two people's texts can stand side by side.
_JOINED = ("words", "definition")


@dataclass(frozen=True, slots=True)
class Row:
    """One category in the editor. Every change to the tree is a change to a field of a row."""

    #: Names the row from its first letter on; `id` comes only when it is saved.
    key: str
    id: int | None = None
    #: The parent's key, and the row's place among its siblings.
    parent: str = ""
    place: float = 0
    name: str = ""
    words: str = ""
    definition: str = ""
    code: str = ""
    removed: bool = False
    #: The key of the row that it is merged into.
    into: str = ""


class RowError(EstanteError):
    """A mistake in the row with this `key`."""

    def __init__(self, key: str, message: str, /, **values: Any) -> None:
        super().__init__(message, **values)
        self.key = key


def combined(seen: Sequence[Row], typed: Sequence[Row], current: Sequence[Row]) -> list[Row]:
    """A three-way merge: `current`, with what someone changed from `seen` to `typed`. It may be repeated."""
    before, rows = {row.key: row for row in seen}, {row.key: row for row in current}
    for row in typed:
        old = before.pop(row.key, None) or Row(row.key)
        if row == old and row.id is not None:
            continue
        if (now := rows.get(row.key)) is None:
            if row != old or not row.name:
                rows[row.key] = replace(row, id=None)
            continue
        changes: dict[str, Any] = {}
        for name in (each.name for each in fields(Row) if each.name != "id"):
            was, mine, theirs = (getattr(each, name) for each in (old, row, now))
            if mine != was:
                changes[name] = _both(name, theirs, mine) if name in _JOINED and theirs != was else mine
        rows[row.key] = replace(now, **changes)
    return [row for row in rows.values() if before.get(row.key) != row]


def _both(field: str, first: str, second: str) -> str:
    """Two texts of one field as one."""
    if not (first and second) or first == second:
        return first or second
    if field == "words":
        return ", ".join(
            dict.fromkeys(word.strip() for word in f"{first},{second}".split(",") if word.strip())
        )
    return first if second in first else second if first in second else f"{first} {second}"


def draft_of(collection: Collection) -> tuple[list[Row], list[Row]]:
    """The stored scheme's rows, and the same with the edits that are not saved yet."""
    kept = collection.database.setting(_SETTING) or {}
    base, typed = ([Row(**row) for row in kept.get(name, ())] for name in ("base", "typed"))
    stored = _rows(stored_categories(collection), {row.id: row.key for row in base})
    return stored, combined(base, typed, stored)


def keep_draft(collection: Collection, seen: Sequence[Row], typed: Sequence[Row]) -> list[Row]:
    """Record what one editor changed, beside what others did meanwhile, and return the whole."""
    with collection.database.transaction():
        stored, current = draft_of(collection)
        rows = combined(seen, typed, current)
        _keep(collection, stored, rows)
    return rows


def discard_draft(collection: Collection) -> None:
    """Go back to the stored scheme."""
    _keep(collection, draft_of(collection)[0], [])


def save_draft(collection: Collection) -> None:
    """Make the draft the collection's scheme. Answers follow each row's identity."""
    with collection.database.transaction():
        _, rows = draft_of(collection)
        scheme = scheme_of(collection, rows)
        by_key = {row.key: row for row in rows}
        merged = {row.id: _heir(by_key, row.key) for row in rows if row.into and row.id is not None}
        heirs = {id_: scheme[key] for id_, key in merged.items() if key in scheme}
        known = {id_: heir.id for id_, heir in heirs.items() if heir.id is not None}
        save_categories(collection, list(scheme.values()), merges=known)
        for id_ in heirs.keys() - known.keys():  # these heirs had no identity until now
            merge_categories(collection, id_, heirs[id_].path)
        keys, saved = {category.path: key for key, category in scheme.items()}, stored_categories(collection)
        rows = _rows(saved, {each.id: keys[each.path] for each in saved if each.path in keys})
        _keep(collection, rows, [])


def scheme_of(collection: Collection, rows: Sequence[Row]) -> dict[str, Category]:
    """The categories that the rows stand for, by key and in tree order, or the first mistake among them."""
    stored, by_key = {each.id: each for each in stored_categories(collection)}, {row.key: row for row in rows}
    for row in rows:
        if row.into and (heir := by_key.get(_heir(by_key, row.key))):
            # Its name becomes a word, so that the next sorting still finds its documents.
            words = _both("words", _both("words", heir.words, row.name), row.words)
            definition = _both("definition", heir.definition, row.definition)
            by_key[heir.key] = replace(heir, words=words, definition=definition)
    scheme, taken = {}, set()
    for row, parents in _walk(list(by_key.values())):
        name = " ".join(row.name.split())
        if not typed_key(name):
            raise RowError(row.key, "web.categories.nameless")
        if LEVEL in f" {name} ":
            raise RowError(row.key, "web.categories.level-in-name", name=name)
        if (place := (parents, typed_key(name))) in taken:
            raise RowError(row.key, "web.categories.repeated", name=name)
        taken.add(place)
        described = _described(row, stored.get(row.id))
        scheme[row.key] = replace(
            described, name=name, parents=parents, code=row.code.strip() or None, id=row.id
        )
    if len(scheme) - len({each.parents for each in scheme.values()} - {()}) < 2:
        raise EstanteError("web.categories.too-few")
    as_categories(list(scheme.values()))
    return scheme


def with_loaded(rows: Sequence[Row], scheme: Sequence[Category], *, replacing: bool) -> list[Row]:
    """The rows with a file's categories. A row that the file has too keeps its identity and its words.

    When `replacing`, the other rows go to the end, marked as removed, which can still be taken back.
    """
    walked = list(_walk([replace(row, removed=False) for row in rows]))
    at = {typed_key(LEVEL.join((*parents, row.name))): row.key for row, parents in walked}
    keys = {place: at[path] for place, each in enumerate(scheme) if (path := typed_key(each.path)) in at}
    if replacing:  # a name that is left over once on each side has moved
        taken = set(keys.values())
        mine = _only((row.name, row.key) for row, _ in walked if row.key not in taken)
        theirs = _only((each.name, place) for place, each in enumerate(scheme) if place not in keys)
        keys |= {place: mine[name] for name, place in theirs.items() if name in mine}
    keys = {place: keys.get(place) or token_hex(6) for place in range(len(scheme))}
    written = {row.key for row, _ in walked}
    result = {row.key: row for row in rows if row.into or row.key in written}
    if replacing:
        result |= {x.key: replace(x, removed=True, place=x.place + len(scheme)) for x, _ in walked}
    after = 0 if replacing else max((row.place for row in rows), default=0) + 1
    for row in _rows([replace(each, id=place) for place, each in enumerate(scheme)], keys):
        if (old := result.get(row.key)) is None:
            result[row.key] = replace(row, id=None, place=after + row.place)
            continue
        # A new edition's definition does not stand beside the old one.
        earlier = "" if replacing and row.definition else old.definition
        words, definition = _both("words", old.words, row.words), _both("definition", earlier, row.definition)
        kept = replace(row, id=old.id, words=words, definition=definition, code=row.code or old.code)
        result[row.key] = kept if replacing else replace(kept, name=old.name, place=old.place)
    return list(result.values())


def _only(named: Iterable[tuple[str, _T]]) -> dict[str, _T]:
    """The values whose names, as typed, no other has."""
    groups = defaultdict(list)
    for name, value in named:
        groups[typed_key(name)].append(value)
    return {name: values[0] for name, values in groups.items() if len(values) == 1}


def _keep(collection: Collection, base: Sequence[Row], typed: Sequence[Row]) -> None:
    kept = {"base": base, "typed": typed or base}
    collection.database.set(_SETTING, {name: [asdict(row) for row in rows] for name, rows in kept.items()})


def _rows(scheme: Iterable[Category], keys: Mapping[Any, str]) -> list[Row]:
    rows: dict[tuple[str, ...], Row] = {}
    for place, each in enumerate(scheme):
        key, parent = keys.get(each.id, str(each.id)), rows[each.parents].key if each.parents else ""
        rows[each.levels] = Row(key, each.id, parent, place, each.name, *_texts(each), each.code or "")
    return list(rows.values())


def _texts(category: Category) -> tuple[str, str]:
    return ", ".join(category.words), f"{category.definition} {category.exclusions}".strip()


def _described(row: Row, stored: Category | None) -> Category:
    """Sentences typed among the words join the definition. What was not touched is not read again."""
    if stored is not None and _texts(stored) == (row.words, row.definition):
        return stored
    words, definition, exclusions = joined([describe(row.words), describe(row.definition, "definition")])
    return Category(row.name, words, definition=definition, exclusions=exclusions)


def _heir(rows: Mapping[str, Row], key: str) -> str:
    """The row that stands for this one after its merges; none if two editors made a circle of them."""
    for _ in rows:
        if key not in rows or not rows[key].into:
            return key
        key = rows[key].into
    return ""


def _walk(rows: Sequence[Row]) -> Iterator[tuple[Row, tuple[str, ...]]]:
    """The rows that stay, in tree order, with their ancestors' names. Blank rows are left out.

    Two editors can leave a row without its parent, or within itself; it then stands at the top.
    """
    by_key, children = {row.key: row for row in rows}, defaultdict(list)
    ordered = sorted((row for row in rows if not row.into), key=lambda row: row.place)
    for row in ordered:
        parent = _heir(by_key, row.parent)
        children[parent if parent in by_key else ""].append(row)
    visited = set()
    for top in [*children[""], *ordered]:
        stack: list[tuple[Row, tuple[str, ...], bool]] = [(top, (), False)]
        while stack:
            row, parents, removed = stack.pop()
            if row.key in visited:
                continue
            visited.add(row.key)
            removed = removed or row.removed
            written = (row.name + row.words + row.definition + row.code).strip()
            if not removed and (written or children[row.key] or row.id is not None):
                yield row, parents
            below = (*parents, " ".join(row.name.split()))
            stack += [(child, below, removed) for child in reversed(children[row.key])]
