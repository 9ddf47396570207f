"""The names of columns, measures and outcomes in reports."""

from estante.messages import Message


def column(name: str) -> Message:
    """The catalogue's ``evaluation.column.NAME``."""
    return Message(f"evaluation.column.{name}")


def columns(names: str) -> list[str]:
    """A header, from names between spaces."""
    return [column(name) for name in names.split()]
