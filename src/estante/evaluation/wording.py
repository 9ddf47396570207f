"""The names of columns and measures in reports."""

from estante.messages import Message


def column(name: str) -> str:
    """The catalogue's ``evaluation.column.NAME``."""
    return Message(f"evaluation.column.{name}")


def columns(names: str) -> list[str]:
    """A header, from names between spaces."""
    return [column(name) for name in names.split()]


def measure_name(name: str) -> str:
    """One of HAREM's measures. In English it is the name that the options take."""
    return Message(f"evaluation.measure.{name}")
