"""The one shape in which text enters Estante."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True, slots=True)
class Document:
    """A text with the id that its owner knows it by."""

    id: str
    text: str
    #: Further columns or keys of the source. Values are what JSON can hold.
    metadata: Mapping[str, Any] = field(default_factory=dict)
    #: The words of a text that came already analysed, as `formats.analysed` serialises them.
    analysis: str | None = None


@dataclass(frozen=True, slots=True)
class Skipped:
    """A file that gave no document, and why."""

    path: str
    reason: str
