"""The one shape in which text enters Estante."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple

from estante.errors import InputError
from estante.messages import Message
from estante.progress import log

#: The number format of each of a row's numbers and dates that has one, after its column's index.
Formats = tuple[tuple[int, str], ...]


@dataclass(slots=True, eq=False)
class Layout:
    """What a table holds besides its documents. It is complete once the last of them has been read."""

    #: The header's cells as typed, and the key of each column in a document's metadata.
    header: Sequence[Any]
    keys: Sequence[str]
    #: 0 if the table has no header.
    header_row: int = 1
    #: The empty columns to its left.
    margin: int = 0
    text_column: str = ""
    #: The columns whose cells were put before that one's in each text. They are in the metadata too.
    leading_columns: Sequence[str] = ()
    id_column: str | None = None
    #: The titles, totals and other filled rows that are no document, by number.
    other_rows: dict[int, tuple[Sequence[Any], Formats]] = field(default_factory=dict)


class Origin(NamedTuple):
    """Where a document was read."""

    #: The file's name within the folder that was named, and its real path; "" if it has none.
    file: str
    path: str = ""
    sheet: str = ""
    #: As a spreadsheet numbers it; None for a document that is a whole file.
    row: int | None = None
    #: False if the id was made from the document's position.
    id_given: bool = True
    layout: Layout | None = None
    formats: Formats = ()
    #: Its cell in the id column, as typed.
    id_cell: str | int | None = None


@dataclass(frozen=True, slots=True)
class Document:
    """A text with the id that its owner knows it by. A missing text (None, NaN) is an empty one."""

    id: str
    text: str
    #: Further columns or keys of the source. Values are what JSON can hold.
    metadata: Mapping[str, Any] = field(default_factory=dict)
    #: The words of a text that came already analysed, as `formats.analysed` serialises them.
    analysis: str | None = None
    #: Set by the readers.
    origin: Origin | None = field(default=None, compare=False, repr=False)

    def __post_init__(self) -> None:
        if not isinstance(self.text, str) and is_missing(self.text):
            object.__setattr__(self, "text", "")


@dataclass(frozen=True, slots=True)
class Skipped:
    """A file that gave no document, or some of whose pages, sheets or cells gave no text, and why."""

    #: The code of the reason of a file that was read in part.
    IN_PART: ClassVar[str] = "reading.in-part"

    path: str
    reason: Message

    @property
    def in_part(self) -> bool:
        """Whether the rest of the file was read."""
        return self.reason.code == self.IN_PART

    @classmethod
    def because(cls, path: str, error: InputError) -> "Skipped":
        at_line = error.line and Message("formats.at-line", line=error.line, problem=error.problem)
        return cls(path, at_line or error.problem)


@dataclass(frozen=True, slots=True)
class Retraction:
    """In a stream of documents: the last `count` came from a file that then proved broken."""

    count: int


_gaps: ContextVar[list[Message] | None] = ContextVar("gaps", default=None)


def report_gap(gap: Message, source: str = "") -> None:
    """Name a part of the file being read that gave no text. If nobody collects them, warn of `source`."""
    if (gaps := _gaps.get()) is not None:
        gaps.append(gap)
    else:
        log.warning(Message("common.in-file", source=source, problem=gap) if source else gap)


@contextmanager
def collecting_gaps(gaps: list[Message]) -> Iterator[None]:
    """Within the block, `report_gap` adds to this list."""
    token = _gaps.set(gaps)
    try:
        yield
    finally:
        _gaps.reset(token)


def is_missing(value: Any) -> bool:
    """Whether it is None, NaN, NaT or pandas's NA."""
    return value is None or type(value).__name__ == "NAType" or str(value != value) == "True"
