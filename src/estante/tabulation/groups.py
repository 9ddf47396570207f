"""Documents divided into groups: by their categories, or by a column's values, periods or ranges."""

from collections import Counter
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from estante.collection import Collection
from estante.collection.filters import NO_CATEGORY
from estante.collection.scheme import LEVEL
from estante.errors import EstanteError
from estante.formats.grid import cell_text
from estante.formats.text import shorten
from estante.messages import Message
from estante.tabulation.column_reader import ColumnReader, unreadable
from estante.tabulation.columns import Value
from estante.tabulation.conditions import EMPTY
from estante.tabulation.dates import PERIODS, YEARS, period_name
from estante.tabulation.numbers import readings

#: What may follow a column's name and a colon.
UNITS = (*PERIODS, "range", "value")
#: With more values than this, numbers go into about `BINS` ranges and dates into periods.
FEW_VALUES, BINS = 20, 8
#: Unless it is asked for, a period is the shortest that gives no more groups than this.
MOST_PERIODS = 36
#: A longer run of empty periods comes of a mistyped year, and is left out.
LONGEST_GAP = 120

_BLANK, _UNREADABLE = -1, -2


@dataclass(frozen=True, slots=True)
class Group:
    """A row or a column of a table."""

    #: A `Message` where it is not the user's own text, as for the documents without a value.
    name: str
    #: What a filter takes to find its documents.
    wanted: tuple[str, ...]
    #: Whether it is of the documents that have no category, no value or an unreadable one.
    residual: bool = False


@dataclass(frozen=True, slots=True)
class Grouping:
    """Document ``keys[i]`` is in ``groups[codes[i]]``. Each is in some group, and in none twice."""

    name: str
    unit: str
    groups: Sequence[Group]
    keys: np.ndarray
    codes: np.ndarray
    notes: Sequence[Message] = ()


def key_mask(keys: Sequence[int] | Set[int]) -> np.ndarray:
    """(highest key + 2,): whether each key is among these. The last is False, and stands for higher keys."""
    chosen = np.fromiter(keys, np.int64, len(keys)) if isinstance(keys, Set) else np.asarray(keys, np.int64)
    mask = np.zeros(chosen.max(initial=0) + 2, bool)
    mask[chosen] = True
    return mask


def by_category(collection: Collection, allowed: np.ndarray, level: int | None, under: str = "") -> Grouping:
    """By category as answered, cut at `level`. `allowed` is a mask over keys; `under` keeps one branch."""
    labels, tree = collection.labels, collection.labels.scheme.tree()
    paths = {
        id_: LEVEL.join(path.split(LEVEL)[:level])
        for id_, path in tree.paths.items()
        if not under or f"{path}{LEVEL}".startswith(f"{under}{LEVEL}")
    }
    places = {name: place for place, name in enumerate(dict.fromkeys(paths.values()))}
    predicted, answered = labels.memberships()
    unanswered = allowed.copy()
    unanswered[[key for key in answered if key < len(allowed)]] = False
    given = [(key, places[paths[x]]) for key, answer in answered.items() for x in answer if x in paths]
    pairs = [_among(allowed, *np.array(given, np.int64).reshape(-1, 2).T)]
    for ids, joined in predicted:
        keys = np.fromstring(joined, np.int64, sep=",")
        pairs += [_among(unanswered, keys, np.full(len(keys), places[paths[x]])) for x in ids if x in paths]
    groups = [Group(name, (name,)) for name in places]
    keys, codes = map(np.concatenate, zip(*pairs, strict=True))
    keys, codes, several = _completed(
        keys, codes, allowed, groups, Message("tabulation.no-category"), NO_CATEGORY
    )
    notes = [Message("tabulation.several-labels", n=several)] if several else []
    return Grouping("category", "value", groups, keys, codes, notes)


