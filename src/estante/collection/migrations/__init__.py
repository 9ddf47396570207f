"""The steps that bring a collection's database from one format to the next.

A step is a file here, ``format_N_SUBJECT.sql`` or, where SQL will not do, a module of that name with a
function ``migrate(database)``. A new collection takes every step from the first, so that it cannot differ
from a migrated one. The steps of a released format are never edited.
"""

import sqlite3
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import Any


def upgrade(database: Any, found: int, wanted: int) -> None:
    """Take the steps after format `found`, by subject, in the caller's transaction."""
    for number in range(found + 1, wanted + 1):
        steps = Path(__file__).parent.glob(f"format_{number}[._]*")
        for step in sorted(steps, key=lambda step: (step.stem, step.suffix != ".sql")):
            if step.suffix == ".sql":
                for statement in _statements(step.read_text("utf-8")):
                    database.query(statement)
            elif step.suffix == ".py":
                import_module(f"{__name__}.{step.stem}").migrate(database)
    database.query(f"PRAGMA user_version = {wanted}")


def _statements(script: str) -> Iterator[str]:
    """`executescript` would commit the open transaction."""
    statement = ""
    for line in script.splitlines(keepends=True):
        if sqlite3.complete_statement(statement := statement + line):
            yield statement
            statement = ""
    yield statement
