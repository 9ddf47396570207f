"""The one shape in which text enters Estante."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from estante.errors import InputError
from estante.messages import Message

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
    """A file that gave no document, and why."""

    path: str
    reason: Message

    @classmethod
    def because(cls, path: str, error: InputError) -> "Skipped":
        at_line = error.line and Message("formats.at-line", line=error.line, problem=error.problem)
        return cls(path, at_line or error.problem)


@dataclass(frozen=True, slots=True)
class Retraction:
    """In a stream of documents: the last `count` came from a file that then proved broken."""

    count: int


def is_missing(value: Any) -> bool:
    """Whether it is None, NaN, NaT or pandas's NA."""
    return value is None or type(value).__name__ == "NAType" or str(value != value) == "True"