def by_column(
    reader: ColumnReader, unit: str | None, allowed: np.ndarray, wanted: Sequence[str] = ()
) -> Grouping:
    """By one of `UNITS`, or that which suits the column. Of a list, only `wanted` items count."""
    column, unit = reader.column, unit or suitable_unit(reader)
    keys = np.concatenate([np.asarray(keys) for keys, _, _ in column.parts])
    places = np.concatenate([np.asarray(codes, np.int64) + start for _, codes, start in column.parts])
    keys, places = _among(allowed, keys, places)
    if wanted:
        kept = np.array(reader.chosen(wanted), bool)[places]
        keys, places = keys[kept], places[kept]
    counts, notes = np.bincount(places, minlength=len(column.values)), list[Message]()
    if unit in PERIODS:
        groups, codes = _periods(reader, unit, counts, notes)
    else:
        groups, codes = _ranges(reader, counts) if unit == "range" else _values(reader, counts)
    if len(lost := np.flatnonzero((codes == _UNREADABLE) & (counts > 0))):
        texts = dict.fromkeys(cell_text(column.values[at]) for at in lost[:50])
        examples = [f"“{shorten(text, 40)}”" for text in texts][:3]
        about = {"column": column.name, "values": examples, "unit": Message(f"tabulation.unit.{unit}")}
        if not groups and reader.kind == "text":
            raise EstanteError("tabulation.none-readable", **about)
        notes.append(Message("tabulation.some-unreadable", n=int(counts[lost].sum()), **about))
        codes[lost] = len(groups)
        marker = unreadable("number" if unit == "range" else unit)
        groups.append(Group(Message("tabulation.unreadable"), (marker,), residual=True))
    filled = (codes := codes[places]) >= 0
    keys, codes, several = _completed(
        keys[filled], codes[filled], allowed, groups, Message("tabulation.empty"), EMPTY
    )
    if several:
        notes.append(Message("tabulation.several-values", n=several, column=column.name))
    return Grouping(column.name, unit, groups, keys, codes, notes)


