"""The page's view of chains and trees, as one file."""

from collections.abc import Iterable
from typing import TextIO

from estante.discourse.analysis import Discourse
from estante.discourse.view import view_page
from estante.discourse.writers import harmless


def write_html(analyses: Iterable[Discourse], stream: TextIO) -> None:
    stream.writelines(map(harmless, view_page(analyses)))
