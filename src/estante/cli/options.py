"""Options that several commands share."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, reduce, wraps
from pathlib import Path
from typing import Any, NamedTuple

import click

import estante
from estante.api import choices
from estante.api.messages import Message
from estante.cli.paths import FOLDER, SOURCE
from estante.cli.wording import argument, flag, option

Callback = Callable[..., Any]


def mistake(code: str, /, **values: Any) -> click.UsageError:
    """An error that is shown under the command's usage."""
    return click.UsageError(Message(code, **values))


class Registered(click.Choice):
    """A choice among a registry's names, which is not imported until they are needed."""

    def __init__(self, names: Callable[[], Iterable[str]], *more: str) -> None:
        self._names, self._more, self.case_sensitive = names, more, False

    @cached_property
    def choices(self) -> Sequence[str]:  # type: ignore[override]
        return (*self._names(), *self._more)


LANGUAGE = Registered(choices.languages)
NATURAL, POSITIVE = click.IntRange(min=0), click.IntRange(min=1)

as_json = flag("--json", "as_json")
#: For a command that runs no workers, and so needs no `workspace`.
collection_path = option("--collection", "path", type=FOLDER, required=True)


class Workspace(NamedTuple):
    """The collection that a command works on, as its options describe it."""

    path: Path | None
    sources: tuple[Path, ...] = ()
    text_column: tuple[str, ...] = ()
    id_column: str | None = None
    encoding: str | None = None
    language: str | None = None
    language_model: Path | None = None
    workers: int | None = None
    scheduler: str | None = None
    prefix: str | None = None
    replace: bool = False

    def connect(self, *, create: bool = False) -> "estante.Collection":
        """Open the collection as it is: a temporary one if none was named."""
        if self.path is None and not self.sources:
            raise mistake("cli.no-documents")
        how = {name: getattr(self, name) for name in ("language", "language_model", "workers", "scheduler")}
        return estante.open_collection(self.path, create=create or bool(self.sources), **how)

    def add_to(self, collection: "estante.Collection") -> "estante.Added":
        how = {name: getattr(self, name) for name in ("text_column", "id_column", "encoding", "replace")}
        return estante.add_documents(collection, self.sources, prefix=self.prefix or "", **how)

    @contextmanager
    def open(self) -> Iterator["estante.Collection"]:
        """Open the collection with the sources added; files that gave no document are named at the end."""
        with self.connect() as collection:
            if not self.sources:
                yield collection
                return
            added = self.add_to(collection)
            try:
                yield collection
            finally:
                added.warn_of_skipped()


def workspace(*, sources: bool = False, required: bool = True) -> Callable[[Callback], Callback]:
    """Give a command the common options, gathered in its `workspace` argument.

    With `sources` it also takes SOURCE..., and works on a temporary collection when none is named.
    A command that can do without a collection says that it is not `required`.
    """
    options = [
        option("--collection", "path", type=FOLDER, required=required and not sources),
        option("--language", type=Registered(choices.languages, "auto")),
        option("--language-model", type=FOLDER),
        option("--workers", type=POSITIVE),
        option("--scheduler", metavar="ADDRESS"),
    ]
    if sources:
        options[:0] = [
            argument("sources", metavar="[SOURCE]...", nargs=-1, type=SOURCE),
            option("--text-column", metavar="NAME", multiple=True),
            option("--id-column", metavar="NAME"),
            option("--encoding", metavar="NAME"),
            option("--prefix", metavar="TEXT"),
            flag("--replace"),
        ]

    def decorate(callback: Callback) -> Callback:
        @wraps(callback)
        def gathered(**given: Any) -> Any:
            common = {name: given.pop(name) for name in Workspace._fields if name in given}
            return callback(workspace=Workspace(**common), **given)

        return together(*options)(gathered)

    return decorate


def together(*options: Callback) -> Callback:
    """Several options as one decorator."""
    return lambda callback: reduce(lambda decorated, each: each(decorated), reversed(options), callback)
