"""The `estante` command: a thin shell over the Python API.

Nothing is imported before `main` is ready for Ctrl-C, so `cli`, the Click group, comes on first use.
"""

import atexit
import gc
import os
import sys
from typing import TextIO


def main() -> None:
    """Run the command line."""
    # Estante shares work between processes; idle BLAS threads would only spin beside them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports and shards make many objects and few cycles; looking for them less often saves a tenth.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    _choose_start()
    try:
        from estante.cli.stopping import run_stoppable

        run_stoppable(_run)
    except KeyboardInterrupt:
        raise SystemExit(130) from None


def _choose_start() -> None:
    """`estante` alone opens the page for a person. In a script it would never end, so there it gives help."""
    windowless = sys.stdout is None and sys.stderr is None  # pythonw
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode, encoding="utf-8"))  # noqa: PTH123, SIM115
    if not sys.argv[1:] and (windowless or all(map(_is_terminal, (sys.stdin, sys.stdout)))):
        sys.argv.append("start")
    if windowless and sys.argv[1] == "start":
        sys.argv.append("--windowless")


def _is_terminal(stream: TextIO) -> bool:
    """Windows calls NUL a terminal too, but only a console gets Python's console class."""
    raw = getattr(getattr(stream, "buffer", None), "raw", None)
    return stream.isatty() and (os.name != "nt" or type(raw).__name__ == "_WindowsConsoleIO")


def _run() -> None:
    import click

    from estante.cli.commands import cli

    name = next(filter(cli.list_commands(click.Context(cli)).__contains__, sys.argv[1:]), None)
    # Windows's shells leave wildcards to the program. The star of the query `licita*` stands for no file.
    expands = sys.platform == "win32" and name not in ("search", "concordance")
    cli([word for each in sys.argv[1:] for word in (_expand(each) if expands else [each])], "estante")


def _expand(argument: str) -> list[str]:
    """As click does on Windows, but brackets are text: "ata[1].txt" must not stand for "ata1.txt"."""
    from glob import glob

    argument = os.path.expandvars(os.path.expanduser(argument))  # noqa: PTH111
    return glob(argument.replace("[", "[[]"), recursive=True) or [argument]  # noqa: PTH207


def __getattr__(name: str) -> object:
    if name != "cli":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from estante.cli.commands import cli

    return cli
