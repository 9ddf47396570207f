"""Options that several commands share, and the guard that keeps outputs off inputs."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import estante

if TYPE_CHECKING:
    from estante.collection import Collection

Command = Callable[..., Any]


class _Guarded(click.Path):
    """A path that is refused when the same command would both read and write it."""

    def __init__(self, *, written: bool, **checks: bool) -> None:
        super().__init__(path_type=Path, exists=not written, **checks)
        self.written = written

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        path = Path(str(super().convert(value, param, ctx)))
        if ctx is None or str(path) == "-":
            return path
        if self.written and (problem := _unwritable(path)):
            self.fail(f"Cannot write {path}: {problem}. Choose another output.", param, ctx)
        seen = ctx.meta.setdefault("estante.paths", {False: [], True: []})
        seen[self.written].append(path)
        if self.written and sum(other.resolve() == path.resolve() for other in seen[True]) > 1:
            self.fail(f"{path} is named for two outputs. Give each its own name.", param, ctx)
        for output in seen[True]:
            if any(_reads(source, output) for source in seen[False]):
                raise click.UsageError(
                    f"{output} is among the inputs, and writing it would destroy it. Choose another output.",
                    ctx,
                )
        return path


class _File(_Guarded):
    """An output that would be garbled on the screen, or mixed there with the command's result."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if str(value) == "-":
            self.fail("it cannot go to the standard output. Name a file.", param, ctx)
        return super().convert(value, param, ctx)


class _Table(_Guarded):
    """An output whose extension names a table's format, checked before the work begins."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        from estante.formats.table_writers import check_table_path

        check_table_path(value)
        return super().convert(value, param, ctx)


def _unwritable(path: Path) -> str | None:
    """What is known, before the work begins, to stand in an output's way."""
    from estante.formats.sources import COLLECTION_FILE

    target = path.resolve()
    if target.name.lower().startswith(COLLECTION_FILE):
        return "that name is a collection's database's"
    folder = next(filter(os.path.exists, target.parents))
    if not folder.is_dir():
        return f"{folder} is a file, not a folder"
    return None if os.access(folder, os.W_OK | os.X_OK) else f"you may not write in {folder}"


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

as_json = click.option("--json", "as_json", is_flag=True, help="Print the report as JSON.")


@dataclass(frozen=True, slots=True)
class Workspace:
    """The collection that a command works on, as its options describe it."""

    path: Path | None
    sources: tuple[Path, ...] = ()
    text_column: str | None = None
    id_column: str | None = None
    language: str | None = None
    language_model: Path | None = None
    workers: int | None = None
    scheduler: str | None = None

    def connect(self, *, create: bool = False) -> "Collection":
        """Open the collection as it is: a temporary one if none was named."""
        if self.path is None and not self.sources:
            raise click.UsageError("Name the documents (SOURCE...) or a collection (--collection DIR).")
        return estante.open_collection(
            self.path,
            create=create or bool(self.sources),
            language=self.language,
            language_model=self.language_model,
            workers=self.workers,
            scheduler=self.scheduler,
        )

    @contextmanager
    def open(self) -> Iterator["Collection"]:
        """Open the collection with the sources added; files that gave no document are named at the end."""
        with self.connect() as collection:
            if not self.sources:
                yield collection
                return
            added = estante.add_documents(
                collection, self.sources, text_column=self.text_column, id_column=self.id_column
            )
            try:
                yield collection
            finally:
                added.warn_of_skipped()


def workspace(*, sources: bool = False) -> Callable[[Command], Command]:
    """Give a command the common options, gathered in its `workspace` argument.

    With `sources` it also takes SOURCE..., and works on a temporary collection when none is named.
    """
    options = [
        click.option(
            "--collection", "path", type=FOLDER, required=not sources, help="The collection's folder."
        ),
        click.option("--language", type=click.Choice(["pt", "en"], False), help="Recognised when absent."),
        click.option(
            "--language-model", type=FOLDER, help="A spaCy model's folder, in place of the default."
        ),
        click.option("--workers", type=click.IntRange(min=1), help="Processes to use. Default: every core."),
        click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask scheduler's workers."),
    ]
    if sources:
        options[:0] = [
            click.argument("sources", metavar="[SOURCE]...", nargs=-1, type=SOURCE),
            click.option("--text-column", metavar="NAME", help="The column or key that holds the text."),
            click.option(
                "--id-column", metavar="NAME", help="The column or key with the id; none numbers rows."
            ),
        ]

    def decorate(command: Command) -> Command:
        @wraps(command)
        def gathered(**given: Any) -> Any:
            common = {name: given.pop(name) for name in Workspace.__slots__ if name in given}
            return command(workspace=Workspace(**common), **given)

        decorated: Command = gathered
        for option in reversed(options):
            decorated = option(decorated)
        return decorated

    return decorate
