"""Errors that a user can fix. Each has a code; its words, in `messages`, name the cause and the next step."""

from collections.abc import Iterable
from os import PathLike, fspath
from typing import Any

from estante.messages import Message


class EstanteError(Exception):
    """A problem the user can fix. The command prints its message and exits with 2.

    A program tells errors apart by `code`, which stays the same in every language.
    """

    def __init__(self, code: str, /, **values: Any) -> None:
        self.message = _worded(code, values)
        self.code = self.message.code
        super().__init__(self.message)

    def __str__(self) -> str:
        return self.message.translated()

    def __reduce__(self) -> tuple[Any, ...]:
        """Errors travel from workers, and subclasses are not made from their `args`."""
        return _blank, (type(self), self.args), self.__dict__


class InputError(EstanteError):
    """A file that cannot be read as what it should be. Its `problem` follows the file's name and the line."""

    def __init__(
        self, source: str | PathLike[str], code: str, /, line: int | None = None, **values: Any
    ) -> None:
        self.source, self.problem, self.line = fspath(source), _worded(code, values), line
        place = "common.in-file" if line is None else "common.in-line"
        super().__init__(place, source=self.source, line=line, problem=self.problem)
        self.code = self.problem.code


class UnknownNameError(EstanteError):
    """A name that a registry or a list of choices lacks."""

    def __init__(self, code: str, name: str, known: Iterable[str]) -> None:
        super().__init__(code, name=name, known=list(known))


class BusyError(EstanteError):
    """Another process is building the same part of a collection."""


class WorkersLostError(EstanteError):
    """The workers, and not the job, failed."""


def _blank(kind: type[EstanteError], args: tuple[Any, ...]) -> EstanteError:
    return kind.__new__(kind, *args)


def _worded(code: str, values: dict[str, Any]) -> Message:
    return code if isinstance(code, Message) else Message(code, **values)
