"""Results as pandas or Polars data frames."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import fields, is_dataclass
from importlib import import_module
from types import NoneType, UnionType
from typing import Any, get_args

from estante.errors import EstanteError, UnknownNameError
from estante.formats.sheets import flat
from estante.messages import SOURCE_LOCALE, Message

LIBRARIES = ("pandas", "polars")

#: Each column's type of value, where it is known, and the rows.
_Table = tuple[dict[str, Any], list[dict[str, Any]]]

#: By a result's class: the member that holds its rows, their class, and the name of their keys in a dict.
_ROWS = {
    "Added": ("skipped", "Skipped", ""),
    "AnnotatedFile": ("documents", "AnnotatedText", ""),
    "AnnotatedText": ("entities", "Entity", ""),
    "Collection": ("documents", "Document", ""),
    "Concordance": ("lines", "ConcordanceLine", ""),
    "Discourse": ("links", "AnaphoricLink", ""),
    "Documents": ("__iter__", "Document", ""),
    "HaremComparison": ("ranking", "RankedRun", ""),
    "HaremScore": ("measures", "MeasureScore", "measure"),
    "LabelEvaluation": ("categories", "CategoryScore", ""),
    "Labels": ("__iter__", "Label", ""),
    "RunEvaluation": ("by_query", "", "query"),
    "SearchResults": ("hits", "Hit", ""),
    "Sorting": ("__iter__", "Label", ""),
    "TermDescription": ("links", "TermLink", ""),
    "TermEntry": ("links", "TermLink", ""),
    "Thesaurus": ("entries", "TermEntry", ""),
    "ThesaurusScores": ("types", "RelationScore", "relation"),
}
#: In a list of these, each one's rows follow a column that says whose they are: its name, and its path.
_OWNERS = {"AnnotatedText": ("id", "id"), "Discourse": ("id", "id"), "TermEntry": ("term", "term.label")}
#: The classes whose columns are not simply their fields.
_COLUMNS = {
    "Document": ("id", "text", "metadata"),
    "StoredDocument": ("id", "text", "metadata"),
    "Entity": ("start", "end", "text", "category", "type", "gender", "number"),
    "Snippet": ("text",),
}


def to_frame(result: Any, library: str = "pandas", *, of: type | None = None) -> Any:
    """A result as a flat data frame of ``pandas`` or ``polars``, which must be installed.

    A nested result becomes columns such as ``anaphor_text``, words are joined by commas, and metadata has a
    column for each key. A list that may be empty cannot say what it would hold: name its class with `of`.
    """
    if library not in LIBRARIES:
        raise UnknownNameError("formats.unknown-library", library, LIBRARIES)
    try:
        module = import_module(library)
    except ImportError as error:
        raise EstanteError("formats.missing-library", library=library) from error
    types, rows = _table(result, of)
    names = dict.fromkeys([*types, *(name for row in rows for name in row)])
    columns = {name: [row.get(name) for row in rows] for name in names}
    # A column's type cannot be told from its values where it has none.
    blank = {name: kind for name, kind in types.items() if all(x is None for x in columns[name])}
    if library == "polars":
        known = {name: kind for name, kind in blank.items() if kind in (str, int, float, bool)}
        return module.DataFrame(columns, schema_overrides=known, strict=False)
    dtypes = {str: "string", int: "Int64", float: "float64", bool: "boolean"}
    for name, values in columns.items():
        if {type(x) for x in values} == {int, NoneType}:  # as floats, long numbers would lose digits
            columns[name] = module.array(values)
    return module.DataFrame(columns).astype({name: dtypes.get(kind, object) for name, kind in blank.items()})


def _table(result: Any, of: Any = None, key: str = "") -> _Table:
    name = type(result).__name__
    if name in _ROWS:
        member, row, key = _ROWS[name]
        rows = getattr(result, member)
        return _table(rows() if callable(rows) else rows, row and _public(row), key)
    if name in ("Section", "Experiment"):
        return _section(result.section() if name == "Experiment" else result)
    if hasattr(result, "column_names"):  # a table of tokens
        return dict.fromkeys(result.column_names), result.to_pylist()
    if isinstance(result, Mapping):
        return _keyed(result, of, key)
    if isinstance(result, str) or not (isinstance(result, Iterable) or is_dataclass(result)):
        raise EstanteError("formats.not-tabular", kind=name)
    items = list(result) if isinstance(result, Iterable) else [result]
    kind = type(items[0]) if items else of
    if kind is list:  # of `tag_texts`
        return _grouped("document", int, enumerate(items), _public("Entity"))
    if kind is not None and kind.__name__ in _OWNERS:
        column, path = _OWNERS[kind.__name__]
        groups = ((_at(item, path.split(".")), item) for item in items)
        return _grouped(column, str, groups, _public(_ROWS[kind.__name__][1]))
    if kind is not None and not is_dataclass(kind):
        raise EstanteError("formats.not-tabular", kind=f"{name}[{kind.__name__}]")
    columns = list(_columns(kind)) if kind else []
    types = {column: hint for column, _, hint in columns if column != "metadata"}
    return types, [_row(item, columns) for item in items]


def _keyed(result: Mapping[str, Any], of: Any, key: str) -> _Table:
    first = next(iter(result.values()), None)
    if is_dataclass(first) or is_dataclass(of):
        return _grouped(key or "key", str, ((name, [value]) for name, value in result.items()), of)
    if isinstance(first, Mapping) or key:
        return {key or "key": str}, [{key or "key": name, **values} for name, values in result.items()]
    if all(isinstance(x, list) and all(isinstance(y, tuple) for y in x) for x in result.values()):  # a run
        types = {"query": str, "rank": int, "id": str, "score": float}
        hits = ((query, rank, *hit) for query, found in result.items() for rank, hit in enumerate(found, 1))
        return types, [dict(zip(types, hit, strict=True)) for hit in hits]
    return {"key": str, "value": None}, [{"key": x, "value": _cell(value)} for x, value in result.items()]


def _grouped(column: str, kind: type, groups: Iterable[tuple[Any, Any]], of: Any) -> _Table:
    rows = [{column: owner, **row} for owner, group in groups for row in _table(group, of)[1]]
    return {column: kind, **_table([], of)[0]}, rows


def _section(section: Any) -> _Table:
    """In English, as its file is. A repeated heading is numbered."""
    header, *rows = ([_cell(cell) for cell in row] for row in (section.header, *section.rows))
    names = [f"{name} {at + 1}" if name in header[:at] else name for at, name in enumerate(header)]
    return dict.fromkeys(names), [dict(zip(names, row, strict=False)) for row in rows]


def _columns(kind: Any) -> Iterator[tuple[str, list[str], Any]]:
    """Each column's name, its path of attributes and its type. A table inside a row is left out."""
    hints = {field.name: field.type for field in fields(kind)}
    for name in _COLUMNS.get(kind.__name__, hints):
        hint = hints.get(name, str)
        if isinstance(hint, UnionType):
            hint = next(each for each in get_args(hint) if each is not NoneType)
        if is_dataclass(hint):
            inner = list(_columns(hint))
            for column, path, of in inner:
                whole = name if len(inner) == 1 else column if name == "label" else f"{name}_{column}"
                yield whole, [name, *path], of
        elif not isinstance(hint, str) and not any(map(is_dataclass, get_args(hint))):
            yield name, [name], str if get_args(hint) else hint


def _row(item: Any, columns: list[tuple[str, list[str], Any]]) -> dict[str, Any]:
    row = {column: _cell(_at(item, path)) for column, path, _ in columns if column != "metadata"}
    metadata = getattr(item, "metadata", {})
    for name, value in (metadata if isinstance(metadata, Mapping) else {"metadata": metadata}).items():
        while name in row:
            name = f"source {name}"
        row[name] = flat(value)
    return row


def _at(item: Any, path: list[str]) -> Any:
    for name in path:
        item = None if item is None else getattr(item, name)
    return item


def _cell(value: Any) -> Any:
    if isinstance(value, Message):
        return value.translated(SOURCE_LOCALE)
    words = isinstance(value, list | tuple) and all(isinstance(each, str) for each in value)
    return ", ".join(value) if words else flat(value)


def _public(name: str) -> type:
    """Only the feature whose result it is gets imported."""
    return getattr(import_module("estante"), name)
