"""The one shape in which text enters Estante."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from estante.errors import InputError
from estante.messages import Message


@dataclass(frozen=True, slots=True)
class Document:
    """A text with the id that its owner knows it by. A missing text (None, NaN) is an empty one."""

    id: str
    text: str
    #: Further columns or keys of the source. Values are what JSON can hold.
    metadata: Mapping[str, Any] = field(default_factory=dict)
    #: The words of a text that came already analysed, as `formats.analysed` serialises them.
    analysis: str | None = None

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


def is_missing(value: Any) -> bool:
    """Whether it is None, NaN, NaT or pandas's NA."""
    return value is None or type(value).__name__ == "NAType" or str(value != value) == "True"