def suitable_unit(reader: ColumnReader) -> str:
    """Dates go by period and many numbers by range. Years are periods, and 00123 is a code."""
    if holds_years(reader):
        return "year"
    if reader.kind == "date":
        spans = list(filter(None, reader.dates.spans().values()))
        months = [span.period("month") for span in spans]
        known = sorted(month for month in months if month is not None)
        if 2 * len(known) <= len(months):
            return "quarter" if any(span.period("quarter") for span in spans) else "year"
        extent = known[-1 - len(known) // 100] - known[len(known) // 100]
        return next((unit for unit, size in PERIODS.items() if extent < MOST_PERIODS * size), "year")
    coded = any(isinstance(x, str) and x[:1] == "0" and x[1:2].isdigit() for x in reader.sample)
    many = len(reader.sample) > FEW_VALUES or len(set(reader.column.values) - {""}) > FEW_VALUES
    return "range" if reader.kind == "number" and many and not coded else "value"


def holds_years(reader: ColumnReader) -> bool:
    figures = [x for x in map(cell_text, reader.sample) if any(map(str.isdigit, x))]
    years = all(len(x) == 4 and x.isdecimal() and 1800 <= int(x) < YEARS.stop - 100 for x in figures)
    return reader.kind == "number" and years


def _periods(
    reader: ColumnReader, unit: str, counts: np.ndarray, notes: list[Message]
) -> tuple[list[Group], np.ndarray]:
    """Every period from the first to the last, and the place among them of each of the column's values."""
    spans = reader.dates.spans(whole_years=unit == "year")
    numbers = _coded(reader.dates.days, {day: span and span.period(unit) for day, span in spans.items()})
    met = np.unique(numbers[(counts > 0) & (numbers >= 0)]).tolist()
    listed = met[:1]
    for before, after in pairwise(met):
        if after - before > LONGEST_GAP:
            first, last = period_name(before, unit), period_name(after, unit)
            notes.append(Message("tabulation.gap", column=reader.column.name, first=first, last=last))
        listed += [after] if after - before > LONGEST_GAP else range(before + 1, after + 1)
    names = [period_name(number, unit) for number in listed]
    # A year goes by its months, or a column of Excel's serials would take it for a number.
    groups = [Group(x, (f"{x}-01..{x}-12" if unit == "year" else f"{x}..{x}",)) for x in names]
    return groups, np.where(numbers >= 0, np.searchsorted(listed, numbers), numbers)


def _ranges(reader: ColumnReader, counts: np.ndarray) -> tuple[list[Group], np.ndarray]:
    """Ranges of about as many documents each, between round numbers. Each takes in its lower end."""
    read, values = reader.numbers.numbers(), reader.column.values
    numbers = np.array(list(map(read.__getitem__, values)), float)
    codes = np.zeros(len(values), np.int64)
    groups = []
    if len(met := np.repeat(numbers, counts * ~np.isnan(numbers))):
        quantiles = np.quantile(met, np.arange(1, BINS) / BINS, method="higher")
        digits = next(
            (n for n in range(2, 15) if len({f"{x:.{n}g}" for x in quantiles}) == len(set(quantiles))), 15
        )
        rounded = {float(f"{x:.{digits}g}") for x in quantiles}
        edges = sorted(edge for edge in rounded if edge > met.min()) or [met.min()]
        groups = [_range(low, high) for low, high in pairwise([None, *edges, None])]
        codes = np.searchsorted(edges, numbers, side="right")
    for place in np.flatnonzero(np.isnan(numbers)).tolist():
        codes[place] = _UNREADABLE if cell_text(values[place]) else _BLANK
    return groups, codes


def _range(low: float | None, high: float | None) -> Group:
    wanted = tuple(sign + _bound(edge) for sign, edge in ((">=", low), ("<", high)) if edge is not None)
    code = "tabulation.below" if low is None else "tabulation.from" if high is None else "tabulation.between"
    return Group(Message(code, low=low, high=high), wanted)


def _bound(number: float) -> str:
    """1.125 could be read as over a thousand; 1.1250 cannot."""
    text = np.format_float_positional(number, trim="-")
    return text + "0" if len(text.partition(".")[2]) == 3 else text


def _values(reader: ColumnReader, counts: np.ndarray) -> tuple[list[Group], np.ndarray]:
    """Each value under its commonest spelling, in alphabetical order after the numbers."""
    spellings: dict[str, Counter[str]] = {}
    for value, count in zip(reader.column.values, counts.tolist(), strict=True):
        if count and (key := reader.folded[value]):
            spellings.setdefault(key, Counter())[" ".join(cell_text(value).split())] += count

    def order(key: str) -> tuple[Any, ...]:
        number = next((x for x in reversed(readings(key)) if x is not None), None)
        return number is None, number or 0, key

    places = {key: place for place, key in enumerate(sorted(spellings, key=order))}
    names = (spellings[key].most_common(1)[0][0] for key in places)
    codes = _coded(reader.column.values, {x: places.get(key, _BLANK) for x, key in reader.folded.items()})
    return [Group(name, (name,)) for name in names], codes


def _coded(values: Sequence[Value], codes: Mapping[Value, int | None]) -> np.ndarray:
    known = {
        x: (_UNREADABLE if cell_text(x) else _BLANK) if code is None else code for x, code in codes.items()
    }
    return np.fromiter(map(known.__getitem__, values), np.int64, len(values))


def _among(allowed: np.ndarray, keys: np.ndarray, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """`allowed` ends in a False, which stands for the documents that have come since it was made."""
    kept = allowed.take(keys, mode="clip")
    return keys[kept], codes[kept]


def _completed(
    keys: np.ndarray, codes: np.ndarray, allowed: np.ndarray, groups: list[Group], rest: Message, marker: str
) -> tuple[np.ndarray, np.ndarray, int]:
    """Drop repeats, add a group for the documents that are in none, and count those that are in several."""
    if (times := np.bincount(keys, minlength=len(allowed))).max() > 1:
        keys, codes = np.divmod(np.unique(keys * len(groups) + codes), len(groups))
        times = np.bincount(keys, minlength=len(allowed))
    if len(left := np.flatnonzero(allowed & (times == 0))):
        keys, codes = np.append(keys, left), np.append(codes, np.full(len(left), len(groups)))
        groups.append(Group(rest, (marker,), residual=True))
    return keys, codes, int((times > 1).sum())
