"""Which documents some conditions on their columns leave: values, ranges and comparisons."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from estante.collection import Collection
from estante.errors import EstanteError
from estante.formats.grid import cell_text
from estante.messages import Message
from estante.progress import log
from estante.tabulation.column_reader import ColumnReader, is_comparison
from estante.tabulation.columns import Columns
from estante.tabulation.spelling import Spelling

#: As a condition, it stands for no value at all.
EMPTY = "(empty)"


def parse_where(conditions: Iterable[str]) -> dict[str, list[str]]:
    """Turn conditions such as ``uf=PE``, ``data=2024-01..2024-03`` and ``valor>1000`` into a `where`."""
    where: dict[str, list[str]] = {}
    for condition in conditions:
        found = re.fullmatch("([^=]*?)([<>]?=)(.*)", condition, re.DOTALL)
        if not (found := found or re.fullmatch("(.+?)([<>])(.+)", condition, re.DOTALL)):
            raise EstanteError("tabulation.bad-condition", given=condition)
        name, sign, value = found.groups()
        where.setdefault(name.strip(), []).append(value if sign == "=" else sign + value)
    return where


def format_where(where: Mapping[str, Any]) -> list[str]:
    """The conditions, each on one line, that `parse_where` would turn into this."""
    pairs = ((name, text) for name, wanted in where.items() for text in as_texts(wanted))
    return [" ".join(f"{name}{'' if is_comparison(x) else '='}{x}".split()) for name, x in pairs]


def as_texts(wanted: Any) -> list[str]:
    return list(map(cell_text, wanted if isinstance(wanted, list | tuple | set | frozenset) else [wanted]))


def meeting(
    collection: Collection, where: Mapping[str, Any], spelling: Spelling, *, quiet: bool = False
) -> list[set[int]]:
    """The keys that pass each column's conditions. Unless `quiet`, one that leaves none is warned of."""
    found = [passing(collection, name, wanted, spelling) for name, wanted in where.items()]
    for _, notice in found:
        if notice and not quiet:
            log.warning(notice)
    return [keys for keys, _ in found]


def passing(
    collection: Collection, name: str, wanted: Any, spelling: Spelling
) -> tuple[set[int], Message | None]:
    """The keys of the documents whose column meets what is `wanted` and, if none does, what it holds."""
    columns, texts = Columns(collection), as_texts(wanted)
    reader = ColumnReader(columns.column(name), spelling)
    keys = reader.column.keys_with(reader.chosen(texts))
    if EMPTY in texts and not any(reader.equal_to(EMPTY)):
        filled = reader.column.keys_with([cell_text(value) != "" for value in reader.column.values])
        keys |= set(columns.keys()) - filled
    return keys, None if keys else reader.what_exists(texts)
