"""The names of columns and measures in reports."""

from estante.messages import Message

#: In results, the group of documents that state no genre or variety, and that of entities with no category.
UNSTATED, UNCLASSIFIED = "(not stated)", "(unclassified)"


def group_name(name: str) -> str:
    """A category, genre or variety as the file has it; the two above in the interface's language."""
    code = {UNSTATED: "evaluation.unstated", UNCLASSIFIED: "evaluation.unclassified"}.get(name)
    return Message(code) if code else name


def column(name: str) -> str:
    """The catalogue's ``evaluation.column.NAME``."""
    return Message(f"evaluation.column.{name}")


def columns(names: str) -> list[str]:
    """A header, from names between spaces."""
    return [column(name) for name in names.split()]


def measure_name(name: str) -> str:
    """One of HAREM's measures. In English it is the name that the options take."""
    return Message(f"evaluation.measure.{name}")
