"""What the command needs to check its outputs before the work begins, and to write them after."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from estante.formats.filesystem import is_locked, refused_name
from estante.formats.output import COLLECTION_FILE, cause_of, check_outside, text_output
from estante.formats.own_outputs import is_replaceable, list_as_own
from estante.formats.table_writers import check_table_path
from estante.messages import Message

if TYPE_CHECKING:
    from estante.formats.entities.model import AnnotatedText

__all__ = [
    "cause_of",
    "check_outside",
    "check_table_path",
    "experiment_paths",
    "is_replaceable",
    "list_as_own",
    "obstacle",
    "text_output",
    "write_annotated",
]


def obstacle(path: Path) -> Message | None:
    """What is already known to stand in the way of writing `path`."""
    if name := refused_name(path):
        return Message("cli.obstacle.name", name=name)
    if is_locked(target := path.resolve()):
        return Message("cli.obstacle.locked")
    if target.name.lower().startswith(COLLECTION_FILE):
        return Message("cli.obstacle.database")
    folder = next(filter(os.path.exists, target.parents))
    if not folder.is_dir():
        return Message("cli.obstacle.file", folder=folder)
    return None if os.access(folder, os.W_OK | os.X_OK) else Message("cli.obstacle.forbidden", folder=folder)


def experiment_paths(study: str, folder: Path) -> Iterable[Path]:
    """The files that a study will write."""
    from estante.experiments.results import result_paths

    return result_paths(study, folder)


def write_annotated(texts: "Iterable[AnnotatedText]", path: Path | None, format: str | None) -> None:
    """Write texts with their names in `format`, or else in the one that the extension implies."""
    from estante.formats import entities

    entities.write_annotated(texts, path, format)
