"""What a file of labels or of gold labels says of each document."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from estante.errors import InputError
from estante.evaluation.labels import LEVEL
from estante.formats import limits
from estante.formats.tables import LABEL_COLUMNS, Row, labels_by_id, read_rows
from estante.formats.text import StrPath, typed_key
from estante.messages import Message
from estante.progress import log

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
    #: With the sheet and line that it stands on.
    confidence: dict[str, tuple[str, str, int]] = field(default_factory=dict)
    #: The ids with a confidence of 1 and no runner-up.
    certain: set[str] = field(default_factory=set)

    @property
    def answered(self) -> set[str]:
        """The documents whose label is a person's example or correction, if Estante wrote the file."""
        return self.certain if any(self.runners_up) else set()

    def confidences(self, ids: Iterable[str]) -> dict[str, float]:
        """Those of these documents that have one; none at all, with a warning, if one is no share."""
        shares = {}
        for id_ in filter(self.confidence.__contains__, ids):
            written, source, line = self.confidence[id_]
            if (share := _share(written)) is None:
                problem = Message("evaluation.bad-confidence", written=written[:20])
                log.warning(InputError(source, problem, line).message)
                return {}
            shares[id_] = share
        return shares


def read_label_file(path: StrPath) -> LabelFile:
    """Where ``category`` and the other columns disagree, ``category`` is the one that someone corrected."""
    try:
        file = _read(path, LABEL_COLUMNS)
    except InputError as refusal:
        if refusal.code != "formats.missing-columns":
            raise
        try:
            file = _read(path, {"id": LABEL_COLUMNS["id"]})
        except InputError as error:
            raise (refusal if error.code == refusal.code else error) from None
        if not any(file.category.values()):
            raise
    names = {name for cell in set(file.category.values()) for name in cell.split(";")}
    if len(names) > limits.CATEGORIES + 1:
        raise InputError(path, "evaluation.many-categories", most=limits.CATEGORIES)
    return file


def _read(path: StrPath, columns: Mapping[str, Sequence[str]]) -> LabelFile:
    file = LabelFile(path)

    def labelled() -> Iterator[tuple[Row, str]]:
        for row in read_rows(path, columns, _OPTIONAL):
            cells = row.cells
            if cells["categories"]:
                file.categories[cells["id"]] = cells["categories"]
            if cells["confidence"]:
                file.confidence[cells["id"]] = cells["confidence"], row.source, row.line
                if not cells["runner_up"] and _share(cells["confidence"]) == 1:
                    file.certain.add(cells["id"])
            file.runners_up.add(cells["runner_up"])
            yield row, _category(cells)

    file.category = labels_by_id(labelled())
    return file


def _category(cells: Mapping[str, str]) -> str:
    """The levels make the path, unless ``category`` says anything but the last of them."""
    category = cells.get("category")
    if not cells["level 1"]:
        return cells["categories"] if category is None else category
    levels = [cells[key] for key in _LEVELS if cells[key]]
    return (
        LEVEL.join(levels) if category is None or typed_key(category) == typed_key(levels[-1]) else category
    )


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
