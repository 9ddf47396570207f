"""The types of the paths that commands take, and the guard that keeps outputs off inputs and collections."""

from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import click

from estante.api.messages import Message


@dataclass
class _Paths:
    """What one command reads and writes. Options come in any order, so each is checked anew."""

    inputs: list[Path] = field(default_factory=list)
    outputs: list[Path] = field(default_factory=list)
    output_folders: list[Path] = field(default_factory=list)
    collection: Path | None = None
    #: The outputs that lie in a source folder.
    among_sources: set[Path] = field(default_factory=set)

    @staticmethod
    def of(ctx: click.Context) -> "_Paths":
        paths: _Paths = ctx.meta.setdefault("estante.paths", _Paths())
        return paths

    def check(self, ctx: click.Context) -> None:
        if not (self.outputs or self.output_folders):
            return
        from estante.api.outputs import check_outside, is_replaceable

        for output in (*self.outputs, *self.output_folders):
            check_outside(output, self.collection)
        for output in self.outputs:
            real = output.resolve()
            if real.is_file() and any(not each.is_dir() and real.samefile(each) for each in self.inputs):
                raise click.UsageError(Message("cli.output-is-input", path=output))
            folders = (each.resolve() for each in self.inputs if each.is_dir())
            if real not in self.among_sources and any(map(real.is_relative_to, folders)):
                if real.is_file() and not is_replaceable(real):
                    raise click.UsageError(Message("cli.output-is-input", path=output))
                self.among_sources.add(real)
                ctx.call_on_close(partial(_list_if_written, real, _version(real)))


def _version(path: Path) -> tuple[int, int] | None:
    return (path.stat().st_ino, path.stat().st_mtime_ns) if path.is_file() else None


def _list_if_written(path: Path, before: tuple[int, int] | None) -> None:
    from estante.api.outputs import list_as_own

    if _version(path) not in (None, before):
        list_as_own(path)


class _Guarded(click.Path):
    """A file that is read, or one that is written."""

    def __init__(self, *, written: bool, **checks: bool) -> None:
        super().__init__(path_type=Path, exists=not written, **checks)
        self.written = written

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        path = Path(str(super().convert(value, param, ctx)))
        if ctx is None or str(path) == "-":
            return path
        paths = _Paths.of(ctx)
        if self.written:
            from estante.api.outputs import obstacle

            if problem := obstacle(path):
                self.fail(Message("cli.unwritable", path=path, problem=problem), param, ctx)
            if any(other.resolve() == path.resolve() for other in paths.outputs):
                self.fail(Message("cli.output-twice", path=path), param, ctx)
        (paths.outputs if self.written else paths.inputs).append(path)
        paths.check(ctx)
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


class _Folder(click.Path):
    """A folder, which its option may show to be the collection's or an output."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        path = Path(str(super().convert(value, param, ctx)))
        if ctx is not None and param is not None:
            paths = _Paths.of(ctx)
            if "--collection" in param.opts:
                paths.collection = path
            elif "--output" in param.opts:
                paths.output_folders.append(path)
            paths.check(ctx)
        return path


SOURCE = _Guarded(written=False, allow_dash=True)
INPUT = _Guarded(written=False, dir_okay=False)
OUTPUT = _Guarded(written=True, dir_okay=False, allow_dash=True)
FILE = _File(written=True, dir_okay=False)
TABLE = _Table(written=True, dir_okay=False, allow_dash=True)
FOLDER = _Folder(path_type=Path, file_okay=False)
