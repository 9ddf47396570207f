"""JSON and JSON Lines as tables, whichever of the two a file turns out to hold."""

import json
import math
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any, TextIO

from estante.errors import InputError
from estante.formats import limits
from estante.formats.grid import Names, Table, recognised
from estante.formats.text import lines, read_whole, storable

_HALF_PAIR = re.compile(r"\\u[dD][89a-fA-F]")
# Between records: spaces, commas, and the comment lines and code fences of a pasted file.
_SPACE = re.compile(r"(?:[\s\ufeff,]|(?://|#|```)[^\n]*)*+")


def _finite(number: str) -> float | None:
    return float(number) if math.isfinite(float(number)) else None


_DECODER = json.JSONDecoder(parse_float=_finite, parse_constant=_finite, strict=False)


def read_table(stream: TextIO, source: str, names: Names) -> Table:
    """The records of a file: one a line, in a list, or in the only list of an enclosing object."""
    if _one_a_line(stream):
        numbered = enumerate(lines(stream, source), 1)
        values = chain.from_iterable(_in_sequence(line.rstrip(), source, at) for at, line in numbered)
    else:  # a list of any number of records may be on one line
        whole = read_whole(stream, source, long_lines=source.lower().endswith(".json"))
        values = chain(_in_sequence(_unlisted(whole), source))
    top = list(islice(values, limits.HEADER_ROWS))
    if len(top) == 1:
        top = [(top[0][0], _unwrapped(top[0][1], names))]
    records = _records(chain(top, values), source)
    first = list(islice(records, limits.HEADER_ROWS))
    spellings = {key.casefold(): key for _, record in reversed(first[1:]) for key in record}
    header = list(first[0][1]) if first else []
    known = {key.casefold() for key in header}
    header += [key for folded, key in spellings.items() if folded not in known]
    return Table(source, header, chain(first, records))


def _one_a_line(stream: TextIO) -> bool:
    stream.seek(0)
    starts = (line.strip() for line in iter(lambda: stream.readline(limits.RECORD_CHARACTERS), ""))
    first, second = islice(chain((line for line in starts if not _SPACE.fullmatch(line)), ["", ""]), 2)
    stream.seek(0)
    return first.startswith("{") and first.endswith("}") and second.startswith("{")


def _unlisted(text: str) -> str:
    """A list without its brackets, so that each record in it is read with its own line number."""
    start, text = _skip_space(text, 0), text.rstrip()
    if text.startswith("[", start) and text.endswith("]"):
        return f"{text[:start]} {text[start + 1 : -1]}"
    return text


def _in_sequence(text: str, source: str, line: int = 1) -> Iterator[tuple[int, Any]]:
    """The JSON values that follow one another in `text`, which starts on `line`."""
    first_line, counted, start = line, 0, _skip_space(text, 0)
    while start < len(text):
        line += text.count("\n", counted, start)
        try:
            value, end = _DECODER.raw_decode(text, start)
        except json.JSONDecodeError as error:
            line = first_line + error.lineno - 1
            raise InputError(source, "formats.invalid-json", line, cause=error.msg, at=error.colno) from error
        except RecursionError as error:
            raise InputError(source, "formats.json-too-deep", line, limit=limits.NESTING) from error
        except ValueError as error:
            raise InputError(source, "formats.too-many-digits", line) from error
        if text.count("[", start, end) + text.count("{", start, end) > limits.NESTING and _too_deep(value):
            raise InputError(source, "formats.json-too-deep", line, limit=limits.NESTING)
        if _HALF_PAIR.search(text, start, end):
            value = json.loads(storable(json.dumps(value, ensure_ascii=False)))
        yield line, value
        counted, start = start, _skip_space(text, end)


def _skip_space(text: str, start: int) -> int:
    space = _SPACE.match(text, start)
    return space.end() if space else start


def _too_deep(value: Any) -> bool:
    level = [value] if isinstance(value, dict | list) else []
    for _ in range(limits.NESTING):
        inside = chain.from_iterable(item.values() if isinstance(item, dict) else item for item in level)
        level = [item for item in inside if isinstance(item, dict | list)]
    return bool(level)


def _unwrapped(value: Any, names: Names) -> Any:
    """The list of records inside an object such as ``{"total": 2, "results": [...]}``."""
    if not isinstance(value, dict):
        return value
    if recognised([key for key, item in value.items() if isinstance(item, str)], names) == len(names):
        return value
    filled = (item for item in value.values() if isinstance(item, list) and item)
    lists = [item for item in filled if isinstance(item[0], dict) and recognised(list(item[0]), names)]
    return lists[0] if len(lists) == 1 else value


def _records(values: Iterator[tuple[int, Any]], source: str) -> Iterator[tuple[int, dict[str, Any]]]:
    for line, value in values:
        for record in value if isinstance(value, list) else (value,):
            if not isinstance(record, dict):
                raise InputError(source, "formats.record-not-object", line)
            yield line, record
