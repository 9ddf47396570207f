"""Errors that a user can fix. Each message names the cause and the next step."""

from collections.abc import Iterable
from os import PathLike


class EstanteError(Exception):
    """A problem the user can fix. The command prints the message and exits with 2."""


class InputError(EstanteError):
    """A file that cannot be read as what it should be."""

    def __init__(self, source: str | PathLike[str], problem: str, line: int | None = None) -> None:
        super().__init__(str(source), problem, line)
        self.source, self.problem, self.line = str(source), problem, line

    def __str__(self) -> str:
        place = self.source if self.line is None else f"{self.source}, line {self.line}"
        return f"{place}: {self.problem}"


class UnknownNameError(EstanteError):
    """A name that a registry or a list of choices lacks."""

    def __init__(self, kind: str, name: str, known: Iterable[str]) -> None:
        super().__init__(kind, name, list(known))

    def __str__(self) -> str:
        kind, name, known = self.args
        return f"No {kind} is called {name!r}. Use one of: {', '.join(known)}."


class MissingExtraError(EstanteError):
    """A feature whose optional libraries are not installed."""

    def __init__(self, feature: str, extra: str) -> None:
        super().__init__(feature, extra)

    def __str__(self) -> str:
        feature, extra = self.args
        return f"{feature} needs the extra [{extra}]. In Estante's folder, run: pip install '.[{extra}]'"


class BusyError(EstanteError):
    """Another process is building the same part of a collection."""


class WorkersLostError(EstanteError):
    """The workers, and not the job, failed."""
