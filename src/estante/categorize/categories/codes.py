"""The tree that codes imply, and codes that a spreadsheet took for numbers or dates."""

import re
from collections.abc import Sequence

from estante.categorize.categories.tree import Entry
from estante.categorize.categories.vocabulary import phrases

#: 12, 1.2., 01.11-3, 0111-3/01, A, IV, A01.2, ADM-01
_CODE = re.compile(r"(?:[A-Z]{1,4}[.-]?)?\d+(?:[.,/-]\d+)*\.?|[A-Z]|[IVX]{1,5}")
_DATES = (
    re.compile(r"(?P<year>(?:19|20)\d\d)-(?P<month>\d\d)-(?P<day>\d\d)(?:[T ]00:00:00)?"),
    re.compile(r"(?P<day>\d\d?)/(?P<month>\d\d?)/(?P<year>(?:19|20)\d\d)"),
    re.compile(r"(?P<day>\d\d?)[/-](?P<month>[^\W\d]{3})(?P<year>)"),
)
#: Above this share of all the numbers in their range, codes only count the rows.
_DENSE = 0.8


def is_code(text: str) -> bool:
    """Whether a cell looks like a code, and not like a name."""
    return _CODE.fullmatch(text) is not None


def code_key(code: str) -> tuple[str, ...]:
    """A code's segments, as they are compared: "1.2.", "01.02" and "1.2.0" are one code."""
    segments = [part.lstrip("0") or "0" for part in re.findall(r"\d+|[^\W\d_]+", code.casefold()[:80])]
    while len(segments) > 1 and segments[-1] == "0":
        segments.pop()
    return tuple(segments)


def parents_by_code(entries: Sequence[Entry]) -> dict[Entry, Entry]:
    """The parent of each entry whose code extends another's, by digits (01, 011) or by segments (1, 1.1)."""
    coded = [entry for entry in entries if entry.code]
    numeric = [entry for entry in coded if re.search(r"\d", entry.code or "")]
    return _by_segments(coded) | _by_digits(numeric)


def restored(cells: Sequence[str]) -> list[str]:
    """A column of codes as typed, where a spreadsheet made 2.1 of 2.10, a date of 1.2, or 10 of 010."""
    codes: list[str] = []
    previous: tuple[str, ...] = ()
    for cell in cells:
        readings, following = _readings(cell), _following(previous)
        codes.append(
            next((code for key in following for code in readings if code_key(code) == key), readings[0])
        )
        previous = code_key(codes[-1]) or previous
    padded = [re.sub(r"^\d+", lambda number: number[0].zfill(3), code) for code in codes]
    has_hundreds = any(re.match(r"\d{3}|0$", code) for code in codes)
    return padded if has_hundreds and _are_decimal_classes(list(filter(None, padded))) else codes


def _readings(cell: str) -> list[str]:
    """What may have been typed in a cell, the likeliest first."""
    if re.fullmatch(r"\d+[.,]\d+", cell):
        return [cell.replace(",", "."), cell.replace(",", ".") + "0"]
    date = next(filter(None, (pattern.fullmatch(cell.lower()) for pattern in _DATES)), None)
    if not date or not (date["month"].isdecimal() or date["month"] in phrases("months")):
        return [cell]
    month = (
        int(date["month"]) if date["month"].isdecimal() else phrases("months").index(date["month"]) % 12 + 1
    )
    day, year = int(date["day"]), int(date["year"] or 0) % 100
    short = [f"{day}.{month}", f"{month}.{day}"]
    return [*short, *(f"{each}.{year}" for each in short), f"{year}.{month}.{day}"]


def _following(key: tuple[str, ...]) -> list[tuple[str, ...]]:
    """What may come next in an outline: a first child, the next at any level, or an uncle's first child."""
    nexts = [(*key[:at], str(int(part) + 1)) for at, part in enumerate(key) if part.isdecimal()]
    return [*reversed(nexts), *((*each, "1") for each in (key, *reversed(nexts[:-1])))]


def _by_segments(entries: Sequence[Entry]) -> dict[Entry, Entry]:
    """Where numbering starts again, the parent is the latest with the code."""
    keys = [code_key(entry.code or "") for entry in entries]
    known, parents = dict(zip(reversed(keys), reversed(entries), strict=True)), {}
    for key, entry in zip(keys, entries, strict=True):
        if above := next((key[:n] for n in range(len(key) - 1, 0, -1) if key[:n] in known), None):
            parents[entry] = known[above]
        known[key] = entry
    return parents


def _by_digits(entries: Sequence[Entry]) -> dict[Entry, Entry]:
    """Each digit is a level, if every longer code follows a shorter one that it starts with."""
    codes = [entry.code or "" for entry in entries]
    if classes := _are_decimal_classes(codes):
        digits = [code.replace(".", "").rstrip("0") or "0" for code in codes]
    else:
        written = set(codes)
        if any(re.search(r"(?<!\d)9$", code) and f"{code[:-1]}10" in written for code in codes):
            return {}  # 2.9, 2.10: these count, so 2.11 is no child of 2.1
        digits = [re.sub(r"\W", "", code) for code in codes]
    shortest, parents = min(map(len, digits), default=0), {}
    above: list[tuple[str, Entry]] = []
    for own, entry in zip(digits, entries, strict=True):
        while above and not (
            own.startswith(above[-1][0]) and (own != above[-1][0] or "." in (entry.code or ""))
        ):
            above.pop()
        if above and (classes or own != above[-1][0]):
            parents[entry] = above[-1][1]
        elif len(own) > shortest and not classes:
            return {}
        above.append((own, entry))
    return parents


def _are_decimal_classes(codes: Sequence[str]) -> bool:
    """Whether zeros fill the places of lower levels, as in 000, 010, 011, 011.1."""
    if not codes or not all(re.fullmatch(r"\d{3,8}(?:\.\d+)*", code) for code in codes):
        return False
    wholes = {code.partition(".")[0] for code in codes}
    stems = {whole.rstrip("0") or "0" for whole in wholes}
    if len(set(map(len, wholes))) > 1 or not min(wholes).endswith("0"):
        return False
    if any(whole[-1] != "0" and not any(whole[:n] in stems for n in range(len(whole))) for whole in wholes):
        return False
    numbers = sorted(map(int, wholes))
    step = numbers[1] - numbers[0] if len(numbers) > 1 else 1
    dense = (len(numbers) - 1) * step > _DENSE * (numbers[-1] - numbers[0])
    counting = dense and all(number % step == 0 for number in numbers)
    return any("." in code for code in codes) or not counting
