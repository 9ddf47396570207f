"""What a file of labels or of gold labels says of each document."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field

from estante.collection.scheme import LEVEL
from estante.errors import InputError
from estante.formats import limits
from estante.formats.tables import FILE_NAMES, ID_NAMES, Row, read_labels, read_rows
from estante.formats.text import StrPath, typed_key
from estante.messages import Message
from estante.progress import log

_ID = {"id": (*ID_NAMES, *FILE_NAMES, "documento", "document", "doc")}
_LEVELS = {f"level {n}": (f"nível {n}",) for n in range(1, limits.CATEGORY_LEVELS + 1)}
_OPTIONAL = {"categories": ("categorias", "labels"), "confidence": ("confiança",), "runner_up": (), **_LEVELS}


@dataclass(slots=True)
class LabelFile:
    """The cells of each id, as typed."""

    path: StrPath
    #: From the column ``category``, or else from ``level 1``, ``level 2``… or ``categories``.
    category: dict[str, str] = field(default_factory=dict)
    categories: dict[str, str] = field(default_factory=dict)
    runners_up: set[str] = field(default_factory=set)
    confidence_rows: dict[str, Row] = field(default_factory=dict)

    def confidences(self, ids: Iterable[str]) -> dict[str, float]:
        """Those of these documents that have one; none at all, with a warning, if one is no share."""
        shares = {}
        for id_ in ids:
            if row := self.confidence_rows.get(id_):
                if (share := _share(row["confidence"])) is None:
                    problem = Message("evaluation.bad-confidence", written=row["confidence"][:20])
                    log.warning(InputError(row.source, problem, row.line).message)
                    return {}
                shares[id_] = share
        return shares


def read_label_file(path: StrPath) -> LabelFile:
    """Where ``category`` and the other columns disagree, ``category`` is the one that someone corrected."""
    file, refusal = LabelFile(path), None
    try:
        file.category = read_labels(path)
    except InputError as error:
        if error.code != "formats.missing-columns":
            raise
        refusal = error
    try:
        for row in read_rows(path, _ID, _OPTIONAL):
            _add(file, row, has_category=refusal is None)
    except InputError as error:
        raise refusal if refusal and error.code == refusal.code else error from None
    if refusal and not any(file.category.values()):
        raise refusal
    if (
        len({name for cell in set(file.category.values()) for name in cell.split(";")})
        > limits.CATEGORIES + 1
    ):
        raise InputError(path, "evaluation.many-categories", most=limits.CATEGORIES)
    return file


def _add(file: LabelFile, row: Row, *, has_category: bool) -> None:
    if not (id_ := row["id"]):
        return
    levels = [name for column in _LEVELS if (name := row[column])]
    if not has_category:
        category = LEVEL.join(levels) or row["categories"]
        if typed_key(earlier := file.category.setdefault(id_, category)) != typed_key(category):
            raise InputError(
                row.source, "evaluation.two-labels", row.line, id=id_, category=category, earlier=earlier
            )
    elif len(levels) > 1 and typed_key(file.category.get(id_, "")) == typed_key(levels[-1]):
        file.category[id_] = LEVEL.join(levels)
    if row["categories"]:
        file.categories[id_] = row["categories"]
    if row["confidence"]:
        file.confidence_rows[id_] = row
    file.runners_up.add(row["runner_up"])


def cell_splitter(names: Collection[str]) -> Callable[[str], list[str]]:
    """From a cell to its categories, between semicolons. Any of `names` that holds one stays whole."""
    wholes = {tuple(map(typed_key, name.split(";"))) for name in names if ";" in name}
    longest = max(map(len, wholes), default=1)

    def split(cell: str) -> list[str]:
        parts, found, start = cell.split(";"), [], 0
        keys = tuple(map(typed_key, parts))
        while start < len(parts):
            size = next((n for n in range(longest, 1, -1) if keys[start : start + n] in wholes), 1)
            found.append(";".join(parts[start : start + size]).strip())
            start += size
        return list(filter(None, found))

    return split


def _share(written: str) -> float | None:
    """Read 0.85, 0,85 or 85%."""
    try:
        value = float(written.removesuffix("%").replace(",", ".")) / (100 if written.endswith("%") else 1)
    except ValueError:
        return None
    return value if 0 <= value <= 1 else None
