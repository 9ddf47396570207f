"""Categories as Python or JSON values: nested mappings, records, lines and `Category` objects."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from estante.categorize.categories.descriptions import Description, describe
from estante.categorize.categories.lines import divide
from estante.categorize.categories.sheets import filled_rows, read_sheet
from estante.categorize.categories.tree import Entry, too_deep
from estante.categorize.categories.vocabulary import FIELDS, is_title, role_of
from estante.collection.scheme import Category
from estante.errors import InputError
from estante.formats import limits
from estante.formats.grid import cell_text


def read_values(value: Any, source: str) -> Iterable[Entry]:
    """The entries of a mapping or a list. A mere wrapper, ``{"categories": …}``, is opened."""
    if isinstance(value, Mapping):
        wrapped = [item for key, item in value.items() if is_title(str(key)) and _is_nested(item)]
        if (
            len(wrapped) == 1
            and sum(map(_is_nested, value.values())) == 1
            and (len(value) == 1 or _has_records(wrapped[0]))
        ):
            return read_values(wrapped[0], source)
        return _entries(value, None, source, 0)
    items = list(value)
    if items and all(_is_record(item) and "children" not in map(role_of, map(str, item)) for item in items):
        header = list(dict.fromkeys(key for item in items for key in item))
        rows = [list(map(str, header)), *([_text(item.get(key)) for key in header] for item in items)]
        return read_sheet(filled_rows(enumerate(rows), source), source, records=True)
    return _entries(items, None, source, 0)


def _entries(value: Any, parent: Entry | None, source: str, depth: int) -> Iterator[Entry]:
    if depth > 2 * limits.CATEGORY_LEVELS:
        raise too_deep(source)
    if isinstance(value, Mapping):
        for name, said in value.items():
            yield from _described(Entry(str(name), parent=parent), said, source, depth)
        return
    for item in value:
        if isinstance(item, Category):
            said = Description(tuple(item.words), item.definition, item.exclusions)
            yield Entry(item.path, None, item.code, [said], parent, id=item.id)
        elif _is_record(item):
            yield from _described(Entry("", parent=parent), item, source, depth)
        elif isinstance(item, Mapping):
            yield from _entries(item, parent, source, depth + 1)
        elif _is_nested(item):
            raise InputError(source, "categorize.bad-json")
        else:
            name, rest = divide(str(item))
            yield Entry(name, None, None, [describe(rest)], parent)


def _described(entry: Entry, said: Any, source: str, depth: int) -> Iterator[Entry]:
    """An entry and its descendants. In a list, texts are its words and mappings its children."""
    children: list[Any] = []
    if isinstance(said, Mapping):
        roles = {key: role_of(str(key)) for key in said}
        record = not entry.name or all(role in (*FIELDS, "children") for role in roles.values())
        for key, value in said.items():
            role = roles[key] if record or str(key).islower() else ""
            if role == "children" and _is_nested(value):
                children.append(value)
            elif role == "name" and isinstance(value, str):
                entry.name = entry.name or value
            elif role == "code":
                entry.code = cell_text(value)
            elif role in FIELDS:
                entry.descriptions.append(describe(_text(value), role))
            elif entry.name and not record:
                children.append({key: value})
    else:
        items = list(said) if _is_nested(said) else [said]
        children = [[item for item in items if isinstance(item, Mapping | Category)]]
        entry.descriptions = [
            describe(_text(item)) for item in items if not isinstance(item, Mapping | Category)
        ]
    yield entry
    for value in children:
        yield from _entries(value, entry, source, depth + 1)


def _is_nested(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str)


def _is_record(value: Any) -> bool:
    """Whether a mapping gives one category's fields, its name among them."""
    return isinstance(value, Mapping) and any(
        role_of(str(key)) in ("name", "path", "level") and isinstance(item, str)
        for key, item in value.items()
    )


def _has_records(value: Any) -> bool:
    return isinstance(value, list) and all(map(_is_record, value))


def _text(value: Any) -> str:
    return "\n".join(map(cell_text, value)) if _is_nested(value) else cell_text(value)
