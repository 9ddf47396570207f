"""A collection's labels as a table."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from estante.collection import Collection
from estante.formats.table_writers import write_table
from estante.formats.tables import is_label_column
from estante.formats.text import StrPath

EXCERPT_CHARACTERS = 300
_HEADING_END = re.compile(r"(?<=\w)[ \t]*\r?\n\s*\n")
_COLUMNS = ("id", "category", "confidence", "runner_up", "runner_up_confidence")


def write_labels(collection: Collection, path: StrPath | None, multi_label: bool) -> None:
    """A row for each document, with its source's further columns and, in a workbook, its opening."""
    documents = collection.documents
    excerpts = path is not None and Path(path).suffix.lower() == ".xlsx"
    own = [*_COLUMNS, "words", *["categories"] * multi_label, *["excerpt"] * excerpts]
    keys = documents.metadata_keys()

    def rows() -> Iterator[list[Any]]:
        for shard in documents.shards():
            stored = documents.in_shard(shard.number)
            labels = collection.labels.of([document.id for document in stored])
            for document in stored:
                label = labels[document.id]
                row = [*(getattr(label, column) for column in _COLUMNS), ", ".join(label.words)]
                if multi_label:
                    row.append("; ".join(filter(None, [label.category, *label.also])))
                if excerpts:
                    row.append(excerpt(document.text))
                yield row + [document.metadata.get(key) for key in keys]

    write_table(path, own + [_apart(key, own) for key in keys], rows())


def excerpt(text: str) -> str:
    """A text's opening, on one line."""
    line = " ".join(_HEADING_END.sub(" · ", text[: 4 * EXCERPT_CHARACTERS].strip()).split())
    return line if len(line) <= EXCERPT_CHARACTERS else line[:EXCERPT_CHARACTERS].rsplit(" ", 1)[0] + "…"


def _apart(key: str, own: Sequence[str]) -> str:
    """A name for a column of the source that no reader will take for one of Estante's."""
    return f"source {key}" if key.lower() in own or is_label_column(key) else key
