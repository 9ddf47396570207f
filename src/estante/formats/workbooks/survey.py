"""What Calamine does not give of a sheet, and what must be known before it may be asked for the cells.

Calamine holds a sheet as one rectangle, with a copy of a text for every cell that repeats it.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from estante.errors import InputError
from estante.formats import limits

#: The formats that a workbook names only by number. A currency's symbol there depends on the computer.
BUILT_IN = {1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00", 9: "0%", 10: "0.00%", 11: "0.00E+00", 12: "# ?/?"}
BUILT_IN |= {15: "d-mmm-yy", 16: "d-mmm", 17: "mmm-yy", 18: "h:mm AM/PM", 20: "h:mm", 21: "h:mm:ss"}
BUILT_IN |= {46: "[h]:mm:ss"}
BUILT_IN |= dict.fromkeys((5, 6, 37, 38, 41, 42), "#,##0") | dict.fromkeys((7, 8, 39, 40, 43, 44), "#,##0.00")

#: A smaller rectangle is read as it is; a larger one, if it has at most `_SPARSE` places to a cell.
_SMALL, _SPARSE = 2_000_000, 10


@dataclass(slots=True)
class Survey:
    """Rows count from 1 and columns from 0, as they stand in the user's sheet."""

    #: For each column, the format of each row that has one. Under row 0, that of its dates.
    formats: dict[int, dict[int, str]] = field(default_factory=lambda: defaultdict(dict))
    #: The top row, the bottom row and the first column of each merged range.
    merged: list[tuple[int, int, int]] = field(default_factory=list)
    #: By row and column: the error that a cell shows, or "" for a formula that was never computed.
    faults: dict[int, dict[int, str]] = field(default_factory=lambda: defaultdict(dict))
    #: Where empty ones were taken out, the true number of each row and column that is left.
    rows: Sequence[int] = range(1, 2**32)
    columns: Sequence[int] = range(2**32)


def is_sparse(area: int, cells: int) -> bool:
    """Whether a sheet's rectangle is large only because some cells lie far from the others."""
    return area > max(_SMALL, _SPARSE * cells)


def check_area(path: Path, area: int, cells: int) -> None:
    """Refuse a rectangle that would not fit in memory."""
    limit = min(limits.SHEET_CELLS, max(limits.SPARSE_SHEET_CELLS, _SPARSE * cells))
    if area > limit:
        raise InputError(path, "formats.sheet-too-large", limit=limit)


def check_text(path: Path, size: int) -> None:
    """Refuse a workbook whose cells would hold `size` bytes once each has its own copy."""
    if size > (allowed := allowed_text(path)):
        raise InputError(path, "tables.repeats-too-much", limit=allowed // limits.MIB)


def allowed_text(path: Path) -> int:
    return max(limits.REPEATED_BYTES, limits.REPETITION * path.stat().st_size)
