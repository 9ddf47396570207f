"""Options that several commands share, and the guard that keeps outputs off inputs."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, reduce, wraps
from pathlib import Path
from typing import Any, NamedTuple

import click

import estante
from estante.api import choices
from estante.api.messages import Message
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


class _Guarded(click.Path):
    """A path that is refused when the same command would both read and write it."""

    def __init__(self, *, written: bool, **checks: bool) -> None:
        super().__init__(path_type=Path, exists=not written, **checks)
        self.written = written

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        path = Path(str(super().convert(value, param, ctx)))
        if ctx is None or str(path) == "-":
            return path
        if self.written:
            from estante.api.outputs import obstacle

            if problem := obstacle(path):
                self.fail(Message("cli.unwritable", path=path, problem=problem), param, ctx)
        seen = ctx.meta.setdefault("estante.paths", {False: [], True: []})
        seen[self.written].append(path)
        if self.written and sum(other.resolve() == path.resolve() for other in seen[True]) > 1:
            self.fail(Message("cli.output-twice", path=path), param, ctx)
        for output in seen[True]:
            if any(_reads(source, output) for source in seen[False]):
                raise mistake("cli.output-is-input", path=output)
        return path


class _File(_Guarded):
    """An output that would be garbled on the screen, or mixed there with the command's result."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if str(value) == "-":
            self.fail(Message("cli.not-to-stdout"), param, ctx)
        return super().convert(value, param, ctx)


class _Table(_Guarded):
    """An output whose extension names a table's format, checked before the work begins."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        from estante.api.outputs import check_table_path

        check_table_path(value)
        return super().convert(value, param, ctx)


def _reads(source: Path, output: Path) -> bool:
    if not output.is_file():
        return False
    return output.resolve().is_relative_to(source.resolve()) if source.is_dir() else output.samefile(source)


SOURCE = _Guarded(written=False, allow_dash=True)
INPUT = _Guarded(written=False, dir_okay=False)
OUTPUT = _Guarded(written=True, dir_okay=False, allow_dash=True)
FILE = _File(written=True, dir_okay=False)
TABLE = _Table(written=True, dir_okay=False, allow_dash=True)
FOLDER = click.Path(path_type=Path, file_okay=False)
LANGUAGE = Registered(choices.languages)
NATURAL, POSITIVE = click.IntRange(min=0), click.IntRange(min=1)

as_json = flag("--json", "as_json")


class Workspace(NamedTuple):
    """The collection that a command works on, as its options describe it."""

    path: Path | None
    sources: tuple[Path, ...] = ()
    text_column: str | None = None
    id_column: str | None = None
    language: str | None = None
    language_model: Path | None = None
    workers: int | None = None
    scheduler: str | None = None

    def connect(self, *, create: bool = False) -> "estante.Collection":
        """Open the collection as it is: a temporary one if none was named."""
        if self.path is None and not self.sources:
            raise mistake("cli.no-documents")
        how = {name: getattr(self, name) for name in ("language", "language_model", "workers", "scheduler")}
        return estante.open_collection(self.path, create=create or bool(self.sources), **how)

    def add_to(self, collection: "estante.Collection") -> "estante.Added":
        return estante.add_documents(
            collection, self.sources, text_column=self.text_column, id_column=self.id_column
        )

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
        option("--language", type=LANGUAGE),
        option("--language-model", type=FOLDER),
        option("--workers", type=POSITIVE),
        option("--scheduler", metavar="ADDRESS"),
    ]
    if sources:
        options[:0] = [
            argument("sources", metavar="[SOURCE]...", nargs=-1, type=SOURCE),
            option("--text-column", metavar="NAME"),
            option("--id-column", metavar="NAME"),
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
