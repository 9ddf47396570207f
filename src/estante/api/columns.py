"""The columns that came with a collection's documents."""

from estante.collection import Collection
from estante.tabulation.columns import Columns


def column_names(collection: Collection) -> list[str]:
    """The columns that can be filtered and tabulated, in the order first met."""
    return Columns(collection).names()
